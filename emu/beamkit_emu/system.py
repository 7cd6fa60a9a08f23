"""What every machine has: a clock, a beam, a reason to stop, and a log of what it did."""

from enum import IntEnum
from typing import Annotated

from beamkit_emu.arrays import byte_at, item_at
from beamkit_emu.compiler import cold, hot
from beamkit_emu.state import Bytes, Int32

LOG_CAPACITY = 4096
LOG_MARGIN = 256  # more events than one instruction can cause
MAX_FEATURES = 24
MISSING_ROM = MAX_FEATURES - 1  # a feature that any machine with a built-in system lacks
MAX_SOURCES = 16
MAX_SUSPECTS = 32


class Stop(IntEnum):
    """Why compiled code returned."""

    DEADLINE = 0
    LAST_FRAME = 1
    BREAKPOINT = 2
    LOG_FULL = 3
    JAMMED = 4
    UNKNOWN_CODE = 5  # see `beamkit_emu.trail`


class Logging(IntEnum):
    """How much goes into the log. Each level includes those before it."""

    OFF = 0
    HANDLERS = 1  # interrupts, handlers and annotated code. Hazards are sought at this level only.
    INSTRUCTIONS = 2
    BUS = 3


class Kind(IntEnum):
    """An event's kind, and what its `address`, `value` and `detail` hold."""

    INSTRUCTION = 0  # logged as it ends: the next one's location, its Flow, the stack pointer
    READ = 1  # the address, the byte, -
    WRITE = 2  # the address, the byte, whether the beam was in the blank
    STALL = 3  # the Hold, the clocks that the CPU was held for, whether it is a total
    REQUEST = 4  # -, the interrupt source that a chip raised, how many clocks ago
    RELEASE = 5  # -, the interrupt source that was acknowledged, -
    IDLE = 6  # a cycle with no access: -, -, -
    REPEAT = 7  # -, an interrupt source that was raised while it was still pending, -
    # Hazards.
    LOST_READ = 8  # the address, the byte, how many clocks too late it was
    LOST_WRITE = 9  # the same
    TORN_LINE = 10  # the register, -, whether a handler wrote it
    ODD_FRAME = 11  # -, its length in clocks, and in lines
    UNWRITTEN_READ = 12  # the location, -, -
    DATA_EXECUTED = 13  # the location, its mark, -
    STACK_WRAP = 14  # -, whether it was a push, -
    # Those that the profiler finds. The `address` of the first three is the handler's location.
    CLOBBER = 15  # -, a bit for each byte of `Event.registers` that changed, -
    UNACKNOWLEDGED = 16  # -, the interrupt source, -
    OVERRUN = 17  # the same
    BROKEN_ANNOTATION = 18  # where the CPU went next, the rule, -


class Hold(IntEnum):
    """What kept the CPU from running."""

    STRETCH = 0  # a slow chip
    DMA = 1
    WSYNC = 2
    HALT = 3  # its own HALT or WAI


class Event:
    """Its locations are packed, as `beamkit_asm.location` has it."""

    clock: int
    instruction: int  # the location of the instruction that was running
    address: int
    kind: Int32
    frame: Int32
    line: Int32
    line_clock: Int32
    value: Int32
    detail: Int32
    opcode: Int32  # of an instruction, as its CPU's decoder numbers it
    registers: int  # after a return or an interrupt: a byte for each that a handler must keep


class Probe:
    """What watches and halts a machine. It cannot change what the machine does."""

    deadline: int
    last_frame: int
    stop: int
    logging: int
    skipping: bool  # instructions are being left out, until a handler or annotated code runs
    handler_stack: int  # the stack pointer at which the outermost handler will have returned, or 0
    routine_stack: int  # the same for the outermost routine with annotated code
    stolen: int  # clocks lost to `System.usual_hold` since the last instruction was logged
    # An epoch ends at each call, return and move of the stack pointer.
    epoch: int
    logged_stack: int
    is_behind: bool  # a loop's turns are being left out, and the next event will stand for them
    logged_in: Annotated[list[int], 0x10000]  # for each address, the epoch
    event_count: int
    hazard_count: int  # it is never reset
    suspect_count: int
    suspects: Annotated[list[Event], MAX_SUSPECTS]
    breakpoints: Annotated[Bytes, 0x10000]
    write_breaks: Annotated[Bytes, 0x10000]  # a logged write to one of these ends the log
    has_program: bool
    claims: Annotated[Bytes, 0x10000]  # see `beamkit_emu.marks`
    events: Annotated[list[Event], LOG_CAPACITY]


class Trail:
    """The last of the program's instructions before the CPU went among other bytes, or 0."""

    instruction: int
    with_source: int  # the last that has a line of source
    is_interrupted: bool  # it had yet to run, and an interrupt led elsewhere
    returns_to: int


