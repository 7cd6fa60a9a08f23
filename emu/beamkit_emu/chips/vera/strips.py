"""Eight pixels of a tile, a bitmap or a sprite, from two, four or eight bytes of VRAM."""

from typing import cast

import numpy as np

from beamkit_emu.arrays import byte_at, item_at
from beamkit_emu.chips.eight_pixels import ONES, mirrored, repeated, take, where_greater
from beamkit_emu.chips.vera.state import VRAM_SIZE, Vera
from beamkit_emu.compiler import hot

NIBBLES = 0x0F * ONES


def _unpacked(byte: int, bits: int) -> int:
    pixels = [byte >> shift & (1 << bits) - 1 for shift in range(8 - bits, -1, -bits)]
    return int.from_bytes(pixels, "little")


_UNPACKED = cast(list[int], np.array([_unpacked(n, bits) for bits in (2, 4) for n in range(256)]))


@hot
def colours(vera: Vera, address: int, depth: int, offset: int, is_flipped: int) -> int:
    """Unpack the `1 << depth` bytes at an address, which is a multiple of that.

    Only the colours 1 to 15 take the palette offset.
    """
    start = address & VRAM_SIZE - 1
    if depth == 3:
        pixels = take(vera.vram, start)
        moved = where_opaque(pixels) & ~where_opaque(pixels >> 4 & NIBBLES) if offset else 0
    else:
        pixels = 0
        for index in range(1 << depth):
            byte = byte_at(vera.vram, start + index)
            pixels |= item_at(_UNPACKED, 256 * (depth - 1) + byte) << (64 >> depth) * index
        moved = where_greater(pixels, 0)
    pixels |= moved & repeated(offset)
    return mirrored(pixels) if is_flipped else pixels


@hot
def where_opaque(pixels: int) -> int:
    return where_greater((pixels | pixels >> 4) & NIBBLES, 0)
