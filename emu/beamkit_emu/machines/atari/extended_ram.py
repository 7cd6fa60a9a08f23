"""Banks of RAM at $4000-$7FFF: the 130XE's four, or the sixteen of a Rambo upgrade."""

from beamkit_asm.location import NO_BANK
from beamkit_emu.arrays import copy, item_at, set_item
from beamkit_emu.compiler import cold, hot
from beamkit_emu.machines.atari.board import (
    BLOCK_BITS,
    PAGE_BITS,
    WINDOW,
    WINDOW_SIZE,
    Bank,
    Board,
    Unemulated,
    block_of,
    blocks,
)
from beamkit_emu.system import note_unemulated

XE_BANKS = 4

# Bits of port B. The first two are low to give the bank to the CPU and to ANTIC.
CPU_BIT, ANTIC_BIT, BANK_BITS, RAMBO_BITS = 0x10, 0x20, 0x0C, 0x60
UPGRADE_BITS = 0xC0  # upgrades choose their further banks with these


@hot
def storage_of(m: Board, bank: int) -> Bank:
    """Where a bank is kept while it is switched out. The ordinary RAM comes first."""
    return item_at(m.banks, bank - NO_BANK)


@hot
def follow_port_b(m: Board, pins: int) -> None:
    """Select the banks.

    A Rambo upgrade has no separate bit for ANTIC. Its first four banks are where a 130XE's are.
    """
    ram, bank = m.extended, (pins & BANK_BITS) >> 2
    if ram.count == 0:
        if ~pins & (CPU_BIT | ANTIC_BIT):
            note_unemulated(m, Unemulated.EXTENDED_RAM.value)
        return
    antic_bit, unwired = ANTIC_BIT, UPGRADE_BITS
    if ram.count > XE_BANKS:
        antic_bit, unwired = CPU_BIT, UPGRADE_BITS & ~RAMBO_BITS
        bank |= (~pins & RAMBO_BITS) >> 3
    if ~pins & unwired and not pins & CPU_BIT:
        note_unemulated(m, Unemulated.FURTHER_BANKS.value)
    ram.for_antic = NO_BANK if pins & antic_bit else bank
    select(m, NO_BANK if pins & CPU_BIT else bank)
    ram.is_split = ram.for_antic != ram.for_cpu


@cold
def select(m: Board, bank: int) -> None:
    if bank != m.extended.for_cpu:
        exchange(m, m.extended.for_cpu, bank, 0, WINDOW_SIZE)
        copy(storage_of(m, m.extended.for_cpu).marks, 0, m.marks, WINDOW, WINDOW_SIZE)
        copy(m.marks, WINDOW, storage_of(m, bank).marks, 0, WINDOW_SIZE)
        m.extended.for_cpu = bank
        for page in range(WINDOW >> PAGE_BITS, (WINDOW + WINDOW_SIZE) >> PAGE_BITS):
            set_item(m.page_banks, page, bank)


@cold
def exchange(m: Board, leaving: int, coming: int, offset: int, length: int) -> None:
    copy(storage_of(m, leaving).data, offset, m.memory, WINDOW + offset, length)
    copy(m.memory, WINDOW + offset, storage_of(m, coming).data, offset, length)


@hot
def swap_in_for_antic(m: Board, wanted: int) -> None:
    """If ANTIC has a different bank from the CPU, put the blocks that it wants into `memory`."""
    if m.extended.is_split and wanted & blocks(WINDOW, WINDOW + WINDOW_SIZE):
        exchange_blocks(m, m.extended.for_cpu, m.extended.for_antic, wanted)


@hot
def swap_back_for_cpu(m: Board, wanted: int) -> None:
    """Undo `swap_in_for_antic`."""
    if m.extended.is_split and wanted & blocks(WINDOW, WINDOW + WINDOW_SIZE):
        exchange_blocks(m, m.extended.for_antic, m.extended.for_cpu, wanted)


@cold
def exchange_blocks(m: Board, leaving: int, coming: int, wanted: int) -> None:
    for offset in range(0, WINDOW_SIZE, 1 << BLOCK_BITS):
        if wanted & block_of(WINDOW + offset):
            exchange(m, leaving, coming, offset, 1 << BLOCK_BITS)
