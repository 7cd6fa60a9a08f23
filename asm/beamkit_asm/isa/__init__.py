"""One opcode table for each CPU, shared by the assembler and the emulator."""

from typing import Protocol


class Opcode(Protocol):
    """What listings and reports need of any CPU's opcode."""

    def cycle_range(self, address: int, operand: int) -> tuple[int, int]:
        """The least and the most clocks that it can cost at this address, with this operand."""
