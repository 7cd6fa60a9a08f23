"""Figures for activations, kept as running totals so that memory does not grow with a run."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NoReturn, Self

import numpy as np
from numpy.typing import NDArray

from beamkit_emu.profiler.state import NONE
from kit.analysis.profiling import Activations

ENDINGS = "abandoned", "unfinished"  # the ways in which an activation may fail to return


@dataclass(frozen=True)
class Stats:
    """The minimum, maximum and mean of one figure over many activations."""

    min: int
    max: int
    total: int = field(repr=False)
    count: int = field(repr=False)
    approximate: bool = False  # it includes parts of the built-in operating system

    @property
    def mean(self) -> float:
        return self.total / self.count

    def __str__(self) -> str:
        span = str(self.min) if self.min == self.max else f"{self.min}-{self.max}"
        return f"~{span}" if self.approximate else span

    @classmethod
    def of(cls, values: NDArray[np.int64], approximate: bool = False) -> Self:
        return cls(
            int(values.min()), int(values.max()), int(values.sum()), len(values), approximate
        )

    def __floordiv__(self, unit: int) -> "Stats":
        return replace(self, min=self.min // unit, max=self.max // unit, total=self.total // unit)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, int | float):
            self._refuse_comparison(other)
        return isinstance(other, Stats) and vars(self) == vars(other)

    def _refuse_comparison(self, other: object) -> NoReturn:
        __tracebackhide__ = True
        raise TypeError(f"this is a range of figures, {self}; compare its .min, .max or .mean")

    __lt__ = __le__ = __gt__ = __ge__ = _refuse_comparison

    def up_to(self, other: "Stats") -> "Stats":
        """Take another's maximum if that is higher, but keep this minimum and mean."""
        if other.max <= self.max:
            return self
        return replace(self, max=other.max, approximate=self.approximate or other.approximate)

    def __or__(self, other: "Stats | None") -> "Stats":
        if other is None:
            return self
        return Stats(
            min(self.min, other.min),
            max(self.max, other.max),
            self.total + other.total,
            self.count + other.count,
            self.approximate or other.approximate,
        )


@dataclass(frozen=True)
class Activation:
    """One run of a routine. `frame`, `line` and `clock` are where the beam was as it began."""

    cycles: int
    elapsed: int
    os: int
    approximate: bool
    latency: int | None
    interrupt: str | None
    frame: int
    line: int
    clock: int
    start: int = field(repr=False)  # the machine's clock
    abandoned: bool = False
    unfinished: bool = False
    end_line: int = 0
    deeper: int = field(default=0, repr=False)  # by how many interrupts a span ends further in

    @classmethod
    def of(cls, row: Any, sources: Mapping[int, str]) -> Self:
        return cls(
            cycles=int(row["cycles"]),
            elapsed=int(row["end"] - row["start"]),
            os=int(row["system"]),
            approximate=bool(row["approximate"]),
            latency=None if row["latency"] == NONE else int(row["latency"]),
            interrupt=sources.get(int(row["source"])),
            frame=int(row["frame"]),
            line=int(row["line"]),
            clock=int(row["line_clock"]),
            start=int(row["start"]),
            abandoned=bool(row["abandoned"]),
            unfinished=bool(row["unfinished"]),
            end_line=int(row["end_line"]),
            deeper=int(row["deeper"]),
        )


@dataclass(frozen=True)
class Timing:
    """The figures of many activations. `a | b` combines two.

    `count` and the figures cover those that began and returned within the run, if any did. Each
    maximum also includes what the others had spent.
    """

    cycles: Stats
    elapsed: Stats
    os: Stats
    latency: Stats | None
    lines: frozenset[int]
    end_lines: frozenset[int]  # of those that have ended
    interrupts: frozenset[str]
    first_frame: int
    worst: Activation
    count: int
    abandoned: int
    unfinished: int

    @classmethod
    def of(cls, rows: Activations, sources: Mapping[int, str], run_start: int) -> "Timing":
        is_whole = are_whole(rows, run_start)
        if is_whole.all() or not is_whole.any():
            return cls._of_same_ending(rows, sources, int(is_whole.sum()))
        whole = cls._of_same_ending(rows[is_whole], sources, int(is_whole.sum()))
        return whole | cls._of_same_ending(rows[~is_whole], sources, 0)

    @classmethod
    def _of_same_ending(cls, rows: Activations, sources: Mapping[int, str], count: int) -> "Timing":
        approximate = bool(rows["approximate"].any())
        elapsed = rows["end"] - rows["start"]
        caused = rows["latency"] != NONE
        late = bool(rows["latency_is_approximate"].any())
        costliest = rows["cycles"] == rows["cycles"].max()
        return Timing(
            cycles=Stats.of(rows["cycles"]),
            elapsed=Stats.of(elapsed, approximate),
            os=Stats.of(rows["system"], approximate),
            latency=Stats.of(rows["latency"][caused], late) if caused.any() else None,
            lines=frozenset(rows["line"].tolist()),
            end_lines=frozenset(rows["end_line"][~rows["unfinished"]].tolist()),
            interrupts=frozenset(sources[each] for each in set(rows["source"][caused].tolist())),
            first_frame=int(rows["frame"].min()),
            worst=Activation.of(rows[np.argmax(elapsed * costliest)], sources),
            count=count,
            abandoned=0 if count else int(rows["abandoned"].sum()),
            unfinished=0 if count else int(rows["unfinished"].sum()),
        )

    def __or__(self, other: "Timing | None") -> "Timing":
        if other is None:
            return self
        if bool(self.count) == bool(other.count):
            figures = self._joined(other)
        else:
            figures = self._with_maxima_of(other) if self.count else other._with_maxima_of(self)
        return replace(
            figures,
            worst=max(other.worst, self.worst, key=lambda each: (each.cycles, each.elapsed)),
            count=self.count + other.count,
            abandoned=self.abandoned + other.abandoned,
            unfinished=self.unfinished + other.unfinished,
        )

    def _joined(self, other: "Timing") -> "Timing":
        return replace(
            self,
            cycles=self.cycles | other.cycles,
            elapsed=self.elapsed | other.elapsed,
            os=self.os | other.os,
            latency=self.latency | other.latency if self.latency else other.latency,
            lines=self.lines | other.lines,
            end_lines=self.end_lines | other.end_lines,
            interrupts=self.interrupts | other.interrupts,
            first_frame=min(self.first_frame, other.first_frame),
        )

    def _with_maxima_of(self, partial: "Timing") -> "Timing":
        return replace(
            self,
            cycles=self.cycles.up_to(partial.cycles),
            elapsed=self.elapsed.up_to(partial.elapsed),
            os=self.os.up_to(partial.os),
        )


def are_whole(rows: Activations, run_start: int) -> NDArray[np.bool_]:
    is_whole: NDArray[np.bool_] = rows["start"] >= run_start
    is_whole &= ~(rows["abandoned"] | rows["unfinished"])
    return is_whole
