"""The 800XL's RAM, ROMs, banks and cartridge, as Python sees them."""

from collections.abc import Sequence
from itertools import filterfalse

import numpy as np

from beamkit_asm.location import NO_BANK, Location
from beamkit_emu.events import Logging
from beamkit_emu.machines.atari import banks, cartridge, cartridge_kinds, extended_ram, memory_map
from beamkit_emu.machines.atari.board import (
    BASIC,
    BASIC_OFFSET,
    BLOCK_BITS,
    COVERED_BITS,
    COVERED_MARKS,
    GTIA,
    MOST_BANKS,
    OS_BIT,
    OS_ROM,
    PAGE_BITS,
    WINDOW,
    WINDOW_SIZE,
    Board,
)
from beamkit_emu.model import Model
from beamkit_emu.model.memory import Region
from beamkit_emu.state import Bytes
from beamkit_emu.tracing.marks import LOADED, UNWRITTEN

NO_BASIC = b"\x02" * (OS_ROM - BASIC)  # JAMs, so that a call to it stops the run
_LOADED = bytes([LOADED])
_EXTENDED, _CARTRIDGE = range(WINDOW, WINDOW + WINDOW_SIZE), range(cartridge_kinds.START, OS_ROM)


class BankedModel(Model[Board]):
    plain_end = GTIA
    first_unsaved = "rom"

    def __init__(self) -> None:
        super().__init__()
        self.os_rom: Bytes = np.asarray(self.state.os_rom)
        self._bytes, self._marks = self.memory.data, self.marks.data
        self._roms: tuple[cartridge_kinds.Cartridge | None, bytes] | None = None
        self.insert_roms(None, NO_BASIC)

    def saved_length(self) -> int:
        count = self.state.extended.count
        unfitted = MOST_BANKS - count if count else MOST_BANKS + 1
        return super().saved_length() - unfitted * 2 * WINDOW_SIZE

    def fit_ram(self, kib: int) -> None:
        self.state.extended.count = (kib * 1024 - len(self.memory)) // WINDOW_SIZE
        for bank in range(self.state.extended.count):
            self.region_at(Location(WINDOW, bank)).marks[:] = UNWRITTEN

    def insert_roms(self, inserted: cartridge_kinds.Cartridge | None, basic: bytes) -> None:
        """Snapshots leave these ROMs out, so each model must be given them."""
        if self._roms == (inserted, basic):
            return
        m, self._roms = self.state, (inserted, basic)
        for offset, data in (0, inserted.rom if inserted else b""), (BASIC_OFFSET, basic):
            np.asarray(m.rom)[offset:][: len(data)] = memoryview(data)
            np.asarray(m.rom_marks)[offset:][: len(data)] = LOADED
        if inserted:
            selected = list(map(inserted.layout, range(len(m.selections))))
            layouts = list(dict.fromkeys(filter(None, [inserted.first_layout, *selected])))
            m.selections[:] = [
                layouts.index(each) if each else cartridge_kinds.KEEPS for each in selected
            ]
            m.layouts[: len(layouts) * cartridge_kinds.PAGES] = [
                at for each in layouts for at in each
            ]

    def fit_cartridge(self, kind: cartridge_kinds.Kind) -> None:
        fitted = self.state.cartridge
        fitted.bank_size, fitted.register_count = kind.bank_size, kind.register_count
        fitted.is_switched_by_address = kind.is_switched_by_address
        fitted.is_flash, fitted.is_readable = kind.is_flash, kind.is_readable
        cartridge.follow_layout(self.state)

    @property
    def os_is_mapped(self) -> bool:
        return bool(self.state.roms & OS_BIT)

    def write_block(self, start: int, data: bytes) -> None:
        """With a short cut for plain RAM, which the built-in system writes for every pixel."""
        end = start + len(data)
        if end > OS_ROM or self._has_fixed(start, end) or self._trace.logging >= Logging.BUS:
            super().write_block(start, data)
        else:
            self._bytes[start:end], self._marks[start:end] = data, _LOADED * len(data)

    def _has_fixed(self, start: int, end: int) -> bool:
        """Whether any of these addresses is ROM or hardware."""
        below_end = self.state.read_only & (2 << (end - 1 >> BLOCK_BITS)) - 1 if end > start else 0
        return below_end >> (start >> BLOCK_BITS) != 0

    def store_block(self, start: int, data: bytes) -> None:
        addresses = range(start, min(start + len(data), len(self.memory)))
        if self._has_fixed(start, addresses.stop):
            for at in filterfalse(memory_map.is_hardware, addresses):
                if memory_map.is_among(self.state.read_only, at):
                    raise ValueError(f"${at:04X} is in ROM")
            if len(addresses) == len(data):
                for address, value in enumerate(data, start):
                    memory_map.store(self.state, address, value)
                return
        super().store_block(start, data)

    def locate(self, address: int) -> Location:
        if banks.is_under_rom(self.state, address):
            return Location(address, banks.UNDER_ROM)
        return Location(address, self.state.page_banks[address >> PAGE_BITS])

    def banks_at(self, address: int) -> Sequence[int]:
        if address in _EXTENDED:
            return [NO_BANK, *range(self.state.extended.count)]
        is_covered = address >= OS_ROM and not memory_map.is_hardware(address)
        return [banks.UNDER_ROM if is_covered else NO_BANK]

    def region_at(self, location: Location) -> Region:
        is_in = location.bank == self.locate(location.address).bank
        if location.bank == NO_BANK and (is_in or location.address >= OS_ROM):
            return super().region_at(location)
        if location.address in _EXTENDED and is_in:
            return self._showing(_EXTENDED)
        if location.address in _EXTENDED:
            stored = extended_ram.storage_of(self.state, location.bank)
            return Region.at_start_of(_EXTENDED, stored.data, stored.marks)
        if location.address in _CARTRIDGE:
            return self._cartridge_region(location, is_in)
        ram = self._covered(OS_ROM) if self.os_is_mapped else self.memory[OS_ROM:]
        return self.bank_of(ram, 0, range(OS_ROM, len(self.memory)))

    def _cartridge_region(self, location: Location, is_in: bool) -> Region:
        m, is_own = self.state, location.bank not in (NO_BANK, cartridge.BASIC_BANK)
        size = m.cartridge.bank_size if is_own else cartridge_kinds.HALF
        start = location.address - location.address % size
        addresses = range(start, start + size)
        if is_in:
            return self._showing(addresses)
        if location.bank == NO_BANK:
            marks = self.marks[COVERED_MARKS + start - cartridge_kinds.START :]
            return Region.at_start_of(addresses, self._covered(start), marks)
        offset = location.bank * size if is_own else BASIC_OFFSET
        rom, marks = np.asarray(m.rom), np.asarray(m.rom_marks)
        return Region.at_start_of(addresses, rom[offset:], marks[offset:])

    def _covered(self, start: int) -> Bytes:
        """The RAM that is under a ROM, from an address on."""
        return np.asarray(self.state.covered)[start & COVERED_BITS :]

    def _showing(self, addresses: range) -> Region:
        """A region that is switched in, and so is in `memory`."""
        start = addresses.start
        return Region.at_start_of(addresses, self.memory[start:], self.marks[start:])
