"""Symbols, and the tree of scopes that holds them."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from beamkit_asm.core import symbols
from beamkit_asm.core.expressions import Value


@dataclass(slots=True, eq=False)
class Symbol(symbols.Symbol):
    """Its value is None while it depends on a forward reference."""

    value: Value | None
    final_value: Value | None = None  # the same, if a look-up may return it with no checks


class Scope(symbols.Scope[Symbol]):
    __slots__ = ("children", "first_deferred", "opened_at")

    def __init__(self, name: str = "", parent: "Scope | None" = None) -> None:
        super().__init__(name, parent)
        self.opened_at = self.first_deferred = 0  # see `Assembly.outer_reads` and `.needed`
        self.children: list[Scope] = []
        if parent:
            parent.children.append(self)

    def inner_labels(self) -> Iterator[tuple[str, Symbol]]:
        """The labels of every scope inside this one, each with a unique name such as `irq.loop`."""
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
