"""The X16's parts and addresses."""

from enum import IntEnum
from typing import Annotated

from beamkit_emu.arrays import item_at
from beamkit_emu.banking import BANKED_MARKS
from beamkit_emu.chips import via6522
from beamkit_emu.chips.vera.state import Vera
from beamkit_emu.chips.ym2151.state import Ym2151
from beamkit_emu.compiler import hot
from beamkit_emu.cpu.mos6502.registers import Computer
from beamkit_emu.machines.x16 import port_a
from beamkit_emu.state import Bytes

RAM_BANK, ROM_BANK = 0x00, 0x01
VIAS, VERA, FM_SOUND, EXPANSION, SLOW_EXPANSION = 0x9F00, 0x9F20, 0x9F40, 0x9F60, 0x9FA0
BANKED_RAM, ROM, VECTORS = 0xA000, 0xC000, 0xFFFA
BANK_SIZE, USUAL_RAM_BANKS, MOST_RAM_BANKS = 0x2000, 64, 256
ROM_BANK_SIZE, ROM_BANKS = 0x4000, 32
CLOCKS_PER_SECOND = 8_000_000
KERNAL_BANK, BASIC_BANK = 0, 4  # the second has the KERNAL's entry points too
CHARACTER_BANK, CHARACTERS_SIZE = 6, 0x2A00
AUDIO_BANK, AUDIO_SIZE = 10, 0x2000  # the rest of that bank leads to the KERNAL
VERSION, FOR_PROGRAMS = 0xFF80, 0xBF00  # in the KERNAL's banks of ROM and of RAM
STP, RTS, RTI, BIT = 0xDB, 0x60, 0x40, 0x2C


class Unemulated(IntEnum):
    I2C, PRESETS, SPI, INTERLACE, SERIAL, VIA_MODES, ROM_BANKS, RAM_BANKS, EXPANSION = range(9)
    CROWDED_SPRITES, VERA_RESET, ROM_CONTENTS, KERNAL_RAM, TORN_LAYER, FM_TEST = range(9, 15)


class Board(Computer):
    marks: Annotated[Bytes, BANKED_MARKS + MOST_RAM_BANKS * BANK_SIZE]
    vias: Annotated[list[via6522.Via], 2]
    peripherals: port_a.Peripherals
    ram_banks: int
    has_own_rom: bool
    drive: Annotated[Bytes, 0x1800]  # the state of the firmware's stand-in for the SD card
    fm: Ym2151
    # For each of the YM2151's registers, whether it holds part of a built-in instrument.
    from_preset: Annotated[Bytes, 256]
    audio_rom: Annotated[Bytes, AUDIO_SIZE]
    characters: Annotated[Bytes, CHARACTERS_SIZE]
    vera: Vera
    banked: Annotated[Bytes, MOST_RAM_BANKS * BANK_SIZE]
    own_rom: Annotated[Bytes, ROM_BANKS * ROM_BANK_SIZE]


@hot
def via_clock(m: Board) -> int:
    """A VIA counts in halves of its own cycle, which here is the CPU's."""
    return 2 * m.clock


@hot
def via_at(m: Board, address: int) -> via6522.Via:
    return item_at(m.vias, address >> 4 & 1)


@hot
def next_timer(m: Board) -> int:
    """When a chip that does not follow the beam next has a flag to raise."""
    vias = min(via6522.next_event(m.vias[0]), via6522.next_event(m.vias[1]))
    return min((vias + 1) // 2, next_sound(m))


@hot
def next_sound(m: Board) -> int:
    return min(m.vera.pcm.low_at, m.fm.timers_due)
