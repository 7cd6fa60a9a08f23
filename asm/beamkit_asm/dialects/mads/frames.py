"""The source stack: the files, macro calls and repeats that are being read."""

from collections.abc import Sequence
from contextlib import ExitStack
from typing import Literal

from beamkit_asm.core import stack
from beamkit_asm.core.budget import check_nesting
from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.mads.lexer import Line, lines_of
from beamkit_asm.dialects.mads.state import State
from beamkit_asm.dialects.mads.substitution import Substitution
from beamkit_asm.dialects.mads.syntax import Statement
from beamkit_asm.source import Origin, SourceFile

# "count" is a line that `:count` repeats, and "inserted" is what `Stack.insert` was given.
Role = Literal["file", "call", "rept", "count", "inserted"]


class Frame(stack.Frame):
    def __init__(self, role: Role, lines: Sequence[Line], state: State) -> None:
        super().__init__(0, len(lines))
        self.role = role
        self.lines = lines
        self.conditions = len(state.conditions.open)  # how many .ifs were open at its start
        self.substitution: Substitution | None = None
        self.on_close = ExitStack()
        self.is_in_count = role == "count"

    def close(self) -> None:
        self.on_close.close()

    def take_as_written(self) -> Line:
        self.index += 1
        return self.lines[self.index - 1]

    def take(self) -> Line:
        line, self.index = self.lines[self.index], self.index + 1
        if self.substitution and (text := self.substitution.apply(line.text)) is not line.text:
            return line.with_text(text)
        return line


class Chain(Frame):
    """Statements joined by colons, as in `sne:name`. A skip passes over one, even a whole macro."""

    def __init__(self, lines: Sequence[Line], state: State) -> None:
        super().__init__("inserted", lines, state)
        self.state = state
        state.skips.is_in_chain = True

    def close(self) -> None:
        self.state.skips.is_in_chain = False
        super().close()

    def take(self) -> Line:
        self.state.cross_boundary()
        return super().take()


class Stack(stack.SourceStack[Frame]):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.state = state

    def frame_of(self, source: SourceFile) -> Frame:
        return Frame("file", self.state.job.caches.per_file(source, lines_of), self.state)

    def end_frame(self) -> None:
        if self.frames[-1].role == "file":
            self.state.end_file()
        self.advance()

    def leave_innermost(self, role: Role) -> bool:
        """Leave the innermost frame of this role, and say whether there was one."""
        for depth in reversed(range(len(self.frames))):
            if self.frames[depth].role == role:
                self.state.conditions.leave(self.frames[depth].conditions)
                self.leave(depth)
                return True
        return False

    def take_body(self, statement: Statement, ends: Sequence[str]) -> list[Line]:
        """Read the lines of a .macro or a .rept, up to its end, without running them."""
        frame, depth, body = self.frames[-1], 0, list[Line]()
        while frame.index < frame.end:
            # The parameters in an inner .rept are its own.
            line = frame.take_as_written() if frame.role == "rept" else frame.take()
            self.state.budget.spend(len(line.text))
            depth += (line.keyword == statement.keyword) - (line.keyword in ends)
            check_nesting(depth)
            if depth < 0:
                label = line.text[: line.text.lower().index(line.keyword)].rstrip()
                return [*body, line.with_text(label)] if label else body
            body.append(line)
        raise StatementError(f"this {statement.word} has no {ends[0]}", statement.column)

    def hide_counter(self, frame: Frame) -> None:
        """In MADS, `#` is 0 in any macro or chain that a `:count` line runs."""
        if self.frames[-1].is_in_count:
            frame.is_in_count = True
            self.state.counters.append(None)
            frame.on_close.callback(self.state.counters.pop)

    def insert(self, texts: Sequence[str], *, is_chain: bool = False) -> None:
        """Run these statements next, in place of the present one."""
        state = self.state
        lines = [Line.at(state.site, text) for text in texts]
        frame = Chain(lines, state) if is_chain else Frame("inserted", lines, state)
        self.hide_counter(frame)
        self.push(frame, state.site.expansion)

    def site_of(self, statement: Statement) -> Origin:
        return self.state.site._replace(column=self.state.site.column + statement.column)
