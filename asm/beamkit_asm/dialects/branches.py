"""Which branch of each open .if is taken, for dialects that follow them a line at a time."""

from collections.abc import Callable
from dataclasses import dataclass

from beamkit_asm.diagnostics import StatementError
from beamkit_asm.source import Origin


@dataclass
class Condition:
    origin: Origin
    is_settled: bool  # no later branch can be taken
    is_taken: bool = False
    has_else: bool = False


class Branches:
    def __init__(self) -> None:
        self.open: list[Condition] = []

    @property
    def are_skipping(self) -> bool:
        return bool(self.open) and not self.open[-1].is_taken

    def begin(self, origin: Origin) -> None:
        self.open.append(Condition(origin, is_settled=self.are_skipping))

    def turn(self, keyword: str, column: int, holds: Callable[[], bool], *, is_else: bool) -> None:
        """Come to the next branch. `holds` is asked only if that could be taken."""
        condition = self._innermost(keyword, column)
        if condition.has_else:
            raise StatementError(f"this {keyword} comes after an .else", column)
        condition.has_else, condition.is_taken = is_else, False
        if not condition.is_settled:
            condition.is_settled = True  # A faulty test takes no branch, which spares more errors.
            condition.is_settled = condition.is_taken = holds()

    def end(self, keyword: str, column: int) -> None:
        self._innermost(keyword, column)
        self.open.pop()

    def _innermost(self, keyword: str, column: int) -> Condition:
        if not self.open:
            raise StatementError(f"this {keyword} has no .if", column)
        return self.open[-1]
