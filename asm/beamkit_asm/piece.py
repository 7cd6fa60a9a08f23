"""The unit of a program's source map."""

from typing import NamedTuple

from beamkit_asm.isa import Opcode, mos6502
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

    def on(self, cpu: mos6502.InstructionSet | None) -> "Piece":
        """This piece with a CPU's timing.

        Source for a 6502 may run on a 65C02, whose cycles differ.
        """
        if cpu and isinstance(written := self.opcode, mos6502.Opcode):
            own = cpu.by_code.get(written.code, written)
            if own is not written and (own.mnemonic, own.mode) == (written.mnemonic, written.mode):
                return self._replace(opcode=own)
        return self
