"""Adds up the clocks of each instruction. It reads a log after the profiler has."""

from typing import Annotated

from beamkit_asm.isa.flow import Flow
from beamkit_emu.arrays import item_at, set_item
from beamkit_emu.compiler import cold, hot
from beamkit_emu.events import LOG_CAPACITY, Event, Kind, StallCause, TraceState
from beamkit_emu.profiler.numbering import Key, Numbering, number_of
from beamkit_emu.profiler.state import APPROXIMATE, SYSTEM, Profiler, role_of

CAPACITY = 16 * LOG_CAPACITY
STALL_CAUSES = len(StallCause)

# An instruction's *variant* packs its opcode, the CPU's speed and its cycles, or is one of these.
OF_INTERRUPTS, OF_THE_SYSTEM = -1, -2
SPEED_SHIFT, CYCLES_SHIFT = 16, 17


class Span:
    start: int
    end: int
    nesting: int  # what is deeper than this is an interrupt of it


class Entry:
    """Its key has the instruction that is charged, the routine and the variant."""

    count: int
    clocks: int
    stalls: Annotated[list[int], STALL_CAUSES]


class CostTotals:
    clock: int
    stalls: Annotated[list[int], STALL_CAUSES]  # of the instruction that is under way
    is_stalled: bool
    charged_to: int  # the last outside any interrupt of the span
    is_approximate: bool
    spans_ended: int
    spans: Annotated[list[Span], LOG_CAPACITY + 1]  # only what is in these counts
    numbering: Numbering
    keys: Annotated[list[Key], CAPACITY]
    entries: Annotated[list[Entry], CAPACITY]


def is_nearly_full(totals: CostTotals) -> bool:
    return totals.numbering.count > CAPACITY - LOG_CAPACITY


@cold
def read_log(totals: CostTotals, profiler: Profiler, trace: TraceState) -> None:
    for index in range(trace.event_count):
        event = item_at(trace.events, index)
        if event.kind == Kind.INSTRUCTION:
            while item_at(totals.spans, totals.spans_ended).end < event.clock:
                totals.spans_ended += 1
            if event.clock > item_at(totals.spans, totals.spans_ended).start:
                charge(totals, profiler, event, index)
            totals.clock = event.clock
            if totals.is_stalled:
                totals.is_stalled = False
                for cause in range(STALL_CAUSES):
                    set_item(totals.stalls, cause, 0)
        elif event.kind == Kind.STALL:
            stalled = item_at(totals.stalls, event.address) + event.value
            set_item(totals.stalls, event.address, stalled)
            totals.is_stalled = True


@hot
def charge(totals: CostTotals, profiler: Profiler, event: Event, index: int) -> None:
    """A nested interrupt is put down to the instruction before it."""
    role = role_of(profiler, event.instruction)
    totals.is_approximate |= role & APPROXIMATE != 0
    variant = item_at(profiler.cycles_of, index) << CYCLES_SHIFT
    variant |= event.speed << SPEED_SHIFT | event.opcode
    if item_at(profiler.nesting_of, index) > item_at(totals.spans, totals.spans_ended).nesting:
        variant = OF_INTERRUPTS
    else:
        totals.charged_to = item_at(profiler.charged_to, index)
        if event.value == Flow.INTERRUPT:
            variant = OF_INTERRUPTS
        elif role & SYSTEM:
            variant = OF_THE_SYSTEM
    routine = item_at(profiler.routine_of, index)
    number = number_of(totals.numbering, totals.keys, totals.charged_to, routine, variant)
    entry = item_at(totals.entries, number)
    entry.count += 1
    entry.clocks += event.clock - totals.clock
    if totals.is_stalled and variant >= 0:
        for cause in range(STALL_CAUSES):
            stalled = item_at(entry.stalls, cause) + item_at(totals.stalls, cause)
            set_item(entry.stalls, cause, stalled)
