"""Symbols, and the scopes that hold them. How a name is looked up is each dialect's own affair."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import Any, Generic, Literal, Self, TypeVar

from beamkit_asm.diagnostics import StatementError
from beamkit_asm.source import Origin

Kind = Literal["label", "constant", "variable", "string", "macro", "scope"]


@dataclass(slots=True, eq=False)
class Symbol:
    kind: Kind
    value: Any  # None after an error that has been reported
    origin: Origin | None  # None if it comes from outside the source
    position: tuple[Hashable, int] | None = None  # of a label: its fragment, and its piece in that

    @property
    def is_label(self) -> bool:
        """A constant that is set to the current address, as by `name = *`, is a label too."""
        return self.kind == "label" or self.position is not None

    def clash(self, name: str, column: int = 0) -> StatementError:
        """The error for a second definition."""
        where = f"at {self.origin}" if self.origin else "as a define"
        return StatementError(f"'{name}' is already defined, {where}", column)


S = TypeVar("S", bound=Symbol)


class Scope(Generic[S]):
    __slots__ = ("depth", "name", "parent", "symbols")

    def __init__(self, name: str = "", parent: Self | None = None) -> None:
        self.name = name
        self.parent = parent
        self.depth: int = parent.depth + 1 if parent else 0
        self.symbols: dict[str, S] = {}

    def outwards(self) -> Iterator[Self]:
        scope: Any = self
        while scope is not None:
            yield scope
            scope = scope.parent

    def find(self, name: str) -> S | None:
        """Here, or in the nearest scope around that has it."""
        scope: Scope[S] | None = self
        while scope is not None:
            if name in scope.symbols:
                return scope.symbols[name]
            scope = scope.parent
        return None

    def qualified(self, name: str) -> str:
        """Such as `irq.loop`."""
        if self.parent is None:
            return name
        return ".".join([*reversed([each.name for each in self.outwards() if each.name]), name])

    def visible(self) -> Iterator[str]:
        return (name for scope in self.outwards() for name in scope.symbols)
