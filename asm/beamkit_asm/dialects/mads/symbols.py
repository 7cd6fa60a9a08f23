"""One pass's symbols, over those that earlier passes left.

A symbol's key is its dotted path in upper case. Facts about it, such as its length, are symbols
too, under keys that no source can spell, so that they settle in the same way.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from beamkit_asm.core import symbols
from beamkit_asm.core.budget import check_nesting

Kind = Literal["local", "proc", "macro"]


@dataclass(slots=True, eq=False)
class Symbol(symbols.Symbol):
    name: str = ""  # its path as the source spells it, unless it is hidden
    is_variable: bool = False  # as even a label is, if it is temporary
    is_guess: bool = False  # it depends on something that was not known
    is_address: bool = False  # it is a label or a variable, or is worked out from one
    meaning: object = None  # the macro, procedure or type that it names
    is_faulty: bool = False  # its definition could not be read, so no .ifndef may skip that


@dataclass(slots=True)
class Scope:
    prefix: str  # such as "game.draw."
    kind: Kind = "local"
    searched: list[str] = field(default_factory=lambda: [""])  # prefixes, innermost first

    @property
    def is_macro(self) -> bool:
        return self.kind == "macro"


class Symbols:
    def __init__(self, earlier: Mapping[str, Symbol]) -> None:
        self.earlier = earlier
        self.current: dict[str, Symbol] = {}
        self.scopes = [Scope("")]
        self._anticipated: set[str] = set()  # keys that were read before this pass defined them
        self._entries: Counter[str] = Counter()

    def get(self, key: str) -> Symbol | None:
        if symbol := self.current.get(key):
            return symbol
        if symbol := self.earlier.get(key):
            self._anticipated.add(key)
        return symbol

    def resolve(self, name: str) -> str | None:
        """The key that a name stands for here."""
        name = name.upper()
        for prefix in [""] if name[0] == ":" else self.scopes[-1].searched:
            key = prefix + name.removeprefix(":")
            if key in self.current or key in self.earlier:
                return key
        return None

    def hides_another(self, name: str, key: str) -> bool:
        """Whether this is a variable that is not yet set, in front of a symbol that is."""
        if name.startswith(":"):
            return False
        symbol = self.earlier[key]
        is_variable = symbol.is_variable and symbol.position is None
        keys = (prefix + name.upper() for prefix in self.scopes[-1].searched)
        return is_variable and any(each in self.current for each in keys)

    def find_meaning(self, name: str, kind: type) -> Symbol | None:
        """The nearest thing of this kind and name. A label of the same name does not hide it."""
        for prefix in self.scopes[-1].searched:
            key = prefix + name.upper()
            symbol = self.current.get(key) or self.earlier.get(key)
            if symbol and isinstance(symbol.meaning, kind):
                return symbol
        return None

    def path(self, name: str, *, outside_macros: bool = False) -> str:
        """The whole name that a definition here would have."""
        if name.startswith(":"):
            return name[1:]
        if not outside_macros:
            return self.scopes[-1].prefix + name
        scopes = (each for each in reversed(self.scopes) if not each.is_macro)
        return next(scopes).prefix + name

    def define(self, path: str, symbol: Symbol) -> None:
        old = self.current.get(key := path.upper())
        if old and not (old.is_variable and symbol.is_variable):
            raise old.clash(path)
        self.current[key] = symbol

    def enter(self, name: str, kind: Kind = "local") -> None:
        outer = self.scopes[-1]
        check_nesting(max(len(self.scopes), outer.prefix.count(".") + name.count(".")))
        prefix, searched = outer.prefix, [*self._searched_first(kind), *outer.searched]
        for part in name.split("."):
            prefix += part + "."
            searched = [prefix.upper(), *searched]
        self.scopes.append(Scope(prefix, kind, searched))

    def _searched_first(self, kind: Kind) -> Sequence[str]:
        """A .local within a .proc is looked in last by a .proc or a macro that it holds.

        For the macro, even that .proc comes after the global names.
        """
        holder = next((each for each in reversed(self.scopes) if each.kind != "local"), None)
        if kind == "local" or not holder or holder.is_macro or holder is self.scopes[-1]:
            return []
        return [""] if kind == "macro" else holder.searched

    def unique(self, name: str) -> str:
        """A name for a scope that has none of its own, which is the same in every pass."""
        path = self.path(name).upper()
        self._entries[path] += 1
        return f"{name}#{self._entries[path]}"

    def leave(self, *, is_macro: bool = False) -> None:
        """A macro may open a block for another to close, so the two kinds need not nest."""
        depths = range(len(self.scopes) - 1, 0, -1)
        del self.scopes[next(each for each in depths if self.scopes[each].is_macro == is_macro)]

    def unsettled(self) -> list[Symbol]:
        """What another pass would see differently: the new, and what was read too soon."""
        return [
            symbol
            for key, symbol in self.current.items()
            if (old := self.earlier.get(key)) is None
            or (key in self._anticipated and _view(old) != _view(symbol))
        ]


def _view(symbol: Symbol) -> tuple[int, bool, bool]:
    """All that an expression can learn from a symbol."""
    return symbol.value, symbol.is_guess, symbol.is_address
