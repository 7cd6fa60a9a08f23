"""From a screen byte to pixels, packed as `beamkit_emu.chips.monitor` takes them."""

import numpy as np

from beamkit_emu.arrays import byte_at, item_at, set_item
from beamkit_emu.chips.electron_ula.state import Ula, clocks_per_byte, mode
from beamkit_emu.compiler import cold, hot

BITS_PER_PIXEL = np.array([1, 2, 4, 1, 1, 2, 1], np.uint8)
# Which pair of palette registers holds an entry, by the entry's bits 2 and 0.
PAIRS = np.array([0, 6, 2, 4], np.uint8)


@hot
def pixels(ula: Ula, byte: int, half: int) -> int:
    """The eight pixels of the first (0) or second (1) clock of a byte."""
    if item_at(ula.generation_of, byte) != ula.generation:
        for each in range(clocks_per_byte(ula)):
            set_item(ula.pixels_of, 2 * byte + each, shift_out(ula, byte, each))
        set_item(ula.generation_of, byte, ula.generation)
    return item_at(ula.pixels_of, 2 * byte + half)


@cold
def shift_out(ula: Ula, byte: int, half: int) -> int:
    """Bits 7, 5, 3 and 1 pick a palette entry. With fewer colours, the rest count as 0."""
    bits, packed = byte_at(BITS_PER_PIXEL, mode(ula)), 0
    width_log = (bits >> 1) + clocks_per_byte(ula) - 1
    for pixel in range(8):
        shifted = byte << ((8 * half + pixel) >> width_log)
        entry = shifted >> 4 & 8 | (shifted >> 2 & 2 if bits > 1 else 0)
        entry |= shifted >> 3 & 4 | shifted >> 1 & 1 if bits > 2 else 0
        packed |= colour(ula, entry) << 8 * pixel
    return packed


@hot
def colour(ula: Ula, entry: int) -> int:
    """A pair of registers has a bit for each gun of four entries, which is 1 to turn it off."""
    pair, place = byte_at(PAIRS, entry >> 1 & 2 | entry & 1), entry >> 2 & 2 | entry >> 1 & 1
    first, second = byte_at(ula.palette, pair), byte_at(ula.palette, pair + 1)
    red, blue = second >> place, first >> 4 >> place
    green = first >> place if place >= 2 else second >> 4 >> place
    return ~(red & 1 | (green & 1) << 1 | (blue & 1) << 2) & 7
