"""The labels and lines in a debug file of any format, and the `Program` that they make."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from beamkit_asm.debug_files.decoding import pieces_of
from beamkit_asm.location import NO_BANK, Location
from beamkit_asm.piece import Piece
from beamkit_asm.program import Program
from beamkit_asm.source import Origin


class Label(NamedTuple):
    location: Location
    segment: Hashable = None  # which tells apart the overlays at one address
    origin: Origin | None = None


class Statement(NamedTuple):
    address: int
    data: bytes
    origin: Origin | None
    is_code: bool = False
    segment: Hashable = None
    bank: int = NO_BANK


@dataclass
class DebugInfo:
    labels: dict[str, Label] = field(default_factory=dict)  # an address's best name is first
    constants: dict[str, int] = field(default_factory=dict)
    statements: list[Statement] = field(default_factory=list)  # in the order of the image
    dialect: str = ""  # whose comments the source has
    names_are_capitals: bool = False  # however the source spells them

    def added_to(self, program: Program) -> Program:
        """The program with these added. Its own names and lines take priority."""
        new = {name: each.location for name, each in self.labels.items()}
        addresses = {name: location.address for name, location in new.items()}
        banks = {name: each.bank for name, each in new.items() if name not in program.labels}
        program = replace(
            program,
            symbols={**self.constants, **addresses, **program.symbols},
            labels={**addresses, **program.labels},
            banks={**banks, **program.banks},
            names_are_capitals=self.names_are_capitals,
        )
        return program if program.pieces else self._with_lines(program)

    def _with_lines(self, program: Program) -> Program:
        waiting = defaultdict(list)
        for name, label in self.labels.items():
            waiting[label.segment, label.location.address].append(name)
        pieces: list[Piece] = []
        positions, unsourced = {}, []
        for address, data, origin, is_code, segment, bank in self.statements:
            bank = program.memory_map.bank_at(address, bank)
            if origin is None:
                unsourced.append((Location(address, bank), data))
                continue
            for name in waiting.pop((segment, address), ()):
                positions[name] = len(pieces)
                if own := self.labels[name].origin:
                    pieces.append(Piece(address, b"", own, bank=bank))
            whole = Piece(address, data, origin, None, 0, bank)
            pieces += (is_code and pieces_of(whole, program.instructions)) or [whole]
        program = replace(
            program, pieces=pieces, positions=positions, unsourced=unsourced, dialect=self.dialect
        )
        return replace(program, sources=program.every_source)
