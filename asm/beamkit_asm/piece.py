"""The unit of a program's source map."""

from typing import NamedTuple

from beamkit_asm.isa import Opcode
from beamkit_asm.location import NO_BANK, Location
from beamkit_asm.source import Origin


class Piece(NamedTuple):
    """What one statement assembled to. A label is a piece with no data."""

    address: int
    data: bytes
    origin: Origin
    opcode: Opcode | None = None
    operand: int = 0
    bank: int = NO_BANK  # if the source says, and the machine has banks there

    @property
    def location(self) -> Location:
        return Location(self.address, self.bank)
