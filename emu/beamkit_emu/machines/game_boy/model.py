"""The Game Boy as Python sees it."""

from collections.abc import Container, Mapping, Sequence
from typing import ClassVar

import numpy as np

from beamkit_asm.isa.sm83_vectors import VECTOR_NAMES
from beamkit_asm.location import NO_BANK, Location
from beamkit_emu.chips import cartridge, dmg_dma
from beamkit_emu.chips.apu import mixing
from beamkit_emu.chips.apu import state as apu
from beamkit_emu.chips.dmg_ppu import timing
from beamkit_emu.compiler import wired
from beamkit_emu.machines.game_boy import banks, interrupts, memory_map, sound, wiring
from beamkit_emu.machines.game_boy.board import (
    CARTRIDGE_RAM,
    ECHO,
    HIGH_RAM,
    IE,
    IF,
    OAM,
    OAM_END,
    VRAM,
    WORK_RAM,
    Board,
    Unemulated,
)
from beamkit_emu.machines.game_boy.keys import GameBoyInput
from beamkit_emu.machines.game_boy.screen import GameBoyVideo
from beamkit_emu.model import Model
from beamkit_emu.model.audio import Audio
from beamkit_emu.model.memory import ChipRegisters, Region
from beamkit_emu.model.sm83 import CLOCKS_PER_SECOND, Sm83
from beamkit_emu.state import NEVER, Bytes

_NAMES = {
    0xFF00: "P1 SB SC - DIV TIMA TMA TAC",
    0xFF10: "NR10 NR11 NR12 NR13 NR14 - NR21 NR22 NR23 NR24 NR30 NR31 NR32 NR33 NR34",
    0xFF20: "NR41 NR42 NR43 NR44 NR50 NR51 NR52",
    0xFF40: "LCDC STAT SCY SCX LY LYC DMA BGP OBP0 OBP1 WY WX",
    IF: "IF",
    IE: "IE",
}

_PARTS = {
    "PPU": range(0xFF40, 0xFF4C),
    "Interrupts": (IF, IE),
    "Timer": range(0xFF04, 0xFF08),
    "Ports": range(0xFF00, 0xFF03),
    "Sound": range(apu.FIRST, apu.NR52 + 1),
}

# What the boot ROM leaves. It ends in the last line of a frame.
_DIVIDER_AT_START = 0xABCC
_DOT_AT_START = 400
_CPU_AT_START = {"af": 0x01B0, "bc": 0x0013, "de": 0x00D8, "hl": 0x014D, "pc": 0x0100}


def addresses_of(rows: Mapping[int, str]) -> dict[str, int]:
    """Each register's address, from rows of names that are keyed by their first address."""
    return {
        name: address
        for first, names in rows.items()
        for address, name in enumerate(names.split(), first)
        if name != "-"
    }


class GameBoyCpu(Sm83):
    vector_names: ClassVar = VECTOR_NAMES


