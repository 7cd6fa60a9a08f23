"""The cycles that ANTIC steals. It stops the CPU's clock, on reads and writes alike.

An access to plain memory counts one clock, whatever has been stolen before it. So the clock lags
until something needs it, and `settle` then finds the CPU's place among the free cycles.
"""

from beamkit_emu.arrays import byte_at
from beamkit_emu.chips.antic.state import LINE_CYCLES
from beamkit_emu.compiler import cold, hot
from beamkit_emu.machines.atari import video
from beamkit_emu.machines.atari.board import Board


@hot
def free_before(m: Board, clock: int) -> int:
    """How many cycles of this line the CPU gets before a clock."""
    return byte_at(m.antic.plan.free_before, clock - m.line_start)


@hot
def free_clock(m: Board, count: int) -> int:
    """That of the CPU's cycle in this line after so many others, or else the line's end."""
    return m.line_start + byte_at(m.antic.plan.free_cycles, count)


@hot
def free_in_line(m: Board) -> int:
    return byte_at(m.antic.plan.free_before, LINE_CYCLES)


@hot
def settle(m: Board) -> None:
    if m.clock > m.settled:
        count = free_before(m, m.settled + 1) + m.clock - m.settled - 1
        if m.lines_to_pass and count >= free_in_line(m):
            count = pass_lines(m, count)
        stall_until(m, free_clock(m, count))


@cold
def pass_lines(m: Board, count: int) -> int:
    """Gives how many of the CPU's cycles are left over."""
    while m.lines_to_pass and count >= free_in_line(m):
        count, m.lines_to_pass = count - free_in_line(m), m.lines_to_pass - 1
        video.next_line(m)
    return count


@hot
def stall_until(m: Board, clock: int) -> int:
    stolen = clock - m.clock
    m.clock = m.settled = clock
    m.trace.stalled += stolen
    m.next_event += stolen
    return stolen


@hot
def wait(m: Board) -> int:
    """For a free cycle, or the end of the line. Gives how long it took."""
    return stall_until(m, free_clock(m, free_before(m, m.clock)))


@hot
def lagging_clock(m: Board, clock: int) -> int:
    """What it shows at the first access from a true clock on, and then `lines_to_pass` later.

    For those lines it may be early. Each leaves what this one does or more, but for the missiles'.
    """
    count = free_before(m, max(clock, m.line_start)) - free_before(m, m.settled + 1)
    return m.settled + 1 + count + m.lines_to_pass * (free_in_line(m) - 1)
