"""Skips an idle loop on the 800XL, where ANTIC steals different cycles in each line.

An iteration always needs the same number of free cycles, so the skip counts those, line by line. It
stops at the first interrupt, at WSYNC, or where ANTIC may read memory that the loop writes.

A line's interrupt is not known until the line has started, and the last whole iteration may have
ended before that. So the skip takes every free cycle up to the event, and then sets the clock back
by the cycles that are left over. The next iteration runs in those, with their stalls already
counted.
"""

from beamkit_emu import loop_skipping
from beamkit_emu.arrays import item_at
from beamkit_emu.chips.antic.state import LINE_CYCLES, VERTICAL_BLANK
from beamkit_emu.compiler import hot
from beamkit_emu.cpu.mos6502.idle_loops import LOOP_SKIPPING
from beamkit_emu.machines.atari import bus, loop_recording, memory_map, stalls, video, write_guards
from beamkit_emu.machines.atari.board import LONGEST_RECORDING, Board, block_of
from beamkit_emu.state import NEVER

MOST_ITERATIONS = 0x10000  # more than a frame has


def is_cpu_only_ram(m: Board, address: int) -> bool:
    """Any RAM will do, since `skip_iterations` checks line by line that ANTIC does not read it."""
    return not memory_map.is_among(m.read_only, address)


def skip_limit(m: Board) -> int:
    """There is none, since `skip_iterations` finds the next event for itself."""
    return NEVER


def skip_iterations(m: Board, most: int, until: int) -> int:
    is_recorded = loop_recording.end(m)
    if m.clock < m.synced_to:  # it is still in the cycles that the last skip left over
        return 0
    stalls.sync_clock(m)
    length, written = loop_skipping.iteration_cycles(m), written_blocks(m)
    if not is_recorded and most == NEVER and is_worth_recording(m, length, until):
        loop_recording.start(m)
        bus.schedule_wake(m)
        return 0
    cycles, room, may_cross = 0, min(most, MOST_ITERATIONS) * length, bus.may_cross_lines(m)
    while not written & m.guarded:  # once for each line, adding its free cycles up to `end`
        line_end, before = bus.line_end(m), stalls.free_before(m, m.synced_to + 1)
        last = stalls.clock_of_free_cycle(m, min(before + room - cycles, LINE_CYCLES))
        end = min(min(last, until), min(bus.interrupts_due(m), bus.wait_due(m)))
        may_go_on = may_cross and line_end < until and may_start_line(m, written)
        if is_recorded and may_go_on and end == line_end and not m.phantom_players:
            loop_recording.replay(m, cycles - before)
        else:
            end = min(end, video.watches_bus_from(m, m.synced_to + 1))
        end = max(end, m.synced_to + 1)
        cycles += stalls.free_before(m, end) - before
        m.synced_to = end - 1
        if not (may_go_on and end == line_end):
            break
        video.next_line(m)
    # The clock goes back to the end of the last whole iteration.
    m.trace.stalled += m.synced_to - m.clock - cycles
    m.clock = m.synced_to - cycles % length
    bus.schedule_wake(m)
    return cycles // length


@hot
def is_worth_recording(m: Board, length: int, until: int) -> bool:
    """Whether ANTIC is reading the bus, and the skip would outlast the time taken to record."""
    is_watched = m.antic.plan.reads_bus_from < LINE_CYCLES
    has_time = min(until, bus.interrupts_due(m)) > bus.line_end(m) + 2 * length + LINE_CYCLES
    return is_watched and has_time and length < LONGEST_RECORDING


@hot
def written_blocks(m: Board) -> int:
    blocks = 0
    for index in range(m.iteration.write_count):
        blocks |= block_of(item_at(m.iteration.addresses, index))
    return blocks


@hot
def may_start_line(m: Board, written: int) -> bool:
    """Whether the skip may go on into the next line.

    Not if that ends the frame, which may stop the run and so must happen in the right instruction.
    Nor if ANTIC would then read something that the loop writes.
    """
    is_last = m.antic.line + 1 == VERTICAL_BLANK
    return not is_last and not written & write_guards.list_and_object_blocks(m.antic)


WIRING = LOOP_SKIPPING | {
    loop_skipping.is_cpu_only_ram: is_cpu_only_ram,
    loop_skipping.skip_limit: skip_limit,
    loop_skipping.skip_iterations: skip_iterations,
}