class GameBoy(Model[Board]):
    layout = Board
    cpu_type = GameBoyCpu
    video_type = GameBoyVideo
    input_type = GameBoyInput
    clocks_per_second = CLOCKS_PER_SECOND
    audio = Audio(["1", "2", "3", "4"], mixing.FULL_SCALE)
    first_unsaved = "rom"
    plain_ram = range(HIGH_RAM, IE), range(WORK_RAM, ECHO)
    wiring: ClassVar = wiring.WIRING
    # The groups of registers that a debugger shows.
    parts: ClassVar[Mapping[str, Container[int]]] = _PARTS
    registers: ClassVar = addresses_of(_NAMES)
    interrupt_sources = interrupts.SOURCES
    interrupt_facts = interrupts.FACTS
    unemulated_names: ClassVar = {
        Unemulated.STOP: "STOP's pause of the beam, and the delay as the clock starts again",
        Unemulated.CARTRIDGE_CLOCK: "the cartridge's clock",
        Unemulated.RUMBLE: "the cartridge's rumble motor",
        Unemulated.OAM_CORRUPTION: "OAM's corruption when $FE00-$FEFF is addressed in mode 2",
        Unemulated.WINDOW_FAULTS: "the window's faults at WX = 166, and at WX = 0 with fine scroll",
    }

    def __init__(self) -> None:
        super().__init__()
        self.rom_marks: Bytes = np.asarray(self.state.rom_marks)

    def power_on(self) -> None:
        super().power_on()
        for name, value in _CPU_AT_START.items():
            self.cpu.set_register(name, value)
        m, ppu = self.state, self.state.ppu
        m.interrupt_flags = timing.VBLANK_INTERRUPT
        m.timer.reload_at = m.timer.reloaded_at = m.serial.due = NEVER
        dmg_dma.power_on(m.dma)
        sound.power_on(m.sound)
        ppu.lcdc, ppu.bgp, ppu.obp[0], ppu.obp[1] = 0x91, 0xFC, 0xFF, 0xFF
        self.start_at(_DIVIDER_AT_START, timing.LAST_LINE, _DOT_AT_START)
        self.fit_cartridge(0, 2 * cartridge.ROM_BANK, 0)

    def start_at(self, divider: int, line: int, dot: int) -> None:
        """Where in the vertical blank the boot ROM ends."""
        m, ppu = self.state, self.state.ppu
        m.timer.zeroed_at, m.sound.divider = -divider, divider
        m.line, m.line_start = ppu.line, ppu.line_start = line, -dot
        ppu.mode, ppu.sources, ppu.ly = timing.VBLANK, timing.ON_VBLANK, line % timing.LAST_LINE
        timing.compare_with(ppu, ppu.ly)
        timing.next_phase(ppu, timing.Phase.LINE, timing.LINE_DOTS)

    def fit_cartridge(
        self, controller: int, rom_size: int, ram_size: int, *, multicart: bool = False
    ) -> None:
        fitted = self.state.cartridge
        fitted.controller, fitted.rom_mask, fitted.ram_size = controller, rom_size - 1, ram_size
        fitted.upper_shift, fitted.rom_select = 4 if multicart else 5, 1
        fitted.ram_enabled = controller == 0
        cartridge.map_rom(fitted)

    def enabled_sources(self) -> int:
        return self.peek(IE)

    def run(self) -> None:
        wiring.run(self.state)

    def insert_rom(self, rom: bytes, marks: Bytes) -> None:
        np.asarray(self.state.rom)[: len(rom)] = memoryview(rom)
        self.rom_marks[: len(marks)] = marks

    def locate(self, address: int) -> Location:
        return Location(address, banks.bank_at(self.state, address))

    def banks_at(self, address: int) -> Sequence[int]:
        if banks.is_cartridge_ram(self.state, address):
            return range(-(-self.state.cartridge.ram_size // cartridge.RAM_BANK))
        return [self.locate(address).bank]

    def region_at(self, location: Location) -> Region:
        m, address = self.state, location.address
        if address < VRAM:
            start, offset = address & cartridge.ROM_BANK, max(location.bank, 0) * cartridge.ROM_BANK
            part = slice(offset, offset + cartridge.ROM_BANK)
            addresses = range(start, start + cartridge.ROM_BANK)
            return Region(addresses, np.asarray(m.rom)[part], self.rom_marks[part])
        if location.bank != NO_BANK:  # a small RAM repeats
            size = min(m.cartridge.ram_size, cartridge.RAM_BANK) or cartridge.RAM_BANK
            addresses = range(address - address % size, address - address % size + size)
            return self.bank_of(m.cartridge.ram, location.bank * cartridge.RAM_BANK, addresses)
        for start, end, data, first_mark in (
            (VRAM, CARTRIDGE_RAM, m.ppu.vram, VRAM),
            (ECHO, OAM, self.memory[WORK_RAM:], WORK_RAM),
            (OAM, OAM_END, m.ppu.oam, OAM),
        ):
            if start <= address < end:
                return Region.at_start_of(range(start, end), data, self.marks[first_mark:])
        return super().region_at(location)

    def write_at(self, location: Location, data: bytes) -> None:
        if location.address < VRAM:
            self.write_block(location.address, data)
        else:
            super().write_at(location, data)

    def peek(self, address: int) -> int:
        return self.read_block(address, address + 1)[0]

    def chip_registers(self) -> ChipRegisters:
        def held(address: int) -> int:
            if apu.FIRST <= address < apu.NR52:  # many of these bits read as 1
                return int(apu.held(self.state.sound, address))
            return int(self.peek(address))

        return {
            part: {name: held(at) for name, at in self.registers.items() if at in addresses}
            for part, addresses in self.parts.items()
        }

    def read_block(self, start: int, end: int) -> bytes:
        if self._is_plain_ram(start, end):
            return self.memory[start:end].tobytes()
        if VRAM <= start < end <= CARTRIDGE_RAM:
            return self.region_at(self.locate(start)).data[start - VRAM : end - VRAM].tobytes()
        with wired(self.wiring):
            return bytes(memory_map.load(self.state, address) for address in range(start, end))

    def store_block(self, start: int, data: bytes) -> None:
        """VRAM and OAM are never locked to Python. A write to ROM goes to the bank controller."""
        if start < VRAM and (len(data) > 1 or not self.state.cartridge.controller):
            raise ValueError(f"${start:04X} is in ROM")
        self.check_fits(start, data)
        with wired(self.wiring):
            for address, value in enumerate(data, start):
                memory_map.store(self.state, address, value)
