"""Where one file's bytes go: its part of each segment, and any address that .org has fixed."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from beamkit_asm.core.assembler import Assembler
from beamkit_asm.core.budget import check_sections
from beamkit_asm.core.job import Job
from beamkit_asm.core.unit import Encoder, Fixup, Fragment, ObjectUnit
from beamkit_asm.core.values import Place
from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.ca65.sections import Position, Section, Size
from beamkit_asm.dialects.ca65.values import Value
from beamkit_asm.isa.mos6502 import Opcode
from beamkit_asm.location import NO_BANK
from beamkit_asm.piece import Piece
from beamkit_asm.source import Origin, new_tuple

STANDARD_SEGMENTS = ("CODE", "RODATA", "BSS", "DATA", "ZEROPAGE")
ROUTINE_KINDS = ("constructor", "destructor", "interruptor")


class Import(NamedTuple):
    name: str
    origin: Origin | None


class Routine(NamedTuple):
    """An entry in one of the linker's tables. They sort into the tables' order."""

    kind: int
    priority: int
    name: str


class Member(NamedTuple):
    """A library's module, which is linked only if something imports one of its exports."""

    exports: Sequence[str]
    load: Callable[[], ObjectUnit["Layout"]]
    library: str = ""  # the name of its file


class Layout(NamedTuple):
    sections: Sequence[Section]
    positions: Mapping[Fragment, Position]
    fragments_of: Mapping[Section, Sequence[Fragment]]
    imports: Sequence[Import]
    routines: Sequence[Routine]
    first_65816: Origin | None  # the first instruction that only the 65816 has
    is_later_version: bool  # it needs a later version than 2.19
    has_source: bool = True  # an object file does not say which bytes are instructions
    is_library_member: bool = False
    members: Sequence[Member] | None = None  # if it stands for a .lib file


class Assembly(Assembler):
    def __init__(self, job: Job) -> None:
        super().__init__(job)
        self.features: frozenset[str] = frozenset()
        self.imports: list[Import] = []
        self.routines: list[Routine] = []
        self.first_65816: Origin | None = None
        self.is_later_version = False
        self.column = 0  # of the statement
        self.sections: dict[str, Section] = {}
        for name in STANDARD_SEGMENTS:  # ld65 moves to a segment's `start` even if it is empty.
            self.section_of(name, Size.UNKNOWN)
        self.section = self.sections["CODE"]
        self.section_stack: list[Section] = []
        self.positions: dict[Fragment, Position] = {}
        self.fixed_address: int | None = None  # that the next byte has, after .org
        self._whole_file_address: int | None = None  # the same, saved while org_per_seg is on
        self._fragment: Fragment | None = None

    def here(self, column: int | None = None) -> Origin:
        source, line, _, expansion = self.site
        return new_tuple(
            Origin, (source, line, self.column if column is None else column, expansion)
        )

    def section_of(self, segment: str, size: Size) -> Section:
        if segment not in self.sections:
            check_sections(len(self.sections), self.column)
            default = Size.ZERO_PAGE if segment == "ZEROPAGE" else Size.ABSOLUTE
            self.sections[segment] = Section(segment, size or default)
        if size and size != self.sections[segment].size:
            raise StatementError(f"segment '{segment}' has another address size", self.column)
        return self.sections[segment]

    def enter_section(self, section: Section) -> None:
        self._save_address()
        self.section = section
        self._restore_address()

    def set_features(self, features: frozenset[str]) -> None:
        self._save_address()
        self.features = features
        self._restore_address()

    def fix_address(self, address: int | None) -> None:
        self.fixed_address, self._fragment = address, None

    def _save_address(self) -> None:
        if "org_per_seg" in self.features:
            self.section.fixed_address = self.fixed_address
        else:
            self._whole_file_address = self.fixed_address

    def _restore_address(self) -> None:
        is_own = "org_per_seg" in self.features
        self.fix_address(self.section.fixed_address if is_own else self._whole_file_address)

    def address(self, ahead: int = 0) -> Value:
        fixed = self.fixed_address
        return Place(self.section, self.section.length + ahead) if fixed is None else fixed + ahead

    def emit(self, data: bytes, opcode: Opcode | None = None, operand: int = 0) -> Fragment:
        section, fragment, size = self.section, self._fragment or self._new_fragment(), len(data)
        self.budget.make(size, self.column)
        fragment.pieces.append(
            new_tuple(Piece, (fragment.size, data, self.here(), opcode, operand, NO_BANK))
        )
        fragment.size += size
        section.length += size
        if self.fixed_address is not None:
            self.fixed_address += size
        return fragment

    def _new_fragment(self) -> Fragment:
        section, self._fragment = self.section, Fragment()
        section.origin = section.origin or self.here()
        self.fragments.append(self._fragment)
        self.positions[self._fragment] = Position(section, section.length, self.fixed_address)
        return self._fragment

    def defer(self, skip: int, value: Value, encode: Encoder, column: int) -> None:
        """Have the linker fill in part of what has just been emitted."""
        fragment = self.fragments[-1]
        fixup = len(fragment.pieces) - 1, skip, value, encode, column - self.column
        fragment.fixups.append(new_tuple(Fixup, fixup))

    def layout(self) -> Layout:
        fragments_of: dict[Section, list[Fragment]] = {}
        for fragment, position in self.positions.items():
            fragments_of.setdefault(position.section, []).append(fragment)
        sections = list(self.sections.values())
        return Layout(
            sections,
            self.positions,
            fragments_of,
            self.imports,
            self.routines,
            self.first_65816,
            self.is_later_version,
        )
