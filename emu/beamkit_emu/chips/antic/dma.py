"""Which cycles of a line ANTIC takes from the CPU.

The playfield's fetches follow the DMA clock, a ring in which one bit goes round from the
playfield's start to its stop. Both ends are found by comparing with the beam, so a write to DMACTL
or HSCROL can move either, or make ANTIC miss it.
"""

from beamkit_emu.arrays import byte_at, fill, set_byte
from beamkit_emu.chips.antic.state import (
    FIRST_BITMAP_MODE,
    LINE_CYCLES,
    LIST_OR_OBJECT,
    MODE,
    PLAYFIELD,
    REFRESH,
    SCROLL_ACROSS,
    TABLE_SIZE,
    WIDE,
    WIDTH,
    Antic,
    Plan,
    scroll_across,
)
from beamkit_emu.compiler import cold, hot

NAME_DELAY, BITMAP_DELAY, CHARACTER_DELAY = 0, 2, 3  # from a tick of the DMA clock to each fetch
CENTRE, HALF_WIDTH, HALF_WIDTH_STEP = 58, 24, 8  # a narrow playfield ticks from 26 up to 90
MODE_TAKES_HOLD = 3
LAST_PLAYFIELD_CYCLE = 105  # later fetches still happen, but take whatever the CPU has on the bus
FIRST_REFRESH, LAST_REFRESH, REFRESH_STEP = 25, 57, 4


@hot
def fetch_width(antic: Antic) -> int:
    """A line that scrolls is fetched one size wider than it is shown."""
    width = antic.dmactl & WIDTH
    return min(width + 1, WIDE) if width and antic.instruction & SCROLL_ACROSS else width


@hot
def fetch_delays(antic: Antic) -> int:
    """A bit for each delay after a tick of the DMA clock at which this line fetches."""
    if antic.instruction & MODE >= FIRST_BITMAP_MODE:
        return 1 << BITMAP_DELAY if antic.is_first_row else 0
    return 1 << CHARACTER_DELAY | (1 << NAME_DELAY if antic.is_first_row else 0)


@cold
def plan_from(antic: Antic, first: int) -> None:
    """Work out the line's plan again from a cycle on, with the registers as they now are."""
    plan = antic.plan
    if first == 0 or plan.reads_bus_from >= first:
        plan.reads_bus_from = LINE_CYCLES
    run_dma_clock(antic, first)
    delays, width = fetch_delays(antic), antic.dmactl & WIDTH
    for cycle in range(first, LINE_CYCLES):
        use = LIST_OR_OBJECT if cycle < 8 and antic.early_fetches >> cycle & 1 else 0
        if byte_at(plan.clocks, cycle + 1) & delays:
            if width and cycle <= LAST_PLAYFIELD_CYCLE:
                use = PLAYFIELD
            elif width == WIDE or not width:
                plan.reads_bus_from = min(plan.reads_bus_from, cycle)
        set_byte(plan.uses, cycle, use)
    place_refreshes(plan)
    list_free_cycles(plan)
    list_ticks(plan, delays)


@hot
def run_dma_clock(antic: Antic, first: int) -> None:
    plan, width = antic.plan, fetch_width(antic)
    centre = CENTRE + (scroll_across(antic) >> 1)
    half = HALF_WIDTH + HALF_WIDTH_STEP * width
    start, stop = (centre - half, centre + half) if width else (-1, -1)
    last_stop = centre + HALF_WIDTH + HALF_WIDTH_STEP * WIDE  # it acts at every width
    clock = byte_at(plan.clocks, first)
    for cycle in range(first, LINE_CYCLES):
        period = plan.period if cycle >= MODE_TAKES_HOLD else plan.last_period
        tick = clock << 1 >> period & 1 | (cycle == start)
        kept = 0xFE if cycle == stop or cycle == last_stop else 0xFF
        clock = (clock << 1 | tick) & (kept if period else 0)
        set_byte(plan.clocks, cycle + 1, clock)


@hot
def place_refreshes(plan: Plan) -> None:
    """A refresh that is blocked takes the next free cycle, but only one can be waiting."""
    is_due = False
    for cycle in range(FIRST_REFRESH, LINE_CYCLES):
        is_due |= cycle <= LAST_REFRESH and (cycle - FIRST_REFRESH) % REFRESH_STEP == 0
        if byte_at(plan.uses, cycle) != PLAYFIELD:
            set_byte(plan.uses, cycle, REFRESH if is_due else 0)
            is_due = False


@hot
def list_free_cycles(plan: Plan) -> None:
    count = 0
    for cycle in range(LINE_CYCLES):
        set_byte(plan.free_cycles, count, cycle)
        count += byte_at(plan.uses, cycle) == 0
        set_byte(plan.free_before, cycle + 1, count)
    fill(plan.free_cycles, count, TABLE_SIZE, LINE_CYCLES)


@hot
def list_ticks(plan: Plan, delays: int) -> None:
    """List the cycles on which the DMA clock ticks, and note fetches that miss the bus."""
    count, first_unserved = 0, LINE_CYCLES
    plan.ticks_evenly, plan.reads_bus_until = True, CHARACTER_DELAY  # for the last line's ticks
    for cycle in range(LINE_CYCLES):
        if byte_at(plan.clocks, cycle + 1) & 1:
            set_byte(plan.ticks, count, cycle)
            plan.ticks_evenly &= cycle == byte_at(plan.ticks, 0) + count * plan.period
            for delay in range(CHARACTER_DELAY + 1):
                if delays >> delay & 1 and byte_at(plan.uses, cycle + delay) != PLAYFIELD:
                    first_unserved = min(first_unserved, count)
                    plan.reads_bus_until = max(plan.reads_bus_until, cycle + delay)
            count += 1
    fill(plan.ticks, count, TABLE_SIZE, 0)
    plan.tick_count, plan.served_ticks = count, min(count, first_unserved)


@hot
def has_missed_its_stop(plan: Plan) -> bool:
    """Whether the DMA clock is ticking before any playfield can have started."""
    return plan.tick_count > 0 and byte_at(plan.ticks, 0) < 8
