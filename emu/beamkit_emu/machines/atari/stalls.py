"""The cycles that ANTIC steals. It stops the CPU's clock, on reads and writes alike.

For speed, an access to plain memory adds one to the clock, whatever has been stolen before it. So
the clock lags, and counts only the CPU's cycles since `Board.synced_to`. This is exact because the
line's plan lists every free cycle: when the true time is needed, `sync_clock` looks it up there.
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
def clock_of_free_cycle(m: Board, count: int) -> int:
    """The clock of the CPU's cycle that follows `count` others in this line, or the line's end."""
    return m.line_start + byte_at(m.antic.plan.free_cycles, count)


@hot
def free_in_line(m: Board) -> int:
    return byte_at(m.antic.plan.free_before, LINE_CYCLES)


@hot
def sync_clock(m: Board) -> None:
    if m.clock > m.synced_to:
        count = free_before(m, m.synced_to + 1) + m.clock - m.synced_to - 1
        if m.lines_to_cross and count >= free_in_line(m):
            count = cross_lines(m, count)
        stall_until(m, clock_of_free_cycle(m, count))


@cold
def cross_lines(m: Board, count: int) -> int:
    """Start each quiet line that the CPU has run into. Gives its cycles in the last of them."""
    while m.lines_to_cross and count >= free_in_line(m):
        count, m.lines_to_cross = count - free_in_line(m), m.lines_to_cross - 1
        video.next_line(m)
    return count


@hot
def stall_until(m: Board, clock: int) -> int:
    """Move the clock on, and count that as stolen. Gives the clocks that were."""
    stolen = clock - m.clock
    m.clock = m.synced_to = clock
    m.trace.stalled += stolen
    m.next_event += stolen
    return stolen


@hot
def wait_for_free_cycle(m: Board) -> int:
    """Stall until a free cycle or the end of the line. Gives the clocks that it took."""
    return stall_until(m, clock_of_free_cycle(m, free_before(m, m.clock)))


@hot
def lagging_clock(m: Board, clock: int) -> int:
    """What the lagging clock will show at a true clock of this line, plus `lines_to_cross` lines.

    The answer may be early, which is harmless, but is never late. A quiet line leaves the CPU at
    least as many cycles as this line does, less one for the missiles.
    """
    count = free_before(m, max(clock, m.line_start)) - free_before(m, m.synced_to + 1)
    return m.synced_to + 1 + count + m.lines_to_cross * (free_in_line(m) - 1)
