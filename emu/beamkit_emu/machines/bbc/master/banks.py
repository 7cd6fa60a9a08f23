"""The Master's memory, and the two latches that page it: ROMSEL and ACCCON.

`memory` holds main RAM and the ROM, and then the banks of other RAM. Nothing is ever copied.
"""

from beamkit_asm.location import ADDRESS_BITS, NO_BANK
from beamkit_emu.arrays import byte_at, set_byte
from beamkit_emu.compiler import cold, hot
from beamkit_emu.machines import page_table, sideways
from beamkit_emu.machines.bbc.board import OS_ROM, RAM_END
from beamkit_emu.machines.bbc.master.board import FILING_AT, PRIVATE_AT, SIDEWAYS_AT, MasterBoard
from beamkit_emu.machines.page_table import BANKS, NOWHERE
from beamkit_emu.machines.sideways import NOT_BANKED, SLOT

# Bits of ROMSEL.
PRIVATE_RAM = 0x80

# Bits of ACCCON, which the manuals call D, E, X, Y, ITU, IFJ, TST and IRR.
SHADOW_SHOWN, SHADOW_FOR_DRIVER, SHADOW_FOR_ALL, FILING_RAM = 0x01, 0x02, 0x04, 0x08
INTERNAL_TUBE, CARTRIDGE_BUS, ROM_OVER_IO, INTERRUPT = 0x10, 0x20, 0x40, 0x80

SHADOW_START = 0x3000
PRIVATE_RAM_END = 0x9000
DRIVER_END = 0xE000  # from `OS_ROM` to here is the VDU driver, or the filing systems' RAM


# A sideways bank goes by its slot, and the private RAM by its bit of ROMSEL.
COVERING_BANK = 1  # the shadow screen, and the filing systems' RAM

ACCCON_SOURCE = 7  # in `System.requests`


@hot
def set_access_control(m: MasterBoard, value: int) -> None:
    m.access_control = value
    m.other_requests &= ~(1 << ACCCON_SOURCE)
    m.other_requests |= 1 << ACCCON_SOURCE if value & INTERRUPT else 0


@hot
def in_banks(m: MasterBoard, address: int, instruction: int) -> int:
    """An address's offset in the banked RAM, or `NOT_BANKED`.

    It depends on where the instruction is, since the VDU driver has its own switch for shadow RAM.
    """
    control = m.access_control
    if address < RAM_END:
        is_driver = OS_ROM <= instruction & ADDRESS_BITS < DRIVER_END and not control & FILING_RAM
        is_shadowed = control & (SHADOW_FOR_DRIVER if is_driver else SHADOW_FOR_ALL)
        return address if is_shadowed and address >= SHADOW_START else NOT_BANKED
    if address >= OS_ROM:
        is_covered = address < DRIVER_END and control & FILING_RAM
        return FILING_AT + address - OS_ROM if is_covered else NOT_BANKED
    if address < PRIVATE_RAM_END and m.rom_select & PRIVATE_RAM:
        return PRIVATE_AT + address - RAM_END
    place = sideways.in_ram(m, address)
    return NOT_BANKED if place == NOT_BANKED else SIDEWAYS_AT + place


@hot
def bank_at(m: MasterBoard, address: int) -> int:
    """The bank in which code at an address would run."""
    if in_banks(m, address, address) == NOT_BANKED:
        return NO_BANK
    if not RAM_END <= address < OS_ROM:
        return COVERING_BANK
    is_private = address < PRIVATE_RAM_END and m.rom_select & PRIVATE_RAM
    return PRIVATE_RAM if is_private else m.rom_select & SLOT


@hot
def memory_index(m: MasterBoard, address: int, instruction: int) -> int:
    """An address's index in `memory`, for the instruction at another."""
    place = in_banks(m, address, instruction)
    return address if place == NOT_BANKED else BANKS + place


@cold
def map_banks(m: MasterBoard) -> None:
    map_bank(m, SHADOW_START, RAM_END)
    map_bank(m, RAM_END, PRIVATE_RAM_END)
    map_bank(m, PRIVATE_RAM_END, OS_ROM)
    map_bank(m, OS_ROM, DRIVER_END)


@hot
def map_bank(m: MasterBoard, start: int, end: int) -> None:
    """Fill the page table. RAM that differs for the VDU driver is left to the slow path."""
    place = memory_index(m, start, start)
    is_direct = place == memory_index(m, start, OS_ROM) and not sideways.is_in_socket(m, place)
    page_table.map_pages(m, start, end, place - start if is_direct else NOWHERE, bank_at(m, start))


@cold
def unmapped_index(m: MasterBoard, address: int, instruction: int) -> int:
    return memory_index(m, address, instruction)


@hot
def mark_index_for(m: MasterBoard, address: int, instruction: int) -> int:
    if page_table.read_index(m, address) < 0 and address < RAM_END:
        return unmapped_index(m, address, instruction)
    return page_table.mark_index(m, address)


def mark_index(m: MasterBoard, address: int) -> int:
    return mark_index_for(m, address, m.instruction)


def code_mark(m: MasterBoard, address: int) -> int:
    return byte_at(m.marks, mark_index_for(m, address, address))


def mark_code(m: MasterBoard, address: int, mark: int) -> None:
    set_byte(m.marks, mark_index_for(m, address, address), mark)


@cold
def load(m: MasterBoard, address: int) -> int:
    place = memory_index(m, address, m.instruction)
    if sideways.is_in_socket(m, place):
        return sideways.load_rom(m, address)
    return byte_at(m.memory, place)


def store(m: MasterBoard, address: int, value: int) -> None:
    page_table.store(m, memory_index(m, address, m.instruction), value)


def screen_offset(m: MasterBoard) -> int:
    return BANKS if m.access_control & SHADOW_SHOWN else 0


def teletext_page(m: MasterBoard, crtc_address: int) -> int:
    return RAM_END - 0x400
