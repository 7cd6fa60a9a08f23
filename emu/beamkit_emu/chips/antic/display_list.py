"""The start of a scan line: the next instruction, the row counter, and the objects' graphics."""

from beamkit_emu.arrays import byte_at, set_byte
from beamkit_emu.chips.antic.state import (
    BLANK,
    DISPLAY_LIST_DMA,
    DLI,
    FIRST_LINE,
    HEIGHTS,
    INTERRUPT,
    JUMP,
    LINE_CYCLES,
    LOAD_SCAN,
    MISSILE_DMA,
    MODE,
    PLAYER_DMA,
    SCROLL_DOWN,
    SINGLE_LINE,
    VBI,
    VERTICAL_BLANK,
    Antic,
    is_displaying,
)
from beamkit_emu.compiler import hot
from beamkit_emu.state import Bytes

MISSILE_CYCLE, INSTRUCTION_CYCLE, PLAYER_CYCLE, ADDRESS_CYCLE = 0, 1, 2, 6
MISSILE_SECTION, PLAYER_SECTION = 3, 4


@hot
def next_line(antic: Antic, memory: Bytes) -> None:
    antic.line_start += LINE_CYCLES
    antic.line = antic.line + 1 if antic.line + 1 < antic.lines else 0
    antic.early_fetches = antic.cause = 0
    if is_displaying(antic):
        next_row(antic, memory)
        fetch_objects(antic, memory)
        antic.is_last_row = antic.row == last_row(antic)
        decide_interrupt(antic)
    elif antic.line == VERTICAL_BLANK:
        antic.instruction &= ~LOAD_SCAN
        antic.waits_for_blank, antic.is_last_row, antic.interrupt = False, True, VBI
    antic.fetches_missiles = antic.dmactl & (MISSILE_DMA | PLAYER_DMA) != 0


@hot
def next_row(antic: Antic, memory: Bytes) -> None:
    """Move on a row, and fetch an instruction after the last.

    With its DMA off, the last one repeats.
    """
    may_fetch = antic.dmactl & DISPLAY_LIST_DMA != 0 and not antic.waits_for_blank
    antic.is_first_row = antic.is_last_row
    if antic.is_first_row:
        if may_fetch:
            antic.instruction = fetch_from_list(antic, memory, INSTRUCTION_CYCLE)
        start_mode_line(antic)
    else:
        antic.row = (antic.row + 1) & 15
    mode, loads = antic.instruction & MODE, antic.instruction & LOAD_SCAN != 0
    if may_fetch and mode == JUMP:
        antic.display_list = fetch_address(antic, memory)
        antic.waits_for_blank = loads
    elif may_fetch and mode != BLANK and loads and antic.is_first_row:
        antic.scan = fetch_address(antic, memory)


@hot
def start_mode_line(antic: Antic) -> None:
    """VSCROL is the first row of a scrolled region, and the last row of the line after it."""
    scrolls = antic.instruction & MODE > JUMP and antic.instruction & SCROLL_DOWN != 0
    antic.starts_scrolled_region = scrolls and not antic.in_scrolled_region
    antic.ends_scrolled_region = antic.in_scrolled_region and not scrolls
    antic.in_scrolled_region = scrolls
    antic.row = antic.vscrol if antic.starts_scrolled_region else 0


@hot
def last_row(antic: Antic) -> int:
    if antic.ends_scrolled_region:
        return antic.vscrol
    mode = antic.instruction & MODE
    return antic.instruction >> 4 & 7 if mode == BLANK else byte_at(HEIGHTS, mode) - 1


@hot
def quiet_lines_ahead(antic: Antic) -> int:
    """How many lines after this will neither read the list nor interrupt, if nothing is written."""
    if not is_displaying(antic):
        return FIRST_LINE - 1 - antic.line + (antic.lines if antic.line >= FIRST_LINE else 0)
    left, interrupts = VERTICAL_BLANK - 1 - antic.line, antic.instruction & INTERRUPT != 0
    if antic.instruction & MODE == JUMP:
        return left if antic.waits_for_blank and not interrupts else 0
    return max(0, min(left, last_row(antic) - antic.row - interrupts))


@hot
def decide_interrupt(antic: Antic) -> None:
    antic.interrupt = DLI if antic.is_last_row and antic.instruction & INTERRUPT else 0


@hot
def fetch(antic: Antic, memory: Bytes, cycle: int, address: int) -> int:
    antic.early_fetches |= 1 << cycle
    set_byte(antic.bus, cycle, byte_at(memory, address))
    return byte_at(memory, address)


@hot
def list_address(address: int, offset: int) -> int:
    """Only ten bits of the pointer count, so a list wraps within its kilobyte."""
    return address & 0xFC00 | (address + offset) & 0x03FF


@hot
def fetch_from_list(antic: Antic, memory: Bytes, cycle: int) -> int:
    address = antic.display_list
    antic.display_list = list_address(address, 1)
    return fetch(antic, memory, cycle, address)


@hot
def fetch_address(antic: Antic, memory: Bytes) -> int:
    low = fetch_from_list(antic, memory, ADDRESS_CYCLE)
    return low | fetch_from_list(antic, memory, ADDRESS_CYCLE + 1) << 8


@hot
def fetch_objects(antic: Antic, memory: Bytes) -> None:
    if antic.fetches_missiles:
        fetch(antic, memory, MISSILE_CYCLE, object_address(antic, MISSILE_SECTION))
    if antic.dmactl & PLAYER_DMA:
        for player in range(4):
            address = object_address(antic, PLAYER_SECTION + player)
            fetch(antic, memory, PLAYER_CYCLE + player, address)


@hot
def object_address(antic: Antic, section: int) -> int:
    if antic.dmactl & SINGLE_LINE:
        return (antic.pmbase & 0xF8 | section) << 8 | antic.line
    return (antic.pmbase & 0xFC) << 8 | section << 7 | antic.line >> 1
