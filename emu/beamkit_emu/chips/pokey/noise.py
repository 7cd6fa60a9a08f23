"""The shift register behind RANDOM, which moves right one bit on every cycle."""

import numpy as np
from numpy.typing import NDArray

from beamkit_emu.arrays import byte_at
from beamkit_emu.chips import shift_register
from beamkit_emu.chips.pokey.state import SHORT_NOISE, Pokey, is_held
from beamkit_emu.compiler import cold, hot
from beamkit_emu.state import Bytes

LONG, SHORT, TAP = 17, 9, 5
ALL_ONES = (1 << LONG) - 1
LONG_PERIOD, SHORT_PERIOD = (1 << LONG) - 1, (1 << SHORT) - 1
MOST_STEPS = 256  # beyond which it is quicker to look the bits up


def _tabulate(length: int) -> tuple[Bytes, NDArray[np.int32]]:
    """A shift register's output to just past one period, and the step that gives each value."""
    cycle = shift_register.sequence([length - TAP, length])
    period, all_ones = len(cycle), cycle.tobytes().index(b"\1" * length)
    bits = np.resize(np.roll(cycle, -all_ones), period + LONG)
    values = sum(bits[at : at + period].astype(np.int32) << at for at in range(length))
    places = np.zeros(period + 1, np.int32)
    places[values] = np.arange(period)
    return bits, places


LONG_BITS, LONG_PLACES = _tabulate(LONG)
SHORT_BITS, SHORT_PLACES = _tabulate(SHORT)


@hot
def catch_up(pokey: Pokey, clock: int) -> None:
    """The short register is the top of the long one. The initial state feeds in ones."""
    steps, pokey.noise_at = clock - pokey.noise_at, clock
    if is_held(pokey):
        steps = min(steps, LONG)
        pokey.noise = (ALL_ONES << LONG | pokey.noise) >> steps & ALL_ONES
        return
    length = SHORT if pokey.audctl & SHORT_NOISE else LONG
    if steps > MOST_STEPS:
        pokey.noise = after(pokey.noise >> (LONG - length), length, steps)
        return
    while steps:
        count = min(steps, length - TAP)  # so many new bits depend only on old ones
        register = pokey.noise >> (LONG - length)
        pokey.noise = ((register ^ register >> TAP) << LONG | pokey.noise) >> count & ALL_ONES
        steps -= count


@cold
def after(register: int, length: int, steps: int) -> int:
    """The last 17 bits to have entered a register after some steps.

    One that is all zeros stays so.
    """
    if length == SHORT:
        bits = bits_from(SHORT_BITS, int(SHORT_PLACES[register]) + steps - (LONG - SHORT))
    else:
        bits = bits_from(LONG_BITS, int(LONG_PLACES[register]) + steps)
    return bits if register else 0


@hot
def bits_from(sequence: Bytes, place: int) -> int:
    place, bits = place % (len(sequence) - LONG), 0
    for bit in range(LONG):
        bits |= byte_at(sequence, place + bit) << bit
    return bits


@hot
def random(pokey: Pokey) -> int:
    return pokey.noise >> (LONG - SHORT) & 0xFF
