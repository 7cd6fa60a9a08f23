"""What a build makes: bytes, symbols and a source map."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from pathlib import Path

from beamkit_asm.annotations import Annotations
from beamkit_asm.diagnostics import Diagnostic, suggestion
from beamkit_asm.errors import KitError
from beamkit_asm.hardware import MemoryMap
from beamkit_asm.isa.mos6502 import InstructionSet
from beamkit_asm.location import ANY_OVERLAY, FIRST_OVERLAY, NO_BANK, Location
from beamkit_asm.overlays import Overlays, Run
from beamkit_asm.piece import Piece
from beamkit_asm.source import Origin, SourceFile

_END = re.compile(r"(?i:end)$|(?:^|\.)end(?![a-z])")
NAMED_REACH = 255  # an address this far past a label may be named after it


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
    # The labels that are made by `name = *` or the like. To the native tools they are constants.
    assigned_labels: Collection[str] = ()
    banks: Mapping[str, int] = field(default_factory=dict)  # of labels, where the source says
    positions: Mapping[str, int] = field(default_factory=dict)  # of labels, among the pieces
    files: Sequence[SavedFile] = ()
    pieces: Sequence[Piece] = ()
    blocks: Sequence[tuple[int, bytes]] = ()  # memory as the build left it: (address, data)
    linked: bytes | None = None  # the file that a linker wrote, in the layout that it was given
    linked_apart: Sequence[SavedFile] = ()  # the other files that its configuration names
    overlap: int | None = None  # an address that is filled twice, so `blocks` lacks some bytes
    start: int | None = None  # where the source says to start running
    executable: bytes | None = None  # the file with its load headers, if the dialect makes one
    cartridge_ram: int = 0  # the bytes of cartridge RAM that sections need
    cartridge_rom: int = 0  # the bytes in the ROM's banks, the last of which may be empty
    sources: Sequence[SourceFile] = ()
    unsourced: Sequence[tuple[Location, bytes]] = ()  # what a debug file gives no lines for
    names_are_capitals: bool = False  # in a label file, so that any spelling must find them
    warnings: Sequence[Diagnostic] = ()
    printed: str = ""
    label_file: str | None = None  # as the native tool writes it, where its flags ask for one
    exports: Collection[str] = ()  # the symbols that its files share
    defines: Collection[str] = ()  # the names of those that the build was given
    # The defines that no statement read, each with any definition that took its place.
    unread_defines: Mapping[str, Origin | None] = field(default_factory=dict)
    # The warning about each of those that can have no effect.
    idle_defines: Mapping[str, Diagnostic] = field(default_factory=dict)
    annotations: Annotations = field(default_factory=Annotations)
    # What it was built as, and for.
    dialect: str = ""
    instructions: InstructionSet | None = None  # which 6502, if it is one
    memory_map: MemoryMap = field(default_factory=MemoryMap)
    parts: Sequence["Program"] = ()  # for each processor, in a machine with two

    def __repr__(self) -> str:
        return f"<Program of {', '.join(source.name for source in self.sources) or 'labels'}>"

    def for_caller(self) -> "Program":
        """A copy whose public tables can be changed, since an unchanged build is used again."""
        own = copy(self)
        for name in "symbols", "labels", "files", "warnings":
            vars(own)[name] = copy(vars(self)[name])
        return own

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
    def plain_labels(self) -> dict[str, int]:
        return {name: at for name, at in self.labels.items() if name not in self.assigned_labels}

    @property
    def entry(self) -> int:
        """Where the source says, or a label `start` or `main`, or the first instruction."""
        if self.start is not None:
            return self.start
        code = [piece.address for piece in self.pieces if piece.opcode]
        labels = self.plain_labels.items()
        named = [at for name, at in labels if _without_file(name).lower() in ("start", "main")]
        if not code:
            raise KitError("the source has no instructions to run")
        return next((address for address in named if address in code), code[0])

    def address_of(self, label: str | int) -> int:
        """A label in a scope may go by its last part, if no other has that name."""
        value = label if not isinstance(label, str) else self.symbols[self._full_name(label)]
        if not hasattr(value, "__index__") or not 0 <= int(value) <= 0xFFFF:
            raise KitError(f"{label!r} is not an address")
        return int(value)

    def location_of(self, label: str | int) -> Location:
        """A label's address and bank, with its overlay if others share the address."""
        address = self.address_of(label)
        if not isinstance(label, str):
            return Location(address)
        name = self._full_name(label)
        bank = self.memory_map.bank_at(address, self.banks.get(name))
        return self._narrowed(Location(address, bank), self.run_of(name))

    def location_of_piece(self, index: int) -> Location:
        """As `location_of`, for one of the pieces."""
        return self._narrowed(self.pieces[index].location, self.overlays.run_of(index))

    def _narrowed(self, location: Location, run: Run | None) -> Location:
        is_in_some_bank = location.bank == NO_BANK and self.memory_map.is_banked(location.address)
        is_in_doubt = (
            run and location.address in run.addresses and (run.is_shared or is_in_some_bank)
        )
        return location.in_overlay(run.overlay) if run and is_in_doubt else location

    def part_with(self, label: str | int) -> "Program":
        """The program of the processor that has a label, on a machine with two."""
        if not self.parts:
            return self
        self.address_of(label)
        found = [each for each in self.parts if isinstance(label, str) and each.has_symbol(label)]
        if len(found) != 1:
            raise KitError(f"{label!r} could be on either processor; give a label of code")
        return found[0]

    def position_of(self, label: str | int) -> int | None:
        return self.positions.get(self._full_name(label)) if isinstance(label, str) else None

    def run_of(self, label: str | int) -> Run | None:
        """The run that a label is in, or at the end of."""
        position = self.position_of(label)
        if position is None or position >= len(self.pieces):
            return None
        is_own = self.pieces[position].address == self.address_of(label)
        return self.overlays.run_of(position) if is_own else None

    def has_symbol(self, name: str) -> bool:
        name = name.upper() if self.names_are_capitals and name not in self.symbols else name
        return name in self.symbols or bool(self._ending_in(name))

    def _ending_in(self, label: str) -> list[str]:
        """The labels that `name` or `file:name` could mean, where each may be only an ending."""
        file, _, wanted = label.rpartition(":")
        ending = "." + wanted.removeprefix(".")
        found = self._by_last_part.get(wanted.rpartition(".")[2], [])
        if file:
            path = Path(file)
            files = {name: Path(self._file_of(name)) for name in found}
            found = [name for name in found if files[name].parts[-len(path.parts) :] == path.parts]
            found = [name for name in found if files[name] == path] or found
        exact = [name for name in found if _without_file(name) == wanted]
        return exact or [name for name in found if _without_file(name).endswith(ending)]

    def _file_of(self, name: str) -> str:
        position = self.positions.get(name, len(self.pieces))
        written_in = self.pieces[position].origin.file if position < len(self.pieces) else ""
        return name.rpartition(":")[0] or written_in

    def namesakes_hint(self, label: str) -> str:
        """For a message about a label, the names of any that other files call the same."""
        own = self._full_name(label) if self.has_symbol(label) else ""
        plain = _without_file(own)
        others = [name for name in self.labels if name != own and _without_file(name) == plain]
        return f"; other labels of that name are {', '.join(others)}" if others else ""

    @cached_property
    def _by_last_part(self) -> dict[str, list[str]]:
        names: dict[str, list[str]] = {}
        for name in self.labels:
            names.setdefault(_without_file(name).rpartition(".")[2], []).append(name)
        return names

    def _full_name(self, label: str) -> str:
        if label in self.symbols:
            return label
        if self.names_are_capitals and label != label.upper() and not self._ending_in(label):
            return self._full_name(label.upper())
        matches = self._ending_in(label)
        if len(matches) > 1:
            raise KitError(f"'{label}' could be any of: {', '.join(matches)}")
        if not matches and not self.symbols:
            remedy = "use an address, or give a label file with --labels"
            raise KitError(f"no label is called '{label}': none were given, so {remedy}")
        if not matches:
            raise KitError(f"no label is called '{label}'{suggestion(label, self.symbols)}")
        return matches[0]

    def label_at(self, location: Location) -> str | None:
        names = self._names.get(location.address, ())
        return next((name for name in names if self._may_be_at(name, location)), None)

    def vector_at(self, location: Location) -> str | None:
        """A name for the place where the CPU starts a handler, such as "$0040 (VBlank vector)"."""
        name = self.memory_map.interrupts.get(location.address)
        return f"{location} ({name} vector)" if name and location.bank == NO_BANK else None

    def _may_be_at(self, label: str, location: Location) -> bool:
        own, run = self.location_of(label), self.run_of(label)
        if run and location.overlay >= FIRST_OVERLAY and run.overlay != location.overlay:
            return False
        return own.covers(location.in_overlay(location.overlay or own.overlay))

    def describe(self, location: Location) -> str:
        """Such as "$0203 (draw+3)", or "$02:4000" in a bank."""
        if not (name := self.label_before(location)):
            return str(location)
        distance = location.address - self.labels[name]
        return f"{location} ({name}{f'+{distance}' if distance else ''})"

    def label_before(self, location: Location) -> str | None:
        """The nearest label at or before a location, if it is near enough to name it by."""
        addresses, run = self._labelled_addresses, self.run_at(location)
        lowest = max(location.address - NAMED_REACH, run.addresses.start if run else 0)
        nearby = addresses[
            bisect_left(addresses, lowest) : bisect_right(addresses, location.address)
        ]
        for address in reversed(nearby):
            place, distance = location.at(address), location.address - address
            if distance and not run and self.run_at(place):
                break  # the label is of a run that has ended
            if name := self.label_at(place):
                return name
        return None

    def run_at(self, location: Location) -> Run | None:
        """The run that holds a location. With no overlay given, the last one assembled there."""
        runs = reversed(self.overlays.runs_at(location))
        return next((run for run in runs if location.overlay in (ANY_OVERLAY, run.overlay)), None)

    def piece_at(self, location: Location) -> Piece | None:
        run = self.run_at(location)
        return self.pieces[self.overlays.index_in(run, location.address)] if run else None

    def source_at(self, location: Location) -> Origin | None:
        """The line at a location from a running machine. Only one with an overlay has a line."""
        piece = self.piece_at(location) if location.overlay >= FIRST_OVERLAY else None
        return piece.origin if piece else None

    def source_of(self, label: str) -> Origin | None:
        """The line of the code that a label names, if there is such a label."""
        run = self.run_of(label) if label in self.labels else None
        return self.source_at(self.location_of(label).in_overlay(run.overlay)) if run else None

    def pieces_in(self, run: Run) -> Sequence[Piece]:
        return self.pieces[run.indexes.start : run.indexes.stop]

    def indexes_at(self, location: Location) -> list[int]:
        """The indexes of the pieces that hold a location, in any overlay."""
        runs = self.overlays.runs_at(location)
        return [self.overlays.index_in(run, location.address) for run in runs]

    @cached_property
    def every_source(self) -> list[SourceFile]:
        """The files that the build was given, and each include that made a label or a byte."""
        found, seen = dict.fromkeys(self.sources), set()
        for source, _, _, expansion in (piece.origin for piece in self.pieces):
            found[source] = None
            while expansion and id(expansion) not in seen:
                seen.add(id(expansion))
                found[expansion.site.source] = None
                expansion = expansion.site.expansion
        return list(found)

    @cached_property
    def line_starts(self) -> dict[int, list[Piece]]:
        """By address, each instruction that does not follow another of its own line."""
        found: dict[int, list[Piece]] = {}
        code = (piece for piece in self.pieces if piece.opcode)
        for _, (first, *_) in groupby(code, lambda piece: piece.origin._replace(column=0)):
            found.setdefault(first.address, []).append(first)
        return found

    @cached_property
    def overlays(self) -> Overlays:
        return Overlays(self.pieces)

    @cached_property
    def _names(self) -> dict[int, list[str]]:
        """Each address's names, in the source's order, with plain labels and outer scopes first."""
        by_depth = sorted(
            self.labels, key=lambda name: (name in self.assigned_labels, name.count("."))
        )
        # An `end` label shares its address with whatever comes next, which is the better name.
        by_depth.sort(key=lambda name: bool(_END.search(name)))
        names: dict[int, list[str]] = {}
        for name in by_depth:
            names.setdefault(self.labels[name], []).append(name)
        return names

    @cached_property
    def _labelled_addresses(self) -> list[int]:
        return sorted(self._names)


def _without_file(name: str) -> str:
    return name.rpartition(":")[2]
