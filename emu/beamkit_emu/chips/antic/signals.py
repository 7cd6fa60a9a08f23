"""What ANTIC sends GTIA for some bytes of the playfield: a code for each colour clock."""

import numpy as np

from beamkit_emu.arrays import byte_at
from beamkit_emu.chips.antic.state import MODE, PERIODS, Antic
from beamkit_emu.compiler import hot
from beamkit_emu.compiler.vectors import LANES, Vector, doubled, load, where

# A code is 0 for the background, or this with a playfield colour or two high-resolution pixels.
NOT_BACKGROUND = 4
BLANK_INVERSE, INVERT, REFLECT = 1, 2, 4  # bits of CHACTL
INVERSE, DESCENDERS = 0x80, 0x60  # in a character's name

# For each mode: the colour clocks that a byte lasts, and the bits that it has for each pixel.
BYTE_CLOCKS = 2 * PERIODS.clip(2)
_DEPTHS = np.array([2, 2, 2, 2, 2, 2, 1, 1, 2, 1, 2, 1, 1, 2, 2, 2])[:, None]
# For each mode and colour clock: which bits of the byte are the pixel's.
_PIXELS = np.arange(LANES) % BYTE_CLOCKS[:, None] * 8 // _DEPTHS // BYTE_CLOCKS[:, None]
_LOW_BITS = (0x100 >> _DEPTHS * (_PIXELS + 1)).astype(np.uint8).ravel()
_HIGH_BITS = (0x80 * (_DEPTHS - 1) >> _DEPTHS * _PIXELS).astype(np.uint8).ravel()


@hot
def stretched(data: Vector, mode: int) -> Vector:
    """Repeat each byte for as many colour clocks as it lasts."""
    data, clocks = doubled(doubled(data)), byte_at(BYTE_CLOCKS, mode)
    return data if clocks == 4 else doubled(data) if clocks == 8 else doubled(doubled(data))


@hot
def as_codes(
    data: Vector, mode: int, zero: int, one: Vector | int, two: int, three: Vector | int
) -> Vector:
    """Give each colour clock one of four codes, by the value of its pixel."""
    data = stretched(data, mode)
    high, low = data & load(_HIGH_BITS, mode * LANES), data & load(_LOW_BITS, mode * LANES)
    return where(high, where(low, three, two), where(low, one, zero))


@hot
def of_bitmap(data: Vector, mode: int) -> Vector:
    return as_codes(data, mode, 4, 5, 6, 7) if mode == 15 else as_codes(data, mode, 0, 4, 5, 6)


@hot
def of_characters(antic: Antic, names: Vector, data: Vector) -> Vector:
    """The top bits of a name choose a colour, except in text."""
    mode = antic.instruction & MODE
    if mode >= 6:
        return as_codes(data, mode, 0, stretched(names, mode) >> 6 | 4, 0, 0)
    if mode >= 4:
        return as_codes(data, mode, 0, 4, 5, stretched(names, mode) >> 7 | 6)
    return of_bitmap(as_text(antic, names, data), 15)


@hot
def as_text(antic: Antic, names: Vector, data: Vector) -> Vector:
    """The last quarter of the set shows its first two rows below the others, as descenders."""
    descending = 0 if antic.instruction & MODE == 3 and antic.row < 2 else 0xFF
    data &= where(names & DESCENDERS ^ DESCENDERS, 0 if 8 <= antic.row < 10 else 0xFF, descending)
    inverse = data & (0 if antic.chactl & BLANK_INVERSE else 0xFF)
    return where(names & INVERSE, inverse ^ (0xFF if antic.chactl & INVERT else 0), data)
