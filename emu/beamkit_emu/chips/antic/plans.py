"""A cache of the plans that `dma` has made, since a program has only a few kinds of line.

The key is `Plan.settings`, which packs everything that `dma.plan_from` reads. So a plan that is
found is the one that would be made. The key's low byte is what a write in mid-line can change.
"""

from beamkit_emu.arrays import byte_at, copy, item_at, set_byte
from beamkit_emu.chips.antic import dma
from beamkit_emu.chips.antic.state import (
    LINE_CYCLES,
    MODE,
    PERIODS,
    PLAN_PROBES,
    PLAN_SLOTS,
    TABLE_SIZE,
    WIDTH,
    Antic,
    KnownPlans,
    Plan,
    is_displaying,
    scroll_across,
)
from beamkit_emu.compiler import cold, hot

WIDTH_SETTINGS = 0xFF
ROOM_FOR_A_CHANGE = 1 << 48  # a key below this can take 15 more bits


@hot
def width_settings(antic: Antic) -> int:
    return scroll_across(antic) << 4 | dma.fetch_width(antic) << 2 | antic.dmactl & WIDTH


@hot
def plan_line(antic: Antic, known: KnownPlans) -> None:
    plan = antic.plan
    plan.last_period = plan.period
    plan.period = byte_at(PERIODS, antic.instruction & MODE) if is_displaying(antic) else 0
    dma_clock = byte_at(plan.clocks, LINE_CYCLES)
    settings = (0x100 | dma_clock) << 8 | antic.early_fetches
    settings = (settings << 4 | plan.last_period) << 4 | plan.period
    settings = (settings << 4 | dma.fetch_delays(antic)) << 8 | width_settings(antic)
    if settings != plan.settings:
        set_byte(plan.clocks, 0, dma_clock)
        load_or_make_plan(antic, known, 0, settings)


@hot
def change_plan(antic: Antic, known: KnownPlans, first: int) -> None:
    """Follow a write to DMACTL or HSCROL from a cycle on.

    The key grows by that cycle and the new widths. After a second change it would not fit, so the
    plan is made without the cache.
    """
    before, widths = antic.plan.settings, width_settings(antic)
    if widths == before & WIDTH_SETTINGS:
        return
    if WIDTH_SETTINGS < before < ROOM_FOR_A_CHANGE:
        load_or_make_plan(antic, known, first, (before << 7 | first) << 8 | widths)
    else:
        antic.plan.settings = widths
        dma.plan_from(antic, first)


@cold
def load_or_make_plan(antic: Antic, known: KnownPlans, first: int, settings: int) -> None:
    slot = settings % PLAN_SLOTS
    for _ in range(PLAN_PROBES):
        found = item_at(known.plans, slot).settings
        if found == settings or not found:
            break
        slot += 1
    kept = item_at(known.plans, slot)
    if kept.settings == settings:
        copy_plan(antic.plan, kept)
    else:
        antic.plan.settings = settings
        dma.plan_from(antic, first)
        copy_plan(kept, antic.plan)


@cold
def copy_plan(target: Plan, source: Plan) -> None:
    target.settings, target.reads_bus_from = source.settings, source.reads_bus_from
    target.tick_count, target.served_ticks = source.tick_count, source.served_ticks
    target.ticks_evenly, target.reads_bus_until = source.ticks_evenly, source.reads_bus_until
    copy(target.clocks, 0, source.clocks, 0, TABLE_SIZE)
    copy(target.ticks, 0, source.ticks, 0, TABLE_SIZE)
    copy(target.uses, 0, source.uses, 0, TABLE_SIZE)
    copy(target.free_cycles, 0, source.free_cycles, 0, TABLE_SIZE)
    copy(target.free_before, 0, source.free_before, 0, TABLE_SIZE)
