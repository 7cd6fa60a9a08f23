"""When a run stops, and when the chips wake."""

from enum import IntEnum

from beamkit_emu.arrays import byte_at
from beamkit_emu.compiler import hot, pin
from beamkit_emu.events import Logging
from beamkit_emu.system import HOLD, System


class Stop(IntEnum):
    """Why compiled code returned."""

    DEADLINE = 0
    LAST_FRAME = 1
    BREAKPOINT = 2
    LOG_FULL = 3
    JAMMED = 4
    UNKNOWN_CODE = 5  # see `beamkit_emu.tracing.trail`


@hot
def stop_run(m: System, reason: Stop) -> None:
    """Return to Python when the current instruction ends."""
    m.limits.stop = max(m.limits.stop, reason.value)
    m.limits.deadline = 0


@pin
def sync_clock(m: System) -> None:
    """Bring the clock up to date. Call this before storing the clock or `TraceState.stalled`.

    Between events, a machine may count only the CPU's cycles or leave the line's number stale. It
    wires this pin to make up the difference.
    """


@pin
def hold(m: System) -> bool:
    """Act on a `HOLD` breakpoint. True while the CPU is held. See `beamkit_emu.tracing.holds`."""
    return False


@hot
def at_breakpoint(m: System, address: int) -> bool:
    """Whether the instruction at an address must not run yet.

    A breakpoint does not stop a run that begins on it, or no run could ever get past one.
    """
    kind = byte_at(m.limits.breakpoints, address)
    if not kind:
        return False
    sync_clock(m)
    if kind == HOLD:
        return hold(m)
    if m.last_break == m.clock + 1:
        return False
    m.last_break = m.clock + 1
    stop_run(m, Stop.BREAKPOINT)
    return True


@hot
def end_frame(m: System) -> None:
    m.frame += 1
    if m.frame >= m.limits.last_frame:
        stop_run(m, Stop.LAST_FRAME)


@hot
def sleep_until(m: System, clock: int) -> None:
    """Let the chips sleep until a clock, unless bus cycles are being logged.

    Only a machine's slow path logs bus cycles, and an event that is always due forces that path.
    """
    m.next_event = 0 if m.trace.logging >= Logging.BUS else clock
