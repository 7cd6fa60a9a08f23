"""The 800XL's parts."""

from enum import IntEnum
from typing import Annotated

from beamkit_emu.banking import BANKED_MARKS
from beamkit_emu.chips.antic.state import Antic, KnownPlans
from beamkit_emu.chips.gtia.state import Gtia
from beamkit_emu.chips.pia6520 import Port
from beamkit_emu.chips.pokey.state import LONGEST_FRAME, Pokey
from beamkit_emu.compiler import hot
from beamkit_emu.cpu.mos6502.registers import Computer
from beamkit_emu.machines.atari import cartridge_kinds
from beamkit_emu.state import Bytes

SELF_TEST, SELF_TEST_END, BASIC, OS_ROM = 0x5000, 0x5800, 0xA000, 0xC000
GTIA, POKEY, PIA, ANTIC = 0xD000, 0xD200, 0xD300, 0xD400
CARTRIDGE_CONTROL, HARDWARE_END = 0xD500, 0xD800
WINDOW, WINDOW_SIZE, MOST_BANKS = 0x4000, 0x4000, 16  # of extended RAM

# Bits of the PIA's port B. The first is high when its ROM is in, and the others are low.
OS_BIT, BASIC_BIT, SELF_TEST_BIT = 0x01, 0x02, 0x80

BLOCK_BITS = 10  # a set of kilobytes of memory fits in one integer
PAGE_BITS = 12  # no bank is smaller
COVERED_BITS = 0x7FFF  # of an address, which give its place in `Board.covered`
COVERED_MARKS = BANKED_MARKS + 0x4000  # of the RAM under a cartridge, after that under the system
BASIC_OFFSET, ROM_SIZE = (
    cartridge_kinds.LARGEST,
    cartridge_kinds.LARGEST + OS_ROM - BASIC,
)  # in `Board.rom`
MOST_LAYOUTS = 0x100
LONGEST_RECORD = 0x100  # cycles


class Unemulated(IntEnum):
    FLASH, BASIC, EXPANSION, ABNORMAL_DMA, EXTENDED_RAM, LINE_RESIZING, FURTHER_BANKS = range(7)


class Bank:
    data: Annotated[Bytes, WINDOW_SIZE]
    marks: Annotated[Bytes, WINDOW_SIZE]


class ExtendedRam:
    count: int  # of the banks that are fitted
    for_cpu: int
    for_antic: int
    is_split: bool  # those two differ


class Cartridge:
    bank_size: int  # 0 if there is none
    register_count: int
    is_switched_by_address: bool
    is_flash: bool
    is_readable: bool
    written: int
    layout: int
    offsets: Annotated[
        list[int], cartridge_kinds.PAGES
    ]  # in `Board.rom`, of the pages that are in `memory`


class SerialBus:
    due: int
    frame_length: int  # of what the computer has sent, until the drive has dealt with it
    frame_at: int
    awaited: int  # bytes of data
    command: Annotated[Bytes, 5]  # that they are for
    answer: Annotated[Bytes, LONGEST_FRAME + 2]
    answer_length: int
    answered: int


class TurnRecord:
    is_on: bool
    clock: int  # at which the turn began
    length: int
    values: Annotated[Bytes, LONGEST_RECORD]


class Board(Computer):
    pia: Annotated[list[Port], 2]
    pokey: Pokey
    pokey_due: int
    settled: int  # up to this clock, the cycles that ANTIC steals have been counted
    quiet_lines: int  # those to come that have nothing for the CPU, and take about as many cycles
    lines_to_pass: int  # those of them that may start without waking the other chips
    irq_changed_at: int
    modifiers: int  # SHIFT and CONTROL, as bits of a key's code
    roms: int  # the bits of port B whose ROMs are in `memory`
    read_only: int  # the blocks that hold ROM or hardware
    guarded: int  # those, and the ones that ANTIC may read in this line
    phantom_players: int  # the cycle from which GTIA takes players that ANTIC is not fetching
    width_set_by: int  # the last instruction to change DMACTL or HSCROL
    page_banks: Annotated[list[int], 0x10000 >> PAGE_BITS]
    has_basic: bool
    extended: ExtendedRam
    cartridge: Cartridge
    serial_bus: SerialBus
    antic: Antic
    gtia: Gtia
    marks: Annotated[Bytes, COVERED_MARKS + 0x4000]
    covered: Annotated[Bytes, COVERED_BITS + 1]  # the RAM under whichever ROMs are in
    os_rom: Annotated[Bytes, 0x4000]
    banks: Annotated[list[Bank], 1 + MOST_BANKS]  # a snapshot has only those that are fitted
    rom: Annotated[Bytes, ROM_SIZE]  # the cartridge's and BASIC. From here on, it has nothing.
    rom_marks: Annotated[Bytes, ROM_SIZE]
    selections: Annotated[list[int], 0x100]  # the layout that each access selects
    layouts: Annotated[list[int], MOST_LAYOUTS * cartridge_kinds.PAGES]
    known_plans: KnownPlans
    turn_record: TurnRecord


@hot
def block_of(address: int) -> int:
    return 1 << (address >> BLOCK_BITS)


@hot
def blocks(start: int, end: int) -> int:
    return ((1 << ((end - start) >> BLOCK_BITS)) - 1) << (start >> BLOCK_BITS)
