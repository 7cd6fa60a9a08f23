"""The intervals in which the CPU was waiting."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from kit.analysis.tally import Numbers


class Waits(NamedTuple):
    """Intervals in order, with no overlap.

    `level` is the interrupt nesting of the code that waits.
    """

    starts: Numbers
    ends: Numbers
    level: int

    @classmethod
    def joining(cls, starts: Numbers, ends: Numbers, level: int = 0) -> Self:
        """Merge intervals that overlap, such as a halt inside a polling loop."""
        order = np.argsort(starts, kind="stable")
        starts, ends = starts[order], np.maximum.accumulate(ends[order])
        is_first = np.append(True, starts[1:] > ends[:-1])[: len(starts)]
        return cls(starts[is_first], ends[np.roll(is_first, -1)], level)

    def total_before(self, clocks: Numbers) -> Numbers:
        """For each clock, how long was spent waiting before it."""
        begun = np.searchsorted(self.starts, clocks)
        totals = np.append(0, np.cumsum(self.ends - self.starts))
        before: Numbers = totals[begun] - np.maximum(np.append(0, self.ends)[begun] - clocks, 0)
        return before

    def are_under_way(self, clocks: Numbers) -> NDArray[np.bool_]:
        """Whether each moment is after the start of one, and not after its end."""
        begun = np.searchsorted(self.starts, clocks)
        return np.append(-1, self.ends)[begun] >= clocks
