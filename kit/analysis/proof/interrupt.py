"""One interrupt of a run, cycle by cycle."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from beamkit_asm.location import Location


class Request(NamedTuple):
    clock: int
    cycles: int  # since the run began
    beam: tuple[int, int]


class Access(NamedTuple):
    """An instruction that read or wrote a chip, wrote to the display's memory, or halted."""

    location: Location
    first: int  # cycles from the request to its start
    last: int  # the same for the last turn, if it polls
    address: int
    value: int | None  # if it wrote
    beam: tuple[int, int]
    is_wait: bool  # it polls, or stops the CPU until the beam moves on


@dataclass
class Interrupt:
    """Its cycles are counted from the request, and leave out nested interrupts."""

    source: int
    request: Request
    end: int  # the clock
    waited: int  # cycles until the first instruction
    locations: NDArray[np.int64]  # of each instruction, packed
    starts: NDArray[np.int64]  # the cycles before each, and then in all
    is_system: NDArray[np.bool_]
    is_approximate: bool
    accesses: list[Access]

    @property
    def entry(self) -> Location | None:
        """The first instruction that is the program's."""
        own = self.locations[~self.is_system]
        return Location.unpack(own[0]) if len(own) else None

    @property
    def lead(self) -> int:
        """The operating system's cycles before `entry`."""
        first = len(self.locations) if self.is_system.all() else int(self.is_system.argmin())
        return int(self.starts[first]) - self.waited

    @property
    def cycles(self) -> int:
        return int(self.starts[-1]) - self.waited

    @property
    def system_cycles(self) -> int:
        return int(np.diff(self.starts)[self.is_system].sum())

    @property
    def own_end(self) -> int:
        """The cycles until the program's last instruction had ended."""
        return int(self.starts[1:][~self.is_system].max(initial=0))

    def writes_to(self, addresses: Collection[int]) -> list[Access]:
        return [
            each for each in self.accesses if each.value is not None and each.address in addresses
        ]

    def arrival_at(self, location: Location) -> int | None:
        """The cycles before it first reached a location, or None."""
        found = np.flatnonzero(self.locations & location.stated_bits == location.packed)
        return int(self.starts[found[0]]) if len(found) else None


def grouped(interrupts: Sequence[Interrupt]) -> list[list[Interrupt]]:
    """Interrupts grouped by their source and their handler."""
    groups: dict[tuple[int, Location | None], list[Interrupt]] = defaultdict(list)
    for each in interrupts:
        groups[each.source, each.entry].append(each)
    return list(groups.values())
