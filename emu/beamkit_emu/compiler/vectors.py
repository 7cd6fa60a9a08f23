"""Thirty-two bytes at a time, for drawing. To Python a `Vector` is a numpy array.

In compiled code it is one of LLVM's vectors, which a host CPU works on in an instruction or two.
It has the operators `&`, `|` and `^`, with another vector or a byte, and `<<` and `>>`.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from beamkit_emu.state import Bytes

LANES = 32
Vector = NDArray[np.signedinteger[Any]]


def load(memory: Bytes, start: int) -> Vector:
    return np.asarray(memory)[start : start + LANES].astype(int)


def store(memory: Bytes, start: int, vector: Vector) -> None:
    np.asarray(memory)[start : start + LANES] = vector


def store_pairs(memory: Bytes, start: int, left: Vector, right: Vector) -> None:
    """Interleave the two: a byte of `left`, a byte of `right`, and so on."""
    np.asarray(memory)[start : start + 2 * LANES] = np.stack([left, right], axis=1).ravel()


def doubled(vector: Vector) -> Vector:
    """The vector's first half, with each byte repeated."""
    return vector[: LANES // 2].repeat(2)


def where(condition: Vector, value: Vector | int, otherwise: Vector | int) -> Vector:
    return np.where(condition, value, otherwise)


def union(vector: Vector) -> int:
    """The bits that are set in any of its bytes."""
    return int(np.bitwise_or.reduce(vector))
