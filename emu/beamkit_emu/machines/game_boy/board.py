"""The Game Boy's parts and addresses, and the interrupt flags that join them."""

from enum import IntEnum
from typing import Annotated

from beamkit_emu.arrays import byte_at
from beamkit_emu.banking import BANKED_MARKS
from beamkit_emu.chips.apu.state import Apu
from beamkit_emu.chips.cartridge import LARGEST_RAM, LARGEST_ROM, Cartridge
from beamkit_emu.chips.dmg_dma import Dma
from beamkit_emu.chips.dmg_ppu.state import OBJECT_MARGIN, WIDTH, Ppu
from beamkit_emu.chips.dmg_serial import Serial
from beamkit_emu.chips.dmg_timer import Timer
from beamkit_emu.compiler import hot
from beamkit_emu.cpu.sm83.registers import Computer, leave_fast_path
from beamkit_emu.state import Bytes, Uint16
from beamkit_emu.tracing.log import change_requests

VRAM = 0x8000
CARTRIDGE_RAM = 0xA000
WORK_RAM = 0xC000
ECHO = 0xE000
OAM = 0xFE00
OAM_END = 0xFEA0
IO = 0xFF00
HIGH_RAM = 0xFF80

IF, IE = 0xFF0F, 0xFFFF
TIMER_INTERRUPT, SERIAL_INTERRUPT, JOYPAD_INTERRUPT = 0x04, 0x08, 0x10
ALL_INTERRUPTS = 0x1F


class Unemulated(IntEnum):
    STOP, CARTRIDGE_CLOCK, RUMBLE, OAM_CORRUPTION, WINDOW_FAULTS, INFRARED = range(6)


class Board(Computer):
    marks: Annotated[Bytes, BANKED_MARKS + LARGEST_RAM]
    objects_shown_by: int  # the last instruction to turn objects on
    shown_by: int  # the last instruction to turn the LCD on
    interrupt_flags: int
    joypad_select: int
    buttons: int  # those held: the directions in the low four bits
    timer: Timer
    dma: Dma
    serial: Serial
    sound: Apu
    ppu: Ppu
    cartridge: Cartridge
    rom: Annotated[Bytes, LARGEST_ROM]  # from here on, all is left out of snapshots
    rom_marks: Annotated[Bytes, LARGEST_ROM]
    # For `tears`: a line's inks for each column + 8, and its colours when they were last compared.
    line_inks: Annotated[Bytes, WIDTH + 2 * OBJECT_MARGIN]
    line_colours: Annotated[list[Uint16], WIDTH]


@hot
def is_plain_ram(address: int) -> bool:
    return WORK_RAM <= address < ECHO or HIGH_RAM <= address < IE


@hot
def set_interrupt_flags(m: Board, flags: int, when: int) -> None:
    m.interrupt_flags = flags & ALL_INTERRUPTS
    requests = m.interrupt_flags & byte_at(m.memory, IE)
    if requests != m.requests:
        leave_fast_path(m.cpu)
        change_requests(m, requests, when)


@hot
def request(m: Board, interrupts: int, when: int) -> None:
    set_interrupt_flags(m, m.interrupt_flags | interrupts, when)
