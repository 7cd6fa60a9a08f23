"""Where one file's bytes go: its sections, and the fragment that is being added to one."""

from dataclasses import dataclass, field
from typing import NamedTuple, NoReturn

from beamkit_asm.core.assembler import Assembler
from beamkit_asm.core.job import Job
from beamkit_asm.core.reporter import SilentError
from beamkit_asm.core.unit import Fragment
from beamkit_asm.core.values import Place
from beamkit_asm.diagnostics import FatalError, StatementError
from beamkit_asm.dialects.rgbds.sections import LARGEST, Section
from beamkit_asm.isa import Opcode
from beamkit_asm.location import NO_BANK
from beamkit_asm.piece import Piece
from beamkit_asm.source import new_tuple


class Options(NamedTuple):
    """What OPT sets."""

    binary: str = "01"
    graphics: str = "0123"
    padding: int = 0
    precision: int = 16
    # What rgbasm did before 0.7 unless it was told not to. None is for a file that does not say.
    shortens_ld: bool | None = None
    pads_halt: bool | None = None


class Position(NamedTuple):
    section: Section
    offset: int


@dataclass
class Cursor:
    section: Section
    offset: int  # of the present fragment


@dataclass
class Destination:
    """Where bytes and labels go. PUSHS saves one of these."""

    output: Cursor | None = None
    load: Cursor | None = None  # where labels go instead, in a LOAD block
    scope: str = ""
    local_scope: str = ""
    scopes_before_load: tuple[str, str] = ("", "")
    unions: list[tuple[int, int]] = field(default_factory=list)  # (start, end so far)


class Assembly(Assembler):
    def __init__(self, job: Job) -> None:
        super().__init__(job)
        self.options = Options()
        self.sections: dict[str, Section] = {}
        self.literal_parts: list[Section] = []  # of fragment literals, named as their parents are
        self.runs_at: dict[Fragment, Position] = {}
        self.stored_at: dict[Fragment, Position] = {}  # of those in ROM
        self.destination = Destination()
        self.saved_destinations: list[Destination] = []
        self.fragment: Fragment | None = None
        self.room = 0  # the size that the fragment may reach
        self.is_in_rom = False
        self.ahead = 0  # the bytes that the statement has made but not yet emitted
        self.has_section_error = False  # so lines outside a section are not reported again
        # Whether the present chunk has depended on nothing that a recording of it leaves out.
        self.is_replayable = False
        self.has_used_here = False  # the present chunk has used `@`
        self._cursors: list[Cursor] = []
        self._is_referred_to = False  # a label or `@` points into the present fragment

    def start_fragment(self) -> None:
        """Move the cursors past the present fragment, and begin another wherever they now are."""
        self._end_fragment()
        output, load = self.destination.output, self.destination.load
        self._cursors = [each for each in (output, load) if each]
        self.is_in_rom = bool(output and output.section.region.is_rom)
        if output:
            self.room = LARGEST - max(output.offset, (load or output).offset)
            self.adopt(Fragment())
            self._is_referred_to = False

    def adopt(self, fragment: Fragment) -> None:
        """Make this the present fragment, in place of one that has nothing in it."""
        self._end_fragment()
        self._is_referred_to = True
        self.fragment, output, cursor = fragment, self._cursors[0], self._cursors[-1]
        self.runs_at[fragment] = Position(cursor.section, cursor.offset)
        if self.is_in_rom:
            self.stored_at[fragment] = Position(output.section, output.offset)

    def _end_fragment(self) -> None:
        fragment, self.fragment = self.fragment, None
        if fragment and fragment.pieces:
            self.fragments.append(fragment)
            for cursor in self._cursors:
                cursor.offset += fragment.size
                cursor.section.size = max(cursor.section.size, cursor.offset)
            origin, self.origin = self.origin, fragment.pieces[-1].origin
            self.budget.make(fragment.size * self.is_in_rom)
            self.origin = origin
        elif fragment and not self._is_referred_to:
            del self.runs_at[fragment]
            self.stored_at.pop(fragment, None)

    @property
    def cursor(self) -> Cursor:
        """Where labels go."""
        return self.destination.load or self.destination.output or self._outside_section()

    def here(self) -> Place:
        fragment = self.fragment or self._outside_section()
        self._is_referred_to = True
        return Place(fragment, fragment.size + self.ahead)

    def here_as_term(self) -> Place:
        self.has_used_here = True
        return self.here()

    def mark_position(self) -> tuple[Fragment, int]:
        """Add the empty piece that stands for a label, and give its place among the pieces."""
        fragment = self._add(b"", 0)
        return fragment, len(fragment.pieces) - 1

    def _outside_section(self) -> NoReturn:
        """Report only the first such line, since every line may be one."""
        error = SilentError if self.has_section_error else StatementError
        self.has_section_error = True
        if self.saved_destinations and self.saved_destinations[-1].output:
            raise error(
                "code, data and labels need a SECTION after PUSHS; to stay in the section above,"
                " as old RGBDS did, delete the PUSHS and its POPS"
            )
        raise error("code, data and labels need a SECTION above them")

    def reserve(self, size: int) -> None:
        """Space with no contents, which in ROM is padding."""
        self._add(bytes([self.options.padding]) * size if self.is_in_rom else b"", size)

    def emit(self, data: bytes, opcode: Opcode | None = None, operand: int = 0) -> Fragment:
        if not self.is_in_rom:
            name = (self.destination.output or self.cursor).section.region.name
            raise StatementError(f"a {name} section cannot hold code or data")
        if self.destination.unions and data.strip(bytes([self.options.padding])):
            raise StatementError("a UNION can only reserve space")
        return self._add(data, len(data), opcode, operand)

    def _add(
        self, data: bytes, size: int, opcode: Opcode | None = None, operand: int = 0
    ) -> Fragment:
        fragment = self.fragment or self._outside_section()
        piece = fragment.size, data, self.origin, opcode, operand, NO_BANK
        fragment.pieces.append(new_tuple(Piece, piece))
        fragment.size += size
        if fragment.size > self.room:
            section = max(reversed(self._cursors), key=lambda cursor: cursor.offset).section
            raise FatalError(f"section '{section.name}' has grown past 64 KiB")
        return fragment
