"""Scopes. A name is taken as local to the scope that uses it, until the end of the file."""

from collections.abc import Iterator

from beamkit_asm.core import symbols
from beamkit_asm.dialects.ca65.sections import Size
from beamkit_asm.dialects.ca65.values import Symbol


class Scope(symbols.Scope[Symbol]):
    __slots__ = ("children", "is_opened", "length", "size")

    def __init__(self, name: str = "", parent: "Scope | None" = None) -> None:
        super().__init__(name, parent)
        self.length: int | None = None  # what .sizeof gives
        self.is_opened = parent is None  # A name may reach into it before that.
        self.size = Size.ABSOLUTE  # of its routine's address
        self.children: dict[str, Scope] = {}

    def symbol_for(self, name: str) -> Symbol:
        symbol = self.symbols.get(name)
        if symbol is None:
            symbol = self.symbols[name] = Symbol(name, outer_scope=self.parent)
        return symbol

    def nearest_scope(self, name: str) -> "Scope | None":
        found = (each.children[name] for each in self.outwards() if name in each.children)
        return next(found, None)

    def visible(self) -> Iterator[str]:
        known = (symbol for scope in self.outwards() for symbol in scope.symbols.values())
        return (symbol.name for symbol in known if symbol.origin)


def definition_of(symbol: Symbol) -> Symbol | None:
    """The symbol itself, or the one in an enclosing scope that it stands for."""
    found: Symbol | None = symbol
    while found and found.value is None and not found.is_import:
        found = found.outer()
    if found:
        found.is_read = True
    return found
