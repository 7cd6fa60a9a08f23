"""Chooses which shifts to try. A shift may fail where a greater one passes, so it cannot bisect.

Shifts are tried in rising order, each on a few frames, until one fails. The last to pass is the
*edge*. Shifts near the edge are then tried on every frame, since a rare activation fails there
first.
"""

from collections.abc import Callable, Iterator
from typing import Generic, NamedTuple, TypeVar

F = TypeVar("F")

TRIALS_FOR_FINE_STEPS = 16  # with this many to spare, each shift is a quarter more, not double


class Budget(NamedTuple):
    """How many extra trials may be made, on the first few frames and on all of them."""

    brief: int
    whole: int


class Search(Generic[F]):
    def __init__(self, attempt: Callable[[int, bool], F | None], greatest: int) -> None:
        """`attempt` takes a shift and whether to try every frame, and gives what failed."""
        self._attempt = attempt
        self.passed: dict[int, bool] = {}  # and whether on every frame
        self.edge = greatest  # the greatest shift below any that has failed
        self.failure: F | None = None

    def run(self, budget: Budget) -> None:
        all(self._passes(shift, False) for shift in self._rising_shifts(budget.brief))
        self._find_edge(False)
        all(self._passes(shift, False) for shift in self._gaps(budget.brief))
        self._find_edge(False)
        self._find_edge(True)
        unproved = (shift for shift in range(self.edge, 0, -1) if not self.passed.get(shift))
        for _, shift in zip(range(budget.whole), unproved, strict=False):
            self._passes(shift, True)
        self._find_edge(True)
        self.passed = {shift: whole for shift, whole in self.passed.items() if shift <= self.edge}

    def _passes(self, shift: int, is_whole: bool) -> bool:
        if shift in self.passed and self.passed[shift] >= is_whole:
            return True
        failure = self._attempt(shift, is_whole)
        if failure is None:
            self.passed[shift] = is_whole
        else:
            self.edge, self.failure = min(self.edge, shift - 1), failure
        return failure is None

    def _rising_shifts(self, spare: int) -> Iterator[int]:
        shift, fraction = 1, 4 if spare >= TRIALS_FOR_FINE_STEPS else 1
        while shift < self.edge:
            yield shift
            shift += 1 + shift // fraction

    def _gaps(self, most: int) -> list[int]:
        """The untried shifts below the edge. If too many, the smallest and a spread of the rest."""
        gaps = [shift for shift in range(1, self.edge) if shift not in self.passed]
        if len(gaps) <= most:
            return gaps
        half = most // 2
        stride = (len(gaps) - half) // (half + 1) + 1 | 1  # odd, so as to drift along a line
        return gaps[:half] + gaps[half + stride :: stride]

    def _find_edge(self, is_whole: bool) -> None:
        """Step down from the edge until a shift passes, and then bisect."""
        drop = 0
        while self.edge and not self._passes(max(1, self.edge - drop), is_whole):
            drop = 2 * drop + 1
        while (low := self._highest_passed(is_whole)) < self.edge:
            self._passes((low + self.edge + 1) // 2, is_whole)

    def _highest_passed(self, is_whole: bool) -> int:
        passed = (shift for shift, whole in self.passed.items() if whole >= is_whole)
        return max((shift for shift in passed if shift <= self.edge), default=0)
