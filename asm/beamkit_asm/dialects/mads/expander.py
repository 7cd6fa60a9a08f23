"""The statement loop: takes each statement apart, and calls what runs it."""

import re
from collections.abc import Sequence

from beamkit_asm.core.budget import check_line
from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.mads import (
    calls,
    conditions,
    control_flow,
    directives,
    macro_commands,
    macros,
    opcodes,
    segments,
    spartados,
    text_macros,
    variables,
)
from beamkit_asm.dialects.mads.data_types import Type
from beamkit_asm.dialects.mads.frames import Frame, Stack
from beamkit_asm.dialects.mads.instructions import assemble
from beamkit_asm.dialects.mads.lexer import NAME, Line, indent, padded
from beamkit_asm.dialects.mads.macros import Macro
from beamkit_asm.dialects.mads.state import State
from beamkit_asm.dialects.mads.syntax import TYPES, Statement
from beamkit_asm.source import Origin, SourceFile, new_tuple

# For the fast path: a plain instruction, with an operand if and only if it takes one.
_TAKES_OPERAND = {name.lower(): opcodes.takes_operand(name) for name in opcodes.MNEMONICS}
_ASSIGNMENT = re.compile(r"\s*(=|(equ|set)\s)", re.IGNORECASE)
# Directives of ATasm and MAC/65, whose sources are easily mistaken for MADS's.
_OF_ATASM = (
    ".include .incbin .sbyte .cbyte .dc .float .bank .set .opt .title .page .tab .warn".split()
)


