"""State as one block of memory, laid out from annotated classes.

A state class is never instantiated. Its annotations give the layout of a numpy record, which
compiled code reads directly and Python reads through a ctypes view with the same field names.
Every `int` field is 64 bits wide, since numba's arithmetic on narrower or unsigned types surprises.
"""

import ctypes
import mmap
from collections.abc import Sequence
from functools import cache
from typing import Annotated, Any, Generic, TypeVar, cast, get_args, get_origin, get_type_hints

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")

# Array fields are written `Annotated[Bytes, length]` or `Annotated[list[Element], length]`.
Bytes = NDArray[np.uint8]
Int32 = Annotated[int, np.int32]  # for fields of long arrays, where space is time
Uint16 = Annotated[int, np.uint16]

NEVER = 1 << 62  # a clock that no run reaches


@cache
def dtype_of(hint: Any) -> np.dtype[Any]:
    if hint in (int, bool, float, np.float32):
        return np.dtype(np.int64 if hint is int else hint)
    if hint in (Int32, Uint16):
        return np.dtype(cast(type, get_args(hint)[1]))
    if get_origin(hint) is Annotated:
        array, length = get_args(hint)
        return np.dtype((np.uint8 if array == Bytes else dtype_of(get_args(array)[0]), length))
    fields = get_type_hints(hint, include_extras=True)
    return np.dtype([(name, dtype_of(field)) for name, field in fields.items()], align=True)


@cache
def structure_of(dtype: np.dtype[Any]) -> Any:
    if dtype.subdtype:
        element, (length,) = dtype.subdtype
        return structure_of(element) * length
    if dtype.names:
        fields = [(name, structure_of(dtype[name])) for name in dtype.names]
        return type("State", (ctypes.Structure,), {"_fields_": fields})
    return np.ctypeslib.as_ctypes_type(dtype)


class Block(Generic[T]):
    """Memory for one state record, as bytes and by its fields. It is zeroed, unless it is given."""

    def __init__(self, layout: type[T], raw: Bytes | None = None) -> None:
        dtype = dtype_of(cast(Any, layout))
        self.raw = _zeroed(dtype.itemsize) if raw is None else raw[: dtype.itemsize]
        self.state: T = structure_of(dtype).from_buffer(self.raw)

    def between(self, first: str | None, end: str | None) -> Bytes:
        """The bytes from one field up to another. This is not a copy."""
        start, stop = (name and getattr(type(self.state), name).offset for name in (first, end))
        return self.raw[start:stop]


def _zeroed(size: int) -> Bytes:
    """Only the pages that are used take time or memory, and most of a machine is room for ROM."""
    return np.frombuffer(mmap.mmap(-1, size, access=mmap.ACCESS_COPY), np.uint8)


def rows(array: Sequence[object], element: type, count: int) -> NDArray[Any]:
    """The first `count` records of an array field, as numpy sees them. This is not a copy."""
    return np.frombuffer(cast(Any, array), dtype_of(element), count)
