"""One file's symbols, and those that it starts with. The table notes what is read and written."""

import time
from collections.abc import Callable, Mapping

from beamkit_asm.core.job import Define
from beamkit_asm.core.symbols import Symbol
from beamkit_asm.source import bytes_of

Table = dict[str, Symbol | None]  # None for a name that has been purged

_VERSION = {"__RGBDS_MAJOR__": 1, "__RGBDS_MINOR__": 0, "__RGBDS_PATCH__": 3}


def _utc_field(index: int) -> Callable[[float], int | bytes]:
    return lambda now: time.gmtime(now)[index]


def _quoted(pattern: str, zone: Callable[[float], time.struct_time]) -> Callable[[float], bytes]:
    return lambda now: time.strftime(f'"{pattern}"', zone(now)).encode()


# These are in the table with no value, and get one from the clock as they are read.
CLOCK: Mapping[str, Callable[[float], int | bytes]] = {
    **{
        f"__UTC_{name}__": _utc_field(index)
        for index, name in enumerate("YEAR MONTH DAY HOUR MINUTE SECOND".split())
    },
    "__DATE__": _quoted("%d %B %Y", time.localtime),
    "__TIME__": _quoted("%H:%M:%S", time.localtime),
    "__ISO_8601_UTC__": _quoted("%Y-%m-%dT%H:%M:%SZ", time.gmtime),
    "__ISO_8601_LOCAL__": _quoted("%Y-%m-%dT%H:%M:%S%z", time.localtime),
}


class SymbolTable(Table):
    """The dictionary itself has the names used since `begin_chunk`, and `all` has every name."""

    def __init__(self, defines: Mapping[str, Define]) -> None:
        self.all: Table = {}
        self.strings = {".", ".."}  # the names of the string constants, of which these are built in
        self.begin_chunk()
        for name, value in _VERSION.items():
            self.set(name, Symbol("constant", value, None))
        for name in CLOCK:
            self.set(name, Symbol("constant" if "__UTC_" in name else "string", None, None))
        self.set("__RGBDS_VERSION__", Symbol("string", b"v%d.%d.%d" % (*_VERSION.values(),), None))
        self.set("_RS", Symbol("variable", 0, None))
        for name, define in defines.items():  # as with rgbasm's -D
            self.set(name, Symbol("string", bytes_of(_text_of(define)), None))

    def begin_chunk(self) -> None:
        self.clear()
        self.reads: Table = {}  # as each was before the chunk
        self.writes: Table = {}
        self.words: set[str] = set()  # that were tried as the names of string constants

    def __missing__(self, name: str) -> Symbol | None:
        symbol = self[name] = self.reads[name] = self.all.get(name)
        return symbol

    def set(self, name: str, symbol: Symbol | None) -> None:
        self[name] = self.all[name] = self.writes[name] = symbol
        if symbol is None:
            self.strings.discard(name)
        elif symbol.kind == "string":
            self.strings.add(name)

    def count(self, counter: str) -> int:
        """The value of a counter, which is a hidden symbol."""
        symbol = self[counter]
        return int(symbol.value) if symbol else 0

    def increment(self, counter: str) -> int:
        self.set(counter, Symbol("variable", self.count(counter) + 1, None))
        return self.count(counter)


def _text_of(define: Define) -> str:
    if isinstance(define, str):
        return define
    return str(int(define) if float(define).is_integer() else define)
