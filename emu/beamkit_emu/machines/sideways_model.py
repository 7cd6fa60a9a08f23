"""The Acorn machines' sideways slots, as Python sees them."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import ClassVar, TypeVar

import numpy as np

from beamkit_asm.location import NO_BANK, Location
from beamkit_emu.machines.page_table import BANKS
from beamkit_emu.machines.sideways import (
    ADDRESSES,
    END,
    FIRST_RAM_SLOT,
    IO_END,
    IO_START,
    NOT_BANKED,
    RAM_BANKS,
    SLOT,
    SLOT_SIZE,
    START,
    Sideways,
    bank_at,
    has_rom,
    in_ram,
)
from beamkit_emu.model import Model
from beamkit_emu.model.memory import Region
from beamkit_emu.state import Bytes
from beamkit_emu.tracing.marks import LOADED

S = TypeVar("S", bound=Sideways)


class SidewaysModel(Model[S]):
    plain_end: ClassVar[int] = START

    @property
    def banks(self) -> Bytes:
        """All the banked RAM. This is not a copy."""
        return np.asarray(self.state.memory)[BANKS:]

    def fit_paged_roms(self, images: Mapping[int, bytes]) -> None:
        """Fill the sockets, by slot. A small ROM repeats through its slot."""
        self.state.rom_slots = sum(1 << slot for slot in images)
        for slot, image in images.items():
            self._socket(slot).reshape(-1, len(image))[:] = np.frombuffer(image, np.uint8)

    def _socket(self, slot: int) -> Bytes:
        return self.block.between("roms", None)[slot * SLOT_SIZE :][:SLOT_SIZE]

    def selected_slot(self) -> Bytes:
        """The bytes of the slot that is paged in. This is not a copy."""
        if has_rom(self.state):
            return self._socket(self.state.rom_select & SLOT)
        if self._is_ram():
            return self.region_at(Location(START, self.state.rom_select & SLOT)).data
        return self.memory[START:END]

    def _is_ram(self) -> bool:
        return in_ram(self.state, START) != NOT_BANKED

    def is_main_ram(self, end: int) -> bool:
        """Whether every address below `end` is plain main RAM.

        BASIC's many accesses go quicker there.
        """
        return end <= START

    def mark_loaded(self, address: int, end: int) -> None:
        if self.is_main_ram(end):
            self.marks[address:end] = LOADED
        else:
            super().mark_loaded(address, end)

    def peek(self, address: int) -> int:
        if address in ADDRESSES:
            return int(self.selected_slot()[address - START])
        return super().peek(address)

    def store_block(self, start: int, data: bytes) -> None:
        if self.is_main_ram(start + len(data)):
            self.memory[start : start + len(data)] = memoryview(data)
            return
        if IO_START <= start <= IO_END - len(data):
            for address, value in enumerate(data, start):
                self.write_io(address, value)
            return
        end = END if self._is_ram() else START
        if start + len(data) > end:
            raise ValueError(f"${max(start, end):04X} is in ROM")
        low, high = data[: max(START - start, 0)], data[max(START - start, 0) :]
        super().store_block(start, low)
        self.selected_slot()[max(start - START, 0) :][: len(high)] = memoryview(high)

    @abstractmethod
    def write_io(self, address: int, value: int) -> None:
        """Write to a chip, taking no time."""

    def locate(self, address: int) -> Location:
        return Location(address, bank_at(self.state, address))

    def banks_at(self, address: int) -> Sequence[int]:
        return RAM_BANKS if address in ADDRESSES else [NO_BANK]

    def region_at(self, location: Location) -> Region:
        if location.bank in RAM_BANKS and location.address in ADDRESSES:
            place = (location.bank - FIRST_RAM_SLOT) * SLOT_SIZE
            return self.bank_of(self.banks, place, ADDRESSES)
        return super().region_at(location)
