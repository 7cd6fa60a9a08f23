"""Variables, arrays and DATA, as far as the dialects agree."""

import math
from collections.abc import Sequence

from kit.firmware.basic.interpreter import Basic
from kit.firmware.basic.state import Array, Place, Value


def variable(basic: Basic, name: str) -> Place:
    return Place(name)


def element(basic: Basic, name: str, *subscripts: int) -> Place:
    array = basic.state.arrays.get(name)
    if array is None or len(subscripts) != len(array.sizes):
        raise basic.error("no array", f"{name}) needs a DIM with that number of subscripts")
    offset = 0
    for subscript, size in zip(subscripts, array.sizes, strict=True):
        if not 0 <= subscript < size:
            raise basic.error("subscript", f"{name}) goes from 0 to {size - 1}, not {subscript}")
        offset = offset * size + subscript
    return Place(name, offset)


def value(basic: Basic, place: Place) -> Value:
    return basic.fetch(place)


def assign(basic: Basic, place: Place, _equals: str, value: Value) -> Place:
    basic.store(place, value)
    return place


def new_array(basic: Basic, name: str, highest: Sequence[int], most: int) -> int:
    """Make an array, if it has no more than `most` elements. Return how many it has."""
    if name in basic.state.arrays or min(highest) < 0:
        raise basic.error("bad DIM")
    sizes = tuple(each + 1 for each in highest)
    if (count := math.prod(sizes)) > most:
        raise basic.error("no room for DIM")
    basic.state.arrays[name] = Array(sizes, [empty(name)] * count)
    return count


def empty(name: str) -> Value:
    return b"" if "$" in name else 0


def command_restore(basic: Basic, line: int | None = None) -> None:
    basic.state.data = None if line is None else (basic.find_line(line)[0], 0)


def next_datum(basic: Basic) -> bytes:
    start, taken = basic.state.data or (None, 0)
    for address, line in basic.lines(start):
        if taken < len(items := basic.data_in(line)):
            basic.state.data = address, taken + 1
            return items[taken]
        taken = 0
    raise basic.error("out of DATA")
