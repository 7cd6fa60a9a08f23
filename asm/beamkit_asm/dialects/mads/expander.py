"""Takes each statement apart, and hands it to what runs its kind."""

from collections.abc import Sequence

from beamkit_asm.core.budget import check_line
from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.mads import (
    commands,
    conditions,
    declarations,
    directives,
    opcodes,
    procedures,
    reader,
    segments,
)
from beamkit_asm.dialects.mads.assembly import Step
from beamkit_asm.dialects.mads.instructions import assemble
from beamkit_asm.dialects.mads.lines import Line, indent, padded
from beamkit_asm.dialects.mads.macros import Macro
from beamkit_asm.dialects.mads.state import State
from beamkit_asm.dialects.mads.syntax import Statement
from beamkit_asm.source import Origin, SourceFile, new_tuple

# Most statements are one of these with its operand, or one of the others alone.
_TAKES_OPERAND = {name.lower(): opcodes.takes_operand(name) for name in opcodes.MNEMONICS}


class Expander:
    """One pass over the source."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.reader = reader.Reader(state)

    def run(self, sources: Sequence[SourceFile]) -> None:
        frames = self.reader.frames
        for source in sources:
            self.reader.stack.push(self.reader.frame_of(source))
            while frames:
                try:
                    self.run_frame(frames[-1])
                except (StatementError, RecursionError) as error:
                    self.state.report(error)
        with self.state.at(self.state.origin):
            self.finish()

    def run_frame(self, frame: reader.Frame) -> None:
        """Until it ends, or another is on top."""
        state, frames = self.state, self.reader.frames
        while frame.index < frame.end:
            line = frame.take()
            state.origin = new_tuple(
                Origin, (line.source, line.number, line.column, frame.expansion)
            )
            state.line_has_guess = False
            self.execute(line)
            if not frames or frames[-1] is not frame:
                return
        self.reader.end_frame()

    def finish(self) -> None:
        state = self.state
        state.refuse_skip()
        unclosed: list[tuple[str, Origin | None]] = [
            *((".if", condition.origin) for condition in self.state.conditions.open),
            *((block.keyword, block.origin) for block in state.blocks[1:]),
        ]
        state.lay_out_variables(state.blocks[0])
        state.output.check_end()
        segments.check_room(state)
        for keyword, origin in unclosed:
            state.fail(origin, f"this {keyword} is never closed")

    def execute(self, line: Line) -> None:
        state, text, keyword = self.state, line.text, line.keyword
        check_line(len(text))
        state.budget.spend(len(text))
        if keyword in conditions.KEYWORDS:
            conditions.follow(state, keyword, line)
        elif state.conditions.are_skipping:
            return
        elif (absorb := state.blocks[-1].absorb) and keyword not in _STRUCTURAL:
            absorb(text)
        else:
            self.perform(self.parse(text))

    def parse(self, text: str) -> Statement:
        try:
            statement = self.state.parse.statement(text)
        except StatementError:
            if not indent(text) and self.is_instruction(word := text.split()[0]):
                raise _not_indented(word) from None
            raise
        if statement.is_label_doubtful and self.is_instruction(word := statement.label):
            rest = padded(text, indent(text) + len(word))
            return Statement("", word, word.lower(), indent(text), rest)
        return statement

    def is_instruction(self, word: str) -> bool:
        macro = self.state.meaning(word, Macro)
        return bool(macro) or commands.is_command(word) or word.lower() in directives.HANDLERS

    def perform(self, statement: Statement) -> None:
        state, keyword = self.state, statement.keyword
        if keyword == ".macro":
            self.reader.define_macro(statement)
            return
        if keyword in directives.NAMING:
            directives.NAMING[keyword](state, statement)
            return
        if statement.label:
            try:
                state.label(statement.label)
            except StatementError as error:
                state.report(error)
        if _TAKES_OPERAND.get(keyword) is bool(statement.rest):
            operand = state.parse.operand(statement.rest) if statement.rest else None
            with Step(state):
                assemble(state, keyword.upper(), operand, statement.column)
        elif keyword in directives.HANDLERS:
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
        state = self.state
        *words, last = statement.word.split(":")
        if unknown := next((word for word in words if not commands.is_command(word)), None):
            raise self.explain(unknown, statement)
        if words:
            state.refuse_in_chained_macro("a chain", statement.column)
        if commands.is_command(last):
            commands.run(state, [*words, last], statement.rest, statement.column)
            return
        commands.run(state, words, "", statement.column)
        if macro := state.meaning(last, Macro):
            self.reader.call(macro, statement, is_chained=bool(words))
        elif procedure := state.meaning(last, procedures.Procedure):
            procedures.call(state, statement, procedure)
        elif type_ := state.meaning(last, declarations.Type):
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
            self.execute(Line.at(self.state.origin, statement.rest))


def _not_indented(word: str) -> StatementError:
    return StatementError(f"'{word}' is a label here; indent an instruction")


# What keeps its meaning among the lines of a .struct, an .enum or an .array.
_STRUCTURAL = frozenset((*directives.ENDS, ".rept"))
