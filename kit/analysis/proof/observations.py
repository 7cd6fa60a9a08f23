"""When the run saw a handler make each of its writes."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from beamkit_asm.location import Location
from beamkit_emu.state import NEVER
from kit.analysis.proof.interrupt import Interrupt


class Deadline(NamedTuple):
    """A write, a wait or the handler's end. Its cycles are counted from the last wait, if any."""

    location: Location | None  # None for the end
    waits: int  # that have come since the label


@dataclass
class Observation:
    """When the run reached one deadline, in cycles from the request or from the last wait."""

    # The latest that it came, among interrupts that were alike and so left it the same time.
    latest: dict[Hashable, int] = field(default_factory=dict)
    earliest: dict[Hashable, int] = field(default_factory=dict)
    release: int = NEVER  # the soonest that a poll made its last turn
    beams: set[tuple[int, int]] = field(default_factory=set)
    follows: set[Location] = field(default_factory=set)  # a hold at any of these always delays it
    addresses: set[int] = field(default_factory=set)

    def add(self, kind: Hashable, cycles: int, follows: set[Location]) -> None:
        self.follows = self.follows & follows if self.latest else follows.copy()
        self.latest[kind] = max(cycles, self.latest.get(kind, 0))
        self.earliest[kind] = min(cycles, self.earliest.get(kind, cycles))

    @property
    def cycles(self) -> int:
        """The run shows that it can always come this late, and later by the slack."""
        return min(self.latest.values())


def observations_of(
    interrupts: Sequence[Interrupt], label: Location, timed: Collection[int]
) -> dict[Deadline, Observation]:
    """For each deadline after a label. A write has one if its address is in `timed`."""
    found: dict[Deadline, Observation] = defaultdict(Observation)
    for interrupt in interrupts:
        arrival, start, waits, follows = interrupt.arrival_at(label) or 0, 0, 0, {label}
        for at, first, last, address, value, beam, is_wait in interrupt.accesses:
            if first >= arrival and (is_wait or (value is not None and address in timed)):
                follows.add(at)
                observation = found[Deadline(at, waits)]
                observation.add((interrupt.request.beam, value), first - start, follows)
                observation.addresses.add(address)
                observation.beams.add(beam)
                observation.release = min(observation.release, last - start)
            if is_wait:
                start = last
                waits, follows = (waits + 1, set()) if first >= arrival else (waits, follows)
        end = interrupt.own_end - start
        found[Deadline(None, waits)].add(end, end, follows)
    return dict(found)
