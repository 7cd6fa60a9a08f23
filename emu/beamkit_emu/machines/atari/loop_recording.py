"""Records the bytes that one iteration of an idle loop puts on the data bus.

A wide playfield's last fetches do not get the bus, and show whatever the CPU has there. Every
iteration of an idle loop puts the same bytes on the bus. So once one has been recorded, such lines
can be skipped too, and the recording supplies their bytes.
"""

from beamkit_emu import loop_skipping
from beamkit_emu.arrays import byte_at, set_byte
from beamkit_emu.chips.antic.state import LINE_CYCLES
from beamkit_emu.compiler import cold, hot
from beamkit_emu.machines.atari.board import LONGEST_RECORDING, Board


@hot
def start(m: Board) -> None:
    """Record the iteration that begins at this clock.

    Meanwhile every access takes the slow path.
    """
    record = m.loop_recording
    record.is_on, record.clock, record.length = True, m.clock, 0


@cold
def add(m: Board, value: int) -> None:
    record = m.loop_recording
    set_byte(record.values, record.length, value)
    record.length += 1
    record.is_on = record.length < LONGEST_RECORDING and m.iteration.steady_until != 0


@hot
def end(m: Board) -> bool:
    """Stop, and give whether the recording holds all of the iteration that has just ended."""
    record = m.loop_recording
    was_on, record.is_on = record.is_on, False
    return (
        was_on
        and record.clock == m.iteration.clock
        and record.length == loop_skipping.iteration_cycles(m)
    )


@cold
def replay(m: Board, cycles_at_start: int) -> None:
    """Fill in ANTIC's view of the bus for the rest of the line.

    The loop had run for `cycles_at_start` when the line started.
    """
    plan, record = m.antic.plan, m.loop_recording
    first = max(plan.reads_bus_from, m.synced_to + 1 - m.line_start)
    for cycle in range(first, min(plan.reads_bus_until + 1, LINE_CYCLES)):
        if not byte_at(plan.uses, cycle):
            place = (cycles_at_start + byte_at(plan.free_before, cycle)) % record.length
            set_byte(m.antic.bus, cycle, byte_at(record.values, place))
