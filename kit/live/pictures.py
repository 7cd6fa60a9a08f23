"""A picture as the machine holds it. The browser looks up its colours."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from beamkit_emu.state import Bytes


class Pixels(NamedTuple):
    """A pixel of one or two bytes is an index into the colours. A longer one starts with RGB."""

    size: tuple[int, ...]  # the width and height, a pixel's bytes, and its size across and down
    data: bytes


class Picture(NamedTuple):
    build: int
    frame: int
    pixels: Pixels


def pixels_of(array: NDArray[Any], last: Pixels | None, across: int = 1, down: int = 1) -> Pixels:
    """Keeps one pixel of each `across` by `down` block. Returns `last` if nothing changed."""
    array = np.ascontiguousarray(array[::down, ::across])
    size = array.shape[1], array.shape[0], array[0, 0].nbytes, across, down
    if last and last.size == size and last.data.startswith(array.data):  # which makes no copy
        return last
    return Pixels(size, array.tobytes())


def colours_message(tables: Sequence[Bytes]) -> dict[str, Any]:
    return {"tables": [each.tobytes().hex() for each in tables]}
