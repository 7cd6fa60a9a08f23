"""What every machine has: a clock, a beam, memory, and a log of what it did."""

from typing import Annotated

from beamkit_emu.compiler import hot
from beamkit_emu.events import TraceState
from beamkit_emu.sound import SoundLog
from beamkit_emu.state import Bytes

MAX_FEATURES = 24  # that a machine can report as not emulated
MISSING_ROM = MAX_FEATURES - 1  # the unemulated feature that every built-in operating system shares
MAX_SOURCES = 16  # of interrupts
MAX_ITERATION_WRITES = 16
STOP, HOLD = 1, 2  # the kinds of breakpoint


class Hold:
    """The settings and results of a `HOLD` breakpoint. See `beamkit_emu.tracing.holds`.

    An interrupt may reach the same instruction during a hold, so the lists have an entry for each
    low byte of the stack pointer.
    """

    location: int
    location_bits: int  # the mask of the bits of `location` that must match
    cycles: int  # to hold the CPU for
    progress: Annotated[list[int], 256]  # cycles so far
    # Without the first cycle, which bears any wait for WSYNC that the instruction would have had.
    clocks: Annotated[list[int], 256]
    fewest_clocks: int  # the least of `clocks`, over every time that the instruction was held


class Limits:
    """Where a run must stop."""

    breakpoints: Annotated[Bytes, 0x10000]
    hold: Hold
    deadline: int
    last_frame: int
    stop: int  # the `Stop` that ended it


class Trail:
    """Where the CPU last left the program's code, which is what a crash is blamed on."""

    instruction: int  # the last of the program's to run, or 0
    with_source: int  # the last that has a line of source
    is_interrupted: bool  # it had yet to run, and an interrupt led elsewhere
    returns_to: int  # the address that the interrupt will return to


class Iteration:
    """The iteration of a loop that is being watched. See `beamkit_emu.loop_skipping`."""

    jumps: int  # backward jumps since it began. Below 0, it counts off a pause in watching.
    failures: int  # loops watched in vain since the last skip
    steady_until: int  # when something that it has read may change, or 0 if it will not repeat
    # These are the state as the iteration began.
    instruction: int
    clock: int
    stalled: int
    registers: int
    more_registers: int
    interrupt_state: int
    phase: int
    events: int  # how many were in the log
    counted_jumps: int  # see `counted_jumps_left`
    write_count: int  # the addresses that it has written, and what each held before
    addresses: Annotated[list[int], MAX_ITERATION_WRITES]
    old_bytes: Annotated[list[int], MAX_ITERATION_WRITES]


class System:
    """The fields before `clock` belong to whoever watches the run, and are not saved."""

    sound_log: SoundLog
    trace: TraceState
    iteration: Iteration
    limits: Limits
    clock: int  # a snapshot is all the bytes from here on
    next_event: int  # the chips sleep until this clock, or until they are accessed
    speed: int  # log2 of the CPU's cycles in a clock, so 1 at double speed and otherwise 0
    frame: int  # frames completed
    line: int
    line_start: int  # the clock at which this line began
    instruction: int  # the packed location of the one that is running
    overlay_bits: int  # that location's overlay
    code_mark: int  # that instruction's mark, if it is code
    trail: Trail
    interrupted_trails: Annotated[list[Trail], 256]  # by the low byte of the stack pointer
    # For the outermost interrupt that is open: the stack pointer before it, or 0, and its clock.
    interrupted_stack: int
    interrupted_at: int
    requests: int  # a bit for each source that is requesting an interrupt
    requested_at: Annotated[list[int], MAX_SOURCES]
    usual_stall: int  # a `StallCause` so frequent that it is logged as a total for each instruction
    last_break: int  # 1 + the clock of the last stop at a breakpoint, so that a run can leave it
    # For each feature that the machine does not emulate, 1 + the last instruction to use it.
    unemulated: Annotated[list[int], MAX_FEATURES]
    memory: Annotated[Bytes, 0x10000]  # what the CPU sees, wherever nothing else answers
    marks: Annotated[Bytes, 0x10000]  # see `beamkit_emu.tracing.marks`; longer, where RAM has banks


@hot
def note_unemulated(m: System, feature: int) -> None:
    """Record that the present instruction has used a feature that the machine lacks."""
    m.unemulated[feature] = m.instruction + 1
