"""Finds a program's interrupt handlers, and the branch of each that serves each source."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from operator import or_

import numpy as np

from asm.program import Program
from kit.profiling import Profile
from kit.timing import Timing


@dataclass(frozen=True)
class Handler:
    name: str
    address: int
    within: str | None  # for one source's branch, the handler that it is part of
    timing: Timing


class HandlerSurvey:
    """Watches a run. `found[entry][label][source]` is the timing of a label within a handler."""

    def __init__(self, profile: Profile, program: Program) -> None:
        self.profile = profile
        self.program = program
        self.sources = profile.model.interrupt_sources
        self.found: dict[int, dict[int, dict[int, Timing]]] = {}
        profile.start(labels=program.labels.values())

    def observe(self) -> None:
        if self.profile.digest():
            self._fold()

    def _fold(self) -> None:
        rows = self.profile.drain()
        rows = rows[~rows["abandoned"]]
        keys = rows["handler"] << 32 | rows["address"] << 16 | rows["source"] & 0xFFFF
        for key in sorted(set(keys.tolist())):
            group = rows[np.flatnonzero(keys == key)]
            entry, label, source = (int(group[name][0]) for name in ("handler", "address", "source"))
            by_source = self.found.setdefault(entry, {}).setdefault(label, {})
            by_source[source] = Timing.of(group, self.sources) | by_source.get(source)

    def handlers(self) -> list[Handler]:
        self._fold()
        return [handler for entry in sorted(self.found) for handler in self._with_branches(entry)]

    def _name(self, address: int) -> str:
        return self.program.label_at(address) or f"${address:04X}"

    def _with_branches(self, entry: int) -> Iterator[Handler]:
        labels, name = self.found[entry], self._name(entry)
        if entry not in labels:  # it had been reached as a plain label before it was as a handler
            return
        yield Handler(name, entry, None, reduce(or_, labels[entry].values()))
        if len(labels[entry]) < 2:
            return
        for source, timing in sorted(labels[entry].items()):
            branch = self._branch(entry, source)
            if branch is None:
                cause = self.sources.get(source, "no source")
                yield Handler(f"{name} ({cause})", entry, name, timing)
            else:
                yield Handler(self._name(branch), branch, name, reduce(or_, labels[branch].values()))

    def _branch(self, entry: int, source: int) -> int | None:
        """The first label that this source's interrupts mostly reach and the others' mostly miss."""
        labels = self.found[entry]

        def usually_reached_by(label: int) -> set[int]:
            counts = {each: timing.count for each, timing in labels[label].items()}
            entries = labels[entry].items()
            return {each for each, timing in entries if 2 * counts.get(each, 0) > timing.count}

        own = [label for label in labels if usually_reached_by(label) == {source}]
        # They all end at the same return, so the first is the longest.
        return max(own, key=lambda label: labels[label][source].elapsed.mean, default=None)
