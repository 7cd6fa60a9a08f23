"""The object form: what running one source file yields. It is plain data, and is never changed."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

from beamkit_asm.core.index import UnitIndex
from beamkit_asm.core.reporter import Reporter
from beamkit_asm.core.symbols import Symbol
from beamkit_asm.core.values import Number
from beamkit_asm.diagnostics import Diagnostic, Severity
from beamkit_asm.piece import Piece
from beamkit_asm.source import Origin, SourceFile

L = TypeVar("L", covariant=True)

# From a number, the address of its statement and the column to blame, to bytes.
Encoder = Callable[[Reporter, int, int, int], bytes]


class Fixup(NamedTuple):
    """Bytes that the linker fills in."""

    piece: int  # its index in the fragment
    skip: int  # the bytes of the piece that come first
    value: Number
    encode: Encoder
    column: int


@dataclass(slots=True, eq=False)
class Fragment:
    """Statements that stay together. The addresses of its pieces count from the fragment's."""

    pieces: list[Piece] = field(default_factory=list)
    fixups: list[Fixup] = field(default_factory=list)
    size: int = 0


class Export(NamedTuple):
    name: str
    symbol: Symbol
    origin: Origin | None


class Assertion(NamedTuple):
    condition: Number
    severity: Severity
    message: str
    origin: Origin | None
    column: int = 0


class DefineUse(NamedTuple):
    name: str
    replaced_at: Origin | None  # or None if it was read


@dataclass(frozen=True, eq=False)
class ObjectUnit(Generic[L]):
    sources: Sequence[SourceFile]  # that listings show whole
    fragments: Sequence[Fragment]
    layout: L  # what the dialect's linker needs in order to place them
    symbols: Mapping[str, Symbol]  # those that have a value, by the names that users know
    exports: Sequence[Export]
    assertions: Sequence[Assertion]
    diagnostics: Sequence[Diagnostic]
    printed: str
    define_uses: Sequence[DefineUse]
    output: int  # how much it has made, for the limit
    is_complete: bool  # no fatal error cut it short
    index: UnitIndex | None
