"""The three noise generators as the channels hear them, at any clock since they were last set."""

from beamkit_emu.arrays import byte_at
from beamkit_emu.chips.pokey.noise import (
    LONG,
    LONG_BITS,
    LONG_PERIOD,
    LONG_PLACES,
    SHORT,
    SHORT_BITS,
    SHORT_PERIOD,
    SHORT_PLACES,
)
from beamkit_emu.chips.pokey.state import SHORT_NOISE, Pokey, is_held
from beamkit_emu.compiler import hot

FOUR_BIT, FOUR_BIT_PERIOD = int("000011101100101"[::-1], 2), 15
FIVE_BIT, FIVE_BIT_PERIOD = int("0000011100100010101111011010011"[::-1], 2), 31


@hot
def follow_register(pokey: Pokey) -> None:
    """Find the noise's place in its sequence, after a write to AUDCTL or SKCTL."""
    if pokey.audctl & SHORT_NOISE:
        pokey.noise_origin = pokey.noise_at - int(SHORT_PLACES[pokey.noise >> LONG - SHORT])
    else:
        pokey.noise_origin = pokey.noise_at - int(LONG_PLACES[pokey.noise]) - (LONG - SHORT)


@hot
def four_bit(pokey: Pokey, clock: int) -> bool:
    return FOUR_BIT >> (clock - pokey.started_at) % FOUR_BIT_PERIOD & 1 != 0 and not is_held(pokey)


@hot
def five_bit(pokey: Pokey, clock: int) -> bool:
    return FIVE_BIT >> (clock - pokey.started_at) % FIVE_BIT_PERIOD & 1 != 0 or is_held(pokey)


@hot
def longest(pokey: Pokey, clock: int) -> bool:
    """The noise of 17 or 9 bits, which is the inverse of RANDOM's lowest bit."""
    if is_held(pokey):
        return False
    if pokey.audctl & SHORT_NOISE:
        return byte_at(SHORT_BITS, (clock - pokey.noise_origin) % SHORT_PERIOD) == 0
    return byte_at(LONG_BITS, (clock - pokey.noise_origin) % LONG_PERIOD) == 0
