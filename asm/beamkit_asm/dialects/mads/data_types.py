"""What a symbol can stand for besides a number: an array, a structure or an enumeration."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import prod
from typing import NamedTuple

from beamkit_asm.core.memory_image import SIZE
from beamkit_asm.diagnostics import StatementError


class Shape(NamedTuple):
    """An array's element size and dimensions. With no dimensions, its values give its length."""

    size: int
    counts: Sequence[int]
    offsets: Mapping[str, int] = {}  # of each element's fields

    @property
    def length(self) -> int:
        return self.size * prod(self.counts)

    def offset(self, name: str, indexes: Sequence[int], column: int) -> int:
        counts, offset = self.counts or (SIZE,), 0
        if len(indexes) > len(counts):
            raise StatementError(f"'{name}' does not take {len(indexes)} indexes", column)
        for depth, index in enumerate(indexes):
            if not 0 <= index < counts[depth]:
                raise StatementError(f"'{name}' has no element {index}", column)
            offset += index * prod(counts[depth + 1 :]) * self.size
        return offset


class Field(NamedTuple):
    name: str
    offset: int
    size: int  # or 0 if it is a structure, whose own fields follow
    times: int = 1


@dataclass
class Type:
    """A number, an enumeration or a structure. Only a structure has a symbol's `key`."""

    size: int = 0
    key: str = ""
    fields: list[Field] = field(default_factory=list)
    count: int = 0  # how many of those MADS gives a variable of this type
    is_enumeration: bool = False
