"""Acorn's Video ULA: a shift register and a palette that turn screen bytes into pixels.

Pixels are 16 MHz wide, so one 2 MHz clock makes eight. They are packed one to a byte in an int64,
leftmost lowest, each as the bits red (1), green (2) and blue (4).

With `TELETEXT` set, the teletext chip's pixels go out instead.
"""

from typing import Annotated

from beamkit_emu.arrays import item_at, set_item
from beamkit_emu.compiler import cold, hot

# Bits of the control register.
FLASH = 0x01
TELETEXT = 0x02
FAST_CLOCK = 0x10  # the CRTC fetches at 2 MHz, not 1 MHz

FLASHING_COLOUR = 0x08
INVERSE = 0x0707070707070707
CURSOR_CHARACTERS = 4


class VideoUla:
    control: int
    palette: Annotated[list[int], 16]
    # A byte's pixels are worked out when first needed after a register has changed.
    generation: int
    generation_of: Annotated[list[int], 256]
    pixels_of: Annotated[list[int], 2 * 256]


@hot
def write_control(ula: VideoUla, value: int) -> None:
    ula.control = value
    ula.generation += 1


@hot
def write_palette(ula: VideoUla, value: int) -> None:
    ula.palette[value >> 4] = value & 0x0F
    ula.generation += 1


@hot
def clocks_per_byte(ula: VideoUla) -> int:
    return 1 if ula.control & FAST_CLOCK else 2


@hot
def pixels(ula: VideoUla, byte: int, half: int) -> int:
    """The eight pixels of the first (0) or second (1) clock after `byte` was loaded."""
    if item_at(ula.generation_of, byte) != ula.generation:
        serialise(ula, byte)
    return item_at(ula.pixels_of, 2 * byte + half)


@cold
def serialise(ula: VideoUla, byte: int) -> None:
    for half in range(2):
        set_item(ula.pixels_of, 2 * byte + half, shift_out(ula, byte, half))
    set_item(ula.generation_of, byte, ula.generation)


@cold
def shift_out(ula: VideoUla, byte: int, half: int) -> int:
    pixel_width_log, packed = 3 - (ula.control >> 2 & 3), 0
    for pixel in range(8):
        shifts = (8 * half + pixel) >> pixel_width_log
        shifted = ((byte + 1) << shifts) - 1  # ones come in from the right
        packed |= colour(ula, shifted) << 8 * pixel
    return packed


@hot
def colour(ula: VideoUla, shifted: int) -> int:
    """Bits 7, 5, 3 and 1 pick a palette entry in every mode. Entries are stored inverted."""
    index = shifted >> 4 & 8 | shifted >> 3 & 4 | shifted >> 2 & 2 | shifted >> 1 & 1
    entry = item_at(ula.palette, index)
    flashed = entry & FLASHING_COLOUR and ula.control & FLASH
    return entry & 7 if flashed else ~entry & 7


@hot
def cursor_covers(ula: VideoUla, character: int) -> bool:
    """Control bit 7 is for the cursor's first character, 6 for its second and 5 for two more."""
    return ula.control << min(character, 2) & 0x80 != 0
