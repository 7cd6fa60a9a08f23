"""The statement loop: takes each statement in turn, and calls what runs it."""

from collections.abc import Sequence

from beamkit_asm.core.expressions import Name
from beamkit_asm.diagnostics import FatalError, StatementError
from beamkit_asm.dialects.beebasm import control_flow, directives, instructions
from beamkit_asm.dialects.beebasm.conditions import Conditions
from beamkit_asm.dialects.beebasm.frames import Frame, Stack
from beamkit_asm.dialects.beebasm.lexer import ASSIGNED, BLOCK_KEYWORDS, Statement
from beamkit_asm.dialects.beebasm.macros import Macros
from beamkit_asm.dialects.beebasm.state import BUILT_IN, State
from beamkit_asm.dialects.beebasm.symbols import Scope
from beamkit_asm.dialects.beebasm.syntax import (
    MNEMONICS,
    Assignment,
    Directive,
    Instruction,
    Label,
    Parsed,
)
from beamkit_asm.source import Origin, SourceFile, new_tuple


class Expander:
    def __init__(self, state: State) -> None:
        self.state = state
        self.stack = Stack(state)
        self.frames = self.stack.frames
        self.conditions = Conditions(state, self.parse)
        self.macros = Macros(self.stack, self.run_frames)

    def run(self, sources: Sequence[SourceFile]) -> None:
        for source in sources:
            self.stack.push(self.stack.frame_of(source))
            self.run_frames(0)
        self.state.is_provisional = False

    def run_frames(self, depth: int) -> None:
        """Run until only `depth` frames are left on the stack."""
        while len(self.frames) > depth:
            try:
                self.run_frame(self.frames[-1])
            except StatementError as error:
                self.state.is_provisional = False  # It will not run again, so report it now.
                self.state.report(error)
            except RecursionError:
                raise FatalError("this calls EVAL within itself without end") from None

    def run_frame(self, frame: Frame) -> None:
        """Run a frame until it ends, or until another is pushed on top."""
        state, frames, macros = self.state, self.frames, self.macros.by_name
        source, statements, lines = frame.script.source, frame.script.statements, frame.script.lines
        spend = state.budget.spend
        while frames[-1] is frame:
            index = frame.index
            if index >= frame.end:
                self.stack.end_frame(frame)
                return
            statement, frame.index, state.is_provisional = statements[index], index + 1, False
            state.origin = new_tuple(
                Origin, (source, lines[index], statement.column, frame.expansion)
            )
            spend(statement.cost)
            if statement.word in macros and not self.is_instruction(statement.word):
                self.macros.call(statement)
            elif statement.keyword:
                self.block_keyword(frame, statement)
            elif type(parsed := statement.parsed or self.parse(statement)) is Instruction:
                instructions.assemble(state, parsed)
            else:
                self.execute(parsed)

    def is_instruction(self, word: str) -> bool:
        """A macro may stand in for an instruction that only the 65C02 has."""
        return self.state.settings.cpu == 1 and word.upper() in MNEMONICS

    def execute(self, parsed: Parsed) -> None:
        if isinstance(parsed, Label):
            self.label(parsed)
        elif isinstance(parsed, Assignment):
            self.assign(parsed)
        elif isinstance(parsed, Directive) and parsed.keyword in control_flow.HANDLERS:
            directives.call(control_flow.HANDLERS[parsed.keyword], self.stack, parsed)
        elif isinstance(parsed, Directive):
            directives.call(directives.HANDLERS[parsed.keyword], self.state, parsed)

    def parse(self, statement: Statement) -> Parsed:
        try:
            parsed: Parsed = self.state.parse(statement.text, "statement")
        except StatementError as error:
            assigned = ASSIGNED.match(statement.text)
            if assigned and not self.state.scope.find(assigned[1]):
                self.state.define(assigned[1], None)  # so that its uses are not errors too
            raise self.explain(statement.word, error) from None
        statement.parsed = parsed
        return parsed

    def explain(self, word: str, error: StatementError) -> StatementError:
        """A statement that does not parse has, more often than not, a misspelt first word."""
        keywords = {*MNEMONICS, *directives.HANDLERS, *control_flow.HANDLERS, *BLOCK_KEYWORDS}
        if not word or word.upper() in keywords:
            return error
        hint = self.state.suggest(word, [*keywords, *self.macros.by_name])
        if not hint and word.upper().startswith(tuple(keywords)):
            return error
        return StatementError(f"'{word}' is not an instruction, a directive or a macro{hint}")

    def label(self, label: Label) -> None:
        scope = self.state.scope
        if label.lift:
            barrier = self.stack.barriers[-1]
            if barrier is not self.state.root and (label.lift == "*" or scope is barrier):
                raise StatementError("a label cannot be lifted out of a macro or a FOR loop")
            scope = scope.parent if label.lift == "^" and scope.parent else self.state.root
        self.refuse_built_in(label.name, scope)
        self.state.note_definition(label.name)
        self.state.define_label(label.name, scope)

    def assign(self, assignment: Assignment) -> None:
        state, name = self.state, assignment.name
        self.refuse_built_in(name, state.scope)
        value = None
        try:
            value = state.early(assignment.value)
        except StatementError as error:
            state.is_provisional = False
            state.report(error)
        state.is_provisional = False  # BeebAsm's second pass skips assignments
        earlier = state.scope.symbols.get(name)
        if earlier and assignment.conditional:
            return
        if earlier and earlier.origin is None:
            raise StatementError(f"'{name}' is also given as a define; write =? to allow that")
        state.note_definition(name)
        symbol = state.define(name, value)
        if type(assignment.value) is Name and assignment.value.name == "P%":
            state.mark_position(symbol)

    def refuse_built_in(self, name: str, scope: Scope) -> None:
        if name in BUILT_IN and scope is self.state.root:
            raise StatementError(f"'{name}' is built in" + ("; use ORG" if name == "P%" else ""))

    def block_keyword(self, frame: Frame, statement: Statement) -> None:
        index, script = frame.index - 1, frame.script
        if index in script.faults:
            frame.index = script.partners.get(index, frame.index)
            raise StatementError(script.faults[index])
        if statement.keyword == "IF":
            self.conditions.choose_branch(frame, index)
        elif statement.keyword == "MACRO":
            frame.index = script.partners[index] + 1
            parsed = self.parse(statement)
            assert isinstance(parsed, Directive)
            self.macros.define(parsed, script, index + 1, script.partners[index])
        elif statement.keyword.startswith("END"):
            self.conditions.parse_clause(statement)
        else:
            self.conditions.leave_branch(frame, index)
