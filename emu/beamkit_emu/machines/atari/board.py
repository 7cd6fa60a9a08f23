"""The 800XL's parts."""

from enum import IntEnum
from typing import Annotated

from beamkit_emu.banking import BANKED_MARKS
from beamkit_emu.chips.antic.state import Antic
from beamkit_emu.chips.gtia.state import Gtia
from beamkit_emu.chips.pia6520 import Port
from beamkit_emu.chips.pokey.state import Pokey
from beamkit_emu.cpu.mos6502.registers import Computer
from beamkit_emu.state import Bytes

SELF_TEST, SELF_TEST_END, BASIC, OS_ROM = 0x5000, 0x5800, 0xA000, 0xC000
GTIA, POKEY, PIA, ANTIC, HARDWARE_END = 0xD000, 0xD200, 0xD300, 0xD400, 0xD800

# Bits of the PIA's port B. The first is high when its ROM is in, and the others are low.
OS_BIT, BASIC_BIT, SELF_TEST_BIT = 0x01, 0x02, 0x80
EXTENDED_BITS = 0x30  # on a 130XE, one is low to give the CPU extended RAM, and one to give ANTIC

BLOCK_BITS = 10  # a set of kilobytes of memory fits in one integer


class Unemulated(IntEnum):
    SOUND, SERIAL, BASIC, EXPANSION, ABNORMAL_DMA, EXTENDED_RAM, LINE_RESIZING = range(7)


class Board(Computer):
    pia: Annotated[list[Port], 2]
    pokey: Pokey
    pokey_due: int
    irq_changed_at: int
    modifiers: int  # SHIFT and CONTROL, as bits of a key's code
    roms: int  # the bits of port B whose ROMs are in `memory`
    read_only: int  # the blocks that hold ROM or hardware
    guarded: int  # those, and the ones that ANTIC may read in this line
    phantom_players: int  # the cycle from which GTIA takes players that ANTIC is not fetching
    antic: Antic
    gtia: Gtia
    marks: Annotated[Bytes, BANKED_MARKS + 0x4000]
    covered: Annotated[Bytes, 0x10000]  # the RAM under whichever ROMs are in
    os_rom: Annotated[Bytes, 0x4000]
