"""What the rest of the kit may ask of any machine."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from beamkit_asm.location import NO_BANK, Location
from beamkit_emu.banking import BANKED_CELLS
from beamkit_emu.marks import LOADED
from beamkit_emu.state import Block, Bytes, dtype_of, rows
from beamkit_emu.system import MISSING_ROM, Event, Logging, Probe, Stop, System

S = TypeVar("S", bound=System)

_PROBE = dtype_of(Probe)
SMALLEST_BANK = 0x1000


class Raster(NamedTuple):
    """A whole frame, blanking included, and where in it `Model.display` lies."""

    lines: int
    line_clocks: int
    top: int
    left: float
    pixels_per_clock: float


class Placement(NamedTuple):
    """Where `Model.display` lies in `Model.screen`, in pixels."""

    x: int
    y: int
    rows_per_line: int


class Region(NamedTuple):
    """Views of one bank, or of memory that has none."""

    addresses: range
    data: Bytes
    marks: Bytes


ChipRegisters = dict[str, dict[str, int]]  # by chip, then by register


class Model(ABC, Generic[S]):
    """One machine's state, with the compiled code that runs it."""

    layout: type[S]
    unsaved: ClassVar[str | None] = None  # from this field on, snapshots leave all out
    clocks_per_second: ClassVar[int]
    jam_name: ClassVar[str]  # for an opcode that locks the CPU
    cpu_registers: ClassVar[Mapping[str, int]]  # name: the greatest value
    kept_registers: ClassVar[Sequence[str]]  # as `Event.registers` has them
    clocks_per_bus_cycle: ClassVar[int] = 1
    raster: ClassVar[Raster | None] = None
    register_pairs: ClassVar[Mapping[str, int]] = {}
    registers: ClassVar[Mapping[str, int]] = {}  # name: address
    keys: ClassVar[Mapping[str, int]] = {}
    # The key that a browser's `KeyboardEvent.code`, or a gamepad's "PadA", "PadUp" and so on,
    # stands for here, where that is not the key of the same name.
    host_keys: ClassVar[Mapping[str, str]] = {}
    pixel_aspect: ClassVar[float] = 1.0  # on a monitor, a pixel's width over its height
    interrupt_sources: ClassVar[Mapping[int, str]] = {}
    vector_names: ClassVar[Mapping[int, str]] = {}  # on a CPU whose vectors are code
    unemulated_names: ClassVar[Mapping[Any, str]] = {}
    unemulated_video: ClassVar[Sequence[Any]] = ()  # of those, the ones that a picture would lack

    vram: Bytes | None = None
    palette: Bytes | None = None  # RGB for each colour value, where those are fixed

    def __init__(self) -> None:
        self.block = Block(self.layout)
        self.state = self.block.state
        self.memory: Bytes = np.asarray(self.state.memory)
        self.marks: Bytes = np.asarray(self.state.marks)
        self.breakpoints: Bytes = np.asarray(self.state.probe.breakpoints)
        self.write_breaks: Bytes = np.asarray(self.state.probe.write_breaks)
        end = getattr(type(self.state), self.unsaved).offset if self.unsaved else None
        self._saved = self.block.raw[_PROBE.itemsize : end]

    def advance(self, deadline: int, last_frame: int, logging: Logging) -> Stop:
        """Run whole instructions, until the clock reaches `deadline` at the latest."""
        probe = self.state.probe
        probe.deadline, probe.last_frame, probe.logging = deadline, last_frame, logging
        probe.stop, probe.event_count = Stop.DEADLINE, 0
        if logging is not Logging.HANDLERS:
            probe.skipping = False
        probe.stolen = 0
        self.run()
        self.state.next_event = 0  # it depends on the logging, and each run works it out anew
        return Stop(probe.stop)

    def events(self) -> NDArray[Any]:
        """What the last `advance` logged. The next one overwrites it."""
        return rows(self.state.probe.events, Event, self.state.probe.event_count)

    def save(self) -> bytes:
        return self._saved.tobytes()

    def load(self, saved: bytes) -> None:
        self._saved[:] = np.frombuffer(saved, np.uint8)
        self.begin_log()

    def begin_log(self) -> None:
        """Forget what was known of the last run, so that this one is logged as its replay is."""
        probe = self.state.probe
        probe.skipping, probe.epoch = False, probe.epoch + 1
        probe.handler_stack = probe.routine_stack = probe.suspect_count = 0

    @abstractmethod
    def power_on(self) -> None: ...

    @abstractmethod
    def run(self) -> None:
        """Call the machine's compiled entry point."""

    def peek(self, address: int) -> int:
        """What the CPU would read, with no effect on the machine."""
        return int(self.state.memory[address])

    def read_block(self, start: int, end: int) -> bytes:
        return self.memory[start:end].tobytes()

    def write_block(self, start: int, data: bytes) -> None:
        """Takes no time. Raises ValueError, having changed nothing, if the place cannot take it."""
        self.store_block(start, data)
        address, end = start, start + len(data)
        while address < end:
            addresses, _, marks = self.region_at(self.locate(address))
            stop = min(end, addresses.stop, address - address % SMALLEST_BANK + SMALLEST_BANK)
            marks[address - addresses.start : stop - addresses.start] = LOADED
            address = stop

    def store_block(self, start: int, data: bytes) -> None:
        if start + len(data) > len(self.memory):
            raise ValueError(f"{len(data)} bytes at ${start:04X} run past the end of memory")
        self.memory[start : start + len(data)] = memoryview(data)

    def mirrors(self, address: int) -> Sequence[int]:
        """Every address at which a write reaches the same register."""
        return [address]

    def register_name(self, address: int) -> str | None:
        """The first, which for a chip with two is that of the register that is written."""
        mirrors = self.mirrors(address)
        return next((name for name, at in self.registers.items() if at in mirrors), None)

    def chip_registers(self) -> ChipRegisters:
        """For a debugger. A machine overrides this to give what its write-only registers hold."""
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

    def bank_of(self, ram: Bytes, offset: int, addresses: range) -> Region:
        """For a machine whose marks for `ram` follow those of its other memory."""
        part = slice(offset, offset + len(addresses))
        return Region(addresses, np.asarray(ram)[part], self.marks[BANKED_CELLS:][part])

    def read_at(self, location: Location, length: int) -> bytes:
        """From a bank that may be switched out, and past its end from what the CPU sees."""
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

    @abstractmethod
    def get_register(self, name: str) -> int: ...

    @abstractmethod
    def set_register(self, name: str, value: int) -> None: ...

    @property
    @abstractmethod
    def stack_pointer(self) -> int: ...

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
        """What a logged instruction took for itself, for a taken branch and for a page crossing."""

    @abstractmethod
    def instruction_size(self, opcode: int) -> int: ...

    @abstractmethod
    def disassemble(self, address: int, code: bytes) -> str: ...

    def mnemonic_of(self, opcode: int) -> str:
        return self.disassemble(0, bytes([opcode, 0, 0])).split()[0].upper()

    def jump_target(self, location: Location) -> int | None:
        """Where a vector leads, on a CPU whose vectors are code, if it holds only a jump."""
        return None

    def set_key(self, key: int, pressed: bool) -> None:
        raise NotImplementedError  # a machine that has `keys` overrides this

    def screen(self) -> Bytes | None:
        """The last whole frame as a monitor shows it, if the machine has video."""
        return None

    def display(self) -> Bytes | None:
        """The same without borders, with a row for each line."""
        return self.screen()

    def placement(self) -> Placement:
        """Unless a machine knows better, its display is in the middle of its screen."""
        screen, display = self.screen(), self.display()
        if screen is None or display is None or self.raster is None:
            return Placement(0, 0, 1)
        rows = max(1, round(len(screen) / self.raster.lines))
        across, down = screen.shape[1] - display.shape[1], len(screen) - rows * len(display)
        return Placement(across // 2, down // 2, rows)

    def unemulated(self) -> Iterator[tuple[str, Location]]:
        """Features that the program used in vain, each with the last instruction to use it."""
        missing_rom = {MISSING_ROM: "the real ROM's contents, read as data"}
        for feature, name in {**self.unemulated_names, **missing_rom}.items():
            if used := self.state.unemulated[feature]:
                yield name, Location.unpack(used - 1)
