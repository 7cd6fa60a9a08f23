"""What a build makes: bytes, symbols and a source map."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from asm.diagnostics import Diagnostic, KitError, suggestion
from asm.isa.mos6502 import Opcode
from asm.source import Origin, SourceFile


class Piece(NamedTuple):
    """What one statement assembled to. A label is a piece with no data."""

    address: int
    data: bytes
    origin: Origin
    opcode: Opcode | None = None
    operand: int = 0


@dataclass(frozen=True)
class SavedFile:
    name: str
    data: bytes = field(repr=False)
    load: int
    execute: int
    origin: Origin | None = None
    assembled: bool = True  # as against copied from a file that the build read


@dataclass(frozen=True, repr=False)
class Program:
    symbols: Mapping[str, int | float | str] = field(default_factory=dict)
    labels: Mapping[str, int] = field(default_factory=dict)  # one in a scope is `scope.name`
    files: Sequence[SavedFile] = ()
    pieces: Sequence[Piece] = ()
    blocks: Sequence[tuple[int, bytes]] = ()  # memory as the build left it: (address, data)
    sources: Sequence[SourceFile] = ()
    warnings: Sequence[Diagnostic] = ()
    printed: str = ""

    def __repr__(self) -> str:
        return f"<Program of {', '.join(source.name for source in self.sources) or 'labels'}>"

    @property
    def binary(self) -> bytes:
        """The one file that the source saves, or else all that it assembled."""
        saved = [file for file in self.files if file.assembled]
        if len(saved) > 1:
            names = ", ".join(file.name for file in saved)
            raise KitError(f"bare bytes hold one file, but the source saves {len(saved)}: {names}")
        if saved:
            return saved[0].data
        image = bytearray()
        for address, data in self.blocks:
            image += bytes(address - self.blocks[0][0] - len(image)) + data
        return bytes(image)

    @property
    def entry(self) -> int:
        """Where to start when nothing says: a label `start` or `main`, or the first instruction."""
        code = [piece.address for piece in self.pieces if piece.opcode]
        named = [at for name, at in self.labels.items() if name.lower() in ("start", "main")]
        if not code:
            raise KitError("the source has no instructions to run")
        return next((address for address in named if address in code), code[0])

    def address_of(self, label: str | int) -> int:
        """A label in a scope may go by its last part, if no other has that name."""
        value = self.symbols.get(label) if isinstance(label, str) else label
        if value is None:
            value = self._scoped_label(str(label))
        if isinstance(value, str | float) or not 0 <= value <= 0xFFFF:
            raise KitError(f"{label!r} is not an address")
        return int(value)

    def _scoped_label(self, label: str) -> int:
        matches = [name for name in self.labels if name.endswith("." + label)]
        if len(matches) > 1:
            raise KitError(f"'{label}' could be any of: {', '.join(matches)}")
        if not matches and not self.symbols:
            raise KitError(f"no label is called '{label}': none were given, so use an address")
        if not matches:
            raise KitError(f"no label is called '{label}'{suggestion(label, self.symbols)}")
        return self.labels[matches[0]]

    def label_at(self, address: int) -> str | None:
        return self._names.get(address)

    def piece_at(self, address: int, peek: Callable[[int], int] | None = None) -> Piece | None:
        """Where several were assembled to one address, `peek` tells which is in memory."""
        page = self._pieces_by_page.get(address >> 8, [])
        pieces = [piece for piece in page if 0 <= address - piece.address < len(piece.data)]
        if peek is None or len(pieces) < 2:
            return pieces[-1] if pieces else None

        def likeness(piece: Piece) -> float:
            start = piece.data[:16]
            return sum(peek(at) == byte for at, byte in enumerate(start, piece.address)) / len(
                start
            )

        return max(reversed(pieces), key=likeness)

    @cached_property
    def _names(self) -> dict[int, str]:
        """The first name that the source gives an address, in the outermost scope that has one."""
        by_depth = sorted(self.labels.items(), key=lambda label: label[0].count("."))
        # An `end` label shares its address with whatever comes next, which is the better name.
        by_depth.sort(key=lambda label: label[0].lower().endswith("end"))
        return {address: name for name, address in reversed(by_depth)}

    @cached_property
    def _pieces_by_page(self) -> dict[int, list[Piece]]:
        pages: dict[int, list[Piece]] = {}
        for piece in self.pieces:
            for page in range(piece.address >> 8, (piece.address + len(piece.data) + 255) >> 8):
                pages.setdefault(page, []).append(piece)
        return pages
