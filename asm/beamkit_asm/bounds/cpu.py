"""What the analysis asks of a CPU."""

from collections.abc import Callable
from typing import Protocol

from beamkit_asm.bounds.code import Instruction
from beamkit_asm.bounds.memory import Memory
from beamkit_asm.bounds.state import State
from beamkit_asm.location import Location
from beamkit_asm.source import Origin

MOVES_STACK = "moves the stack, so it is not known which return ends the activation"

Outcomes = list[tuple[bool, State]]  # whether the jump, call or return is taken, and the state


class Cpu(Protocol):
    interrupt_entries: tuple[int, ...]  # where handlers start, if the CPU fixes that
    cycles_per_m_cycle: int | None
    has_stack_page: bool

    def decode(self, location: Location, origin: Origin, byte: Callable[[int], int]) -> Instruction:
        """Raises LookupError if there is no such instruction."""

    def variables_of(self, instruction: Instruction) -> tuple[int, ...]:
        """The addresses that an instruction accesses with no index register."""

    def high_byte_of_pointer(self, instruction: Instruction) -> int | None:
        """The address of the byte that holds the page which an instruction accesses, if any."""

    def forget_registers(self, state: State) -> None:
        """Forget all that could differ between one entry to a routine and another."""

    def execute(self, instruction: Instruction, state: State, memory: Memory) -> Outcomes:
        """Add an instruction's cycles and carry it out. The state may be changed and returned."""

    def pull_return_address(self, state: State) -> None:
        """Do what a subroutine's return does to the stack and to `destination`."""
