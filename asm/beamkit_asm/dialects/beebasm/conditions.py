"""IF, ELIF and ELSE. `lexer.py` has paired them, so a skipped branch is never read."""

from collections.abc import Callable, Sequence

from beamkit_asm.core.expressions import Expression
from beamkit_asm.diagnostics import StatementError, count
from beamkit_asm.dialects.beebasm.frames import Frame
from beamkit_asm.dialects.beebasm.lexer import Statement
from beamkit_asm.dialects.beebasm.state import State
from beamkit_asm.dialects.beebasm.syntax import Directive, Parsed
from beamkit_asm.dialects.beebasm.values import is_true


class Conditions:
    def __init__(self, state: State, parse: Callable[[Statement], Parsed]) -> None:
        self.state, self.parse = state, parse

    def parse_clause(self, statement: Statement) -> Sequence[Expression]:
        parsed = statement.parsed or self.parse(statement)
        assert isinstance(parsed, Directive)
        wanted = statement.keyword in ("IF", "ELIF")
        if len(parsed.arguments) != wanted:
            raise StatementError(f"{statement.keyword} takes {count(wanted, 'argument')}")
        return parsed.arguments

    def choose_branch(self, frame: Frame, index: int) -> None:
        script = frame.script
        while index in script.partners and index not in script.faults:
            clause, self.state.origin = script.statements[index], frame.origin_of(index)
            frame.index = script.partners[index]  # to go on from if the condition is faulty
            self.state.budget.spend(clause.cost)
            condition = self.parse_clause(clause)
            is_taken = not condition or self.state.early_as(condition[0], is_true)
            self._note_branch(frame, index, is_taken=is_taken)
            if is_taken:
                frame.index = index + 1
                return
            index = frame.index

    def leave_branch(self, frame: Frame, index: int) -> None:
        """At the ELIF or ELSE that ends the branch which was taken."""
        self._note_branch(frame, index, is_taken=False)
        frame.index = frame.script.partners[index]

    def _note_branch(self, frame: Frame, index: int, *, is_taken: bool) -> None:
        if self.state.wants_index:
            script, lines = frame.script, frame.script.lines
            last = min(script.partners[index], len(lines) - 1)
            self.state.note_branch(script.source, lines[index], lines[last], is_taken)
