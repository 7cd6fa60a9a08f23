"""Acorn's Video ULA: a shift register and a palette that turn screen bytes into pixels.

Pixels are 16 MHz wide, so one 2 MHz clock makes eight. They are packed one to a byte in an int64,
leftmost lowest, each as the bits red (1), green (2) and blue (4).

With `TELETEXT` set, the teletext chip's pixels go out instead.
"""

from typing import Annotated, cast

import numpy as np

from beamkit_emu.arrays import byte_at, item_at, set_byte, set_item
from beamkit_emu.compiler import cold, hot
from beamkit_emu.state import Bytes

# Bits of the control register.
FLASH = 0x01
TELETEXT = 0x02
FAST_CLOCK = 0x10  # the CRTC fetches at 2 MHz, not 1 MHz

FLASHING_COLOUR = 0x08
INVERSE = 0x0707070707070707
CURSOR_CHARACTERS = 4

# For each byte, after each of 16 shifts. Ones come in from the right, and bits 7, 5, 3 and 1 pick
# an entry of the palette in every mode.
_SHIFTED = (np.arange(1, 257)[:, None] << np.arange(16)) - 1
_PICKED = _SHIFTED >> 4 & 8 | _SHIFTED >> 3 & 4 | _SHIFTED >> 2 & 2 | _SHIFTED >> 1 & 1
ENTRIES = _PICKED.astype(np.uint8).ravel()
ENTRIES_SO_FAR = cast(
    list[int], np.bitwise_or.accumulate(1 << _PICKED, axis=1).astype("i4").ravel()
)


class VideoUla:
    control: int
    palette: Annotated[list[int], 16]
    colours: Annotated[Bytes, 16]  # what each entry shows, in this half of the flash
    # A byte's pixels are worked out when first needed after a register has changed.
    generation: int
    generation_of: Annotated[list[int], 256]
    pixels_of: Annotated[list[int], 2 * 256]


@hot
def write_control(ula: VideoUla, value: int) -> None:
    ula.control = value
    for entry in range(16):
        set_byte(ula.colours, entry, colour(ula, item_at(ula.palette, entry)))
    ula.generation += 1


@hot
def write_palette(ula: VideoUla, value: int) -> None:
    ula.generation += changes_colour(ula, value)
    set_item(ula.palette, value >> 4, value & 0x0F)
    set_byte(ula.colours, value >> 4, colour(ula, value))


@hot
def changes_colour(ula: VideoUla, palette_write: int) -> bool:
    return colour(ula, palette_write) != byte_at(ula.colours, palette_write >> 4)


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
    for half in range(clocks_per_byte(ula)):
        set_item(ula.pixels_of, 2 * byte + half, shift_out(ula, byte, half))
    set_item(ula.generation_of, byte, ula.generation)


@hot
def pixel_width_log(ula: VideoUla) -> int:
    return 3 - (ula.control >> 2 & 3)


@hot
def shift_out(ula: VideoUla, byte: int, half: int) -> int:
    width_log, packed = pixel_width_log(ula), 0
    for pixel in range(8):
        entry = byte_at(ENTRIES, 16 * byte + ((8 * half + pixel) >> width_log))
        packed |= byte_at(ula.colours, entry) << 8 * pixel
    return packed


@hot
def entries_used(ula: VideoUla, byte: int) -> int:
    """A bit for each entry of the palette that the byte's pixels pick."""
    shifts = (8 * clocks_per_byte(ula) - 1) >> pixel_width_log(ula)
    return item_at(ENTRIES_SO_FAR, 16 * byte + shifts)


@hot
def colour(ula: VideoUla, setting: int) -> int:
    """The palette stores its colours inverted."""
    flashed = setting & FLASHING_COLOUR and ula.control & FLASH
    return setting & 7 if flashed else ~setting & 7


@hot
def cursor_covers(ula: VideoUla, character: int) -> bool:
    """Control bit 7 is for the cursor's first character, 6 for its second and 5 for two more."""
    return ula.control << min(character, 2) & 0x80 != 0
