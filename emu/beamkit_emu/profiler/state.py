"""The profiler's state: its shadow stack, its activations and its running totals."""

from typing import Annotated

from beamkit_asm.location import ADDRESS_BITS, BANK_BITS
from beamkit_emu.arrays import byte_at, item_at, set_item
from beamkit_emu.compiler import hot
from beamkit_emu.events import LOG_CAPACITY, Event, Kind
from beamkit_emu.profiler.hazard_totals import HazardTotals
from beamkit_emu.state import Bytes, Int32
from beamkit_emu.system import MAX_SOURCES

# What an address is to the profiler.
SYSTEM = 0x01  # part of the operating system
APPROXIMATE = 0x02  # a part that does not cost what the real one does
WATCHED = 0x04  # time it wherever it is reached
LABELLED = 0x08  # time it where an interrupt handler's own code reaches it
ANNOTATED = 0x10  # it has a `Rule`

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
    end_line: int
    deeper: int  # for a span: by how many interrupts its end is further in than its start
    stack: int
    nesting: int
    handler: int  # where the program's handler was entered, if this is part of one
    source: int
    latency: int
    latency_is_approximate: bool
    abandoned: bool
    unfinished: bool  # it was still open as the log ended
    call: int  # the serial number of the one that it is in
    outer_call: int  # the call in which this address was already open, in a recursion
    budget: int  # the rule that limits its cycles, or NONE
    is_over_budget: bool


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
    is_with_system: bool  # the operating system made this call, or the program has jumped into it
    # For an interrupt only.
    cycles: int
    entered: int  # the clock
    cause_is_known: bool  # the CPU itself acknowledged it, on the way in
    oldest: Request
    acknowledged: Request
    registers: int
    banks: int
    system: int
    first_handler: int
    has_waited: bool
    is_overrun: bool  # its source has been raised again, and is pending


class Profiler:
    """Locations are packed. All before `calls` is kept from one run's log to the next's."""

    find_handlers: bool
    ignores_cpu: bool  # so that it only adds up the machine's own hazards
    watched: int
    watched_bits: int  # those of a location that must be as in `watched`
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
    first_rule: Annotated[list[Int32], 0x10000]  # for each address that is ANNOTATED
    open_in_call: Annotated[list[int], 0x10000]
    open: Annotated[list[Activation], MAX_OPEN]
    finished: Annotated[list[Activation], MAX_FINISHED]
    # For the last log: the faults of handlers, and figures for each instruction.
    finding_count: int
    findings: Annotated[list[Event], LOG_CAPACITY]
    charged_to: Annotated[list[int], LOG_CAPACITY]  # itself, or the one that called the system
    routine_of: Annotated[list[int], LOG_CAPACITY]
    cycles_of: Annotated[list[Int32], LOG_CAPACITY]
    nesting_of: Annotated[list[Int32], LOG_CAPACITY]
    depth_after: Annotated[list[Int32], LOG_CAPACITY]
    hazard_totals: HazardTotals


@hot
def role_of(profiler: Profiler, location: int) -> int:
    """What is in a bank of RAM is the program's, whatever ROM shares its address."""
    role = byte_at(profiler.roles, location & ADDRESS_BITS)
    return role & ~(SYSTEM | APPROXIMATE) if location & BANK_BITS else role


@hot
def add_finding(profiler: Profiler, event: Event, kind: Kind, culprit: int, value: int) -> Event:
    """A hazard at the time of an event. Once the list is full, its last is replaced."""
    profiler.finding_count = min(profiler.finding_count + 1, LOG_CAPACITY)
    set_item(profiler.findings, profiler.finding_count - 1, event)
    finding = item_at(profiler.findings, profiler.finding_count - 1)
    finding.kind, finding.instruction, finding.value = kind.value, culprit, value
    return finding


@hot
def innermost_interrupt(profiler: Profiler) -> Call:
    """Call 0, if there is none."""
    return item_at(profiler.calls, item_at(profiler.calls, profiler.depth).interrupt)
