"""Finds a program's interrupt handlers, and the branch of each that serves each source."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import Any

import numpy as np

from beamkit_asm.overlays import plain
from beamkit_asm.program import Program
from beamkit_emu.model import Model
from kit.tracing.profiling import Activations, Profile
from kit.tracing.timing import Timing

# The first interrupt has usually been waiting all through set-up, and it starts timers late.
SETTLING_FRAMES = 2

Table = dict[int, dict[int, Timing]]  # within one handler: by label, then by interrupt source


@dataclass(frozen=True)
class Handler:
    name: str
    location: int
    within: str | None  # for one source's branch, the handler that it is part of
    timing: Timing
    settled: Timing  # without the handler's first frames, unless there were no others

    @property
    def address(self) -> int:
        return self.location & 0xFFFF


class HandlerSurvey:
    """Watches a run, and keeps a table for each address at which a handler was entered."""

    def __init__(self, profile: Profile, program: Program) -> None:
        self.profile = profile
        self.program = program
        self.sources = profile.model.interrupt_sources
        self.whole: dict[int, Table] = {}
        self.settled: dict[int, Table] = {}
        self.first_frames: dict[int, int] = {}
        profile.start(labels=program.labels.values())

    def observe(self) -> None:
        is_full = self.profile.digest()
        # Which overlay ran can be told only before the next is loaded.
        if is_full or (self.program.overlays.runs and self.profile.state.finished_count):
            self._fold()

    def handlers(self) -> list[Handler]:
        self._fold()
        return [handler for entry in sorted(self.whole) for handler in self._with_branches(entry)]

    def _fold(self) -> None:
        rows = self.profile.drain()
        finished = rows.compress(~rows["abandoned"]) if rows["abandoned"].any() else rows
        if self.program.overlays.runs:
            finished = self._in_their_overlays(finished)
        for entry, own in _groups(finished, "handler"):
            first = self.first_frames.setdefault(entry, int(own["frame"].min()))
            whole, settled = self.whole.setdefault(entry, {}), self.settled.setdefault(entry, {})
            is_settled = own["frame"] >= first + SETTLING_FRAMES
            if is_settled.all():
                self._add(own, whole, settled)
            else:
                self._add(own.compress(~is_settled), whole)
                self._add(own.compress(is_settled), whole, settled)

    def _in_their_overlays(self, rows: Activations) -> Activations:
        """Without those that began where only some other overlay has a label."""
        for field in "handler", "address":
            locations, each_row = np.unique(rows[field], return_inverse=True)
            peek = self.profile.model.peek
            known = [self.program.identify(each, peek) for each in locations.tolist()]
            rows[field] = np.array(known, np.int64)[each_row]
        named = [each for each in known if self.program.label_at(each)]
        return rows.compress((rows["address"] == rows["handler"]) | np.isin(rows["address"], named))

    def _add(self, rows: Activations, *tables: Table) -> None:
        for label, at_label in _groups(rows, "address"):
            for source, group in _groups(at_label, "source"):
                timing = Timing.of(group, self.sources)
                for by_source in (table.setdefault(label, {}) for table in tables):
                    by_source[source] = timing | by_source.get(source)

    def _with_branches(self, entry: int) -> Iterator[Handler]:
        whole = self.whole[entry]
        if entry not in whole:  # it was open already, as a label in the handler that chained to it
            return
        parent = self._handler(entry, self._past_vector(entry), None)
        yield parent
        table = self.settled[entry] if entry in self.settled[entry] else whole
        if len(table[entry]) < 2:
            return
        for source, settled in sorted(table[entry].items()):
            branch = _branch(table, entry, source)
            if branch is None:
                name = f"{parent.name} ({self.sources.get(source, 'no source')})"
                yield Handler(name, entry, parent.name, whole[entry][source], settled)
            else:
                yield self._handler(entry, branch, parent.name)

    def _past_vector(self, entry: int) -> int:
        """A vector that has no name and only jumps is not the handler: its target is."""
        target = self.profile.model.jump_target(plain(entry))
        known = [label for label in self.whole[entry] if label & 0xFFFF == target]
        return known[0] if len(known) == 1 and not self.program.label_at(entry) else entry

    def _handler(self, entry: int, label: int, within: str | None) -> Handler:
        whole = self.whole[entry][label]
        settled = self.settled[entry].get(label, whole)
        name = self.program.label_at(label) or self.program.describe(label)
        return Handler(
            name, label, within, reduce(or_, whole.values()), reduce(or_, settled.values())
        )


def routine_name(location: int, program: Program, model: Model[Any]) -> str:
    """A vector that has no name and only jumps goes by its target's."""
    target = model.jump_target(plain(location))
    name = program.label_at(location) or (target and program.label_at(target))
    return name or program.describe(location)


def _groups(rows: Activations, field: str) -> list[tuple[int, Activations]]:
    """`compress` copies whole rows, and is several times as fast as indexing with a mask."""
    column = rows[field].copy()
    if len(rows) and (column == column[0]).all():
        return [(int(column[0]), rows)]
    return [(each, rows.compress(column == each)) for each in sorted(set(column.tolist()))]


def _branch(table: Table, entry: int, source: int) -> int | None:
    """The first label that this source's interrupts mostly reach and the others' mostly miss."""

    def usual_sources(label: int) -> set[int]:
        counts = {each: timing.count for each, timing in table[label].items()}
        entries = table[entry].items()
        return {each for each, timing in entries if 2 * counts.get(each, 0) > timing.count}

    own = [label for label in table if usual_sources(label) == {source}]
    # They all end at the same return, so the first is the longest.
    return max(own, key=lambda label: table[label][source].elapsed.mean, default=None)
