"""From the playfield's bytes to the signal that GTIA gets, a code for each colour clock."""

from beamkit_emu.arrays import byte_at, fill, set_byte
from beamkit_emu.chips import lanes
from beamkit_emu.chips.antic import signals
from beamkit_emu.chips.antic.dma import BITMAP_DELAY, CHARACTER_DELAY, NAME_DELAY
from beamkit_emu.chips.antic.signals import BYTE_CLOCKS, NOT_BACKGROUND, REFLECT
from beamkit_emu.chips.antic.state import (
    FIRST_BITMAP_MODE,
    LINE_BUFFER_SIZE,
    MODE,
    NARROW,
    PLAYFIELD,
    TABLE_SIZE,
    WIDE,
    WIDTH,
    Antic,
    is_high_resolution,
    scroll_across,
)
from beamkit_emu.compiler import hot
from beamkit_emu.compiler.vectors import LANES, load, store, where
from beamkit_emu.state import Bytes

TICK_TO_PIXEL = 12  # colour clocks
FIRST_SENT, LAST_SENT = 0x20, 0xE0  # no playfield window is wider, and GTIA looks no further
BYTES_IN_VECTOR = LANES // BYTE_CLOCKS


@hot
def start_line(antic: Antic) -> None:
    if antic.shifted or antic.sent:
        fill(antic.signal, 0, len(antic.signal), 0)
        fill(antic.characters, 0, TABLE_SIZE, 0)
    antic.buffered = antic.shifted = antic.sent = 0


@hot
def fetched(antic: Antic, memory: Bytes, tick: int, delay: int, address: int) -> int:
    """The byte that a fetch finds: memory's if it gets the bus, and otherwise the CPU's."""
    cycle = byte_at(antic.plan.ticks, tick) + delay
    if byte_at(antic.plan.uses, cycle) == PLAYFIELD:
        return byte_at(memory, address)
    return byte_at(antic.bus, cycle)


@hot
def ticks_before(antic: Antic, cycle: int, done: int) -> int:
    """How many ticks come before a cycle, given that at least `done` do."""
    plan = antic.plan
    if plan.tick_count and byte_at(plan.ticks, plan.tick_count - 1) < cycle:
        return plan.tick_count
    while done < plan.tick_count and byte_at(plan.ticks, done) < cycle:
        done += 1
    return done


@hot
def fill_line_buffer(antic: Antic, memory: Bytes, cycle: int) -> None:
    """Fetch names or pixels up to a cycle. Only a mode line's first row does; the rest reuse them.

    Bytes that are consecutive in memory, and that all get the bus, are copied a vector at a time.
    """
    delay = BITMAP_DELAY if antic.instruction & MODE >= FIRST_BITMAP_MODE else NAME_DELAY
    start, end = antic.buffered, ticks_before(antic, cycle - delay, antic.buffered)
    if antic.is_first_row:
        scan, plain_end = antic.scan, min(end, min(antic.plan.served_ticks, LINE_BUFFER_SIZE))
        room = min(0x1000 - (scan & 0x0FFF), len(memory) - LANES - scan)
        plain = max(0, min(plain_end - start, room))
        for offset in range(0, plain, LANES):
            new, old = load(memory, scan + offset), load(antic.line_buffer, start + offset)
            store(antic.line_buffer, start + offset, where(lanes.first(plain - offset), new, old))
        for tick in range(start + plain, end):
            value = fetched(antic, memory, tick, delay, scanned(scan, tick - start))
            set_byte(antic.line_buffer, tick & 63, value if tick < LINE_BUFFER_SIZE else 0xFF)
        antic.scan = scanned(scan, end - start)
    antic.buffered = end


@hot
def scanned(scan: int, count: int) -> int:
    """The memory scan counter after some bytes. It wraps within its four kilobytes."""
    return scan & 0xF000 | (scan + count) & 0x0FFF


@hot
def character_address(antic: Antic, chbase: int, name: int) -> int:
    mode = antic.instruction & MODE
    row = antic.row >> 1 if mode == 5 or mode == 7 else antic.row & 7
    name_bits = 0x1F8 if mode >= 6 else 0x3F8
    row ^= 7 if antic.chactl & REFLECT else 0
    return chbase << 8 & ~name_bits | row | name << 3 & name_bits


@hot
def fetch_characters(antic: Antic, memory: Bytes, end: int) -> None:
    served = max(antic.shifted, min(end, antic.plan.served_ticks))
    for tick in range(antic.shifted, served):
        set_byte(antic.characters, tick, byte_at(memory, address_for(antic, tick)))
    for tick in range(served, end):
        data = fetched(antic, memory, tick, CHARACTER_DELAY, address_for(antic, tick))
        set_byte(antic.characters, tick, data)


@hot
def address_for(antic: Antic, tick: int) -> int:
    return character_address(antic, antic.chbase, byte_at(antic.line_buffer, tick & 63))


@hot
def shift_before(antic: Antic, memory: Bytes, cycle: int) -> None:
    """Turn the bytes fetched before a cycle into the signal. The line buffer must have been filled.

    If the ticks are evenly spaced, the bytes' pixels are adjacent, and go a vector at a time.
    """
    mode, tick, end = antic.instruction & MODE, antic.shifted, antic.buffered
    if mode < FIRST_BITMAP_MODE:
        end = ticks_before(antic, cycle - CHARACTER_DELAY, tick)
        fetch_characters(antic, memory, end)
    clocks, delay = byte_at(BYTE_CLOCKS, mode), TICK_TO_PIXEL + (scroll_across(antic) & 1)
    step = byte_at(BYTES_IN_VECTOR, mode) if antic.plan.ticks_evenly else 1
    while tick < end:
        buffered = load(antic.line_buffer, tick & 63)
        if mode < FIRST_BITMAP_MODE:
            codes = signals.of_characters(antic, buffered, load(antic.characters, tick))
        else:
            codes = signals.of_bitmap(buffered, mode)
        position = 2 * byte_at(antic.plan.ticks, tick) + delay
        store(antic.signal, position, codes & lanes.first(min(step, end - tick) * clocks))
        tick += step
    antic.shifted = end


@hot
def window(width: int) -> tuple[int, int]:
    """The colour clocks that a playfield of some width is shown in."""
    if width == WIDE:
        return 0x2C, 0xE0
    return (0x40, 0xC0) if width == NARROW else (0x30, 0xD0)


@hot
def send_up_to(antic: Antic, end: int) -> None:
    """Finish the signal: outside the playfield's window there is only background."""
    left, right = window(antic.dmactl & WIDTH) if antic.dmactl & WIDTH else (0, 0)
    inside = NOT_BACKGROUND if is_high_resolution(antic) else 0
    position, antic.sent = max(antic.sent, FIRST_SENT), max(antic.sent, end)
    while position < min(end, LAST_SENT) and (antic.shifted or inside):
        codes = load(antic.signal, position)
        shown = (
            (codes | inside) & lanes.first(right - position) & (lanes.first(left - position) ^ 0xFF)
        )
        store(antic.signal, position, where(lanes.first(end - position), shown, codes))
        position += LANES
