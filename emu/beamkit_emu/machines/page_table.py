"""A table of where each page of addresses is in `memory`, so that an access needs no decoding.

The table is only a cache of what the board's latches say. It is filled as each run starts, since
Python may have changed the latches, and again whenever the CPU writes one. Python never reads it.
"""

from typing import Annotated

from beamkit_emu import banking
from beamkit_emu.arrays import item_at, set_byte, set_item
from beamkit_emu.compiler import cold, hot
from beamkit_emu.cpu.mos6502.registers import Computer
from beamkit_emu.state import Int32

PAGES = 256
RAM_END = 0x8000
BANKS = banking.BANKED_MARKS  # where banked RAM starts in `memory`, as in `marks`
NOWHERE = -0x10000  # an offset that makes any address negative


class Paged(Computer):
    read_offsets: Annotated[list[Int32], PAGES]
    write_offsets: Annotated[list[Int32], PAGES]
    page_banks: Annotated[list[Int32], PAGES]


@hot
def is_rom(place: int) -> bool:
    return RAM_END <= place < BANKS


@hot
def store(m: Paged, place: int, value: int) -> None:
    if not is_rom(place):
        set_byte(m.memory, place, value)


@hot
def map_pages(m: Paged, start: int, end: int, offset: int, bank: int) -> None:
    """Map some addresses, unless they are mapped so already.

    Map a span before any that lie in it.
    """
    if item_at(m.read_offsets, start >> 8) != offset or bank_at(m, start) != bank:
        fill_pages(m, start, end, offset, bank)


@cold
def fill_pages(m: Paged, start: int, end: int, offset: int, bank: int) -> None:
    write_offset = NOWHERE if is_rom(start + offset) else offset
    for page in range(start >> 8, end >> 8):
        set_item(m.read_offsets, page, offset)
        set_item(m.write_offsets, page, write_offset)
        set_item(m.page_banks, page, bank)


@hot
def read_index(m: Paged, address: int) -> int:
    """An address's index in `memory`.

    Negative for the slow path, as for a chip or a socket's ROM.
    """
    return address + item_at(m.read_offsets, address >> 8)


@hot
def write_index(m: Paged, address: int) -> int:
    return address + item_at(m.write_offsets, address >> 8)


@hot
def bank_at(m: Paged, address: int) -> int:
    return item_at(m.page_banks, address >> 8)


@hot
def mark_index(m: Paged, address: int) -> int:
    return max(address, read_index(m, address))


WIRING = {banking.bank_at: bank_at, banking.mark_index: mark_index}
