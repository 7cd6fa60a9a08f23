"""Scopes. A name used in one is its own until the end of the file shows that it is not."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from beamkit_asm.dialects.ca65.values import Symbol


@dataclass(eq=False)
class Scope:
    name: str = ""
    parent: "Scope | None" = None
    length: int | None = None  # what .sizeof gives
    symbols: dict[str, Symbol] = field(default_factory=dict)
    children: dict[str, "Scope"] = field(default_factory=dict)

    def outwards(self) -> Iterator["Scope"]:
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.parent

    def qualified(self, name: str) -> str:
        names = [each.name for each in self.outwards() if each.name]
        return ".".join((*reversed(names), name))

    def own(self, name: str) -> Symbol:
        if name not in self.symbols:
            self.symbols[name] = Symbol(
                name, lambda: self.parent.nearest(name) if self.parent else None
            )
        return self.symbols[name]

    def nearest(self, name: str) -> Symbol | None:
        return next((each.symbols[name] for each in self.outwards() if name in each.symbols), None)

    def nearest_scope(self, name: str) -> "Scope | None":
        found = (each.children[name] for each in self.outwards() if name in each.children)
        return next(found, None)

    def visible(self) -> Iterator[str]:
        symbols = (symbol for scope in self.outwards() for symbol in scope.symbols.values())
        return (symbol.name for symbol in symbols if symbol.origin)


def definition_of(symbol: Symbol) -> Symbol | None:
    """The symbol itself, or the one in an enclosing scope that it stands for."""
    found: Symbol | None = symbol
    while found and found.value is None and not found.is_import:
        found = found.outer()
    if found:
        found.is_read = True
    return found
