"""The shift register behind RANDOM, which moves right one bit on every cycle."""

from beamkit_emu.chips.pokey.state import SHORT_NOISE, Pokey, is_held
from beamkit_emu.compiler import hot

LONG, SHORT, TAP = 17, 9, 5
ALL_ONES = (1 << LONG) - 1


@hot
def catch_up(pokey: Pokey, clock: int) -> None:
    """The short register is the top of the long one. The initial state feeds in ones."""
    steps, pokey.noise_at = clock - pokey.noise_at, clock
    if is_held(pokey):
        steps = min(steps, LONG)
        pokey.noise = (ALL_ONES << LONG | pokey.noise) >> steps & ALL_ONES
        return
    length = SHORT if pokey.audctl & SHORT_NOISE else LONG
    if steps > LONG:
        steps = LONG + (steps - LONG) % ((1 << length) - 1)
    while steps:
        count = min(steps, length - TAP)  # so many new bits depend only on old ones
        register = pokey.noise >> (LONG - length)
        pokey.noise = ((register ^ register >> TAP) << LONG | pokey.noise) >> count & ALL_ONES
        steps -= count


@hot
def random(pokey: Pokey) -> int:
    return pokey.noise >> (LONG - SHORT) & 0xFF
