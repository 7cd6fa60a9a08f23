"""From the playfield's bytes to the signal that GTIA gets, a code for each colour clock."""

from beamkit_emu.arrays import byte_at, copy, fill, set_byte
from beamkit_emu.chips import lanes
from beamkit_emu.chips.antic.dma import BITMAP_DELAY, CHARACTER_DELAY, NAME_DELAY
from beamkit_emu.chips.antic.signals import (
    BITMAP_STYLES,
    FOUR_COLOURS,
    NOT_BACKGROUND,
    PAIRS,
    TWO_COLOURS,
    shift_out,
)
from beamkit_emu.chips.antic.state import (
    FIRST_BITMAP_MODE,
    LINE_BUFFER_SIZE,
    MODE,
    NARROW,
    PERIODS,
    PLAYFIELD,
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
BLANK_INVERSE, INVERT, REFLECT = 1, 2, 4  # bits of CHACTL
DESCENDERS = 0x60


@hot
def start_line(antic: Antic) -> None:
    if antic.shifted or antic.sent:
        fill(antic.signal, 0, len(antic.signal), 0)
    antic.buffered = antic.shifted = antic.sent = 0


@hot
def shift_before(antic: Antic, memory: Bytes, cycle: int) -> None:
    """The line buffer must have been filled."""
    mode = antic.instruction & MODE
    if mode >= FIRST_BITMAP_MODE:
        shift_bitmap(antic, mode)
    else:
        shift_characters(antic, memory, cycle, mode)


@hot
def fetched(antic: Antic, memory: Bytes, tick: int, delay: int, address: int) -> int:
    plan = antic.plan
    cycle = byte_at(plan.ticks, tick) + delay
    if tick < plan.served_ticks or byte_at(plan.uses, cycle) == PLAYFIELD:
        return byte_at(memory, address)
    return byte_at(antic.bus, cycle)


@hot
def ticks_before(antic: Antic, cycle: int, done: int) -> int:
    plan = antic.plan
    if plan.tick_count and byte_at(plan.ticks, plan.tick_count - 1) < cycle:
        return plan.tick_count
    while done < plan.tick_count and byte_at(plan.ticks, done) < cycle:
        done += 1
    return done


@hot
def fill_line_buffer(antic: Antic, memory: Bytes, cycle: int) -> None:
    """Later rows replay the buffer. The scan counter wraps within its four kilobytes."""
    delay = BITMAP_DELAY if antic.instruction & MODE >= FIRST_BITMAP_MODE else NAME_DELAY
    start, end = antic.buffered, ticks_before(antic, cycle - delay, antic.buffered)
    if antic.is_first_row:
        scan, plain_end = antic.scan, min(end, min(antic.plan.served_ticks, LINE_BUFFER_SIZE))
        plain = max(0, min(plain_end - start, 0x1000 - (scan & 0x0FFF)))
        copy(antic.line_buffer, start, memory, scan, plain)
        for tick in range(start + plain, end):
            value = fetched(antic, memory, tick, delay, scanned(scan, tick - start))
            set_byte(antic.line_buffer, tick & 63, value if tick < LINE_BUFFER_SIZE else 0xFF)
        antic.scan = scanned(scan, end - start)
    antic.buffered = end


@hot
def scanned(scan: int, count: int) -> int:
    return scan & 0xF000 | (scan + count) & 0x0FFF


@hot
def pixel_delay(antic: Antic) -> int:
    return TICK_TO_PIXEL + (scroll_across(antic) & 1)


@hot
def shift_bitmap(antic: Antic, mode: int) -> None:
    style, delay = int(BITMAP_STYLES[mode - FIRST_BITMAP_MODE]), pixel_delay(antic)
    for tick in range(antic.shifted, antic.buffered):
        position = 2 * byte_at(antic.plan.ticks, tick) + delay
        data = byte_at(antic.line_buffer, tick & 63)
        shift_out(antic.signal, position, style, data, byte_at(PERIODS, mode))
    antic.shifted = antic.buffered


@hot
def character_address(antic: Antic, chbase: int, name: int) -> int:
    mode = antic.instruction & MODE
    row = antic.row >> 1 if mode == 5 or mode == 7 else antic.row & 7
    name_bits = 0x1F8 if mode >= 6 else 0x3F8
    row ^= 7 if antic.chactl & REFLECT else 0
    return chbase << 8 & ~name_bits | row | name << 3 & name_bits


@hot
def shift_characters(antic: Antic, memory: Bytes, cycle: int, mode: int) -> None:
    end, delay = ticks_before(antic, cycle - CHARACTER_DELAY, antic.shifted), pixel_delay(antic)
    for tick in range(antic.shifted, end):
        name = byte_at(antic.line_buffer, tick & 63)
        address = character_address(antic, antic.chbase, name)
        data = fetched(antic, memory, tick, CHARACTER_DELAY, address)
        position = 2 * byte_at(antic.plan.ticks, tick) + delay
        if mode >= 6:
            shift_out(antic.signal, position, TWO_COLOURS + (name >> 6), data, 4)
        elif mode >= 4:
            shift_out(antic.signal, position, FOUR_COLOURS + (name >> 7), data, 2)
        else:
            shift_out(antic.signal, position, PAIRS, as_text(antic, mode, name, data), 2)
    antic.shifted = end


@hot
def as_text(antic: Antic, mode: int, name: int, data: int) -> int:
    """The last quarter of the set shows its first two rows below the others, as descenders."""
    is_above = (mode == 3) & (antic.row < 2)
    is_below = antic.row >> 1 == 4
    is_blank = is_above if name & DESCENDERS == DESCENDERS else is_below
    chactl = antic.chactl * (name >> 7)
    data = 0 if is_blank | (chactl & BLANK_INVERSE) else data
    return data ^ 0xFF if chactl & INVERT else data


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
    position, antic.sent = antic.sent, max(antic.sent, end)
    while position < end and (antic.shifted or inside):
        codes = load(antic.signal, position)
        shown = (
            (codes | inside) & lanes.first(right - position) & (lanes.first(left - position) ^ 0xFF)
        )
        store(antic.signal, position, where(lanes.first(end - position), shown, codes))
        position += LANES
