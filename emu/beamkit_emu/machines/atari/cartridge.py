"""The ROMs at $8000-$BFFF: a cartridge, and the BASIC that shows where that leaves room.

Every kind of cartridge is a table, from an access to $D500-$D5FF to the pages that then show.
"""

from beamkit_asm.location import NO_BANK
from beamkit_emu.arrays import copy, item_at, set_item
from beamkit_emu.chips.gtia.registers import latch_triggers
from beamkit_emu.compiler import cold, hot
from beamkit_emu.machines.atari.board import (
    BASIC,
    BASIC_BIT,
    BASIC_OFFSET,
    COVERED_BITS,
    COVERED_MARKS,
    PAGE_BITS,
    Board,
    Unemulated,
    blocks,
)
from beamkit_emu.machines.atari.cartridge_kinds import KEEPS, PAGE, PAGES, RAM, START
from beamkit_emu.system import note_unemulated

BASIC_BANK = 0x100  # past any cartridge's
SENSE = 0x08  # trigger 3, which is high while a cartridge is at $A000
FLASH_ADDRESS, FLASH_ADDRESS_BITS, FLASH_UNLOCK = 0x555, 0x7FF, 0xAA  # every command starts so


@hot
def answers(m: Board, address: int) -> bool:
    """Whether the cartridge has a register at an address."""
    return address & 0xFF < m.cartridge.register_count


@hot
def peek(m: Board, address: int) -> int:
    return m.cartridge.written if m.cartridge.is_readable and answers(m, address) else 0xFF


@cold
def read(m: Board, address: int) -> None:
    if m.cartridge.is_switched_by_address and answers(m, address):
        select(m, address & 0xFF)


@cold
def write(m: Board, address: int, value: int) -> None:
    if answers(m, address):
        m.cartridge.written = value
        select(m, address & 0xFF if m.cartridge.is_switched_by_address else value)


@hot
def write_to_rom(m: Board, address: int, value: int) -> None:
    is_command = address & FLASH_ADDRESS_BITS == FLASH_ADDRESS and value == FLASH_UNLOCK
    if m.cartridge.is_flash and is_command:
        note_unemulated(m, Unemulated.FLASH.value)


@hot
def select(m: Board, selector: int) -> None:
    layout = item_at(m.selections, selector)
    if layout != KEEPS and layout != m.cartridge.layout:
        m.cartridge.layout = layout
        follow_layout(m)


@cold
def follow_layout(m: Board) -> None:
    """Put the pages of the present layout, or of BASIC, into `memory`."""
    for page in range(PAGES):
        address, offset, bank = START + page * PAGE, offset_of(m, page), NO_BANK
        if offset != RAM:
            bank = offset // m.cartridge.bank_size
        elif address >= BASIC and m.roms & BASIC_BIT:
            offset, bank = BASIC_OFFSET + address - BASIC, BASIC_BANK if m.has_basic else NO_BANK
            if not m.has_basic:
                note_unemulated(m, Unemulated.BASIC.value)
        map_page(m, page, offset)
        set_item(m.page_banks, address >> PAGE_BITS, bank)
    is_sensed = offset_of(m, PAGES - 1) != RAM
    m.gtia.triggers_pressed = m.gtia.triggers_pressed & ~SENSE | (0 if is_sensed else SENSE)
    latch_triggers(m.gtia)
    m.guarded |= m.read_only


@hot
def offset_of(m: Board, page: int) -> int:
    if not m.cartridge.bank_size:
        return RAM
    return item_at(m.layouts, m.cartridge.layout * PAGES + page)


@cold
def map_page(m: Board, page: int, offset: int) -> None:
    """Put the ROM at an offset, or the RAM, into one page of `memory`, along with its marks."""
    address, before = START + page * PAGE, item_at(m.cartridge.offsets, page)
    if offset == before:
        return
    set_item(m.cartridge.offsets, page, offset)
    if before == RAM:
        copy(m.covered, address & COVERED_BITS, m.memory, address, PAGE)
        copy(m.marks, COVERED_MARKS + page * PAGE, m.marks, address, PAGE)
    else:
        copy(m.rom_marks, before, m.marks, address, PAGE)
    if offset == RAM:
        m.read_only &= ~blocks(address, address + PAGE)
        copy(m.memory, address, m.covered, address & COVERED_BITS, PAGE)
        copy(m.marks, address, m.marks, COVERED_MARKS + page * PAGE, PAGE)
    else:
        m.read_only |= blocks(address, address + PAGE)
        copy(m.memory, address, m.rom, offset, PAGE)
        copy(m.marks, address, m.rom_marks, offset, PAGE)
