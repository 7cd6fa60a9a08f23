"""What a build makes: bytes, symbols and a source map."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, SupportsIndex

from beamkit_asm.diagnostics import Diagnostic, suggestion
from beamkit_asm.errors import KitError
from beamkit_asm.hardware import MemoryMap
from beamkit_asm.isa import Opcode
from beamkit_asm.isa.mos6502 import InstructionSet
from beamkit_asm.overlays import SHIFT, Overlays, Peek, plain
from beamkit_asm.source import Origin, SourceFile


class Piece(NamedTuple):
    """What one statement assembled to. A label is a piece with no data."""

    address: int
    data: bytes
    origin: Origin
    opcode: Opcode | None = None
    operand: int = 0
    bank: int = 0  # if it is in switched ROM


@dataclass(frozen=True)
class SavedFile:
    name: str
    data: bytes = field(repr=False)
    load: int
    execute: int
    origin: Origin | None = None
    assembled_at: int | None = None  # None if it was copied from a file

    @property
    def assembled(self) -> bool:
        return self.assembled_at is not None


@dataclass(frozen=True, repr=False)
class Program:
    symbols: Mapping[str, int | float | str] = field(default_factory=dict)
    labels: Mapping[str, int] = field(default_factory=dict)  # one in a scope is `scope.name`
    banks: Mapping[str, int] = field(default_factory=dict)  # of labels, where memory has banks
    # A label's location is its address, with its bank from bit 16 up if it is in switched ROM.
    locations: Mapping[str, int] = field(default_factory=dict)
    positions: Mapping[str, int] = field(default_factory=dict)  # of labels, among the pieces
    files: Sequence[SavedFile] = ()
    pieces: Sequence[Piece] = ()
    blocks: Sequence[tuple[int, bytes]] = ()  # memory as the build left it: (address, data)
    linked: bytes | None = None  # the file that a linker wrote, in the layout that it was given
    linked_apart: Sequence[SavedFile] = ()  # the other files that its configuration names
    overlap: int | None = None  # an address that it fills twice, so that `blocks` lacks some of it
    start: int | None = None  # where the source says to start running
    executable: bytes | None = None  # or, if the dialect wraps its bytes for a loader, that file
    cartridge_ram: int = 0  # the bytes of it that sections need
    cartridge_rom: int = 0  # the bytes in its banks, the last of which may be empty
    sources: Sequence[SourceFile] = ()
    warnings: Sequence[Diagnostic] = ()
    printed: str = ""
    # The defines that no statement read, each with any definition that took its place.
    unread_defines: Mapping[str, Origin | None] = field(default_factory=dict)
    # What it was built as, and for.
    dialect: str = ""
    instructions: InstructionSet | None = None  # which 6502, if it is one
    memory_map: MemoryMap = field(default_factory=MemoryMap)

    def __repr__(self) -> str:
        return f"<Program of {', '.join(source.name for source in self.sources) or 'labels'}>"

    @property
    def binary(self) -> bytes:
        """The linker's file, or the one that the source saves, or else all that it assembled."""
        if self.linked is not None:
            return self.linked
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
        """Where the source says, or a label `start` or `main`, or the first instruction."""
        if self.start is not None:
            return self.start
        code = [piece.address for piece in self.pieces if piece.opcode]
        named = [at for name, at in self.labels.items() if name.lower() in ("start", "main")]
        if not code:
            raise KitError("the source has no instructions to run")
        return next((address for address in named if address in code), code[0])

    def address_of(self, label: str | int) -> int:
        return self.location_of(label) & 0xFFFF

    def location_of(self, label: str | int) -> int:
        """A label in a scope may go by its last part, if no other has that name."""
        value = label if not isinstance(label, str) else self.symbols[self._full_name(label)]
        if not isinstance(value, SupportsIndex) or not 0 <= int(value) <= 0xFFFF:
            raise KitError(f"{label!r} is not an address")
        return self.locations.get(
            self._full_name(label) if isinstance(label, str) else "", int(value)
        )

    def position_of(self, label: str | int) -> int | None:
        return self.positions.get(self._full_name(label)) if isinstance(label, str) else None

    def _full_name(self, label: str) -> str:
        if label in self.symbols:
            return label
        matches = [name for name in self.labels if name.endswith("." + label.removeprefix("."))]
        if len(matches) > 1:
            raise KitError(f"'{label}' could be any of: {', '.join(matches)}")
        if not matches and not self.symbols:
            raise KitError(f"no label is called '{label}': none were given, so use an address")
        if not matches:
            raise KitError(f"no label is called '{label}'{suggestion(label, self.symbols)}")
        return matches[0]

    def identify(self, location: int, peek: Peek) -> int:
        """A location that also says which overlay is there now, and so can be named later."""
        index = self._index_at(location, peek) if self.overlays.runs and location >= 0 else None
        return location if index is None else self.overlays.qualify(location, index)

    def label_at(self, location: int) -> str | None:
        names = self._names.get(plain(location), ())
        return next((name for name in names if self._is_in(name, location >> SHIFT)), None)

    def _is_in(self, label: str, overlay: int) -> bool:
        position = self.positions.get(label, len(self.pieces))
        if not overlay or position >= len(self.pieces):
            return True
        run = self.overlays.run_of[position]
        return run == overlay or run not in self.overlays.runs

    def describe(self, location: int) -> str:
        """Such as "$0203 (draw+3)", or "$02:4000" in a bank."""
        bank, address = divmod(plain(location), 0x10000)
        text = f"${bank:02X}:{address:04X}" if bank else f"${address:04X}"
        for distance in range(min(256, address + 1)):
            if name := self.label_at(location - distance):
                return f"{text} ({name}{f'+{distance}' if distance else ''})"
        return text

    def piece_at(self, location: int, peek: Peek | None = None) -> Piece | None:
        """Where several were assembled to one address, `peek` tells which is in memory."""
        index = self._index_at(location, peek)
        return None if index is None else self.pieces[index]

    def _index_at(self, location: int, peek: Peek | None) -> int | None:
        indexes = self.indexes_at(plain(location))
        if overlay := location >> SHIFT:
            return next((each for each in indexes if self.overlays.run_of[each] == overlay), None)
        best = indexes[-1] if indexes else None
        for each in reversed(indexes[:-1]):
            if peek and best is not None and self.overlays.lead(each, best, location, peek) > 0:
                best = each
        return best

    def is_overlaid(self, label: str | int) -> bool:
        """Whether other code was assembled to the address of a label's."""
        return isinstance(label, str) and self.is_shared(self.location_of(label))

    def is_shared(self, location: int) -> bool:
        return len(self.indexes_at(location)) > 1

    def is_loaded(self, label: str | int, peek: Peek) -> bool:
        """False if memory at a label looks more like another overlay than like its own."""
        position, location = self.position_of(label), self.location_of(label)
        indexes = self.indexes_at(location)
        own = next((each for each in indexes if position is not None and each >= position), None)
        if own is None:
            return True
        rivals = (each for each in indexes if each != own)
        return all(self.overlays.lead(own, each, location, peek) >= 0 for each in rivals)

    def indexes_at(self, location: int) -> list[int]:
        """Of the pieces that hold a location."""
        return self.overlays.indexes_at(int(location))

    @cached_property
    def every_source(self) -> list[SourceFile]:
        """Those that the build was given, and each include that made a label or a byte."""
        found, last = dict.fromkeys(self.sources), None
        for origin in (piece.origin for piece in self.pieces):
            if (
                not last
                or origin.source is not last.source
                or origin.expansion is not last.expansion
            ):
                found[origin.source] = None
                found.update((link.site.source, None) for link in origin.chain())
            last = origin
        return list(found)

    @cached_property
    def overlays(self) -> Overlays:
        return Overlays(self.pieces)

    @cached_property
    def _names(self) -> dict[int, list[str]]:
        """Each location's names, in the source's order, and the outermost scope's first."""
        by_depth = sorted(self.labels, key=lambda name: name.count("."))
        # An `end` label shares its address with whatever comes next, which is the better name.
        by_depth.sort(key=lambda name: name.lower().endswith("end"))
        names: dict[int, list[str]] = {}
        for name in by_depth:
            names.setdefault(self.locations.get(name, self.labels[name]), []).append(name)
        return names
