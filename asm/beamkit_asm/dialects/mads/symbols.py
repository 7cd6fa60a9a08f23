"""One pass's symbols, over those that earlier passes left.

A symbol's key is its dotted path, in upper case unless case matters. Facts about it, such as its
length, are symbols too, under keys that no source can spell, so that they settle in the same way.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from beamkit_asm.core import symbols
from beamkit_asm.core.budget import check_nesting
from beamkit_asm.dialects.mads.data_types import Shape
from beamkit_asm.dialects.mads.relocation import Target


@dataclass(slots=True, eq=False)
class Symbol(symbols.Symbol):
    name: str = ""  # its path as the source spells it, or empty if it is hidden
    is_variable: bool = False  # it may be defined again, as a ?temporary label may
    is_guess: bool = False  # it depends on something that was not known
    is_address: bool = False  # it is a label or a variable, or is worked out from one
    meaning: object = None  # the macro, procedure, array or type that it names
    is_faulty: bool = False  # its definition has an error, which .ifndef must not then hide
    bank: int = 0
    target: Target | None = None  # what a loader adds to it


class Scope(NamedTuple):
    """Three paths that change independently, so one macro may open a block for another to close."""

    macro: str = ""  # such as "game.draw#2."
    procedure: str = ""
    local: str = ""


class Symbols:
    def __init__(self, earlier: dict[str, Symbol], is_case_sensitive: bool) -> None:
        self.earlier = earlier
        self.current: dict[str, Symbol] = {}
        self.fold: Callable[[str], str] = str if is_case_sensitive else str.upper
        self.scope = Scope()
        self.searched: Sequence[str] = ("",)  # the prefixes that a look-up tries, in order
        self.bank = 0
        self.has_mae_labels = False  # opt ?+
        self._uses: dict[tuple[str, str], None] = {}  # where each .use holds, and its prefix
        self._banked = {_unbanked(key): key for key, each in earlier.items() if each.bank}
        self._read_early: set[str] = set()  # keys that were read before this pass defined them
        self._entries: Counter[str] = Counter()
        self._calls: Counter[str] = Counter()  # of each macro, in any scope
        self._spellings: dict[str, str] = {}  # of each call's scope, as the source may name it

    # Reading

    def get(self, key: str) -> Symbol | None:
        return self.current.get(key) or self.final(key)

    def final(self, key: str) -> Symbol | None:
        """As the last pass left it."""
        if symbol := self.earlier.get(key):
            self._read_early.add(key)
        return symbol

    def fact(self, key: str, fact: str) -> int | None:
        symbol = self.get(f"{_unbanked(key)} {fact}")
        return int(symbol.value) if symbol else None

    def resolve(self, name: str) -> str | None:
        """The key that a name stands for here."""
        is_global = name[0] == ":"
        name = self.fold(name[1:] if is_global else name)
        for prefix in ("",) if is_global else self.searched:
            key = prefix + name
            if key in self.current or key in self.earlier:
                return key
            if self._banked and (banked := self._in_bank(key, 0 if is_global else self.bank)):
                return banked
        return self._in_call(name) if "." in name else None

    def _in_call(self, name: str) -> str | None:
        """To the source, `draw0.loop` is the label `loop` of the first call of the macro `draw`."""
        for prefix in self.searched:
            for scope in outwards(prefix + name):
                call = self.current.get(f"{scope} call") or self.earlier.get(f"{scope} call")
                key = f"{call.meaning}{(prefix + name).removeprefix(scope)}" if call else ""
                if key in self.current or key in self.earlier:
                    return key
        return None

    def _in_bank(self, key: str, bank: int) -> str | None:
        """Bank 0 sees the last label of this name in any bank. The others see only their own."""
        if not bank:
            return self._banked.get(key)
        key = f"{key} {bank}"
        return key if key in self.current or key in self.earlier else None

    def find_meaning(self, name: str, kind: type) -> Symbol | None:
        """The nearest thing of this kind and name. A label of the same name does not hide it."""
        name = self.fold(name)
        for prefix in self.searched:
            symbol = self.current.get(prefix + name) or self.earlier.get(prefix + name)
            if symbol and isinstance(symbol.meaning, kind):
                return symbol
        return None

    # Defining

    def path(self, name: str, *, outside_macros: bool = False) -> str:
        """The whole name that a definition here would have."""
        if name[0] == ":" or (self.has_mae_labels and name[0] != "?"):
            return name.removeprefix(":")
        macro, procedure, local = self.scope
        return (macro if macro and not outside_macros else procedure) + local + name

    def define(self, path: str, symbol: Symbol) -> None:
        key = self.fold(path)
        if self.bank and symbol.meaning is None and key not in self.current:
            symbol.bank, key = self.bank, f"{key} {self.bank}"
            if key not in self.earlier:
                self._banked[_unbanked(key)] = key
        old = self.current.get(key)
        if old and not (old.is_variable and symbol.is_variable):
            raise old.clash(path)
        self.current[key] = symbol
        if self.has_mae_labels and symbol.meaning is None and not is_temporary(path):
            self.enter(local=f"{path}.")

    def assume(self, name: str, value: int) -> None:
        """A global name that has this value unless the source gives it another."""
        symbol = Symbol("constant", value, None, name=name, is_address=True)
        self.earlier.setdefault(self.fold(name), symbol)

    # Scopes

    def enter(
        self, *, macro: str | None = None, procedure: str | None = None, local: str | None = None
    ) -> None:
        """Change some parts of the scope."""
        old = self.scope
        self.scope = scope = Scope(
            old.macro if macro is None else macro,
            old.procedure if procedure is None else procedure,
            old.local if local is None else local,
        )
        self.searched = _prefixes(scope, self.fold)
        for holder, prefix in self._uses:
            if scope.local.startswith(holder) or scope.procedure.startswith(holder):
                self.searched = (*self.searched, prefix)

    def enter_call(self, macro: str) -> None:
        outer, procedure, local = self.scope
        self.enter(macro=self.unique((outer or local + procedure) + macro) + ".")
        number = self._calls[self.fold(macro)]
        self._calls[self.fold(macro)] += 1
        spelt = f"{self._spellings.get(outer, local)}{procedure}{macro}{number}."
        self._spellings[self.scope.macro] = spelt
        call = Symbol("constant", 0, None, meaning=self.fold(self.scope.macro))
        self.current[f"{self.fold(spelt)} call"] = call

    def use(self, key: str) -> None:
        self._uses[self.scope.procedure or self.scope.local, f"{_unbanked(key)}."] = None
        self.enter()

    def unique(self, path: str) -> str:
        """A name for a scope that has none of its own, which is the same in every pass."""
        key = self.fold(path)
        self._entries[key] += 1
        return f"{path}#{self._entries[key]}"

    # Passes

    def unsettled(self) -> list[Symbol]:
        """The symbols that need another pass: new ones, and those read with an outdated value."""
        return [
            symbol
            for key, symbol in self.current.items()
            if (old := self.earlier.get(key)) is None
            or (key in self._read_early and _observable(old) != _observable(symbol))
        ]

    def has_moved(self) -> bool:
        """Whether a label or a constant has a new value, which is what MADS makes a pass for."""
        return any(
            (old := self.earlier.get(key)) and old.value != symbol.value
            for key, symbol in self.current.items()
            if symbol.name and not symbol.is_variable
        )


@lru_cache(1 << 14)
def _prefixes(scope: Scope, fold: Callable[[str], str]) -> Sequence[str]:
    """Outwards from the macro, then from the procedure, and then from the .local alone."""
    macro, procedure, local = scope
    check_nesting(max(macro.count("."), procedure.count(".") + local.count(".")))
    heads = *filter(None, (macro, procedure)), ""
    return tuple(dict.fromkeys(each for head in heads for each in outwards(fold(head + local))))


def outwards(prefix: str) -> Iterator[str]:
    """For "a.b.", gives "a.b.", "a." and ""."""
    parts = [f"{part}." for part in prefix.split(".")[:-1]]
    return reversed([*accumulate(parts, initial="")])


def is_temporary(path: str) -> bool:
    return path.rpartition(".")[2].startswith("?")


def _unbanked(key: str) -> str:
    return key.partition(" ")[0]


def _observable(symbol: Symbol) -> tuple[object, ...]:
    """All that an expression can learn from a symbol."""
    shape = symbol.meaning if isinstance(symbol.meaning, Shape) else None
    return symbol.value, symbol.is_guess, symbol.is_address, symbol.target, shape
