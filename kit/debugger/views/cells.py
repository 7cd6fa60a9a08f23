"""The places that a video chip reads: bytes of memory, its registers, and memory of its own.

On a spare machine, each can be *watched* in a way that the program cannot tell, and that any write
undoes. So a run at full speed shows whether it was written, even with the value that it had.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from beamkit_asm.location import Location
from beamkit_emu.model import Model
from beamkit_emu.state import Bytes
from beamkit_emu.tracing.marks import LOADED, UNWRITTEN, WRITTEN

# Given a machine in which DMA or the system has just written a cell, the one that it copied.
CopiedFrom = Callable[[Model[Any]], "MemoryCell | None"]


class _Marked(ABC):
    """A cell that the CPU writes directly, so that each write sets its mark."""

    digits = 2

    @abstractmethod
    def marks(self, model: Model[Any]) -> Bytes:
        """The cell's marks, as a writable view. It has one for each of its mirrors."""

    def watch(self, model: Model[Any]) -> None:
        marks = self.marks(model)
        marks[(marks == WRITTEN) | (marks == LOADED)] = UNWRITTEN

    def was_written(self, model: Model[Any]) -> bool:
        return not {WRITTEN, LOADED}.isdisjoint(self.marks(model).tobytes())


@dataclass(frozen=True)
class MemoryCell(_Marked):
    """A byte that the CPU can address, whether or not its bank is switched in."""

    location: Location
    is_rom: bool = False
    copied_from: CopiedFrom | None = field(default=None, compare=False)

    @property
    def name(self) -> str:
        return str(self.location)

    @property
    def address(self) -> int:
        return self.location.address

    def read(self, model: Model[Any]) -> int:
        addresses, data, _ = model.region_at(self.location)
        return int(data[self.address - addresses.start])

    def marks(self, model: Model[Any]) -> Bytes:
        addresses, _, marks = model.region_at(self.location)
        return marks[self.address - addresses.start :][:1]


@dataclass(frozen=True)
class RegisterCell(_Marked):
    """A register that has an address to itself."""

    name: str
    address: int
    held: Callable[[Any], int] = field(compare=False)  # given the machine's state
    copied_from: CopiedFrom | None = field(default=None, compare=False)

    def read(self, model: Model[Any]) -> int:
        return int(self.held(model.state))

    def marks(self, model: Model[Any]) -> Bytes:
        mirrors = model.mirrors(self.address)
        step = mirrors[1] - mirrors[0] if len(mirrors) > 1 else 1
        return model.marks[mirrors[0] : mirrors[-1] + 1 : step]


@dataclass(frozen=True)
class ChipCell:
    """A byte or a register that the CPU reaches only through a port."""

    name: str
    address: int  # in the chip's own memory
    held: Callable[[Any], int] = field(compare=False)
    # An array of the state's and a place in it, where a write clears `bit`. None if none can come.
    flag: Callable[[Any], tuple[Any, int] | None] = field(compare=False)
    bit: int = 1
    digits: int = 2
    copied_from = None

    def read(self, model: Model[Any]) -> int:
        return int(self.held(model.state))

    def watch(self, model: Model[Any]) -> None:
        if flag := self.flag(model.state):
            flag[0][flag[1]] |= self.bit

    def was_written(self, model: Model[Any]) -> bool:
        flag = self.flag(model.state)
        return flag is not None and not flag[0][flag[1]] & self.bit


Cell = MemoryCell | RegisterCell | ChipCell


def memory(address: int) -> MemoryCell:
    return MemoryCell(Location(address))
