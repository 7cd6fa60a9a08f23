"""A machine's CPU, as Python sees it."""

import weakref
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Generic, TypeVar, cast

from beamkit_asm.location import Location
from beamkit_emu.model.memory import AddressSpace
from beamkit_emu.stack_levels import is_inside
from beamkit_emu.system import System

S = TypeVar("S", bound=System)


class Processor(ABC, Generic[S]):
    jam_name: ClassVar[str]  # for an opcode that locks the CPU
    registers: ClassVar[Mapping[str, int]]  # name: the greatest value
    register_pairs: ClassVar[Mapping[str, int]] = {}
    flags: ClassVar[Mapping[str, tuple[str, int]]]  # name: the register, and the bit's mask
    address_pattern: ClassVar[str]  # for an address in what `disassemble` gives
    kept_registers: ClassVar[Sequence[str]]  # as `Event.registers` has them
    cycles_per_bus_cycle: ClassVar[int] = 1
    least_pushed: ClassVar[int] = 1  # the bytes of the smallest push
    # In cycles, from a request to a handler's first instruction.
    longest_interrupt_entry: ClassVar[int]
    shortest_interrupt_entry: ClassVar[int]
    vector_names: ClassVar[Mapping[int, str]] = {}  # on a CPU whose vectors are code

    def __init__(self, space: AddressSpace[S]) -> None:
        self.state = space.state
        self.greatest_values = {**self.registers, **self.register_pairs}
        self._cpu = cast(Any, self.state).cpu
        self._bytes = memoryview(self._cpu).cast("B")
        # A cycle would keep a machine's megabytes until the next collection of garbage.
        self.space: AddressSpace[S] = weakref.proxy(space)

    @abstractmethod
    def power_on(self) -> None: ...

    @abstractmethod
    def get_register(self, name: str) -> int: ...

    @abstractmethod
    def set_register(self, name: str, value: int) -> None: ...

    @abstractmethod
    def get_registers(self) -> dict[str, int]:
        """Every register and pair, by name."""

    def save_registers(self) -> bytes:
        return bytes(self._cpu)

    @abstractmethod
    def load_registers(self, saved: bytes) -> None:
        """Restore what `save_registers` gave, but leave the interrupt lines as they are."""

    @property
    def program_counter(self) -> int:
        pc: int = self._cpu.pc
        return pc

    @abstractmethod
    def copy_from(self, other: "Processor[S]") -> None:
        """Take another's registers, and keep the state of this machine's interrupt lines."""

    @property
    @abstractmethod
    def stack_pointer(self) -> int: ...

    @property
    def clocks_per_bus_cycle(self) -> int:
        """At the CPU's present speed."""
        return self.cycles_per_bus_cycle >> self.state.speed

    @property
    def stack_top(self) -> int:
        """The address of the last byte that was pushed."""
        return self.stack_pointer

    @property
    def is_in_interrupt(self) -> bool:
        return is_inside(self.state.interrupted_stack, self.stack_pointer)

    @property
    def is_halted(self) -> bool:
        return False

    def halt(self) -> None:
        raise NotImplementedError  # a CPU that can be halted overrides this

    @abstractmethod
    def enter_subroutine(self, address: int, return_address: int) -> None:
        """Leave the CPU as a call instruction would, without taking any time."""

    @abstractmethod
    def split_cycles(self, opcode: int, cycles: int) -> tuple[int, int, int]:
        """Split an instruction's cycles into its own, a taken branch's and a page crossing's."""

    @abstractmethod
    def data_reads(self, opcode: int, count: int) -> Sequence[int]:
        """Which of an instruction's `count` reads are neither fetches nor dummies."""

    @abstractmethod
    def call_before(self, pushed: int) -> tuple[int, int] | None:
        """The address and target of a call that could have pushed a word, if there is one."""

    @abstractmethod
    def instruction_size(self, opcode: int) -> int: ...

    @abstractmethod
    def disassemble(self, address: int, code: bytes) -> str: ...

    def mnemonic_of(self, opcode: int) -> str:
        return self.disassemble(0, bytes([opcode, 0, 0])).split()[0].upper()

    def jump_target(self, location: Location) -> int | None:
        """Where a vector leads, on a CPU whose vectors are code, if it holds only a jump."""
        return None
