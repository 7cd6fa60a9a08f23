"""What every machine has: a clock, a beam, a reason to stop, and a log of what it did."""

from enum import IntEnum
from typing import Annotated

from beamkit_asm.isa.flow import Flow
from beamkit_emu.arrays import byte_at, item_at, set_item
from beamkit_emu.compiler import cold, hot
from beamkit_emu.state import Bytes, Int32

LOG_CAPACITY = 4096
LOG_MARGIN = 256  # more events than one instruction can cause
MAX_FEATURES = 16
MAX_SOURCES = 16
MAX_SUSPECTS = 32


class Stop(IntEnum):
    """Why compiled code returned."""

    DEADLINE = 0
    LAST_FRAME = 1
    BREAKPOINT = 2
    LOG_FULL = 3
    JAMMED = 4


class Logging(IntEnum):
    """How much goes into the log. Each level includes those before it."""

    OFF = 0
    HANDLERS = 1  # interrupts, and instructions in handlers. Hazards are sought at this level only.
    INSTRUCTIONS = 2
    BUS = 3


class Kind(IntEnum):
    """An event's kind, and what its `address`, `value` and `detail` hold."""

    INSTRUCTION = 0  # logged as it ends: the next one's address, its Flow, the stack pointer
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
    UNWRITTEN_READ = 12  # the address, -, -
    DATA_EXECUTED = 13  # the address, its mark, -
    STACK_WRAP = 14  # -, whether it was a push, -
    # Those that the profiler finds. The `address` of each is the handler's.
    CLOBBER = 15  # -, a bit for each byte of `Event.registers` that changed, -
    UNACKNOWLEDGED = 16  # -, the interrupt source, -
    OVERRUN = 17  # the same


class Hold(IntEnum):
    """What kept the CPU from running."""

    STRETCH = 0  # a slow chip
    DMA = 1
    WSYNC = 2
    HALT = 3  # its own HALT or WAI


class Event:
    clock: int
    kind: Int32
    instruction: Int32  # the location of the instruction that was running
    frame: Int32
    line: Int32
    line_clock: Int32
    address: Int32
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
    skipping: bool  # instructions are being left out, until the next interrupt
    handler_stack: int  # the stack pointer at which the outermost handler will have returned, or 0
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
    events: Annotated[list[Event], LOG_CAPACITY]


class System:
    probe: Probe  # first, so that a snapshot is simply all the bytes after it
    clock: int
    next_event: int  # the chips sleep until this clock, or until they are accessed
    frame: int  # frames completed
    line: int
    line_start: int
    instruction: int  # its location: its address, with its bank from bit 16 up if ROM is switched
    requests: int  # a bit for each source that is requesting an interrupt
    requested_at: Annotated[list[int], MAX_SOURCES]
    usual_hold: int  # one that comes so often that it is logged as a total for each instruction
    last_break: int  # 1 + the clock of the last stop at a breakpoint, so that a run can leave it
    # For each feature that the machine does not emulate, 1 + the last instruction to use it.
    unemulated: Annotated[list[int], MAX_FEATURES]
    memory: Annotated[Bytes, 0x10000]  # what the CPU sees, wherever nothing else answers
    marks: Annotated[Bytes, 0x10000]  # see `beamkit_emu.checks`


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
def log_instruction(m: System, pc: int, flow: int, stack: int, opcode: int) -> Event:
    """Where only handlers are wanted, the log stops as the outermost returns."""
    probe = m.probe
    if probe.stolen:
        log(m, Kind.STALL, m.usual_hold, probe.stolen, 1)
        probe.stolen = 0
    event = log(m, Kind.INSTRUCTION, pc, flow, stack)
    event.opcode = opcode
    probe.epoch += flow >= Flow.JUMP_INDIRECT or stack != probe.logged_stack
    probe.logged_stack, probe.is_behind = stack, False
    set_item(
        probe.logged_in, m.instruction & 0xFFFF, probe.epoch if flow < Flow.JUMP_INDIRECT else 0
    )
    if stack >= probe.handler_stack and (flow == Flow.RETURN or not probe.handler_stack):
        probe.skipping = probe.logging == Logging.HANDLERS
    return event


@hot
def only_goes_round(m: System, pc: int, stack: int) -> bool:
    """Whether this is a loop that has been logged once, which is all that timing needs."""
    probe = m.probe
    is_known = item_at(probe.logged_in, m.instruction & 0xFFFF) == probe.epoch
    if is_known and item_at(probe.logged_in, pc) == probe.epoch and stack == probe.logged_stack:
        probe.is_behind = probe.logging == Logging.HANDLERS
        return probe.is_behind
    return False


@cold
def resume_log(m: System, pc: int, stack: int) -> None:
    """Call this as an interrupt starts. One event stands for all that was left out."""
    probe = m.probe
    if probe.skipping:
        log(m, Kind.INSTRUCTION, pc, Flow.NEXT.value, stack)
        probe.skipping, probe.handler_stack, probe.stolen = False, 0, 0
    elif probe.is_behind:
        log_instruction(m, pc, Flow.NEXT.value, stack, 0)
    probe.handler_stack = max(probe.handler_stack, stack, 1)


@hot
def log_stall(m: System, cause: Hold, clocks: int) -> None:
    if m.probe.logging and not m.probe.skipping:
        log_at(Logging.HANDLERS, m, Kind.STALL, cause.value, clocks, 0)


@cold
def log_at(level: Logging, m: System, kind: Kind, address: int, value: int, detail: int) -> None:
    if m.probe.logging >= level:
        log(m, kind, address, value, detail)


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
