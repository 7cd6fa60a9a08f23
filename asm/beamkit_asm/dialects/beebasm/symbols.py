"""Symbols, and the tree of scopes that holds them."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from beamkit_asm.core import symbols
from beamkit_asm.core.expressions import Value


@dataclass(slots=True, eq=False)
class Symbol(symbols.Symbol):
    """It has no value while it rests on a forward reference."""

    value: Value | None
    plain: Value | None = None  # its value, if that is final and to use it needs nothing more


class Scope(symbols.Scope[Symbol]):
    __slots__ = ("children", "first_visit", "opened_at")

    def __init__(self, name: str = "", parent: "Scope | None" = None) -> None:
        super().__init__(name, parent)
        self.opened_at = self.first_visit = 0  # the work that had been done, and the visits made
        self.children: list[Scope] = []
        if parent:
            parent.children.append(self)

    def inner_labels(self) -> Iterator[tuple[str, Symbol]]:
        """Those of every scope within, each under a unique name such as `irq.loop`."""
        waiting = list(self._named_children(""))[::-1]
        while waiting:
            prefix, scope = waiting.pop()
            for name, symbol in scope.symbols.items():
                if symbol.position:
                    yield prefix + name, symbol
            if scope.children:
                waiting += reversed(list(scope._named_children(prefix)))

    def _named_children(self, prefix: str) -> Iterator[tuple[str, "Scope"]]:
        uses: Counter[str] = Counter()
        for child in self.children:
            uses[child.name] += 1
            is_unique = uses[child.name] == 1 and child.name
            yield f"{prefix}{child.name}{'' if is_unique else f'_{uses[child.name]}'}.", child
