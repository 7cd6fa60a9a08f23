"""Eight pixels at a time, as the bytes of one number. The leftmost is the lowest."""

from typing import cast

import numpy as np

from beamkit_emu.arrays import item_at, set_byte
from beamkit_emu.compiler import hot
from beamkit_emu.state import Bytes

_BYTES = np.arange(256, dtype=np.uint8)
_MASKS = cast(list[int], (np.unpackbits(_BYTES) * 0xFF).view("<i8"))
_REPEATS = cast(list[int], _BYTES.repeat(8).view("<i8"))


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
def put(out: Bytes, start: int, pixels: int, count: int) -> None:
    for pixel in range(count):
        set_byte(out, start + pixel, pixels >> 8 * pixel)
