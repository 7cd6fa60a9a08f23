"""Which of a chip's registers an instruction may reach, by any address and any mode."""

from collections.abc import Iterable, Set
from typing import Any

from beamkit_asm.bounds.code import Instruction
from beamkit_asm.bounds.program_summary import ProgramSummary
from beamkit_asm.bounds.values import ANY_BYTE
from beamkit_asm.isa.flow import Flow
from beamkit_asm.isa.mos6502 import Mode, Opcode
from beamkit_emu.model import Model

POINTER_MODES = Mode.INDIRECT_X, Mode.INDIRECT_Y, Mode.ZERO_PAGE_INDIRECT
LOCKS_BUS = "an interrupt that comes during this transfer cannot fetch its handler"


class Accesses:
    def __init__(self, summary: ProgramSummary, model: Model[Any]) -> None:
        self.summary, self._model = summary, model

    def mirrored(self, addresses: Iterable[int]) -> set[int]:
        return {mirror for address in addresses for mirror in self._model.mirrors(address)}

    def reached(self, instruction: Instruction, addresses: Set[int]) -> set[int]:
        """Those of `addresses` that a store may write.

        If its range is unknown, only its known bases.
        """
        stores = self.summary.every_store
        if not addresses or instruction not in stores:
            return set()
        if (hits := stores.hits(instruction, addresses)) is None:
            return {at for each in stores.known.get(instruction, ()) for at in each & addresses}
        return set(hits)

    def writes(self, instruction: Instruction, addresses: Set[int]) -> bool:
        return bool(self.reached(instruction, addresses))

    def writes_anywhere(self, instruction: Instruction) -> bool:
        stores = self.summary.every_store
        return instruction in stores.unknown and stores.pages_of(instruction) == ANY_BYTE

    def touches(self, instruction: Instruction, addresses: Set[int]) -> bool:
        """Whether it may write to one of `addresses` or, on a 6502, read one."""
        stores, opcode = self.summary.every_store, instruction.opcode
        if instruction in stores:
            return self.writes(instruction, addresses)
        if instruction.flow is not Flow.NEXT or not isinstance(opcode, Opcode):
            return False
        is_patched = (
            instruction.location.at(instruction.location.address + 2) in self.summary.patched
        )
        if opcode.size == 3 and not is_patched:
            reach = 0 if opcode.mode is Mode.ABSOLUTE else 0xFF
            return any(0 <= each - instruction.operand <= reach for each in addresses)
        if opcode.size < 3 and opcode.mode not in POINTER_MODES:
            return False
        pages = stores.pages_of(instruction)
        return any({each >> 8, (each >> 8) - 1} & pages for each in addresses)


def halts(instruction: Instruction) -> bool:
    return instruction.flow is Flow.HALT or instruction.mnemonic == "halt"
