"""The stack of files, macro calls and loops that are being read."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.budget import check_line, check_nesting
from beamkit_asm.dialects.rgbds.lines import Line, Script, lines_of
from beamkit_asm.dialects.rgbds.substitution import Arguments, Substitution
from beamkit_asm.dialects.rgbds.unit import Unit
from beamkit_asm.source import Expansion, Origin


class Body(NamedTuple):
    """The lines of a macro or a loop."""

    script: Script
    start: int
    end: int


@dataclass(slots=True)
class Frame:
    script: Script
    index: int  # of the next line
    end: int
    expansion: Expansion | None = None
    arguments: Arguments | None = None
    unique: list[str] | None = None  # what \@ stands for, once it has been asked
    passes: Generator[Expansion, None, None] | None = None  # those to come, if it is a loop
    start: int = 0
    conditions: list[Origin] = field(default_factory=list)  # the IFs that are open


class Frames:
    def __init__(self, unit: Unit, scripts: Sequence[Script]) -> None:
        self.unit, self.linker = unit, unit.linker
        self.stack = [Frame(each, 0, len(each.lines)) for each in reversed(scripts)]
        self.substitution = Substitution(unit, self.arguments, self.unique)
        unit.argument_count = self.argument_count

    def next_line(self) -> Line | None:
        while self.stack:
            frame = self.stack[-1]
            if frame.index < frame.end:
                frame.index += 1
                return frame.script.lines[frame.index - 1]
            self._end(frame)
        return None

    def _end(self, frame: Frame) -> None:
        while frame.conditions:
            self.linker.fail(frame.conditions.pop(0), "this IF has no ENDC")
        if frame.passes and (expansion := next(frame.passes, None)):
            frame.index, frame.unique, frame.expansion = frame.start, [], expansion
        else:
            self.stack.pop()

    def point_at(self, line: Line, column: int) -> Origin:
        frame = self.stack[-1]
        self.linker.origin = Origin(frame.script.source, line.number, column, frame.expansion)
        return self.linker.origin

    def expanded(self, line: Line) -> str:
        self.point_at(line, line.margin)
        text = self.substitution.apply(line.text)
        check_line(len(text))
        self.linker.budget.spend(len(text))
        return text

    def arguments(self) -> Arguments | None:
        return self.stack[-1].arguments if self.stack else None

    def argument_count(self) -> int | None:
        arguments = self.arguments()
        return arguments.count if arguments else None

    def unique(self) -> str:
        holder = self.stack[-1].unique
        if holder is None:
            raise StatementError("\\@ has no meaning outside a macro or a loop")
        if not holder:
            self.unit.unique_ids += 1
            holder.append(f"_u{self.unit.unique_ids}")
        return holder[0]

    def _push(self, frame: Frame) -> None:
        check_nesting(len(self.stack))
        self.stack.append(frame)

    def enter_script(self, script: Script, expansion: Expansion | None) -> None:
        outer = self.stack[-1]
        self._push(Frame(script, 0, len(script.lines), expansion, outer.arguments, outer.unique))

    def enter_text(self, text: str, line: Line) -> None:
        """What one line has expanded to."""
        outer = self.stack[-1]
        self.linker.budget.call(is_in_macro=not outer.script.is_file)
        lines = lines_of(text, line.number, numbered=False)
        self.enter_script(Script(outer.script.source, lines, is_file=False), outer.expansion)

    def enter_macro(self, name: str, body: Body, arguments: list[str]) -> None:
        assert self.linker.origin
        self.linker.budget.call(is_in_macro=self.stack[-1].arguments is not None)
        expansion = Expansion(f"in macro {name}", self.linker.origin)
        self._push(Frame(*body, expansion, Arguments(arguments), []))

    def enter_loop(self, body: Body, passes: Generator[Expansion, None, None]) -> None:
        """It starts at its end, where each pass begins."""
        script, start, end = body
        self._push(Frame(script, end, end, None, self.arguments(), [], passes, start))

    def leave_loop(self) -> None:
        passes = self.stack[-1].passes
        if not passes:
            raise StatementError("this BREAK is not in a loop")
        passes.close()
        self.stack.pop()
