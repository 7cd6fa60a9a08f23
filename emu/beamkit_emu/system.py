"""What every machine has: a clock, a beam, memory, and a log of what it did."""

from typing import Annotated

from beamkit_emu.compiler import hot
from beamkit_emu.events import TraceState
from beamkit_emu.sound import SoundLog
from beamkit_emu.state import Bytes

MAX_FEATURES = 24
MISSING_ROM = MAX_FEATURES - 1  # a feature that any machine with a built-in system lacks
MAX_SOURCES = 16
MAX_TURN_WRITES = 16
STOP, HOLD = 1, 2  # the kinds of breakpoint


class Hold:
    """What a `HOLD` breakpoint does. The lists are by the low byte of the stack pointer."""

    location: int
    location_bits: int
    cycles: int
    progress: Annotated[list[int], 256]  # cycles so far
    # Without the first cycle, which bears any wait for WSYNC that the instruction would have had.
    clocks: Annotated[list[int], 256]
    fewest_clocks: int  # of any arrival


class Limits:
    """Where a run must stop."""

    breakpoints: Annotated[Bytes, 0x10000]
    hold: Hold
    deadline: int
    last_frame: int
    stop: int  # the `Stop` that ended it


class Trail:
    """The last of the program's instructions before the CPU went among other bytes, or 0."""

    instruction: int
    with_source: int  # the last that has a line of source
    is_interrupted: bool  # it had yet to run, and an interrupt led elsewhere
    returns_to: int


class Turn:
    """The turn of a loop that is being watched, and how it began. See `beamkit_emu.idling`."""

    jumps: int  # those back since it began. It is below 0 while none is being watched.
    failures: int  # watches since the last leap
    steady_until: int  # when something that it has read may change, or 0 if it will not repeat
    instruction: int
    clock: int
    stalled: int
    registers: int
    more_registers: int
    interrupt_state: int
    phase: int
    events: int
    to_count: int
    write_count: int
    addresses: Annotated[list[int], MAX_TURN_WRITES]
    old_bytes: Annotated[list[int], MAX_TURN_WRITES]


class System:
    sound_log: SoundLog
    trace: TraceState
    turn: Turn
    limits: Limits
    clock: int  # a snapshot is all the bytes from here on
    next_event: int  # the chips sleep until this clock, or until they are accessed
    speed: int  # 1 while the CPU has two cycles to each clock, so it shifts one to the other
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
    usual_stall: int  # one that comes so often that it is logged as a total for each instruction
    last_break: int  # 1 + the clock of the last stop at a breakpoint, so that a run can leave it
    # For each feature that the machine does not emulate, 1 + the last instruction to use it.
    unemulated: Annotated[list[int], MAX_FEATURES]
    memory: Annotated[Bytes, 0x10000]  # what the CPU sees, wherever nothing else answers
    marks: Annotated[Bytes, 0x10000]  # see `beamkit_emu.tracing.marks`; longer, where RAM has banks


@hot
def note_unemulated(m: System, feature: int) -> None:
    m.unemulated[feature] = m.instruction + 1
