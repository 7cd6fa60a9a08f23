"""Decides which statement comes next: includes, macros and repeats."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.budget import check_nesting
from beamkit_asm.dialects.mads import (
    commands,
    declarations,
    directives,
    macros,
)
from beamkit_asm.dialects.mads.lines import Line, Script, keyword_of
from beamkit_asm.dialects.mads.macros import Macro, Substitution
from beamkit_asm.dialects.mads.state import State
from beamkit_asm.dialects.mads.symbols import Symbol
from beamkit_asm.dialects.mads.syntax import (
    Statement,
    parse_expression,
    parse_expressions,
    parse_file,
)
from beamkit_asm.errors import KitError
from beamkit_asm.expressions import Expression
from beamkit_asm.source import Expansion, Library, Origin

_MACRO_ENDS = (".endm", ".mend")
_REPEAT_ENDS = (".endr", ".rend")
_EXITS = (".exit", ".exitm", "end", ".en")

Frame = Generator[Line, None, None]  # the lines to come of a file, a macro or a repeat


class Depth(NamedTuple):
    frames: int
    conditions: int


class Reader:
    def __init__(self, state: State, library: Library[Script]) -> None:
        self.state = state
        self.library = library
        self.frames: list[Frame] = []
        self.calls: list[Depth] = []  # where .exitm goes back to
        self.files: list[Depth] = []  # and where `end` does
        self.repeated: Origin | None = None  # the last line that began with `:count`

    def lines(self, script: Script) -> Iterator[Line]:
        self.push(self.read(script.lines))
        while self.frames:
            if line := next(self.frames[-1], None):
                yield line
            else:
                self.frames.pop()

    @property
    def origin(self) -> Origin:
        assert self.state.origin
        return self.state.origin

    def push(self, frame: Frame) -> None:
        check_nesting(len(self.frames))
        self.frames.append(frame)

    def depth(self) -> Depth:
        """Outside the frame that is starting."""
        return Depth(len(self.frames) - 1, len(self.state.branches.open))

    def leave(self, depth: Depth) -> None:
        del self.state.branches.open[depth.conditions :]
        while len(self.frames) > depth.frames:
            self.frames.pop().close()

    def take_body(self, statement: Statement, ends: Sequence[str]) -> list[Line]:
        body: list[Line] = []
        depth = 0
        for line in self.frames[-1]:
            self.state.budget.spend(len(line.text))
            keyword = keyword_of(line.text)
            depth += (keyword == statement.keyword) - (keyword in ends)
            check_nesting(depth)
            if depth < 0:
                label = line.text[: line.text.lower().index(keyword)].rstrip()
                return [*body, line._replace(text=label)] if label else body
            body.append(line)
        raise StatementError(f"this {statement.word} has no {ends[0]}", statement.column)

    def include(self, statement: Statement) -> None:
        part = parse_file(statement.rest)
        if part.position or part.limits or part.is_inverse:
            raise StatementError("icl takes only a file's name", part.column)
        try:
            script = self.library.load(self.find_source(part.name, part.column))
        except KitError as error:
            raise StatementError(str(error), part.column) from None
        expansion = Expansion("included from here", self.origin._replace(column=statement.column))
        self.state.refuse_in_chained_macro("icl", statement.column)
        self.push(self.read(line.expanded(line.text, expansion) for line in script.lines))

    def find_source(self, name: str, column: int) -> Path:
        try:
            return self.state.find(name, column)
        except StatementError as error:
            with suppress(StatementError):
                return self.state.find(f"{name}.asm", column)
            raise error from None

    def read(self, lines: Iterable[Line]) -> Frame:
        self.files.append(self.depth())
        try:
            yield from lines
        finally:
            self.files.pop()
        self.state.end_file()

    def define_macro(self, statement: Statement) -> None:
        body = self.take_body(statement, _MACRO_ENDS)
        name, rest = declarations.name_of(statement)
        if commands.is_command(name) or name.lower() in directives.HANDLERS:
            raise StatementError(f"'{name}' is an instruction, and cannot name a macro")
        macro = macros.macro_of(name, rest, body)
        path = self.state.symbols.path(name, outside_macros=True)
        self.state.symbols.define(path, Symbol(0, self.origin, path, meaning=macro))

    def call(self, macro: Macro, statement: Statement, *, is_chained: bool) -> None:
        macros.check_arguments(statement.rest)
        self.state.budget.call(is_in_macro=bool(self.calls))
        lines = self.expand(macro, statement)
        self.push(self.as_one_step(lines) if is_chained else lines)

    def as_one_step(self, lines: Frame) -> Frame:
        """`sne:name` skips all of a macro, where `sne` on the line above skips only its start."""
        self.state.chained_macros += 1
        try:
            with self.state.step():
                yield from lines
        finally:
            self.state.chained_macros -= 1

    def expand(self, macro: Macro, statement: Statement) -> Frame:
        symbols, counters = self.state.symbols, self.state.counters
        arguments = macros.arguments_of(macro, statement.rest, counters[-1] if counters else None)
        substitution = Substitution(arguments, macro.parameters)
        expansion = Expansion(f"in macro {macro.name}", self.site(statement))
        # MADS does not pass on the counter of a `:count` line.
        counters.append(counters[-1] if counters and self.origin is not self.repeated else None)
        self.calls.append(self.depth())
        symbols.enter(symbols.unique(macro.name), "macro")
        try:
            for line in macro.body:
                yield line.expanded(substitution.apply(line.text), expansion)
        finally:
            symbols.leave(is_macro=True)
            self.calls.pop()
            counters.pop()

    def site(self, statement: Statement) -> Origin:
        return self.origin._replace(column=self.origin.column + statement.column)

    def exit_macro(self, statement: Statement) -> None:
        if not self.calls:
            raise StatementError(f"this {statement.word} is not in a macro", statement.column)
        self.leave(self.calls[-1])

    def repeat_block(self, statement: Statement) -> None:
        body = self.take_body(statement, _REPEAT_ENDS)
        if not statement.rest:
            raise StatementError(".rept needs a count", statement.column)
        count, *parameters = parse_expressions(statement.rest)
        self.push(self.repeat(body, self.times(count), parameters, self.site(statement)))

    def repeat_line(self, statement: Statement) -> None:
        count = parse_expression(" " * (statement.column + 1) + statement.word[1:])
        if not statement.rest:
            raise StatementError(f"'{statement.word}' has nothing to repeat", statement.column)
        body = [Line(statement.rest, self.origin)]
        self.push(self.repeat(body, self.times(count), [parse_expression("#")], None))

    def times(self, count: Expression) -> int:
        times = self.state.evaluate(count)
        if times < 0:
            raise StatementError(f"nothing can be repeated {times} times", count.column)
        return times

    def repeat(
        self, body: Sequence[Line], times: int, values: Sequence[Expression], site: Origin | None
    ) -> Frame:
        """A line that repeats itself has no `site`, since it is the only place to blame."""
        counters, origin = self.state.counters, self.origin
        may_exit = any(keyword_of(line.text) in _EXITS for line in body)
        passes = self.state.budget.passes(times, may_end_early=may_exit)
        counters.append(0)
        try:
            for counters[-1] in passes:
                arguments = [macros.number(self.state.evaluate(each)) for each in values]
                lines = _substituted(body, Substitution(arguments)) if values else body
                if site:
                    expansion = Expansion(f"in .rept, with # = {counters[-1]}", site)
                    lines = (line.expanded(line.text, expansion) for line in lines)
                else:
                    self.repeated = origin
                yield from lines
                self.state.origin = origin
        finally:
            passes.close()
            counters.pop()

    def end(self, statement: Statement) -> None:
        """Of this file only."""
        self.leave(self.files[-1])
        self.state.end_file()

    def stray_end(self, statement: Statement) -> None:
        opening = ".macro" if statement.keyword in _MACRO_ENDS else ".rept"
        raise StatementError(f"this {statement.word} has no {opening}", statement.column)


def _substituted(body: Iterable[Line], substitution: Substitution) -> Iterator[Line]:
    """The parameters in an inner .rept are its own."""
    depth = 0
    for line in body:
        yield line if depth else line._replace(text=substitution.apply(line.text))
        keyword = keyword_of(line.text)
        depth += (keyword == ".rept") - (keyword in _REPEAT_ENDS)


HANDLERS: dict[str, Callable[[Reader, Statement], None]] = {
    **dict.fromkeys((".exit", ".exitm"), Reader.exit_macro),
    **dict.fromkeys(("end", ".en"), Reader.end),
    **dict.fromkeys((*_MACRO_ENDS, *_REPEAT_ENDS), Reader.stray_end),
    "icl": Reader.include,
    ".rept": Reader.repeat_block,
}
