"""From packed bytes to pictures."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from beamkit_emu.state import Bytes

Array = NDArray[Any]
RULE = 64, 68, 80


def unpacked(data: Array, bits: int) -> Bytes:
    """Split the bytes of the last axis into pixels of some bits, the highest bits first."""
    shifts = np.arange(8 - bits, -1, -bits, dtype=np.uint8)
    pixels: Array = data[..., None] >> shifts & (1 << bits) - 1
    return pixels.reshape(*data.shape[:-1], -1)


def grid(tiles: Array, columns: int) -> Array:
    """Tiles of one size, side by side in rows."""
    count, height, width, *colour = tiles.shape
    rows = tiles.reshape(count // columns, columns, height, width, *colour)
    return rows.swapaxes(1, 2).reshape(-1, columns * width, *colour)


def flipped(tiles: Array, across: Array, down: Array) -> Array:
    """Flip each tile whose value in `across` or in `down` is not 0."""
    tiles = np.where(across[:, None, None], tiles[:, :, ::-1], tiles)
    return np.where(down[:, None, None], tiles[:, ::-1], tiles)


def swatch(colour: Bytes) -> Bytes:
    """One colour, for a row of a table."""
    return np.full((12, 32, 3), colour)


def swatches(colours: Bytes, columns: int, size: tuple[int, int]) -> Bytes:
    """A grid of colours, with lines between them, since neighbours are often alike."""
    picture = colours.reshape(-1, columns, 3).repeat(size[0], axis=1).repeat(size[1], axis=0)
    picture[size[1] - 1 :: size[1]] = picture[:, size[0] - 1 :: size[0]] = RULE
    return picture


def cut_out(picture: Bytes, pixels: Array) -> Bytes:
    """Add an alpha channel, which is transparent where `pixels` are 0."""
    return np.dstack([picture, np.where(pixels, 255, 0)]).astype(np.uint8)
