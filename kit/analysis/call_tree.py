"""Totals for each callee in part of a run, and how two such parts differ."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from beamkit_asm.location import Location
from beamkit_asm.source import Origin
from beamkit_emu.events import Kind, Logging
from beamkit_emu.profiler.state import NONE
from kit.analysis import breakdown
from kit.analysis.call_stacks import CallStacks, Path
from kit.analysis.costs import SYSTEM_NAME
from kit.analysis.profiling import Profile
from kit.analysis.recording import Recording
from kit.analysis.tally import Numbers, Tally
from kit.analysis.waits import Waits

Figure = Literal["cycles", "busy"]

OUTSIDE = "(outside the handler)"


class Window(NamedTuple):
    """The part of a run to measure: one activation, or one pass of a loop."""

    name: str
    frame: int
    start: int
    end: int
    deeper: int = 0  # interrupts that are nested further in than this have no `cycles`
    waits: Waits | None = None  # only a loop's passes have these


@dataclass(frozen=True, repr=False)
class Callee:
    """The figures include those of its own `callees`, which come costliest first."""

    name: str
    calls: int
    cycles: int
    elapsed: int
    waiting: int
    callees: Sequence["Callee"]

    def __repr__(self) -> str:
        return (
            f"<{self.name}: {self.calls:,} calls, {self.cycles:,} cycles, {self.elapsed:,} elapsed>"
        )

    @property
    def busy(self) -> int:
        return self.elapsed - self.waiting

    def __getitem__(self, name: str) -> "Callee":
        return {each.name: each for each in self.callees}[name]

    def walk(self, path: Path = ()) -> Iterator[tuple[Path, "Callee"]]:
        """This callee and all below it, each with the names that lead there."""
        yield path, self
        for each in self.callees:
            yield from each.walk((*path, each.name))


class LineTotal(NamedTuple):
    source: Origin | None
    runs: int  # of its instructions
    clocks: int


class Totals(NamedTuple):
    frame: int
    root: Callee
    lines: Mapping[str, LineTotal]  # by place


class Difference(NamedTuple):
    """What a line cost, and how often its instructions ran, in the worst and in the usual."""

    place: str
    source: Origin | None
    worst: int
    usual: int
    worst_runs: int
    usual_runs: int


@dataclass(frozen=True)
class Comparison:
    figure: Figure  # the one that is compared
    worst: Totals
    usual: Totals

    @property
    def lines(self) -> list[Difference]:
        """The lines whose cost differs, from the one that added most to the one that saved most."""
        found, nothing = [], LineTotal(None, 0, 0)
        for place, either in {**self.usual.lines, **self.worst.lines}.items():
            worst, usual = (each.lines.get(place, nothing) for each in (self.worst, self.usual))
            if worst.clocks != usual.clocks:
                figures = worst.clocks, usual.clocks, worst.runs, usual.runs
                found.append(Difference(place, either.source, *figures))
        return sorted(found, key=lambda each: each.usual - each.worst)


def compare(recordings: Sequence[Recording], worst: Window, usual: Window) -> Comparison:
    first = measure(recordings, worst)
    second = first if usual.start == worst.start else measure(recordings, usual)
    return Comparison("busy" if worst.waits else "cycles", first, second)


def measure(recordings: Sequence[Recording], window: Window) -> Totals:
    accumulator = None
    for profile in breakdown.logs(window.start, window.end, recordings, Logging.INSTRUCTIONS):
        accumulator = accumulator or _Accumulator(profile, recordings[-1], window)
        accumulator.read_log()
    if accumulator is None:
        return Totals(window.frame, Callee(window.name, 1, 0, 0, 0, []), {})
    return Totals(window.frame, accumulator.tree(), accumulator.lines())


class _Accumulator:
    def __init__(self, profile: Profile, recording: Recording, window: Window) -> None:
        self.profile, self.window, self.clock = profile, window, window.start
        self.program = recording.program
        self.stacks = CallStacks(profile, recording.firmware)
        self.level = window.waits.level if window.waits else profile.state.nesting + window.deeper
        self.by_path = Tally(3)  # cycles, elapsed and waiting
        self.by_instruction = Tally(2)  # runs, and the figure that is compared

    def read_log(self) -> None:
        state, waits = self.profile.state, self.window.waits
        self.stacks.read_log()
        self.stacks.take_changes()
        events = self.profile.model.events()
        steps = np.flatnonzero(events["kind"] == Kind.INSTRUCTION)
        paths, clocks = self.stacks.numbers()[steps], np.append(self.clock, events["clock"][steps])
        self.clock, elapsed = int(clocks[-1]), np.diff(clocks)
        nesting, ran = np.asarray(state.nesting_of)[steps], np.asarray(state.cycles_of)[steps]
        cycles, waiting = ran * (nesting <= self.level), np.zeros_like(elapsed)
        if waits:
            waiting = np.diff(waits.total_before(clocks)) * (nesting == self.level)
            waiting = np.where(nesting < self.level, elapsed, waiting)
            cycles *= waiting == 0
            paths = np.where(nesting < self.level, NONE, paths)
        self.by_path.add(paths, np.column_stack([cycles, elapsed, waiting]))
        compared = elapsed - waiting if waits else cycles
        rows = np.column_stack([(compared > 0) & (ran > 0), compared])
        self.by_instruction.add(np.asarray(state.charged_to)[steps], rows)

    def tree(self) -> Callee:
        totals: dict[Path, Numbers] = {(): np.zeros(3, np.int64)}
        for number, own in self.by_path.by_key().items():
            path = (OUTSIDE,) if number == NONE else self.stacks.paths[number]
            for length in range(len(path) + 1):
                totals[path[:length]] = totals.get(path[:length], 0) + own
        inner: dict[Path, list[Callee]] = {}
        counts = self.stacks.calls()
        for path in sorted(totals, key=len, reverse=True):
            callees = sorted(inner.get(path, []), key=lambda each: -each.busy)
            name, calls = (path[-1], counts[path]) if path else (self.window.name, 1)
            cycles, elapsed, waiting = totals[path].tolist()
            callee = Callee(name, calls, cycles, elapsed, waiting, callees)
            inner.setdefault(path[:-1], []).append(callee)
        return callee

    def lines(self) -> dict[str, LineTotal]:
        runs, clocks, sources = Counter[str](), Counter[str](), {}
        for packed, (times, spent) in self.by_instruction.by_key().items():
            place, source = SYSTEM_NAME, None
            if packed != NONE:
                source = self.program.source_at(Location.unpack(packed))
                place = str(source or self.program.describe(Location.unpack(packed)))
            runs[place], sources[place] = max(runs[place], int(times)), source
            clocks[place] += int(spent)
        return {
            place: LineTotal(sources[place], runs[place], n) for place, n in clocks.items() if n
        }
