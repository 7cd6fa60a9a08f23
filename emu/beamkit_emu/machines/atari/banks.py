"""The ROMs and banks that the PIA's port B switches in over RAM.

`memory` always holds what the CPU sees. A switch copies the bytes in and out, so an access costs
the same with banks as without.
"""

from beamkit_asm.location import NO_BANK
from beamkit_emu.arrays import byte_at, copy, item_at
from beamkit_emu.banking import BANKED_MARKS
from beamkit_emu.chips import pia6520
from beamkit_emu.compiler import cold, hot
from beamkit_emu.machines.atari import cartridge, extended_ram
from beamkit_emu.machines.atari.board import (
    BASIC_BIT,
    COVERED_BITS,
    GTIA,
    HARDWARE_END,
    OS_BIT,
    OS_ROM,
    PAGE_BITS,
    SELF_TEST,
    SELF_TEST_BIT,
    SELF_TEST_END,
    Board,
    Unemulated,
    blocks,
)
from beamkit_emu.system import note_unemulated
from beamkit_emu.tracing.marks import IS_STAND_IN

UNDER_ROM = 1  # the bank of the RAM that the system's ROM covers
BYTES_COMPARED = 4


@hot
def is_under_rom(m: Board, address: int) -> bool:
    return address >= OS_ROM and not m.roms & OS_BIT and not GTIA <= address < HARDWARE_END


@hot
def bank_at(m: Board, address: int) -> int:
    """The bank at an address.

    A program may copy the ROM to the RAM under it, so as to patch it. Code that still matches the
    ROM has no bank, and so counts as the system's.
    """
    if is_under_rom(m, address):
        return NO_BANK if matches_rom(m, address) else UNDER_ROM
    return item_at(m.page_banks, address >> PAGE_BITS)


def shows_built_in_rom(m: Board, address: int) -> bool:
    """BASIC's ROM has a bank's number, since it is the RAM under it that has none."""
    return bank_at(m, address) == (NO_BANK if address >= OS_ROM else cartridge.BASIC_BANK)


@hot
def matches_rom(m: Board, address: int) -> bool:
    for near in range(address, min(address + BYTES_COMPARED, 0x10000)):
        if byte_at(m.memory, near) != byte_at(m.os_rom, near - OS_ROM):
            return False
    return True


def mark_index(m: Board, address: int) -> int:
    return BANKED_MARKS + address - OS_ROM if is_under_rom(m, address) else address


def kept_banks(m: Board) -> int:
    return m.extended.for_cpu + 1 | m.cartridge.layout << 8


@cold
def follow_port_b(m: Board) -> None:
    pins = pia6520.pins(m.pia[1])
    roms = (pins ^ (BASIC_BIT | SELF_TEST_BIT)) & 0x83
    roms &= 0xFF if roms & OS_BIT else ~SELF_TEST_BIT
    before, m.roms = m.roms, roms
    m.read_only |= blocks(GTIA, HARDWARE_END)
    if (roms ^ before) & OS_BIT:
        switch(m, OS_ROM, GTIA, roms & OS_BIT)
        switch(m, HARDWARE_END, 0x10000, roms & OS_BIT)
    if before & SELF_TEST_BIT:  # it lies over whichever bank is there
        switch(m, SELF_TEST, SELF_TEST_END, 0)
    extended_ram.follow_port_b(m, pins)
    if roms & SELF_TEST_BIT:
        switch(m, SELF_TEST, SELF_TEST_END, 1)
        if byte_at(m.trace.claims, OS_ROM) & IS_STAND_IN:
            note_unemulated(m, Unemulated.SELF_TEST.value)
    if (roms ^ before) & BASIC_BIT:
        cartridge.follow_layout(m)
    m.guarded |= m.read_only


@cold
def switch(m: Board, start: int, end: int, is_in: int) -> None:
    """Switch part of the system's ROM in or out.

    The self-test at $5000 is the part of that ROM which the hardware hides at $D000.
    """
    m.read_only ^= blocks(start, end)
    if is_in:
        copy(m.covered, start & COVERED_BITS, m.memory, start, end - start)
        copy(m.memory, start, m.os_rom, (start | 0x8000) - OS_ROM, end - start)
    else:
        copy(m.memory, start, m.covered, start & COVERED_BITS, end - start)
