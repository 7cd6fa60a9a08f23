"""Finds a program's interrupt handlers, and the branch of each that serves each source."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import Any

from beamkit_asm.location import NO_BANK, Location
from beamkit_asm.program import Program
from beamkit_emu.model import Model
from beamkit_emu.profiler.state import NONE
from kit.analysis.profiling import Activations, Profile
from kit.analysis.timing import Timing

# The first interrupt has usually been waiting all through set-up, and it starts timers late.
SETTLING_FRAMES = 2

Table = dict[Location, dict[int, Timing]]  # within one handler: by label, then by interrupt source


@dataclass(frozen=True)
class Handler:
    name: str
    location: Location
    within: str | None  # for one source's branch, the handler that it is part of
    timing: Timing
    settled: Timing  # without the handler's first frames, unless there were no others

    @property
    def address(self) -> int:
        return self.location.address


class HandlerCollector:
    """Watches a run, and keeps a table for each location at which a handler was entered."""

    def __init__(self, profile: Profile, program: Program, start: int) -> None:
        self.profile, self.program, self.start = profile, program, start
        self.sources = profile.model.interrupt_sources
        self.whole: dict[Location, Table] = {}
        self.settled: dict[Location, Table] = {}
        self.first_frames: dict[Location, int] = {}

    def observe(self) -> None:
        if self.profile.read_log():
            self._fold()

    def handlers(self) -> list[Handler]:
        """Call this after the last log."""
        self.profile.cut_short()
        self._fold()
        entries = sorted(self.whole, key=lambda entry: entry.packed)
        return [handler for entry in entries for handler in self._with_branches(entry)]

    def _fold(self) -> None:
        rows = self.profile.take_finished()
        for packed, own in _groups(rows, "handler"):
            if packed != NONE:
                self._add_to(Location.unpack(packed), own)

    def _add_to(self, entry: Location, rows: Activations) -> None:
        first = self.first_frames.setdefault(entry, int(rows["frame"].min()))
        whole, settled = self.whole.setdefault(entry, {}), self.settled.setdefault(entry, {})
        is_settled = rows["frame"] >= first + SETTLING_FRAMES
        if is_settled.all():
            self._add(entry, rows, whole, settled)
        else:
            self._add(entry, rows.compress(~is_settled), whole)
            self._add(entry, rows.compress(is_settled), whole, settled)

    def _add(self, entry: Location, rows: Activations, *tables: Table) -> None:
        target = self.profile.model.cpu.jump_target(entry)
        for packed, at_label in _groups(rows, "address"):
            label = Location.unpack(packed)
            if label != entry and label.address != target and not self.program.label_at(label):
                continue  # only another bank or overlay has a label there
            for source, group in _groups(at_label, "source"):
                timing = Timing.of(group, self.sources, self.start)
                for by_source in (table.setdefault(label, {}) for table in tables):
                    by_source[source] = timing | by_source.get(source)

    def _with_branches(self, entry: Location) -> Iterator[Handler]:
        whole = self.whole[entry]
        if entry not in whole:  # it was open already, as a label in the handler that chained to it
            return
        own = past_vector(entry, whole, self.program, self.profile.model)
        parent = self._handler(entry, own, None)
        if own == entry and not _ended(parent.timing) and self._only_jumps(entry):
            return  # the run ended between the vector and the handler
        yield parent
        table = self.settled[entry] if entry in self.settled[entry] else whole
        # One that is unfinished may not yet have told which of several sources it serves.
        sources = sorted(source for source, timing in table[entry].items() if _ended(timing))
        for source in sources if len(sources) > 1 else ():
            branch = _branch(table, entry, source)
            if branch is None:
                name = f"{parent.name} ({self.sources.get(source, 'no source')})"
                yield Handler(name, entry, parent.name, whole[entry][source], table[entry][source])
            else:
                yield self._handler(entry, branch, parent.name)

    def _only_jumps(self, entry: Location) -> bool:
        target = self.profile.model.cpu.jump_target(entry)
        return target not in (None, entry.address) and not self.program.label_at(entry)

    def _handler(self, entry: Location, label: Location, within: str | None) -> Handler:
        whole = reduce(or_, self.whole[entry][label].values())
        settled = reduce(or_, self.settled[entry].get(label, {}).values() or [whole])
        name = name_of(label, self.program, self.profile.model)
        return Handler(name, label, within, whole, settled if _ended(settled) else whole)


def name_of(location: Location, program: Program, model: Model[Any]) -> str:
    vector = model.cpu.vector_names.get(location.address) if location.bank == NO_BANK else None
    unlabelled = f"{location} ({vector} vector)" if vector else program.describe(location)
    return program.label_at(location) or unlabelled


def past_vector(
    entry: Location, reached: Iterable[Location], program: Program, model: Model[Any]
) -> Location:
    """The handler that an entry leads to: the target, if it is an unlabelled jump in a vector."""
    target = model.cpu.jump_target(entry)
    known = [place for place in reached if place.address == target]
    return known[0] if len(known) == 1 and not program.label_at(entry) else entry


def routine_name(location: Location, program: Program, model: Model[Any]) -> str:
    """An unlabelled jump in a vector takes the name of its target."""
    target = None if program.label_at(location) else model.cpu.jump_target(location)
    name = None if target is None else program.label_at(model.locate(target))
    return name or name_of(location, program, model)


def _ended(timing: Timing) -> int:
    return timing.count + timing.abandoned


def _groups(rows: Activations, field: str) -> list[tuple[int, Activations]]:
    """The rows for each value of a field. `compress` is several times as fast as a mask."""
    column = rows[field].copy()
    if len(rows) and (column == column[0]).all():
        return [(int(column[0]), rows)]
    return [(each, rows.compress(column == each)) for each in sorted(set(column.tolist()))]


def _branch(table: Table, entry: Location, source: int) -> Location | None:
    """The first label that this source's interrupts mostly reach and the others' mostly miss."""

    def usual_sources(label: Location) -> set[int]:
        counts = {each: _ended(timing) for each, timing in table[label].items()}
        entries = table[entry].items()
        return {each for each, timing in entries if 2 * counts.get(each, 0) > _ended(timing)}

    own = [label for label in table if usual_sources(label) == {source}]
    # They all end at the same return, so the first is the longest.
    return max(own, key=lambda label: table[label][source].elapsed.mean, default=None)
