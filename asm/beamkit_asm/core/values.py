"""Numbers that may have to wait for the linker. They are trees of plain data."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol


class Resolver(Protocol):
    def address_of(self, base: Any) -> int: ...

    def value_of(self, name: str, column: int) -> int: ...


class Linked:
    __slots__ = ()

    def resolve(self, resolver: Any) -> int:
        """Raises StatementError, or what an operator does: ValueError or ZeroDivisionError."""
        raise NotImplementedError


Number = int | Linked


def resolved(number: Number, resolver: Resolver) -> int:
    return number if isinstance(number, int) else number.resolve(resolver)


@dataclass(slots=True)
class Place(Linked):
    """So many bytes into a fragment or a section."""

    base: Any
    offset: int

    def resolve(self, resolver: Resolver) -> int:
        return resolver.address_of(self.base) + self.offset


@dataclass(slots=True, eq=False)
class Reference(Linked):
    """A symbol that is found by its name, and may be another unit's."""

    name: str
    column: int = 0

    def resolve(self, resolver: Resolver) -> int:
        return resolver.value_of(self.name, self.column)


@dataclass(slots=True, eq=False)
class Operation(Linked):
    function: Callable[..., int]  # one that has a name in its module, and no state
    operands: tuple[Number, ...]

    def resolve(self, resolver: Resolver) -> int:
        return self.function(*[resolved(each, resolver) for each in self.operands])


@dataclass(slots=True, eq=False)
class Query(Linked):
    """A question for a method of the dialect's own resolver, such as the bank of a label."""

    method: str
    subjects: tuple[object, ...]

    def resolve(self, resolver: Resolver) -> int:
        return int(getattr(resolver, self.method)(*self.subjects))
