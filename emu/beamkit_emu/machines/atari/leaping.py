"""Lets time pass for a loop that only waits, over as many lines as have nothing for the CPU.

A line's interrupt is not known until the line has started, and the loop's last whole turn may have
ended before that. So the leap takes every free cycle up to the event, and sets the clock back by
those that are left over. The next turn then runs in time that has been `settled` already.
"""

from beamkit_emu import idling
from beamkit_emu.arrays import item_at
from beamkit_emu.chips.antic.state import LINE_CYCLES, VERTICAL_BLANK
from beamkit_emu.compiler import hot
from beamkit_emu.machines.atari import bus, guards, memory_map, stalls, turn_record, video
from beamkit_emu.machines.atari.board import LONGEST_RECORD, Board, block_of
from beamkit_emu.state import NEVER

MOST_TURNS = 0x10000  # more than a frame has


def is_plain(m: Board, address: int) -> bool:
    """Whether ANTIC looks at it is asked of each line, as the leap comes to that."""
    return not memory_map.is_among(m.read_only, address)


def horizon(m: Board) -> int:
    return NEVER


def pass_turns(m: Board, most: int, until: int) -> int:
    is_recorded = turn_record.end(m)
    if m.clock < m.settled:
        return 0
    stalls.settle(m)
    length, written = idling.cycles_of_turn(m), written_blocks(m)
    if not is_recorded and most == NEVER and is_worth_recording(m, length, until):
        turn_record.start(m)
        bus.sleep(m)
        return 0
    cycles, room, may_cross = 0, min(most, MOST_TURNS) * length, bus.may_cross_lines(m)
    while not written & m.guarded:
        line_end, before = bus.line_end(m), stalls.free_before(m, m.settled + 1)
        last = stalls.free_clock(m, min(before + room - cycles, LINE_CYCLES))
        end = min(min(last, until), min(bus.interrupts_due(m), bus.wait_due(m)))
        may_go_on = may_cross and line_end < until and may_start_line(m, written)
        if is_recorded and may_go_on and end == line_end and not m.phantom_players:
            turn_record.replay(m, cycles - before)
        else:
            end = min(end, video.watches_bus_from(m, m.settled + 1))
        end = max(end, m.settled + 1)
        cycles += stalls.free_before(m, end) - before
        m.settled = end - 1
        if not (may_go_on and end == line_end):
            break
        video.next_line(m)
    m.trace.stalled += m.settled - m.clock - cycles
    m.clock = m.settled - cycles % length
    bus.sleep(m)
    return cycles // length


@hot
def is_worth_recording(m: Board, length: int, until: int) -> bool:
    """Only if ANTIC is reading the bus, and the leap would go on for longer than that takes."""
    is_watched = m.antic.plan.reads_bus_from < LINE_CYCLES
    has_time = min(until, bus.interrupts_due(m)) > bus.line_end(m) + 2 * length + LINE_CYCLES
    return is_watched and has_time and length < LONGEST_RECORD


@hot
def written_blocks(m: Board) -> int:
    blocks = 0
    for index in range(m.turn.write_count):
        blocks |= block_of(item_at(m.turn.addresses, index))
    return blocks


@hot
def may_start_line(m: Board, written: int) -> bool:
    """The end of a frame may stop the run, which must be in the right instruction."""
    is_last = m.antic.line + 1 == VERTICAL_BLANK
    return not is_last and not written & guards.list_and_object_blocks(m.antic)
