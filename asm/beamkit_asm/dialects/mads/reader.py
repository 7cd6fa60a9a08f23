"""Decides which statement comes next: includes, macros and repeats."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress

from beamkit_asm.core import stack
from beamkit_asm.core.budget import check_nesting
from beamkit_asm.core.expressions import Expression, Name
from beamkit_asm.diagnostics import FatalError, StatementError
from beamkit_asm.dialects.mads import commands, declarations, directives, macros
from beamkit_asm.dialects.mads.assembly import Step
from beamkit_asm.dialects.mads.lines import Line, lines_of
from beamkit_asm.dialects.mads.macros import Macro, Substitution
from beamkit_asm.dialects.mads.state import State
from beamkit_asm.dialects.mads.symbols import Symbol
from beamkit_asm.dialects.mads.syntax import Statement
from beamkit_asm.source import Expansion, Origin, SourceFile

_MACRO_ENDS = (".endm", ".mend")
_REPEAT_ENDS = (".endr", ".rend")
_EXITS = (".exit", ".exitm", "end", ".en")


class Frame(stack.Frame):
    def __init__(self, role: str, lines: Sequence[Line], state: State) -> None:
        super().__init__(0, len(lines))
        self.role = role  # "file", "call", "block" for a .rept, or "line" for a `:count`
        self.lines = lines
        self.conditions = len(state.conditions.open)  # how many were open at its start
        self.substitution: Substitution | None = None
        self.on_close = ExitStack()

    def close(self) -> None:
        self.on_close.close()

    def take(self) -> Line:
        line, self.index = self.lines[self.index], self.index + 1
        if self.substitution and (text := self.substitution.apply(line.text)) is not line.text:
            return line.with_text(text)
        return line


class Reader:
    def __init__(self, state: State) -> None:
        self.state = state
        self.stack = stack.SourceStack[Frame](state)
        self.frames = self.stack.frames

    def frame_of(self, source: SourceFile) -> Frame:
        return Frame("file", self.state.job.caches.about(source, lines_of), self.state)

    def end_frame(self) -> None:
        if self.frames[-1].role == "file":
            self.state.end_file()
        self.stack.advance()

    def leave(self, role: str) -> bool:
        """The innermost frame of this kind, if there is one."""
        for depth in reversed(range(len(self.frames))):
            if self.frames[depth].role == role:
                self.state.conditions.leave(self.frames[depth].conditions)
                self.stack.leave(depth)
                return True
        return False

    def take_body(self, statement: Statement, ends: Sequence[str]) -> list[Line]:
        frame, depth, body = self.frames[-1], 0, list[Line]()
        while frame.index < frame.end:
            line = frame.take()
            self.state.budget.spend(len(line.text))
            depth += (line.keyword == statement.keyword) - (line.keyword in ends)
            check_nesting(depth)
            if depth < 0:
                label = line.text[: line.text.lower().index(line.keyword)].rstrip()
                return [*body, line.with_text(label)] if label else body
            body.append(line)
        raise StatementError(f"this {statement.word} has no {ends[0]}", statement.column)

    def include(self, statement: Statement) -> None:
        state, part = self.state, self.state.parse.file(statement.rest)
        if part.position or part.limits or part.is_inverse:
            raise StatementError("icl takes only a file's name", part.column)
        name = self._with_extension(part.name)
        try:
            source = state.read_include(name, part.column, state.folders())
        except FatalError:
            state.lacks_include = True
            raise
        state.refuse_in_chained_macro("icl", statement.column)
        self.stack.include(self.frame_of(source), state.site._replace(column=statement.column))

    def _with_extension(self, written: str) -> str:
        name = written.replace("\\", "/")
        for candidate in name, f"{name}.asm":
            with suppress(OSError, ValueError):
                files = self.state.job.files
                files.read_bytes(files.find(candidate, self.state.folders()))
                return candidate
        return name

    def define_macro(self, statement: Statement) -> None:
        body = self.take_body(statement, _MACRO_ENDS)
        name, rest = declarations.name_of(statement)
        if commands.is_command(name) or name.lower() in directives.HANDLERS:
            raise StatementError(f"'{name}' is an instruction, and cannot name a macro")
        macro = macros.macro_of(name, rest, body)
        path = self.state.symbols.path(name, outside_macros=True)
        self.state.add_symbol(path, Symbol("macro", 0, self.state.origin, name=path, meaning=macro))

    def call(self, macro: Macro, statement: Statement, *, is_chained: bool) -> None:
        state, symbols, counters = self.state, self.state.symbols, self.state.counters
        counter = counters[-1] if counters else None
        frame, is_repeated = Frame("call", macro.body, state), self.frames[-1].role == "line"
        arguments = state.job.caches.of(macros.arguments_of)(
            statement.rest, macro.separators, counter
        )
        frame.substitution = Substitution(arguments, macro.parameters)
        self.stack.call(frame, macro.name, self._site(statement))
        # `sne:name` skips all of a macro, but `sne` on the line above only its start.
        if is_chained:
            state.chained_macros += 1
            frame.on_close.callback(setattr, state, "chained_macros", state.chained_macros - 1)
            frame.on_close.enter_context(Step(state))
        counters.append(None if is_repeated else counter)  # MADS hides that of a `:count` line
        frame.on_close.callback(counters.pop)
        symbols.enter(symbols.unique(macro.name), "macro")
        frame.on_close.callback(symbols.leave, is_macro=True)

    def _site(self, statement: Statement) -> Origin:
        return self.state.site._replace(column=self.state.site.column + statement.column)

    def exit_macro(self, statement: Statement) -> None:
        if not self.leave("call"):
            raise StatementError(f"this {statement.word} is not in a macro", statement.column)

    def repeat_block(self, statement: Statement) -> None:
        body, site = self.take_body(statement, _REPEAT_ENDS), self._site(statement)
        if not statement.rest:
            raise StatementError(".rept needs a count", statement.column)
        count, *parameters = self.state.parse.expressions(statement.rest)
        frame = Frame("block", body, self.state)
        self._repeat(
            frame, count, parameters, lambda n: Expansion("loop", f".rept, with # = {n}", site)
        )

    def repeat_line(self, statement: Statement) -> None:
        """Such a line is the only place to blame, so it adds nothing to the chain of expansions."""
        state, site = self.state, self.state.site
        count = state.parse.expression(" " * (statement.column + 1) + statement.word[1:])
        if not statement.rest:
            raise StatementError(f"'{statement.word}' has nothing to repeat", statement.column)
        frame = Frame("line", [Line.at(site, statement.rest)], state)
        self._repeat(frame, count, [Name("#", 0)], lambda _: site.expansion)

    def _repeat(
        self,
        frame: Frame,
        count: Expression,
        values: Sequence[Expression],
        expansion_of: Callable[[int], Expansion | None],
    ) -> None:
        state, body, times = self.state, frame.lines, self.state.evaluate(count)
        if times < 0:
            raise StatementError(f"nothing can be repeated {times} times", count.column)
        has_parameters = values and any(map(macros.may_have_parameters, body))

        def begin_pass(number: int) -> Expansion | None:
            state.counters[-1] = number
            if has_parameters or frame.role == "block":
                arguments = [macros.number(state.evaluate(each)) for each in values]
            if has_parameters:
                frame.lines = list(_substituted(body, Substitution(arguments)))
            return expansion_of(number)

        may_exit = any(line.keyword in _EXITS for line in body)
        self.stack.repeat(frame, times, begin_pass, may_end_early=may_exit)
        state.counters.append(0)
        frame.on_close.callback(state.counters.pop)

    def end(self, statement: Statement) -> None:
        """Of this file only."""
        self.leave("file")
        self.state.end_file()

    def stray_end(self, statement: Statement) -> None:
        opening = ".macro" if statement.keyword in _MACRO_ENDS else ".rept"
        raise StatementError(f"this {statement.word} has no {opening}", statement.column)


def _substituted(body: Iterable[Line], substitution: Substitution) -> Iterator[Line]:
    """The parameters in an inner .rept are its own."""
    depth = 0
    for line in body:
        yield line if depth else line.with_text(substitution.apply(line.text))
        depth += (line.keyword == ".rept") - (line.keyword in _REPEAT_ENDS)


HANDLERS: dict[str, Callable[[Reader, Statement], None]] = {
    **dict.fromkeys((".exit", ".exitm"), Reader.exit_macro),
    **dict.fromkeys(("end", ".en"), Reader.end),
    **dict.fromkeys((*_MACRO_ENDS, *_REPEAT_ENDS), Reader.stray_end),
    "icl": Reader.include,
    ".rept": Reader.repeat_block,
}
