"""Which branch of each open .if is taken, for dialects that follow them a line at a time."""

from collections.abc import Callable
from dataclasses import dataclass

from beamkit_asm.core.assembler import Assembler
from beamkit_asm.diagnostics import StatementError
from beamkit_asm.source import Origin


@dataclass
class Condition:
    origin: Origin
    is_settled: bool  # no later branch can be taken
    is_taken: bool = False
    has_else: bool = False
    branch: Origin | None = None  # where the present one began


class Conditions:
    def __init__(self, assembler: Assembler) -> None:
        self.assembler = assembler
        self.open: list[Condition] = []
        self.are_skipping = False

    def begin(self, origin: Origin) -> None:
        self.open.append(Condition(origin, is_settled=self.are_skipping))

    def next_branch(
        self, keyword: str, column: int, holds: Callable[[], bool], *, is_else: bool
    ) -> None:
        """Move on to the next branch. `holds` is called only if that branch could be taken."""
        condition = self._end_branch(keyword, column)
        if condition.has_else:
            raise StatementError(f"this {keyword} comes after an .else", column)
        condition.has_else, condition.is_taken, self.are_skipping = is_else, False, True
        if not condition.is_settled:
            condition.is_settled = True  # If the test has an error, no branch is taken.
            condition.is_settled = condition.is_taken = holds()
            self.are_skipping = not condition.is_taken

    def end(self, keyword: str, column: int) -> None:
        self._end_branch(keyword, column)
        self.leave(len(self.open) - 1)

    def leave(self, depth: int) -> None:
        """Close conditions until `depth` are left open."""
        del self.open[depth:]
        self.are_skipping = bool(self.open) and not self.open[-1].is_taken

    def _end_branch(self, keyword: str, column: int) -> Condition:
        if not self.open:
            raise StatementError(f"this {keyword} has no .if", column)
        condition, here = self.open[-1], self.assembler.site
        start, condition.branch = condition.branch, here
        if self.assembler.wants_index and start and start.source is here.source:
            self.assembler.note_branch(here.source, start.line, here.line, condition.is_taken)
        return condition
