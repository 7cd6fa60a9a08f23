"""What the rest of the kit may ask of any machine."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar, Generic, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from emu.state import Block, dtype_of, rows
from emu.system import Event, Logging, Probe, Stop, System

S = TypeVar("S", bound=System)

_SNAPSHOT_START = dtype_of(Probe).itemsize


class Model(ABC, Generic[S]):
    """One machine's state, with the compiled code that runs it."""

    layout: type[S]
    clocks_per_second: ClassVar[int]
    cpu_registers: ClassVar[Mapping[str, int]]  # name: the greatest value
    registers: ClassVar[Mapping[str, int]] = {}  # name: address
    keys: ClassVar[Mapping[str, int]] = {}
    interrupt_sources: ClassVar[Mapping[int, str]] = {}

    def __init__(self) -> None:
        self.block = Block(self.layout)
        self.state = self.block.state
        self.probe_box = cast(
            Sequence[Probe], self.block.raw[:_SNAPSHOT_START].view(dtype_of(Probe))
        )
        self.breakpoints: NDArray[np.uint8] = np.asarray(self.state.probe.breakpoints)

    def advance(self, deadline: int, last_frame: int, logging: Logging) -> Stop:
        """Run whole instructions, until the clock reaches `deadline` at the latest."""
        probe = self.state.probe
        probe.deadline, probe.last_frame, probe.logging = deadline, last_frame, logging
        probe.stop, probe.event_count = Stop.DEADLINE, 0
        self.run()
        return Stop(probe.stop)

    def events(self) -> NDArray[Any]:
        """What the last `advance` logged. The next one overwrites it."""
        return rows(self.state.probe.events, Event, self.state.probe.event_count)

    def save(self) -> bytes:
        return self.block.raw[_SNAPSHOT_START:].tobytes()

    def load(self, saved: bytes) -> None:
        self.block.raw[_SNAPSHOT_START:] = np.frombuffer(saved, np.uint8)

    @abstractmethod
    def power_on(self) -> None: ...

    @abstractmethod
    def run(self) -> None:
        """Call the machine's compiled entry point."""

    @abstractmethod
    def peek(self, address: int) -> int:
        """What the CPU would read, with no effect on the machine."""

    @abstractmethod
    def read_block(self, start: int, end: int) -> bytes: ...

    @abstractmethod
    def write_block(self, start: int, data: bytes) -> None:
        """Takes no time. Raises ValueError, having changed nothing, if the place cannot take it."""

    @abstractmethod
    def get_register(self, name: str) -> int: ...

    @abstractmethod
    def set_register(self, name: str, value: int) -> None: ...

    @property
    @abstractmethod
    def stack_pointer(self) -> int: ...

    @abstractmethod
    def enter_subroutine(self, address: int, return_address: int) -> None:
        """Leave the CPU as a call instruction would, without taking any time."""

    @abstractmethod
    def disassemble(self, address: int) -> str: ...

    def set_key(self, key: int, pressed: bool) -> None:
        raise NotImplementedError  # a machine that has `keys` overrides this

    def screen(self) -> NDArray[np.uint8] | None:
        """The last whole frame as a monitor shows it, if the machine has video."""
        return None

    def display(self) -> NDArray[np.uint8] | None:
        """The same without borders, with a row for each line."""
        return self.screen()

    def picture_lacks(self) -> str | None:
        """A feature that is not emulated and that leaves the picture wrong."""
        return None

    def unemulated(self) -> Iterator[tuple[str, int]]:
        """Features that the program used in vain, each with the last instruction to use it."""
        yield from ()