class Expander:
    """One pass over the source."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.stack = Stack(state)

    def run(self, sources: Sequence[SourceFile]) -> None:
        frames = self.stack.frames
        text_macros.prepare(self.state)
        if self.state.settings.origin is not None:
            self.state.move(self.state.settings.origin)
        for source in sources:
            self.stack.push(self.stack.frame_of(source))
            while frames:
                try:
                    self.run_frame(frames[-1])
                except (StatementError, RecursionError) as error:
                    self.state.report(error)
        with self.state.at(self.state.origin):
            self.finish()

    def run_frame(self, frame: Frame) -> None:
        """Run a frame until it ends, or until another is pushed on top."""
        state, frames = self.state, self.stack.frames
        while frame.index < frame.end:
            line = frame.take()
            state.origin = new_tuple(
                Origin, (line.source, line.number, line.column, frame.expansion)
            )
            state.line_has_guess = False
            self.execute(line)
            if not frames or frames[-1] is not frame:
                return
        self.stack.end_frame()

    def finish(self) -> None:
        state = self.state
        unclosed: list[tuple[str, Origin | None]] = [
            *((".if", condition.origin) for condition in self.state.conditions.open),
            *((block.keyword, block.origin) for block in state.blocks[1:]),
        ]
        state.lay_out_variables(state.blocks[0])
        spartados.finish(state)
        state.output.end_block(state.output.address)
        segments.check_room(state)
        for keyword, origin in unclosed:
            state.fail(origin, f"this {keyword} is never closed")

    def execute(self, line: Line) -> None:
        state, text, keyword = self.state, line.text, line.keyword
        check_line(len(text))
        state.budget.spend(len(text))
        skips, output = state.skips, state.output
        if output.has_origin and not skips.is_in_chain and keyword[:1] != "#":
            skips.cross(output.address)
        if keyword in conditions.KEYWORDS:
            conditions.follow(state, keyword, line)
        elif state.conditions.are_skipping:
            return
        elif (take_line := state.blocks[-1].take_line) and not self.is_directive_in_body(line):
            take_line(text)
        else:
            self.perform(self.parse(text))

    def is_directive_in_body(self, line: Line) -> bool:
        """Whether a line in a .struct, .enum or .array is a directive, and not a member."""
        if self.state.blocks[-1].keyword == ".array" and line.text.lstrip().startswith(":"):
            return True
        return line.keyword.startswith((".", "#", "{", "}")) and line.keyword not in TYPES

    def parse(self, text: str) -> Statement:
        if self.state.settings.allows_first_column and _is_reserved(text):
            text = f" {text}"
        try:
            statement = self.state.parse.statement(text)
        except StatementError:
            if not indent(text) and self.is_instruction(word := text.split()[0]):
                raise _not_indented(word) from None
            raise
        if statement.is_label_doubtful and self.is_instruction(statement.label):
            return self.instruction_or_assignment(statement, text)
        return statement

    def instruction_or_assignment(self, assignment: Statement, text: str) -> Statement:
        """` run equ *` defines `run`, but in ` lda set+1` the operand is a name."""
        word, end = assignment.label, assignment.column + len(assignment.word)
        macro = self.state.meaning(word, Macro)
        if macro or not text[end : end + 1].isspace():
            rest = padded(text, indent(text) + len(word))
            return Statement("", word, word.lower(), indent(text), rest)
        if assignment.keyword == "set" and self.state.symbols.resolve("set"):
            message = f"as in MADS, this sets a variable '{word}'; rename your symbol 'set'"
            self.state.warn(message, assignment.column)
        return assignment

    def is_instruction(self, word: str) -> bool:
        is_directive = word.lower() in directives.HANDLERS or word.lower() == "dta"
        return (
            is_directive or macro_commands.is_command(word) or bool(self.state.meaning(word, Macro))
        )

    def perform(self, statement: Statement) -> None:
        state, keyword = self.state, statement.keyword
        if state.is_dropped and NAME.match(keyword):  # Under -x, only directives still count.
            state.label(
                "" if keyword in directives.LABEL_HANDLERS and keyword != "dta" else statement.label
            )
        elif keyword == ".macro":
            macros.define(self.stack, statement)
        elif keyword in directives.LABEL_HANDLERS:
            self.run_next(directives.LABEL_HANDLERS[keyword](state, statement))
        elif not statement.label:
            self.dispatch(statement)
        elif state.options and macro_commands.is_command(keyword, is_wide="c" in state.options):
            with state.labelled(statement.label):
                self.dispatch(statement)
        else:
            state.label(statement.label)
            self.dispatch(statement)

    def dispatch(self, statement: Statement) -> None:
        state, keyword = self.state, statement.keyword
        if _TAKES_OPERAND.get(keyword) is bool(statement.rest):
            operand = state.parse.operand(statement.rest) if statement.rest else None
            assemble(state, keyword.upper(), operand, statement.column)
        elif keyword in directives.HANDLERS:
            self.run_next(directives.HANDLERS[keyword](state, statement))
        elif keyword in control_flow.HANDLERS:
            control_flow.HANDLERS[keyword](self.stack, statement)
        elif keyword.startswith(":"):
            control_flow.repeat_line(self.stack, statement)
        elif ":" in keyword:
            self.stack.insert(
                state.job.caches.memoised(_split_chain)(statement, "c" in state.options),
                is_chain=True,
            )
        elif keyword:
            self.invoke(statement)

    def run_next(self, texts: Sequence[str] | None) -> None:
        if texts:
            self.stack.insert(texts)

    def invoke(self, statement: Statement) -> None:
        state, word = self.state, statement.word
        if macro_commands.is_command(word, is_wide="c" in state.options):
            macro_commands.run(state, word, statement.rest, statement.column)
        elif macro := state.meaning(word, Macro):
            macros.call(self.stack, macro, statement)
        elif procedure := state.meaning(word, calls.Procedure):
            self.run_next(calls.statements_of(state, statement, procedure))
        elif type_ := state.meaning(word, Type):
            variables.reserve(state, statement, type_)
        elif definition := state.meaning(word, text_macros.TextMacro):
            self.run_next([" " + definition.expand(f" {statement.rest.strip()}").rstrip()])
        elif statement.label and _ASSIGNMENT.match(statement.rest):
            self.run_next(
                [f"{word}:".rjust(statement.column + len(word) + 1) + " " + statement.rest.lstrip()]
            )
        else:
            raise self.explain(word, statement)

    def explain(self, word: str, statement: Statement) -> StatementError:
        known = [
            *map(str.lower, macro_commands.NAMES),
            *directives.HANDLERS,
            *directives.LABEL_HANDLERS,
        ]
        known += [*control_flow.HANDLERS, *conditions.KEYWORDS, ".macro"]
        if macro_commands.is_command(word, is_wide=True):
            message = f"'{word}' is for the 65816, and needs opt c+"
        elif word.lower() in _OF_ATASM:
            message = f"'{word}' is not supported: it is ATasm's or MAC/65's, and MADS lacks it"
        elif statement.label.lower() in known:
            return _not_indented(statement.label)
        elif self.state.symbols.resolve(word):
            message = f"'{word}' names a value here, and not a macro or a procedure"
        elif word[0] in ".#":
            message = f"'{word}' is not a supported directive{self.state.suggest(word, known)}"
        else:
            message = f"there is no instruction or macro '{word}'{self.state.suggest(word, known)}"
        return StatementError(message, statement.column)


def _split_chain(chain: Statement, is_wide: bool) -> list[str]:
    """The statements of `lda:sta value`. Each gets the operand, unless it takes none."""
    return [
        f" {word}".rjust(chain.column + len(word)).ljust(indent(chain.rest))
        + (
            ""
            if macro_commands.takes_no_operand(word, is_wide=is_wide)
            else f" {chain.rest.lstrip()}"
        )
        for word in chain.word.split(":")
    ]


def _is_reserved(text: str) -> bool:
    """Whether it starts with a word that -f lets stand in the first column."""
    found = NAME.match(text)
    word = found[1] if found and not indent(text) and len(found[1]) == 3 else ""
    is_documented = macro_commands.is_command(word) and word.upper() not in opcodes.UNDOCUMENTED
    return is_documented or word.lower() in (*directives.HANDLERS, *control_flow.HANDLERS, "dta")


def _not_indented(word: str) -> StatementError:
    return StatementError(f"'{word}' is a label here; indent an instruction")