class System:
    probe: Probe  # first, so that a snapshot is simply all the bytes after it
    clock: int
    next_event: int  # the chips sleep until this clock, or until they are accessed
    frame: int  # frames completed
    line: int
    line_start: int
    instruction: int  # its packed location
    overlay_bits: int  # of that
    code_mark: int  # its mark, if it is code
    trail: Trail
    interrupted_trails: Annotated[list[Trail], 256]  # by the low byte of the stack pointer
    # For the outermost interrupt that is open: the stack pointer before it, or 0, and its clock.
    interrupted_stack: int
    interrupted_at: int
    requests: int  # a bit for each source that is requesting an interrupt
    requested_at: Annotated[list[int], MAX_SOURCES]
    usual_hold: int  # one that comes so often that it is logged as a total for each instruction
    last_break: int  # 1 + the clock of the last stop at a breakpoint, so that a run can leave it
    # For each feature that the machine does not emulate, 1 + the last instruction to use it.
    unemulated: Annotated[list[int], MAX_FEATURES]
    memory: Annotated[Bytes, 0x10000]  # what the CPU sees, wherever nothing else answers
    marks: Annotated[Bytes, 0x10000]  # see `beamkit_emu.marks`; longer, where RAM has banks


@hot
def halt(m: System, reason: Stop) -> None:
    """Return to Python when the current instruction ends."""
    m.probe.stop = max(m.probe.stop, reason.value)
    m.probe.deadline = 0


@hot
def reserve(m: System) -> int:
    """The place in the log for one more event."""
    m.probe.event_count += 1
    if m.probe.event_count >= LOG_CAPACITY - LOG_MARGIN:
        halt(m, Stop.LOG_FULL)
    return m.probe.event_count - 1


@hot
def describe(m: System, event: Event, kind: Kind, address: int, value: int, detail: int) -> None:
    event.clock = m.clock
    event.kind = kind.value
    event.instruction = m.instruction
    event.frame = m.frame
    event.line = m.line
    event.line_clock = m.clock - m.line_start
    event.address = address
    event.value = value
    event.detail = detail


@hot
def log(m: System, kind: Kind, address: int, value: int, detail: int) -> Event:
    event = item_at(m.probe.events, reserve(m))
    describe(m, event, kind, address, value, detail)
    return event


@hot
def log_stall(m: System, cause: Hold, clocks: int) -> None:
    if m.probe.logging and not m.probe.skipping:
        log_at(Logging.HANDLERS, m, Kind.STALL, cause.value, clocks, 0)


@cold
def log_at(level: Logging, m: System, kind: Kind, address: int, value: int, detail: int) -> None:
    if m.probe.logging >= level:
        log(m, kind, address, value, detail)
        if kind == Kind.WRITE and byte_at(m.probe.write_breaks, address):
            halt(m, Stop.LOG_FULL)


@hot
def log_hazard(m: System, kind: Kind, address: int, value: int, detail: int) -> None:
    log_hazard_of(m, m.instruction, kind, address, value, detail)


@cold
def log_hazard_of(
    m: System, culprit: int, kind: Kind, address: int, value: int, detail: int
) -> None:
    if m.probe.logging == Logging.HANDLERS:
        m.probe.hazard_count += 1
        log(m, kind, address, value, detail).instruction = culprit


@hot
def at_breakpoint(m: System, address: int) -> bool:
    """Halt before an instruction, unless the last run has only just halted there."""
    if not byte_at(m.probe.breakpoints, address) or m.last_break == m.clock + 1:
        return False
    m.last_break = m.clock + 1
    halt(m, Stop.BREAKPOINT)
    return True


@hot
def sleep_until(m: System, clock: int) -> None:
    """Bus cycles are logged on a machine's slow path, so nothing sleeps while they are wanted."""
    m.next_event = 0 if m.probe.logging >= Logging.BUS else clock


@cold
def change_requests(m: System, requests: int, when: int) -> None:
    for source in range(MAX_SOURCES):
        if (requests & ~m.requests) >> source & 1:
            m.requested_at[source] = when
            log_at(Logging.HANDLERS, m, Kind.REQUEST, 0, source, m.clock - when)
        elif (m.requests & ~requests) >> source & 1:
            log_at(Logging.HANDLERS, m, Kind.RELEASE, 0, source, 0)
    m.requests = requests


@cold
def log_repeats(m: System, sources: int) -> None:
    for source in range(MAX_SOURCES):
        if sources >> source & 1:
            log_at(Logging.HANDLERS, m, Kind.REPEAT, 0, source, 0)


@hot
def end_frame(m: System) -> None:
    m.frame += 1
    if m.frame >= m.probe.last_frame:
        halt(m, Stop.LAST_FRAME)


@hot
def note_unemulated(m: System, feature: int) -> None:
    m.unemulated[feature] = m.instruction + 1
