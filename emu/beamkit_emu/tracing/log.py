"""Adds events to the log."""

from beamkit_emu.arrays import byte_at, item_at
from beamkit_emu.clock import Stop, stop_run, sync_clock
from beamkit_emu.compiler import cold, hot
from beamkit_emu.events import LOG_CAPACITY, Event, Kind, Logging, StallCause
from beamkit_emu.system import MAX_SOURCES, System

LOG_MARGIN = 256  # more events than one instruction can cause


@hot
def reserve(m: System) -> int:
    """Give the index for one more event, and stop the run if the log is nearly full."""
    m.trace.event_count += 1
    if m.trace.event_count >= LOG_CAPACITY - LOG_MARGIN:
        stop_run(m, Stop.LOG_FULL)
    return m.trace.event_count - 1


@hot
def describe(m: System, event: Event, kind: Kind, address: int, value: int, detail: int) -> None:
    sync_clock(m)
    event.clock = m.clock
    event.kind = kind.value
    event.instruction = m.instruction
    event.speed = m.speed
    event.frame = m.frame
    event.line = m.line
    event.line_clock = m.clock - m.line_start
    event.address = address
    event.value = value
    event.detail = detail


@hot
def log(m: System, kind: Kind, address: int, value: int, detail: int) -> Event:
    event = item_at(m.trace.events, reserve(m))
    describe(m, event, kind, address, value, detail)
    return event


@hot
def log_stall(m: System, cause: StallCause, clocks: int) -> None:
    if m.trace.logging and not m.trace.skipping:
        log_at(Logging.HANDLERS, m, Kind.STALL, cause.value, clocks, 0)


@cold
def log_at(level: Logging, m: System, kind: Kind, address: int, value: int, detail: int) -> None:
    """Log an event if the level asks for it. An access to a watched address ends the run."""
    if m.trace.logging >= level:
        log(m, kind, address, value, detail)
        if kind == Kind.WRITE and byte_at(m.trace.write_breaks, address):
            stop_run(m, Stop.LOG_FULL)
        if kind == Kind.READ and byte_at(m.trace.read_breaks, address):
            stop_run(m, Stop.LOG_FULL)


@hot
def log_read(m: System, address: int, value: int) -> None:
    if m.trace.logging >= Logging.BUS:
        log_at(Logging.BUS, m, Kind.READ, address, value, 0)


@hot
def log_dma_write(m: System, address: int, value: int) -> None:
    """Log a write only if its address is watched, since one transfer may be longer than the log."""
    is_watched = m.trace.logging >= Logging.BUS and byte_at(m.trace.write_breaks, address) != 0
    if is_watched and m.trace.event_count < LOG_CAPACITY - LOG_MARGIN // 4:
        log_at(Logging.BUS, m, Kind.DMA_WRITE, address, value, 0)
        stop_run(m, Stop.LOG_FULL)


@hot
def log_hazard(m: System, kind: Kind, address: int, value: int, detail: int) -> None:
    log_hazard_of(m, m.instruction, kind, address, value, detail)


@cold
def log_hazard_of(
    m: System, culprit: int, kind: Kind, address: int, value: int, detail: int
) -> None:
    """Log a hazard, and blame an instruction that may have run earlier."""
    if m.trace.logging == Logging.HANDLERS:
        log(m, kind, address, value, detail).instruction = culprit


@cold
def change_requests(m: System, requests: int, when: int) -> None:
    """Set which sources are requesting an interrupt, and log each change."""
    for source in range(MAX_SOURCES):
        if not (requests ^ m.requests) >> source:
            break
        if (requests & ~m.requests) >> source & 1:
            m.requested_at[source] = when
            log_at(Logging.HANDLERS, m, Kind.REQUEST, 0, source, m.clock - when)
        elif (m.requests & ~requests) >> source & 1:
            log_at(Logging.HANDLERS, m, Kind.RELEASE, 0, source, 0)
    m.requests = requests


@cold
def log_repeats(m: System, sources: int) -> None:
    """Log each source that was raised again while it was still pending."""
    for source in range(MAX_SOURCES):
        if sources >> source & 1:
            log_at(Logging.HANDLERS, m, Kind.REPEAT, 0, source, 0)
