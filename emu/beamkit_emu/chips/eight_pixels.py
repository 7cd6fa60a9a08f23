"""Eight pixels at a time, as the bytes of one number. The leftmost is the lowest."""

from typing import cast

import numpy as np

from beamkit_emu.arrays import byte_at, item_at, set_byte
from beamkit_emu.compiler import hot
from beamkit_emu.state import Bytes

_BYTES = np.arange(256, dtype=np.uint8)
_MASKS = cast(list[int], (np.unpackbits(_BYTES) * 0xFF).view("<i8"))
_REPEATS = cast(list[int], _BYTES.repeat(8).view("<i8"))
ONES = 0x0101_0101_0101_0101


@hot
def mask_of(bits: int) -> int:
    """$FF for each bit that is set in a byte, with its highest bit on the left."""
    return item_at(_MASKS, bits)


@hot
def repeated(colour: int) -> int:
    return item_at(_REPEATS, colour)


@hot
def choose(mask: int, where_set: int, where_clear: int) -> int:
    return where_clear ^ (where_set ^ where_clear) & mask


@hot
def where_odd(pixels: int) -> int:
    """$FF for each pixel whose lowest bit is set."""
    bits = pixels & ONES
    return (bits << 8) - bits


@hot
def where_greater(left: int, right: int) -> int:
    """$FF for each pixel that is greater in `left`. Every pixel must be under 64."""
    return where_odd(left + 0x3F * ONES - right >> 6)


@hot
def mirrored(pixels: int) -> int:
    pairs, quarters = 0x00FF_00FF_00FF_00FF, 0x0000_FFFF_0000_FFFF
    pixels = (pixels & pairs) << 8 | pixels >> 8 & pairs
    pixels = (pixels & quarters) << 16 | pixels >> 16 & quarters
    return pixels << 32 | pixels >> 32 & 0xFFFF_FFFF


@hot
def take(source: Bytes, start: int) -> int:
    pixels = 0
    for pixel in range(8):
        pixels |= byte_at(source, start + pixel) << 8 * pixel
    return pixels


@hot
def put(out: Bytes, start: int, pixels: int, count: int) -> None:
    """Store the first `count` pixels.

    The mask on `start` proves to the optimiser that no field before `out` is overwritten, so loops
    can keep those fields in registers.
    """
    for pixel in range(count):
        set_byte(out, (start & 0xFFFFFF) + pixel, pixels >> 8 * pixel)
