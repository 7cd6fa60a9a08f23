"""A machine's memory, banks and hardware registers, as Python sees them."""

from collections.abc import Mapping, Sequence
from typing import ClassVar, Generic, NamedTuple, TypeVar

import numpy as np

from beamkit_asm.location import NO_BANK, Location
from beamkit_emu.banking import BANKED_MARKS
from beamkit_emu.events import WAS_LOADED, Logging
from beamkit_emu.state import Bytes
from beamkit_emu.system import System
from beamkit_emu.tracing.marks import LOADED

S = TypeVar("S", bound=System)

SMALLEST_BANK = 0x1000
ChipRegisters = dict[str, dict[str, int]]  # by chip, then by register


class Region(NamedTuple):
    """The bytes and marks of one bank, or of memory that has no banks. They are not copies."""

    addresses: range
    data: Bytes
    marks: Bytes

    @classmethod
    def at_start_of(cls, addresses: range, data: Bytes, marks: Bytes) -> "Region":
        """From arrays that may be longer than the addresses."""
        return cls(
            addresses, np.asarray(data)[: len(addresses)], np.asarray(marks)[: len(addresses)]
        )


class AddressSpace(Generic[S]):
    registers: ClassVar[Mapping[str, int]] = {}  # name: address
    plain_end: ClassVar[int] = 0x10000  # below this, the CPU reads nothing but `memory`
    plain_ram: ClassVar[Sequence[range]] = ()  # RAM in `memory` where a write has no side effect

    def __init__(self, state: S) -> None:
        self.state = state
        self.memory: Bytes = np.asarray(state.memory)[:0x10000]  # banks may follow
        self.marks: Bytes = np.asarray(state.marks)

    def peek(self, address: int) -> int:
        """What the CPU would read, with no effect on the machine."""
        return int(self.state.memory[address])

    def read_block(self, start: int, end: int) -> bytes:
        if end <= self.plain_end:
            return self.memory[start:end].tobytes()
        rest = range(max(start, self.plain_end), end)
        return self.memory[start : self.plain_end].tobytes() + bytes(map(self.peek, rest))

    def write_block(self, start: int, data: bytes) -> None:
        """Write as the CPU would, but in no time.

        Raises ValueError, and changes nothing, for ROM.
        """
        end, is_watched = start + len(data), self.state.trace.logging >= Logging.BUS
        if not is_watched and self._is_plain_ram(start, end):
            self.memory.data[start:end], self.marks[start:end] = data, LOADED
            return
        self.store_block(start, data)
        if is_watched:
            breaks = np.asarray(self.state.trace.write_breaks)[start:end]
            breaks[breaks != 0] = WAS_LOADED
        self.mark_loaded(start, end)

    def mark_loaded(self, address: int, end: int) -> None:
        while address < end:
            addresses, _, marks = self.region_at(self.locate(address))
            stop = min(end, addresses.stop, address - address % SMALLEST_BANK + SMALLEST_BANK)
            marks[address - addresses.start : stop - addresses.start] = LOADED
            address = stop

    def _is_plain_ram(self, start: int, end: int) -> bool:
        for each in self.plain_ram:
            if each.start <= start and end <= each.stop:
                return True
        return False

    def check_fits(self, start: int, data: bytes) -> None:
        if start + len(data) > len(self.memory):
            raise ValueError(f"{len(data)} bytes at ${start:04X} run past the end of memory")

    def store_block(self, start: int, data: bytes) -> None:
        """The part of `write_block` that a machine overrides, for its ROM, banks and chips."""
        self.check_fits(start, data)
        self.memory[start : start + len(data)] = memoryview(data)

    def mirrors(self, address: int) -> Sequence[int]:
        """Every address at which a write reaches the same register."""
        return [address]

    def register_name(self, address: int) -> str | None:
        """The register's first name.

        Where reading and writing differ, that is the written one's.
        """
        mirrors = self.mirrors(address)
        return next((name for name, at in self.registers.items() if at in mirrors), None)

    def chip_registers(self) -> ChipRegisters:
        """The registers for a debugger to show. A machine overrides this to add write-only ones."""
        names = {address: name for name, address in reversed(list(self.registers.items()))}
        return {"Hardware": {names[address]: self.peek(address) for address in sorted(names)}}

    def locate(self, address: int) -> Location:
        """The address, with the bank that is now there."""
        return Location(address)

    def banks_at(self, address: int) -> Sequence[int]:
        """Each bank of RAM that can be at an address."""
        return [NO_BANK]

    def region_at(self, location: Location) -> Region:
        """The memory that holds a location, whether or not it is switched in."""
        return Region(range(len(self.memory)), self.memory, self.marks)

    def bank_of(
        self, ram: Bytes, offset: int, addresses: range, marks_start: int = BANKED_MARKS
    ) -> Region:
        """The bank at an offset in `ram`, which has its marks from `marks_start` on."""
        return Region.at_start_of(
            addresses, np.asarray(ram)[offset:], self.marks[marks_start + offset :]
        )

    def read_at(self, location: Location, length: int) -> bytes:
        """Read from a bank that may be switched out. Past its end, read what the CPU sees."""
        start, end = location.address, min(location.address + length, len(self.memory))
        if location.bank == NO_BANK and self.locate(start).bank == NO_BANK:
            return self.read_block(start, end)
        addresses, data, _ = self.region_at(location)
        own = data[start - addresses.start : end - addresses.start].tobytes()
        return own + self.read_block(start + len(own), end)

    def write_at(self, location: Location, data: bytes) -> None:
        """As `write_block`, but to RAM that may be switched out."""
        if location.bank == NO_BANK and self.locate(location.address).bank == NO_BANK:
            self.write_block(location.address, data)
            return
        addresses, ram, marks = self.region_at(location)
        start, own = location.address - addresses.start, data[: addresses.stop - location.address]
        if rest := data[len(own) :]:
            self.write_block(addresses.stop, rest)
        ram[start : start + len(own)], marks[start : start + len(own)] = memoryview(own), LOADED

    def code_at(self, location: Location) -> bytes:
        """Enough bytes for any instruction."""
        return self.read_at(location, 3).ljust(3, b"\0")
