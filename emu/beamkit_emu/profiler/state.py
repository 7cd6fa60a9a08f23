"""What the profiler knows."""

from typing import Annotated

from beamkit_emu.arrays import item_at
from beamkit_emu.compiler import hot
from beamkit_emu.state import Bytes, Int32
from beamkit_emu.system import LOG_CAPACITY, MAX_SOURCES, Event

# What an address is to the profiler.
SYSTEM = 0x01  # part of the operating system
APPROXIMATE = 0x02  # a part that does not cost what the real one does
WATCHED = 0x04  # time it wherever it is reached
LABELLED = 0x08  # time it where an interrupt handler's own code reaches it

NONE = -1
MAIN = -2  # in place of a routine: what was running before any call that the log shows
MAX_DEPTH = 256
MAX_OPEN = 2048
MAX_FINISHED = 4 * LOG_CAPACITY


class Activation:
    """While one is open, `cycles`, `system` and `approximate` hold the totals at its start."""

    address: int
    start: int
    end: int
    cycles: int
    system: int
    approximate: int
    frame: int
    line: int
    line_clock: int
    stack: int
    nesting: int
    handler: int  # where the program's handler was entered, if this is part of one
    source: int
    latency: int
    latency_is_approximate: bool
    abandoned: bool
    outer_call: int  # the call in which this address was already open, in a recursion


class Request:
    source: int
    raised: int
    approximate: int  # the profiler's total when it was raised


class Call:
    serial: int
    site: int
    stack: int  # the stack pointer before the call, and so after its return
    first_open: int
    handler: int
    interrupt: int  # the depth of the innermost interrupt, or 0
    routine: int  # where the program was entered
    latest: int  # its last instruction in this interrupt, or outside any
    # For an interrupt only.
    cycles: int
    entered: int  # the clock
    cause_is_known: bool  # the CPU itself acknowledged it, on the way in
    oldest: Request
    acknowledged: Request
    registers: int
    system: int
    first_handler: int
    has_waited: bool
    is_overrun: bool  # its source has been raised again, and is pending


class Profiler:
    find_handlers: bool
    watched_bank: int  # or 0 for any
    # The machine between the last instruction and the next.
    clock: int
    frame: int
    line: int
    line_clock: int
    stack: int
    system_passed_control: bool
    stalled: int
    nesting: int
    # Running totals. `cycles` is wound back when an interrupt ends, so no activation has its cost.
    cycles: int
    system: int
    approximate: int
    serial: int
    depth: int  # call 0 stands for all that were made before the log began
    guessed: bool  # an activation ended in a call that was made before the log began
    open_count: int
    finished_count: int
    pending: Annotated[list[Request], MAX_SOURCES]
    calls: Annotated[list[Call], MAX_DEPTH]
    roles: Annotated[Bytes, 0x10000]
    open_in_call: Annotated[list[int], 0x10000]
    open: Annotated[list[Activation], MAX_OPEN]
    finished: Annotated[list[Activation], MAX_FINISHED]
    # For the last log: the faults of handlers, and figures for each instruction.
    finding_count: int
    findings: Annotated[list[Event], LOG_CAPACITY]
    payer_of: Annotated[list[Int32], LOG_CAPACITY]  # itself, or the one that called the system
    routine_of: Annotated[list[Int32], LOG_CAPACITY]
    cycles_of: Annotated[list[Int32], LOG_CAPACITY]
    nesting_of: Annotated[list[Int32], LOG_CAPACITY]


@hot
def innermost_interrupt(profiler: Profiler) -> Call:
    """Call 0, if there is none."""
    return item_at(profiler.calls, item_at(profiler.calls, profiler.depth).interrupt)
