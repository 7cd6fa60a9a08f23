"""Array access for compiled code.

An unsigned index spares numba its check for negative ones. A byte must be widened by hand, because
to numba `int(uint8)` is still a uint8, and the difference of two is a uint64.
"""

from typing import TypeVar

import numpy as np

from beamkit_emu.compiler import hot
from beamkit_emu.state import Bytes

T = TypeVar("T")


@hot
def byte_at(memory: Bytes, address: int) -> int:
    return np.int64(memory[np.uint64(address)])  # type: ignore[return-value]


@hot
def set_byte(memory: Bytes, address: int, value: int) -> None:
    memory[np.uint64(address)] = value


@hot
def item_at(array: list[T], index: int) -> T:
    return array[np.uint64(index)]


@hot
def set_item(array: list[T], index: int, value: T) -> None:
    array[np.uint64(index)] = value


@hot
def fill(memory: Bytes, start: int, end: int, value: int) -> None:
    for address in range(start, end):
        set_byte(memory, address, value)


@hot
def copy(target: Bytes, to: int, source: Bytes, start: int, length: int) -> None:
    for index in range(length):
        set_byte(target, to + index, byte_at(source, start + index))
