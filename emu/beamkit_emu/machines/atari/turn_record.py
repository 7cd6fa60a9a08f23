"""What a waiting loop puts on the bus in one turn, for lines in which ANTIC takes it as playfield.

Every turn puts the same there. So once one has been recorded, a leap can go over such lines.
"""

from beamkit_emu import idling
from beamkit_emu.arrays import byte_at, set_byte
from beamkit_emu.chips.antic.state import LINE_CYCLES
from beamkit_emu.compiler import cold, hot
from beamkit_emu.machines.atari.board import LONGEST_RECORD, Board


@hot
def start(m: Board) -> None:
    """With the turn that begins at this clock. Meanwhile every access must take the slow path."""
    record = m.turn_record
    record.is_on, record.clock, record.length = True, m.clock, 0


@cold
def add(m: Board, value: int) -> None:
    record = m.turn_record
    set_byte(record.values, record.length, value)
    record.length += 1
    record.is_on = record.length < LONGEST_RECORD and m.turn.steady_until != 0


@hot
def end(m: Board) -> bool:
    """Gives whether it has the whole of the turn that has just ended."""
    record = m.turn_record
    was_on, record.is_on = record.is_on, False
    return was_on and record.clock == m.turn.clock and record.length == idling.cycles_of_turn(m)


@cold
def replay(m: Board, cycles_at_start: int) -> None:
    """For the rest of the line. The loop had run for that many cycles as the line started."""
    plan, record = m.antic.plan, m.turn_record
    first = max(plan.reads_bus_from, m.settled + 1 - m.line_start)
    for cycle in range(first, min(plan.reads_bus_until + 1, LINE_CYCLES)):
        if not byte_at(plan.uses, cycle):
            place = (cycles_at_start + byte_at(plan.free_before, cycle)) % record.length
            set_byte(m.antic.bus, cycle, byte_at(record.values, place))
