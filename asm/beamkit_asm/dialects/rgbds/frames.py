"""The source stack: the files, macro calls and loops that are being read."""

from collections.abc import Callable
from typing import NamedTuple

from beamkit_asm.core import stack
from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.rgbds.lexer import Line, Script, lines_of, script_of
from beamkit_asm.dialects.rgbds.macros import Arguments
from beamkit_asm.dialects.rgbds.state import UNIQUE_NAMES, State
from beamkit_asm.source import Origin, SourceFile


class Body(NamedTuple):
    """The lines of a macro or a loop."""

    script: Script
    start: int
    end: int


class Frame(stack.Frame):
    __slots__ = ("after_loop", "arguments", "conditions", "pause", "script", "unique")

    def __init__(self, body: Body, arguments: Arguments | None, unique: list[str] | None) -> None:
        self.script, start, end = body
        super().__init__(start, end)
        self.pause = end  # where the statement loop next stops: at a chunk's end, or this
        self.arguments = arguments
        self.unique = unique  # holds the text for \@, once used; None in a plain file
        self.conditions: tuple[int, ...] = ()  # the indexes of the IFs that are open
        self.after_loop: Callable[[], None] | None = None

    @property
    def is_in_files(self) -> bool:
        """Whether only includes have led here."""
        return self.unique is None and self.script.is_file

    def origin_of(self, line: Line) -> Origin:
        return Origin(self.script.source, line.number, line.margin, self.expansion)


class Stack(stack.SourceStack[Frame]):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.state = state
        state.argument_count = self.argument_count

    def argument_count(self) -> int | None:
        arguments = self.frames[-1].arguments if self.frames else None
        return arguments.count if arguments else None

    def unique(self) -> str:
        """The text for `\\@`."""
        holder = self.frames[-1].unique
        if holder is None:
            raise StatementError("\\@ has no meaning outside a macro or a loop")
        if not holder:
            holder.append(f"_u{self.state.symbols.increment(UNIQUE_NAMES)}")
        return holder[0]

    def frame_of(self, source: SourceFile) -> Frame:
        return self._of_script(self.state.job.caches.per_file(source, script_of))

    def _of_script(self, script: Script) -> Frame:
        """An included file sees the arguments of the macro that includes it."""
        frame = Frame(Body(script, 0, len(script.lines)), None, None)
        frame.pause = 0
        if self.frames:
            frame.arguments, frame.unique = self.frames[-1].arguments, self.frames[-1].unique
        return frame

    def enter_text(self, text: str, number: int) -> None:
        """Run the lines that one line has expanded to."""
        outer = self.frames[-1]
        self.budget.call(not outer.script.is_file)
        lines = lines_of(text, number, numbered=False)
        self.push(self._of_script(Script(outer.script.source, lines, False)), outer.expansion)

    def require_alone(self, frame: Frame, line: Line) -> None:
        """Whatever follows ELSE, ENDC or the like on its line would be lost silently."""
        if len(line.text) > line.margin + len(line.keyword):
            hint = "; ELSE IF is written ELIF" if line.keyword == "ELSE" else ""
            origin, message = self.state.origin, f"{line.keyword} must be alone on its line{hint}"
            self.state.fail(frame.origin_of(line), message)
            self.state.origin = origin

    def end_frame(self, frame: Frame) -> None:
        for index in frame.conditions:
            self.state.fail(frame.origin_of(frame.script.lines[index]), "this IF has no ENDC")
        frame.conditions = ()
        if not self.advance() and frame.after_loop:
            frame.after_loop()

    def leave_loop(self) -> None:
        if not self.frames[-1].loop:
            raise StatementError("this BREAK is not in a loop")
        self.leave(len(self.frames) - 1)

    def shift(self, places: int) -> None:
        arguments = self.frames[-1].arguments
        if arguments is None:
            raise StatementError("SHIFT has no meaning outside a macro")
        arguments.shift(places)
