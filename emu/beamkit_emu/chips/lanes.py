"""Masks that pick some of the lanes of a vector."""

import numpy as np

from beamkit_emu.compiler import hot
from beamkit_emu.compiler.vectors import LANES, Vector, load

FURTHEST = 0x100

_EDGE = np.repeat(np.array([0xFF, 0], np.uint8), [FURTHEST, FURTHEST + LANES])
_ALTERNATE = np.tile(np.array([0, 0xFF], np.uint8), LANES)


@hot
def first(count: int) -> Vector:
    """$FF in the first `count` lanes.

    The count may be out of range by up to `FURTHEST` either way.
    """
    return load(_EDGE, FURTHEST - count)


@hot
def odd(position: int) -> Vector:
    """$FF in the lanes at odd positions, for a vector that starts at `position`."""
    return load(_ALTERNATE, position & 1)
