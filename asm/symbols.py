"""Symbols and the tree of scopes that holds them from one pass to the next."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from asm.expressions import Value
from asm.source import Origin


@dataclass(slots=True)
class Symbol:
    value: Value | None  # None if it has a forward reference, or an error that has been reported
    first_value: Value | None  # what the first pass made of it, and so what sizes depend on
    origin: Origin | None  # None if it comes from outside the source
    is_label: bool
    defined_in_pass: int
    used: bool = False
    position: int = 0  # how many pieces come before it


class Scope:
    __slots__ = ("children", "entered", "name", "parent", "symbols")

    def __init__(self, name: str = "", parent: "Scope | None" = None) -> None:
        self.name = name
        self.parent = parent
        self.symbols: dict[str, Symbol] = {}
        self.children: list[Scope] = []
        self.entered = 0  # how many children this pass has been into

    def enter_child(self, name: str) -> "Scope":
        """Every pass opens the same scopes in the same order, and so finds them again."""
        if self.entered == len(self.children):
            self.children.append(Scope(name, self))
        child = self.children[self.entered]
        self.entered += 1
        child.entered = 0
        return child

    def outwards(self) -> Iterator["Scope"]:
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.parent

    def qualified(self, prefix: str = "") -> Iterator[tuple[str, Symbol]]:
        """Every symbol here and within, under a unique name such as `irq.loop`."""
        for name, symbol in self.symbols.items():
            yield prefix + name, symbol
        uses: Counter[str] = Counter()
        for child in self.children:
            uses[child.name] += 1
            name = child.name
            if uses[name] > 1 or not name:
                name += f"_{uses[name]}"
            yield from child.qualified(f"{prefix}{name}.")
