"""What the Color has besides the original's parts."""

from typing import Annotated

from beamkit_emu.banking import BANKED_MARKS
from beamkit_emu.chips.cartridge import LARGEST_RAM
from beamkit_emu.chips.cgb_dma import VramDma
from beamkit_emu.chips.cgb_ppu.state import VRAM_BANK, ColorPpu
from beamkit_emu.cpu.sm83.registers import Computer
from beamkit_emu.machines.game_boy.board import IO, OAM_END, Board
from beamkit_emu.state import Bytes

SWITCHED_RAM, WORK_BANK, WORK_BANKS = 0xD000, 0x1000, 8
WORK_MARKS = BANKED_MARKS + LARGEST_RAM
VRAM_MARKS = WORK_MARKS + WORK_BANKS * WORK_BANK


class Additions(Computer):
    """A base class, so that these fields come before those that snapshots leave out."""

    m_cycle: int  # in clocks
    is_switch_armed: bool
    is_switching: bool
    pause_ends: int  # the clock, while the CPU waits after a switch of speed
    cycles_at_zero: int  # the CPU's count at clock 0, had it always had its present speed
    vram_bank: int
    work_select: int  # SVBK
    work_offset: int  # what to add to an address at `SWITCHED_RAM` to find it in `work_ram`
    vram_dma: VramDma
    has_general_dma: bool  # one is to start when the write that asks for it is over
    spare: Annotated[Bytes, IO - OAM_END + 0x80]  # from `OAM_END`: registers that only hold a value
    # Bank 0 of this is unused, since that bank is in `memory`.
    work_ram: Annotated[Bytes, WORK_BANKS * WORK_BANK]


class ColorBoard(Board, Additions):
    marks: Annotated[Bytes, VRAM_MARKS + 2 * VRAM_BANK]
    ppu: ColorPpu
