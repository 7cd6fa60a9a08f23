"""When the board's chips wake, and the 1 MHz clock stretching, during which they may."""

from beamkit_emu.chips import via6522
from beamkit_emu.clock import sleep_until
from beamkit_emu.compiler import cold, hot
from beamkit_emu.events import StallCause
from beamkit_emu.machines.bbc import peripherals, pins, video, video_sleep
from beamkit_emu.machines.bbc.board import Board
from beamkit_emu.state import NEVER
from beamkit_emu.tracing.log import log_stall


@hot
def reach(m: Board, is_slow: bool) -> None:
    """Bring the chips up to the end of a bus cycle, which a slow chip stretches."""
    # The access takes one whole 1 MHz cycle, and may have to wait for the next to start.
    stall = 2 - (m.clock & 1) if is_slow else 0
    if is_slow:
        log_stall(m, StallCause.STRETCH, stall)
    end = m.clock + stall
    # Clock by clock, so that an interrupt is logged when it is raised.
    for clock in range(max(m.clock, m.next_event), end + 1):
        m.clock = clock
        wake(m)
    m.clock = end


@cold
def wake(m: Board) -> None:
    peripherals.pass_irq_to_cpu(m)
    if m.clock >= m.video.due or (m.trace.logging and m.clock >= m.video.line_due):
        video.catch_up(m)
    if m.clock >= m.keyboard_due:
        peripherals.update_keyboard(m)
    pins.wake_other_chips(m)
    via6522.catch_up(m.system_via, m.clock)
    via6522.catch_up(m.user_via, m.clock)
    peripherals.update_requests(m)


@cold
def schedule_wake(m: Board) -> None:
    peripherals.update_requests(m)
    sleep_until(m, min(peripherals.next_event(m), video_due(m)))


@hot
def video_due(m: Board) -> int:
    """Each event in the log says which line it was on, so a log that is busy needs each line."""
    if not m.trace.logging:
        return m.video.due
    if not m.trace.skipping or m.video.line_clocks == NEVER:
        return m.video.line_due
    return min(m.video.due, max(m.video.line_due, peripherals.before_repeat(m)))


def settle(m: Board) -> None:
    """An event is about to be logged, and more may follow."""
    if m.trace.skipping:
        video_sleep.count_lines_ahead(m)
        m.next_event = min(m.next_event, m.video.line_due)
