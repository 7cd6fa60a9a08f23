"""What ANTIC sends GTIA for a byte of the playfield: a code for each colour clock."""

from typing import cast

import numpy as np

from beamkit_emu.arrays import item_at
from beamkit_emu.chips.eight_pixels import put
from beamkit_emu.compiler import hot
from beamkit_emu.state import Bytes

# A code is 0 for the background, or this with a playfield colour or two high-resolution pixels.
NOT_BACKGROUND = 4

# A style is the code for each value of a pixel, and the colour clocks to a pixel.
STYLES = [
    ((4, 5, 6, 7), 1),
    ((0, 4, 5, 6), 1),
    ((0, 4, 5, 7), 1),  # the fifth colour, for a character whose top bit is set
    *(((0, code), 1) for code in (4, 5, 6, 7)),  # by a character's top two bits
    ((0, 4, 5, 6), 2),
    ((0, 4), 2),
    ((0, 4, 5, 6), 4),
]
PAIRS, FOUR_COLOURS, TWO_COLOURS = 0, 1, 3
BITMAP_STYLES = np.array([9, 8, 7, TWO_COLOURS, TWO_COLOURS, FOUR_COLOURS, FOUR_COLOURS, PAIRS])


def _signals(codes: tuple[int, ...], width: int) -> Bytes:
    """Sixteen colour clocks for each byte, which is the most that one fills."""
    bits = len(codes) // 2
    pixels = np.arange(256)[:, None] >> np.arange(8 - bits, -1, -bits) & len(codes) - 1
    clocks = np.array(codes, np.uint8)[pixels].repeat(width, axis=1)
    return np.tile(clocks, 16 // clocks.shape[1])


_SIGNALS = cast(list[int], np.array([_signals(*style) for style in STYLES]).view("<i8").ravel())


@hot
def shift_out(signal: Bytes, position: int, style: int, data: int, period: int) -> None:
    """A byte lasts until the next is fetched, which is `period` cycles later."""
    index = 2 * (style << 8 | data)
    if period <= 2:
        put(signal, position, item_at(_SIGNALS, index), 4)
    else:
        put(signal, position, item_at(_SIGNALS, index), 8)
        if period == 8:
            put(signal, position + 8, item_at(_SIGNALS, index + 1), 8)
