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

BLOCK_BITS = 10  # a block is 1 KiB, so a set of blocks is one bit each in an integer
PAGE_BITS = 12  # a page is 4 KiB, the size of the smallest bank
COVERED_BITS = 0x7FFF  # the bits of an address that are its index in `Board.covered`
COVERED_MARKS = BANKED_MARKS + 0x4000  # of the RAM under a cartridge, after that under the system
BASIC_OFFSET = cartridge_kinds.LARGEST  # in `Board.rom`, after the cartridge
ROM_SIZE = BASIC_OFFSET + OS_ROM - BASIC
MOST_LAYOUTS = 0x100
LONGEST_RECORDING = 0x100  # cycles


class Unemulated(IntEnum):
    FLASH, BASIC, EXPANSION, ABNORMAL_DMA, EXTENDED_RAM, LINE_RESIZING, FURTHER_BANKS = range(7)
    SELF_TEST = 7


class Bank:
    data: Annotated[Bytes, WINDOW_SIZE]
    marks: Annotated[Bytes, WINDOW_SIZE]


class ExtendedRam:
    count: int  # of the banks that are fitted
    for_cpu: int  # the bank that the CPU has
    for_antic: int
    is_split: bool  # ANTIC has a different bank from the CPU


class Cartridge:
    bank_size: int  # 0 if there is none
    register_count: int
    is_switched_by_address: bool
    is_flash: bool
    is_readable: bool
    written: int  # the last byte written to its register
    layout: int  # the present one, as an index in `Board.layouts`
    # In `Board.rom`, of the pages that are in `memory`.
    offsets: Annotated[list[int], cartridge_kinds.PAGES]


class SerialBus:
    due: int
    frame_length: int  # of what the computer has sent, until the drive has dealt with it
    frame_at: int
    awaited: int  # the length of the data frame that the drive is waiting for
    command: Annotated[Bytes, 5]  # the last command frame
    answer: Annotated[Bytes, LONGEST_FRAME + 2]
    answer_length: int
    answered: int


class LoopRecording:
    """See `loop_recording`."""

    is_on: bool
    clock: int  # at which the iteration began
    length: int
    values: Annotated[Bytes, LONGEST_RECORDING]


class Board(Computer):
    pia: Annotated[list[Port], 2]
    pokey: Pokey
    pokey_due: int
    synced_to: int  # up to this clock, ANTIC's stolen cycles have been counted. See `stalls`.
    # How many of the coming lines will read no display list and raise no interrupt.
    quiet_lines: int
    lines_to_cross: int  # how many of those may start without waking the other chips
    irq_changed_at: int
    modifiers: int  # SHIFT and CONTROL, as bits of a key's code
    roms: int  # the bits of port B whose ROMs are in `memory`
    read_only: int  # the blocks that hold ROM or hardware
    guarded: int  # those, and the blocks that ANTIC may read. See `write_guards`.
    phantom_players: int  # the cycle from which GTIA takes the CPU's data as players, or 0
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
    # The cartridge's and BASIC. Snapshots leave out everything from here on.
    rom: Annotated[Bytes, ROM_SIZE]
    rom_marks: Annotated[Bytes, ROM_SIZE]
    selections: Annotated[list[int], 0x100]  # the layout that each access selects
    layouts: Annotated[list[int], MOST_LAYOUTS * cartridge_kinds.PAGES]
    known_plans: KnownPlans
    loop_recording: LoopRecording


@hot
def block_of(address: int) -> int:
    """The set that holds only an address's block."""
    return 1 << (address >> BLOCK_BITS)


@hot
def blocks(start: int, end: int) -> int:
    """The set of the blocks from one address up to another."""
    return ((1 << ((end - start) >> BLOCK_BITS)) - 1) << (start >> BLOCK_BITS)
