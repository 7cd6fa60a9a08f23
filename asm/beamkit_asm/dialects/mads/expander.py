"""Takes each statement apart, and hands it to what runs its kind."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.budget import check_line
from beamkit_asm.dialects.mads import (
    commands,
    conditions,
    declarations,
    directives,
    procedures,
    reader,
    segments,
)
from beamkit_asm.dialects.mads.lines import Line, Script, indent, keyword_of, padded
from beamkit_asm.dialects.mads.macros import Macro
from beamkit_asm.dialects.mads.state import State
from beamkit_asm.dialects.mads.syntax import (
    Statement,
    parse_statement,
)
from beamkit_asm.source import Library, Origin

T = TypeVar("T")


class Expander:
    """One pass over the source."""

    def __init__(self, state: State, library: Library[Script]) -> None:
        self.state = state
        self.reader = reader.Reader(state, library)

    def run(self, scripts: Sequence[Script]) -> None:
        for script in scripts:
            for line in self.reader.lines(script):
                self.state.origin = line.origin
                self.attempt(self.execute, line)
        self.attempt(lambda _: self.finish(), None)

    def attempt(self, action: Callable[[T], None], subject: T) -> None:
        try:
            action(subject)
        except (StatementError, RecursionError) as error:
            self.state.survive(error)

    def finish(self) -> None:
        state = self.state
        state.refuse_skip()
        unclosed: list[tuple[str, Origin | None]] = [
            *((".if", condition.origin) for condition in self.state.branches.open),
            *((block.keyword, block.origin) for block in state.blocks[1:]),
        ]
        state.lay_out_variables(state.blocks[0])
        state.output.check_end()
        segments.check_room(state)
        for keyword, origin in unclosed:
            state.origin = origin
            state.note("error", f"this {keyword} is never closed", 0)

    def execute(self, line: Line) -> None:
        check_line(len(line.text))
        self.state.budget.spend(len(line.text))
        keyword = keyword_of(line.text)
        if keyword in conditions.KEYWORDS:
            conditions.follow(self.state, keyword, line)
        elif self.state.branches.are_skipping:
            return
        elif (absorb := self.state.blocks[-1].absorb) and keyword not in _STRUCTURAL:
            absorb(line.text)
        else:
            self.perform(self.parse(line.text))

    def parse(self, text: str) -> Statement:
        try:
            statement = parse_statement(text)
        except StatementError:
            if not indent(text) and self.is_instruction(word := text.split()[0]):
                raise _not_indented(word) from None
            raise
        if statement.is_label_doubtful and self.is_instruction(word := statement.label):
            return Statement("", word, indent(text), padded(text, indent(text) + len(word)))
        return statement

    def is_instruction(self, word: str) -> bool:
        macro = self.state.symbols.meaning(word, Macro)
        return bool(macro) or commands.is_command(word) or word.lower() in directives.HANDLERS

    def perform(self, statement: Statement) -> None:
        state, keyword = self.state, statement.keyword
        if keyword == ".macro":
            self.reader.define_macro(statement)
            return
        if keyword in directives.NAMING:
            directives.NAMING[keyword](state, statement)
            return
        self.attempt(state.label, statement.label)
        if keyword in directives.HANDLERS:
            directives.HANDLERS[keyword](state, statement)
        elif keyword in reader.HANDLERS:
            reader.HANDLERS[keyword](self.reader, statement)
        elif keyword == ".nowarn":
            self.quietly(statement)
        elif keyword.startswith(":"):
            self.reader.repeat_line(statement)
        elif keyword:
            self.invoke(statement)

    def invoke(self, statement: Statement) -> None:
        """Instructions, a macro, a procedure or a type. A macro may end a chain: `sne:name`."""
        state, symbols = self.state, self.state.symbols
        *words, last = statement.word.split(":")
        if unknown := next((word for word in words if not commands.is_command(word)), None):
            raise self.explain(unknown, statement)
        if words:
            state.refuse_in_chained_macro("a chain", statement.column)
        if commands.is_command(last):
            commands.run(state, [*words, last], statement.rest, statement.column)
            return
        commands.run(state, words, "", statement.column)
        if macro := symbols.meaning(last, Macro):
            self.reader.call(macro, statement, is_chained=bool(words))
        elif procedure := symbols.meaning(last, procedures.Procedure):
            procedures.call(state, statement, procedure)
        elif type_ := symbols.meaning(last, declarations.Type):
            declarations.reserve(state, statement, type_)
        else:
            raise self.explain(last, statement)

    def explain(self, word: str, statement: Statement) -> StatementError:
        known = [*map(str.lower, commands.NAMES), *directives.HANDLERS, *directives.NAMING]
        known += [*reader.HANDLERS, *conditions.KEYWORDS, ".macro", ".nowarn"]
        if topic := directives.UNSUPPORTED.get(word.lower()):
            message = f"'{word}' is not supported: it is for {topic}"
        elif statement.label.lower() in known:
            return _not_indented(statement.label)
        elif word[0] in ".#":
            message = f"'{word}' is not a supported directive{self.state.suggest(word, known)}"
        else:
            message = f"there is no instruction or macro '{word}'{self.state.suggest(word, known)}"
        return StatementError(message, statement.column)

    def quietly(self, statement: Statement) -> None:
        """.nowarn comes before a statement. Nothing here gives the warnings that it hides."""
        if statement.rest and self.state.origin:
            self.execute(Line(statement.rest, self.state.origin))


def _not_indented(word: str) -> StatementError:
    return StatementError(f"'{word}' is a label here; indent an instruction")


# What keeps its meaning among the lines of a .struct, an .enum or an .array.
_STRUCTURAL = frozenset((*directives.ENDS, ".rept"))
