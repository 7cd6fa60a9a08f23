"""The sixteen slots that share &8000 to &BFFF on every Acorn machine.

Four are RAM, unless a ROM takes their place. A slot that has neither shows what `memory` has there,
which is the firmware's to fill.
"""

from typing import Annotated

from beamkit_asm.location import ADDRESS_BITS, NO_BANK
from beamkit_emu import banking
from beamkit_emu.arrays import byte_at
from beamkit_emu.compiler import cold, hot, pin
from beamkit_emu.machines import page_table
from beamkit_emu.machines.page_table import BANKS, NOWHERE, Paged, map_pages
from beamkit_emu.state import Bytes

START, END = 0x8000, 0xC000
IO_START, IO_END = 0xFC00, 0xFF00
SLOTS, SLOT_SIZE, SLOT = 16, END - START, 0x0F
FIRST_RAM_SLOT, RAM_SLOTS = 4, 4
RAM_SIZE = RAM_SLOTS * SLOT_SIZE
NOT_BANKED = -1

ADDRESSES = range(START, END)
RAM_BANKS = range(FIRST_RAM_SLOT, FIRST_RAM_SLOT + RAM_SLOTS)
Roms = Annotated[Bytes, SLOTS * SLOT_SIZE]  # a board's last field, which snapshots leave out


class Sideways(Paged):
    rom_select: int
    rom_slots: int  # a bit for each slot that has a ROM
    memory: Annotated[Bytes, BANKS + RAM_SIZE]
    marks: Annotated[Bytes, BANKS + RAM_SIZE]


class Sockets(Sideways):
    """A board with ROM sockets.

    This is only a type, since each board must put `roms` last itself.
    """

    roms: Roms


@hot
def has_rom(m: Sideways) -> bool:
    return m.rom_slots >> (m.rom_select & SLOT) & 1 != 0


@hot
def is_in_user_rom(m: Sideways) -> bool:
    """Whether the CPU is running one of the user's ROMs."""
    return m.rom_slots != 0 and m.instruction & ADDRESS_BITS >= START


@hot
def in_ram(m: Sideways, address: int) -> int:
    """An address's offset in the sideways RAM, or `NOT_BANKED` if the selected slot is not RAM."""
    bank = (m.rom_select & SLOT) - FIRST_RAM_SLOT
    is_ram = 0 <= bank < RAM_SLOTS and not has_rom(m)
    return bank * SLOT_SIZE + address - START if is_ram else NOT_BANKED


@hot
def in_banks(m: Sideways, address: int) -> int:
    return in_ram(m, address) if START <= address < END else NOT_BANKED


@hot
def memory_index(m: Sideways, address: int) -> int:
    """An address's index in `memory`."""
    place = in_banks(m, address)
    return address if place == NOT_BANKED else BANKS + place


@hot
def is_in_socket(m: Sideways, address: int) -> bool:
    return START <= address < END and has_rom(m)


@cold
def load(m: Sideways, address: int) -> int:
    if is_in_socket(m, address):
        return load_rom(m, address)
    return byte_at(m.memory, memory_index(m, address))


@hot
def load_rom(m: Sideways, address: int) -> int:
    return rom_byte(m, (m.rom_select & SLOT) * SLOT_SIZE + address - START)


@pin
def rom_byte(m: Sideways, place: int) -> int:
    """A byte of the sockets' ROMs. On a board with no sockets, this is never called."""
    return 0


@hot
def store(m: Sideways, address: int, value: int) -> None:
    page_table.store(m, memory_index(m, address), value)


@hot
def bank_at(m: Sideways, address: int) -> int:
    return NO_BANK if in_banks(m, address) == NOT_BANKED else m.rom_select


@hot
def map_slot(m: Sideways) -> None:
    offset = NOWHERE if has_rom(m) else memory_index(m, START) - START
    map_pages(m, START, END, offset, bank_at(m, START))


@hot
def map_fixed_pages(m: Sideways) -> None:
    map_pages(m, 0, START, 0, NO_BANK)
    map_pages(m, END, ADDRESS_BITS + 1, 0, NO_BANK)
    map_pages(m, IO_START, IO_END, NOWHERE, NO_BANK)


def socket_byte(m: Sockets, place: int) -> int:
    return byte_at(m.roms, place)


WIRING = page_table.WIRING | {banking.peek: load}
SOCKETS = {rom_byte: socket_byte}
