"""What `Trace.routine` and `Trace.span` return: the figures, and ways to look into them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from beamkit_asm.diagnostics import count
from beamkit_asm.location import Location
from beamkit_emu.profiler.state import NONE
from kit.analysis.profiling import Activations
from kit.analysis.recording import Recording
from kit.analysis.timing import Activation, Timing, are_whole

if TYPE_CHECKING:
    from kit.analysis.breakdown import InstructionCost
    from kit.analysis.call_tree import Callee, Comparison
    from kit.analysis.costs import Costs


@dataclass(frozen=True, repr=False)
class Timed(Timing):
    """What a routine and a span have in common."""

    name: str
    recordings: Sequence[Recording]  # the run, after those that led up to it
    batches: Callable[[], Iterator[Activations]] = field(compare=False)

    def __repr__(self) -> str:
        times = count(self.count, "time")
        return f"<{self.name}: {times}, {self.cycles} cycles, {self.elapsed} elapsed>"

    @property
    def recording(self) -> Recording:
        return self.recordings[-1]

    @property
    def processor(self) -> str | None:
        return self.recording.processor

    @cached_property
    def activations(self) -> list[Activation]:
        """Each that `count` counts, in the order in which they ended."""
        start, sources = self.recording.start, self.recording.interrupt_sources
        batches = (rows[are_whole(rows, start)] for rows in self.batches())
        return [Activation.of(row, sources) for rows in batches for row in rows]

    @cached_property
    def usual(self) -> Activation:
        return usual_of(self, self.batches(), self.recording)

    def breakdown(self, activation: Activation | None = None) -> list[InstructionCost]:
        """An activation, by default the worst, instruction by instruction."""
        from kit.analysis import breakdown

        return breakdown.of(activation or self.worst, self.recordings)

    def calls(self, activation: Activation | None = None) -> Callee:
        """An activation, by default the worst, as a tree of what it called."""
        chosen = activation or self.worst
        return compare(self.recordings, self.name, chosen, chosen).worst.root

    def compare(self, activation: Activation | None = None) -> Comparison:
        """An activation, by default the worst, beside a usual one."""
        return compare(self.recordings, self.name, activation or self.worst, self.usual)


class Span(Timed):
    """The time from one label to the next arrival at another."""


@dataclass(frozen=True, repr=False)
class Routine(Timed):
    """The activations of one label."""

    label: str | int
    address: int

    def costs(self) -> Costs:
        """Every clock of all the activations, by line of source and cause."""
        from kit.analysis import costs

        rows = np.concatenate(list(self.batches()))
        is_whole = are_whole(rows, self.recording.start)
        rows = np.sort(rows[is_whole] if is_whole.any() else rows, order="start")
        spans = np.column_stack([rows["start"], rows["end"], rows["nesting"]])
        return costs.measure(self.recording, self.recording.program.location_of(self.label), spans)


def activations_at(location: Location, recording: Recording) -> Iterator[Activations]:
    """In batches, none of them empty. The last has those that were still open."""
    profile = recording.profile(location)
    for _ in recording.play(profile.model, profile.logging):
        if profile.read_log():
            yield profile.take_finished()
    recording.final_states[location] = profile.save()
    profile.cut_short()
    if profile.state.finished_count:
        yield profile.take_finished()


def total_timing(
    batches: Iterable[Activations], recording: Recording
) -> tuple[Timing | None, bool]:
    """The figures of all the batches, and whether any activation was in an interrupt."""
    timing, is_in_handler = None, False
    for rows in batches:
        timing = Timing.of(rows, recording.interrupt_sources, recording.start) | timing
        is_in_handler |= bool(rows["nesting"].any())
    return timing, is_in_handler


def usual_of(timing: Timing, batches: Iterable[Activations], recording: Recording) -> Activation:
    """The median by `cycles`, of those that served the same interrupt as the worst."""
    worst, names = timing.worst, recording.interrupt_sources
    if timing.cycles.min == worst.cycles:
        return worst
    sources = [code for code, name in names.items() if name == worst.interrupt]
    alike = [
        rows.compress(are_whole(rows, recording.start) & np.isin(rows["source"], sources or NONE))
        for rows in batches
    ]
    if not sum(map(len, alike)):
        return worst
    rows = np.concatenate(alike)
    median = np.argsort(rows["cycles"], kind="stable")[(len(rows) - 1) // 2]
    usual = Activation.of(rows[median], names)
    return worst if usual.cycles == worst.cycles else usual


def compare(
    recordings: Sequence[Recording], name: str, worst: Activation, usual: Activation
) -> Comparison:
    from kit.analysis import call_tree

    windows = (
        call_tree.Window(name, each.frame, each.start, each.start + each.elapsed, each.deeper)
        for each in (worst, usual)
    )
    return call_tree.compare(recordings, *windows)
