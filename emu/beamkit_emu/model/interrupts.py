"""What a proof of interrupt timing must know about a machine.

A proof assumes that any write to a chip may change the timing, unless that is ruled out here.
Unless a comment says otherwise, each field holds addresses.
"""

from collections.abc import Collection, Mapping, Set
from typing import NamedTuple


class Port(NamedTuple):
    """An address that leads to several registers."""

    selector: int  # the address that chooses among the registers
    harmless: Collection[int]  # the choices for which a write changes no timing


class DisplayMemory(NamedTuple):
    shown: Set[int] = frozenset()  # the RAM that may be on the screen
    program: Set[int] = frozenset()  # the RAM that sets the video's timing, as a display list does


class InterruptFacts(NamedTuple):
    picture: tuple[range, ...] = ()  # where the time of a write can show on the screen
    screen: range = range(0)  # the RAM that the usual modes show

    # Writes that move neither an interrupt nor the beam, and take no time from the CPU.
    harmless: Collection[int] = ()
    # By address, the values that are harmless there.
    harmless_values: Mapping[int, Collection[int]] = {}
    ports: Mapping[int, Port] = {}
    # A write to a key only selects the bank that is in its value.
    switches: Mapping[range, range] = {}

    beam_sources: Collection[int] = ()  # the sources that come at the same place in every frame
    unmaskable: Collection[int] = ()  # sources
    timer_starts: Mapping[int, Collection[int]] = {}  # by source: a write there sets when it comes
    timer_counts: Collection[int] = ()  # what is written there sets a timer to the clock
    controls: Collection[int] = ()  # a write there can hold back or move a maskable interrupt
    unmaskable_controls: Collection[int] = ()  # as `controls`, for the unmaskable interrupts
    flags: Collection[int] = ()  # a write there can clear a maskable request
    flag_bits: int = 0  # the bits of such a write that each clear one request
    clearing: Mapping[int, Collection[int]] = {}  # by source: even a read there drops its request
    strobes: Collection[int] = ()  # the value that is written there makes no difference

    timing: Collection[int] = ()  # some values written there move the beam or slow the CPU
    # For each group of addresses, the most clocks by which a write can lengthen a line's drawing.
    lengthening: Mapping[Collection[int], int] = {}
    drawn_lines: range = range(0)
    drawing_start: int = 0  # the clock at which drawing starts, in each of those lines

    slow: tuple[range, ...] = ()  # addresses at which a bus cycle is stretched
    most_stretch: int = 0  # in clocks
    line_waits: Collection[int] = ()  # a write there stops the CPU until the line ends
    transfers: Collection[int] = ()  # a write there may stop it for many lines
    bus_locks: Collection[int] = ()  # after a write there, an interrupt cannot fetch its handler
    slowdown: int = 1  # how many times as long code may take, when the display shares the bus
