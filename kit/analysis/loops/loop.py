"""What `Trace.loop` returns: each pass of a main loop, and the figures of them all."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from beamkit_asm.diagnostics import count
from kit.analysis import call_tree
from kit.analysis.call_tree import Callee, Comparison, Window
from kit.analysis.recording import Recording
from kit.analysis.timing import Stats
from kit.analysis.waits import Waits

Passes = NDArray[Any]  # with the fields of `Pass`

MOST_NAMED = 5


@dataclass(frozen=True)
class Pass:
    """From one arrival to the next. `frame` and `line` are where the beam was as it began."""

    frame: int
    line: int
    frames: int  # how many it took
    period: int
    busy: int
    interrupts: int  # their share of `busy`
    dropped: bool
    unfinished: bool  # the run ended first
    start: int = field(repr=False)  # the machine's clock

    @property
    def waiting(self) -> int:
        return self.period - self.busy


class Dropped(int):
    """How many passes were dropped. It is also a sequence of them."""

    passes: Sequence[Pass]

    def __new__(cls, passes: Sequence[Pass]) -> "Dropped":
        dropped = super().__new__(cls, len(passes))
        dropped.passes = passes
        return dropped

    def __getnewargs__(self) -> Any:
        return (self.passes,)

    def __len__(self) -> int:
        return len(self.passes)

    def __iter__(self) -> Iterator[Pass]:
        return iter(self.passes)

    def __getitem__(self, index: int) -> Pass:
        return self.passes[index]

    def __eq__(self, other: object) -> bool:
        return list(self) == list(other) if isinstance(other, list | tuple) else int(self) == other

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = int.__hash__

    def __str__(self) -> str:
        return str(int(self))

    def __repr__(self) -> str:
        return f"<{self} dropped, in {self.where}>" if self else "0"

    @property
    def where(self) -> str:
        numbers = ", ".join(str(each.frame) for each in self.passes[:MOST_NAMED])
        return f"frame{'s' * (self > 1)} {numbers}{', ...' * (self > MOST_NAMED)}"


@dataclass(frozen=True, repr=False, eq=False)
class Loop:
    """The figures are of whole passes. Each maximum also covers a last one that is overdue."""

    name: str
    count: int
    period: Stats
    busy: Stats
    frames: Stats
    pace: float  # the median period, in frames
    usual_frames: int  # a pass that takes more is dropped
    rows: Passes
    waits: Waits
    recording: Recording

    def __repr__(self) -> str:
        passes = count(self.count, "time")
        return f"<{self.name}: {passes}, {self.busy} busy of {self.period}, {self.dropped} dropped>"

    @property
    def processor(self) -> str | None:
        return self.recording.processor

    @cached_property
    def passes(self) -> list[Pass]:
        return _listed(self.rows)

    @cached_property
    def dropped(self) -> Dropped:
        return Dropped(_listed(self.rows[self.rows["dropped"]]))

    @cached_property
    def worst(self) -> Pass:
        """The pass that took most frames, and of those the busiest."""
        frames = np.maximum(self.rows["frames"], self.usual_frames)
        return _listed(self.rows[np.lexsort((-self.rows["busy"], -frames))[:1]])[0]

    @cached_property
    def usual(self) -> Pass:
        """The median by `busy`, of those that were neither dropped nor catching up."""
        rows = self.rows[~self.rows["dropped"]]
        period = np.sort(rows["period"])[len(rows) // 2]
        rows = rows[abs(rows["period"] - period) <= period // 4]
        return _listed(rows[np.argsort(rows["busy"], kind="stable")[[(len(rows) - 1) // 2]]])[0]

    def calls(self, chosen: Pass | None = None) -> Callee:
        """A pass, by default the worst, as a tree of what it called."""
        return call_tree.measure([self.recording], self._window(chosen or self.worst)).root

    def compare(self, chosen: Pass | None = None) -> Comparison:
        """A pass, by default the worst, beside a usual one."""
        windows = self._window(chosen or self.worst), self._window(self.usual)
        return call_tree.compare([self.recording], *windows)

    def _window(self, chosen: Pass) -> Window:
        end = chosen.start + chosen.period
        return Window(self.name, chosen.frame, chosen.start, end, waits=self.waits)


def _listed(rows: Passes) -> list[Pass]:
    return [Pass(*row) for row in rows.tolist()]
