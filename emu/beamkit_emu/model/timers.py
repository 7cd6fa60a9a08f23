"""What Python needs to know of a 6522 VIA's timers, to move them and to prove their timing."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from beamkit_emu.chips.via6522 import (
    ACR,
    DDRA,
    DDRB,
    IER,
    ORA,
    ORA_NO_HANDSHAKE,
    ORB,
    PCR,
    T1CL,
    T2CH,
    Timer,
)

VIA_COUNTS = range(T1CL, T2CH + 1)  # its registers for counters and latches
VIA_PORTS = ORB, ORA, DDRB, DDRA, ORA_NO_HANDSHAKE
VIA_CONTROLS = ACR, PCR, IER  # its registers for modes and enables
TICKS_PER_COUNT = 2


def via_addresses(vias: Iterable[int], registers: Collection[int]) -> list[int]:
    """Those registers in each VIA, given the address of each VIA."""
    return [base + register for base in vias for register in registers]


class MovableTimer(NamedTuple):
    timer: Timer
    ticks_per_clock: int

    @property
    def due(self) -> int:
        """The clock at which it next runs out, or last did."""
        return self.timer.underflow // self.ticks_per_clock

    def move(self, clocks: int) -> int:
        """Move it by whole counts, rounded towards sooner.

        Gives the clocks that it has moved by.
        """
        ticks = clocks * self.ticks_per_clock // TICKS_PER_COUNT * TICKS_PER_COUNT
        self.timer.underflow += ticks
        return ticks // self.ticks_per_clock
