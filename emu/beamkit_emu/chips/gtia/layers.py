"""Which colour registers show, and what collides, for a vector of colour clocks at a time.

A set of *layers* has a bit for the colour register of each, but none for the background.
"""

import numpy as np

from beamkit_emu.arrays import byte_at
from beamkit_emu.chips import lanes
from beamkit_emu.chips.gtia.state import (
    FIFTH_PLAYER,
    MISSILES,
    MULTICOLOUR,
    NINE_COLOURS,
    OBJECTS,
    SPECIAL_MODE,
    Gtia,
)
from beamkit_emu.compiler import cold, hot
from beamkit_emu.compiler.vectors import LANES, Vector, load, store, union, where
from beamkit_emu.state import Bytes

PLAYER_0, PLAYER_1, PLAYER_2, PLAYER_3, PLAYERS_01, PLAYERS_23, PLAYERS = 1, 2, 4, 8, 3, 12, 15
PLAYFIELD_0, PLAYFIELD_1, PLAYFIELD_2, PLAYFIELD_3 = 0x10, 0x20, 0x40, 0x80
PLAYFIELD_01, PLAYFIELD_23, PLAYFIELD = 0x30, 0xC0, 0xF0


def _rules(prior: int) -> list[int]:
    """One row of `_RULES`. Each priority bit lets some layers hide others.

    So with no bit set colours can mix, and with several nothing may be left, which is black.
    """

    def given(bits: int, layers: int, otherwise: int = 0) -> int:
        return layers if prior & bits else otherwise

    hidden = [
        given(MULTICOLOUR, 0, PLAYER_1),  # by player 0
        given(MULTICOLOUR, 0, PLAYER_3),  # by player 2
        PLAYERS_23 | given(0b0011, PLAYFIELD_01) | given(0b0100, 0, PLAYFIELD_23),  # by 0 or 1
        given(0b0001, PLAYFIELD_01) | given(0b1001, PLAYFIELD_23),  # by players 2 or 3
        given(0b1100, PLAYERS_01) | given(0b0001, 0, PLAYERS_23),  # by playfields 0 or 1
        given(0b0100, PLAYERS_01) | given(0b0110, PLAYERS_23),  # by playfields 2 or 3
    ]
    missiles = [given(FIFTH_PLAYER, 0, PLAYERS), given(FIFTH_PLAYER, PLAYFIELD_3)]
    return [*(layers ^ 0xFF for layers in hidden), *missiles]


# For each PRIOR: what six kinds of layer leave showing, and then what the missiles count as.
_RULES = np.array([_rules(prior) for prior in range(0x40)], np.uint8).ravel()


@hot
def rule(prior: int, index: int) -> int:
    return byte_at(_RULES, (prior & 0x3F) << 3 | index)


@hot
def of_objects(present: Vector, prior: int) -> Vector:
    """A missile counts as its player, unless the missiles are a fifth player."""
    missiles = present >> MISSILES
    return present & PLAYERS | missiles & rule(prior, 6) | where(missiles, rule(prior, 7), 0)


@hot
def shown_among(layers: Vector, prior: int) -> Vector:
    """Of the layers that are present, those that no other hides."""
    shown = layers & where(layers & PLAYER_0, rule(prior, 0), 0xFF)
    shown &= where(layers & PLAYER_2, rule(prior, 1), 0xFF)
    shown &= where(layers & PLAYERS_01, rule(prior, 2), 0xFF)
    shown &= where(layers & PLAYERS_23, rule(prior, 3), 0xFF)
    shown &= where(layers & PLAYFIELD_01, rule(prior, 4), 0xFF)
    shown &= where(layers & PLAYFIELD_23, rule(prior, 5), 0xFF)
    return shown & where(shown & PLAYFIELD_3, PLAYERS | PLAYFIELD_3, 0xFF)


@hot
def halves(signal: Bytes, position: int) -> tuple[Vector, Vector]:
    """The two codes that make each pixel, in a GTIA mode."""
    is_odd, here = lanes.odd(position), load(signal, position)
    first = where(is_odd, load(signal, position - 1), here)
    return first, where(is_odd, here, load(signal, position + 1))


@hot
def one_of_four(index: Vector, first: int) -> Vector:
    """The layer `first`, or one of the three after it, by the low two bits of an index."""
    low = where(index & 1, first << 1, first)
    return where(index & 2, where(index & 1, first << 3, first << 2), low)


@hot
def has_playfield(gtia: Gtia) -> bool:
    """The modes of sixteen shades and hues only tint the background, so nothing can hit them."""
    mode = gtia.prior & SPECIAL_MODE
    return mode == 0 or mode == NINE_COLOURS


@hot
def of_playfield(gtia: Gtia, signal: Bytes, position: int) -> Vector:
    mode, codes = gtia.prior & SPECIAL_MODE, load(signal, position)
    if mode == NINE_COLOURS:
        first, second = halves(signal, position - 1)  # this mode is a colour clock late
        player = where(first & 2, 0, one_of_four(second, PLAYER_0))
        return where(first & 1, where(second, one_of_four(second, PLAYFIELD_0), 0), player)
    if not has_playfield(gtia):
        return codes & 0
    if gtia.high_resolution:
        return where(codes, PLAYFIELD_2, 0)
    return where(codes, one_of_four(codes, PLAYFIELD_0), 0)


@cold
def collide(gtia: Gtia, signal: Bytes, start: int, end: int) -> None:
    while start < end:
        present = load(gtia.present, start) & lanes.first(end - start)
        if union(present):
            note_hits(gtia, signal, start, present)
        start += LANES


@hot
def note_hits(gtia: Gtia, signal: Bytes, position: int, present: Vector) -> None:
    """In high resolution, only lit pixels can be hit."""
    playfield = of_playfield(gtia, signal, position) & PLAYFIELD
    if gtia.high_resolution:
        playfield = where(load(signal, position) & 3, playfield, 0)
    for index in range(OBJECTS):
        met = where(present & 1 << index, playfield | present & PLAYERS, 0)
        store(gtia.hits, index * LANES, load(gtia.hits, index * LANES) | met)


@hot
def hit_by(gtia: Gtia, index: int) -> int:
    """The layers that an object has met. A player does not collide with itself."""
    return union(load(gtia.hits, index * LANES)) & ~(1 << index & PLAYERS)
