"""Every character as twenty half-lines of sixteen pixels, leftmost highest.

The chip's cell is six dots wide, and takes as long as sixteen of the Video ULA's pixels. So dots
here are three pixels and two by turns, which gives all of a letter's uprights the same weight.
"""

from typing import cast

import numpy as np
from numpy.typing import NDArray

from beamkit_emu.chips.saa5050.glyphs import GLYPHS

SPACE = 0x20
LETTERS, CONTIGUOUS, SEPARATED = 0x000, 0x080, 0x100  # added to a code, to give its shape
HALF_LINES, PIXELS = 20, 16

DOT_WIDTHS = 3, 3, 2, 3, 2, 3
BLOCK_HEIGHTS = 6, 8, 6
BLOCK_BITS = np.array([[0x01, 0x02], [0x04, 0x08], [0x10, 0x40]])

Dots = NDArray[np.bool_]


def _letters() -> Dots:
    """A glyph has a blank line above it and a blank dot to its left."""
    bands = [[row.split() for row in band.splitlines()] for band in GLYPHS.strip().split("\n\n")]
    text = "".join("".join(glyph) for band in bands for glyph in zip(*band, strict=True))
    dots = np.frombuffer(text.encode(), np.uint8).reshape(-1, 9, 5) == ord("#")
    return _rounded(np.pad(dots, ((SPACE, 0), (1, 0), (1, 0))))


def _rounded(dots: Dots) -> Dots:
    """Where two dots touch only at a corner, the chip fills the notches beside it."""
    pixels = dots.repeat(2, axis=1).repeat(DOT_WIDTHS, axis=2)
    for column, edge in enumerate(np.cumsum(DOT_WIDTHS)[:-1]):
        left, right = dots[:, :, column], dots[:, :, column + 1]
        crosses = (left != right)[:, :-1] & (left != right)[:, 1:] & (left[:, :-1] != left[:, 1:])
        for half_lines in pixels[:, 1:-1:2], pixels[:, 2::2]:
            half_lines[:, :, edge - 1 : edge + 1] |= crosses[:, :, None]
    return pixels


def _mosaics(separated: bool) -> Dots:
    blocks = np.arange(0x80)[:, None, None] & BLOCK_BITS != 0
    pixels: Dots = blocks.repeat(BLOCK_HEIGHTS, axis=1).repeat(PIXELS // 2, axis=2)
    if separated:  # each block loses its left dot and its bottom line
        pixels[:, :, np.arange(PIXELS) % (PIXELS // 2) < DOT_WIDTHS[0]] = False
        for bottom in np.cumsum(BLOCK_HEIGHTS):
            pixels[:, bottom - 2 : bottom] = False
    return pixels


_PIXELS = np.concatenate([_letters(), _mosaics(False), _mosaics(True)])
SHAPES = cast(list[int], np.packbits(_PIXELS).view(">u2").astype(np.int64))
