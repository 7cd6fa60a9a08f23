"""Symbols, and the tree of scopes that holds them."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from beamkit_asm.expressions import Value
from beamkit_asm.source import Origin


@dataclass(slots=True)
class Symbol:
    value: Value | None  # None if it has a forward reference, or an error that has been reported
    origin: Origin | None  # None if it comes from outside the source
    is_plain: bool  # its value is final, and to use it needs nothing more
    position: int | None = None  # for a label, how many pieces come before it


class Scope:
    __slots__ = ("children", "depth", "first_visit", "name", "opened_at", "parent", "symbols")

    def __init__(self, name: str = "", parent: "Scope | None" = None) -> None:
        self.opened_at = self.first_visit = 0  # the work that had been done, and the visits made
        self.name = name
        self.parent = parent
        self.depth: int = parent.depth + 1 if parent else 0
        self.symbols: dict[str, Symbol] = {}
        self.children: list[Scope] = []
        if parent:
            parent.children.append(self)

    def outwards(self) -> Iterator["Scope"]:
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.parent

    def find(self, name: str) -> Symbol | None:
        scope: Scope | None = self
        while scope is not None:
            if name in scope.symbols:
                return scope.symbols[name]
            scope = scope.parent
        return None

    def labels(self) -> Iterator[tuple[str, Symbol]]:
        """Every one here and within, under a unique name such as `irq.loop`."""
        waiting = [("", self)]
        while waiting:
            prefix, scope = waiting.pop()
            for name, symbol in scope.symbols.items():
                if symbol.position is not None:
                    yield prefix + name, symbol
            if scope.children:
                waiting += reversed(list(scope._named_children(prefix)))

    def _named_children(self, prefix: str) -> Iterator[tuple[str, "Scope"]]:
        uses: Counter[str] = Counter()
        for child in self.children:
            uses[child.name] += 1
            is_unique = uses[child.name] == 1 and child.name
            yield f"{prefix}{child.name}{'' if is_unique else f'_{uses[child.name]}'}.", child
