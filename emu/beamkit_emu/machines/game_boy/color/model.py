"""The Game Boy Color as Python sees it."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from beamkit_asm.location import Location
from beamkit_emu.chips import cgb_dma, dmg_serial
from beamkit_emu.chips.apu import state as apu
from beamkit_emu.chips.cgb_ppu import palettes
from beamkit_emu.chips.cgb_ppu.state import INKS, OBJECT_INKS, VRAM_BANK, WHITE
from beamkit_emu.compiler import wired
from beamkit_emu.cpu.sm83.bus import M_CYCLE
from beamkit_emu.machines.game_boy.board import (
    CARTRIDGE_RAM,
    ECHO,
    HIGH_RAM,
    IE,
    OAM,
    VRAM,
    WORK_RAM,
    Unemulated,
)
from beamkit_emu.machines.game_boy.bus import in_vram
from beamkit_emu.machines.game_boy.color import banks, memory_map, vram_dma, wiring
from beamkit_emu.machines.game_boy.color.board import (
    VRAM_MARKS,
    WORK_BANK,
    WORK_BANKS,
    WORK_MARKS,
    ColorBoard,
)
from beamkit_emu.machines.game_boy.color.screen import ColorVideo, ink_name
from beamkit_emu.machines.game_boy.model import GameBoy, addresses_of
from beamkit_emu.model.memory import ChipRegisters, Region

_NAMES = {
    0xFF4D: "KEY1 - VBK - HDMA1 HDMA2 HDMA3 HDMA4 HDMA5 RP",
    0xFF68: "BCPS BCPD OCPS OCPD OPRI - - - SVBK - - - - - PCM12 PCM34",
}
_OTHER_NAMES = {0xFF68: "BGPI BGPD OBPI OBPD"}

# What the boot ROM leaves: the registers, and then the divider, the line and the dot.
_CPU_AT_START = {"af": 0x1180, "bc": 0x0000, "de": 0xFF56, "hl": 0x000D}
_COMPATIBLE_CPU_AT_START = {"de": 0x0008, "hl": 0x007C}
_START, _COMPATIBLE_START = (0x1EA0, 144, 168), (0x2678, 148, 356)


class GameBoyColor(GameBoy):
    state: ColorBoard
    layout = ColorBoard
    plain_ram = range(HIGH_RAM, IE), range(WORK_RAM, WORK_RAM + WORK_BANK)
    video_type = ColorVideo
    interrupt_facts = GameBoy.interrupt_facts._replace(
        picture=(*GameBoy.interrupt_facts.picture, range(0xFF55, 0xFF56), range(0xFF68, 0xFF6C)),
        controls=[*GameBoy.interrupt_facts.controls, 0xFF4D],  # KEY1
        # VBK, a transfer's addresses, and the palettes.
        harmless=[
            *GameBoy.interrupt_facts.harmless,
            0xFF4F,
            *range(0xFF51, 0xFF55),
            *range(0xFF68, 0xFF6C),
        ],
        switches={**GameBoy.interrupt_facts.switches, range(0xFF70, 0xFF71): range(0xD000, 0xE000)},
        transfers=[0xFF55],
    )
    wiring: ClassVar = wiring.WIRING
    kept_banks = "VBK", "SVBK"
    registers: ClassVar = GameBoy.registers | addresses_of(_NAMES) | addresses_of(_OTHER_NAMES)
    parts: ClassVar = {
        **GameBoy.parts,
        "Speed and banks": (memory_map.KEY1, memory_map.VBK, memory_map.SVBK),
    }
    unemulated_names: ClassVar = GameBoy.unemulated_names | {
        Unemulated.STOP: "the delay as the clock starts again after STOP",
        Unemulated.WINDOW_FAULTS: "the window's fault at WX = 0 with fine scroll",
        Unemulated.INFRARED: "the infrared port",
    }

    def power_on(self) -> None:
        self.state.m_cycle = M_CYCLE
        super().power_on()
        m = self.state
        for name, value in _CPU_AT_START.items():
            self.cpu.set_register(name, value)
        self.start_at(*_START)
        banks.select_work_bank(m, 0)
        m.dma.register, m.serial.can_be_fast, m.sound.is_color = 0, True, True
        m.serial.control = dmg_serial.FAST | dmg_serial.INTERNAL_CLOCK
        np.asarray(m.sound.registers)[apu.WAVE_RAM - apu.FIRST + 1 :: 2] = 0xFF
        np.asarray(m.ppu.palette_ram).view("<u2")[:OBJECT_INKS] = WHITE
        inks = np.asarray(m.ppu.inks)
        inks[:] = palettes.UNWRITTEN + np.arange(INKS)
        inks[:OBJECT_INKS:4] = WHITE  # a program may well want that behind its picture
        np.asarray(m.ppu.shades)[:] = WHITE

    def lock_for_original(self, background: Sequence[int], objects: Sequence[int]) -> None:
        """Leave it as the boot ROM does for an original cartridge, with colours for its greys."""
        m = self.state
        for name, value in _COMPATIBLE_CPU_AT_START.items():
            self.cpu.set_register(name, value)
        self.start_at(*_COMPATIBLE_START)
        m.ppu.is_compatible, m.serial.can_be_fast, m.serial.control = True, False, 0
        m.joypad_select = 0x30
        colours = np.asarray(m.ppu.palette_ram).view("<u2")
        colours[:4], colours[OBJECT_INKS:][:8] = background, [*objects, *objects]
        m.ppu.palette_indexes[0], m.ppu.palette_indexes[1] = palettes.STEPS | 8, palettes.STEPS | 16
        palettes.follow_greys(m.ppu)

    def run(self) -> None:
        wiring.run(self.state)

    def locate(self, address: int) -> Location:
        return Location(address, banks.bank_at(self.state, address))

    def banks_at(self, address: int) -> Sequence[int]:
        if banks.is_switched(address):
            return range(1, WORK_BANKS)
        return range(2) if in_vram(address) else super().banks_at(address)

    def region_at(self, location: Location) -> Region:
        m, address = self.state, location.address
        if in_vram(address):
            bank = m.vram_bank if location.bank < 0 else location.bank
            return self.bank_of(
                m.ppu.vram, bank * VRAM_BANK, range(VRAM, CARTRIDGE_RAM), VRAM_MARKS
            )
        if banks.is_switched(address) or ECHO + WORK_BANK <= address < OAM:
            bank = banks.work_bank(m) if location.bank < 0 else location.bank
            start = address & -WORK_BANK
            addresses = range(start, min(start + WORK_BANK, OAM))
            return self.bank_of(m.work_ram, bank * WORK_BANK, addresses, WORK_MARKS)
        return super().region_at(location)

    def chip_registers(self) -> ChipRegisters:
        m = self.state
        addresses = (m.vram_dma.source << 16 | m.vram_dma.destination).to_bytes(4, "big")
        dma = [*addresses, cgb_dma.read(m.vram_dma)]
        return super().chip_registers() | {
            "VRAM DMA": {f"HDMA{number}": value for number, value in enumerate(dma, 1)},
            "Palettes": {name: self.peek(self.registers[name]) for name in ("BCPS", "OCPS")}
            | {ink_name(ink): palettes.stored_colour(m.ppu, ink) for ink in range(INKS)},
        }

    def store_block(self, start: int, data: bytes) -> None:
        """A general DMA that Python starts takes no time."""
        super().store_block(start, data)
        with wired(self.wiring):
            vram_dma.copy_at_once(self.state)
