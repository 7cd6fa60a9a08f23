"""The XL's ROMs, which the PIA's port B lays over RAM. `memory` always holds what is on top."""

from beamkit_asm.location import NO_BANK
from beamkit_emu.arrays import byte_at, set_byte
from beamkit_emu.banking import BANKED_MARKS
from beamkit_emu.chips import pia6520
from beamkit_emu.compiler import cold, hot
from beamkit_emu.machines.atari.board import (
    BASIC,
    BASIC_BIT,
    BLOCK_BITS,
    EXTENDED_BITS,
    GTIA,
    HARDWARE_END,
    OS_BIT,
    OS_ROM,
    SELF_TEST,
    SELF_TEST_BIT,
    SELF_TEST_END,
    Board,
    Unemulated,
)
from beamkit_emu.system import note_unemulated

JAM = 0x02  # stands in for BASIC, so that a call to it stops the run
NO_ROM = -1
UNDER_ROM = 1  # the bank of the RAM that the system's ROM covers
BYTES_COMPARED = 4


@hot
def is_under_rom(m: Board, address: int) -> bool:
    return address >= OS_ROM and not m.roms & OS_BIT and not GTIA <= address < HARDWARE_END


@hot
def bank_at(m: Board, address: int) -> int:
    """A program may copy the ROM to the RAM under it, so as to patch it. That is still the ROM."""
    return UNDER_ROM if is_under_rom(m, address) and not is_copy(m, address) else NO_BANK


@hot
def is_copy(m: Board, address: int) -> bool:
    for near in range(address, min(address + BYTES_COMPARED, 0x10000)):
        if byte_at(m.memory, near) != byte_at(m.os_rom, near - OS_ROM):
            return False
    return True


def mark_index(m: Board, address: int) -> int:
    return BANKED_MARKS + address - OS_ROM if is_under_rom(m, address) else address


@hot
def blocks(start: int, end: int) -> int:
    return ((1 << ((end - start) >> BLOCK_BITS)) - 1) << (start >> BLOCK_BITS)


@cold
def follow_port_b(m: Board) -> None:
    pins = pia6520.pins(m.pia[1])
    if ~pins & EXTENDED_BITS:
        note_unemulated(m, Unemulated.EXTENDED_RAM.value)
    roms = (pins ^ (BASIC_BIT | SELF_TEST_BIT)) & 0x83
    roms &= 0xFF if roms & OS_BIT else ~SELF_TEST_BIT
    changed, m.roms = roms ^ m.roms, roms
    m.read_only |= blocks(GTIA, HARDWARE_END)
    if changed & OS_BIT:
        switch(m, OS_ROM, GTIA, 0, roms & OS_BIT)
        switch(m, HARDWARE_END, 0x10000, HARDWARE_END - OS_ROM, roms & OS_BIT)
    if changed & SELF_TEST_BIT:  # it is the part of the OS ROM that the hardware hides
        switch(m, SELF_TEST, SELF_TEST_END, GTIA - OS_ROM, roms & SELF_TEST_BIT)
    if changed & BASIC_BIT:
        switch(m, BASIC, OS_ROM, NO_ROM, roms & BASIC_BIT)
        if roms & BASIC_BIT:
            note_unemulated(m, Unemulated.BASIC.value)
    m.guarded |= m.read_only


@cold
def switch(m: Board, start: int, end: int, rom_offset: int, is_in: int) -> None:
    m.read_only ^= blocks(start, end)
    if not is_in:
        for address in range(start, end):
            set_byte(m.memory, address, byte_at(m.covered, address))
        return
    for address in range(start, end):
        set_byte(m.covered, address, byte_at(m.memory, address))
        value = JAM if rom_offset == NO_ROM else byte_at(m.os_rom, rom_offset + address - start)
        set_byte(m.memory, address, value)
