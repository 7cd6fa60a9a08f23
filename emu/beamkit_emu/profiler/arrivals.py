"""Notes each arrival at a label, and each stretch in which the CPU may have been waiting.

It reads a log after the profiler has. A *streak* is a branch that goes the same way again and again
at short intervals. Whether that was a wait or work is for Python to find out.
"""

from typing import Annotated

from beamkit_asm.isa.flow import Flow
from beamkit_asm.location import ADDRESS_BITS
from beamkit_emu.arrays import item_at, set_item
from beamkit_emu.compiler import cold, hot
from beamkit_emu.events import LOG_CAPACITY, Event, Kind, StallCause, TraceState
from beamkit_emu.profiler.state import APPROXIMATE, NONE, SYSTEM, Profiler, role_of

LEVELS = 4  # of nesting: the main program, and interrupts within interrupts
LABELS = 2
LONGEST_TURN = 400  # instructions, which is enough to ask an operating system for a key
CAPACITY = 8 * LOG_CAPACITY


class Moment:
    """The machine between two instructions, with running totals. Lists are by level."""

    labels: int  # a bit for each that is reached here
    clock: int
    frame: int
    line: int
    line_clock: int
    level: int
    system: int
    approximate: int
    clocks: Annotated[list[int], LEVELS]
    cycles: Annotated[list[int], LEVELS]


class Streak:
    """From the start of the branch's first run to the start of the run that goes the other way."""

    location: int  # NONE for a halt
    outcome: int  # the address that it keeps going to
    stack: int
    level: int
    turns: int
    start: int
    end: int
    own_start: int  # those two, counting only the clocks at its level
    own_end: int
    before_last_turn: int  # the clock just after the branch
    before_previous_turn: int
    steps: int  # the level's total, as the last turn began
    woken: int  # and when its last halt had ended
    is_bare_halt: bool  # the last turn was a halt and a test, and no more


class Arrivals:
    labels: Annotated[list[int], LABELS]
    label_bits: Annotated[list[int], LABELS]
    frame_clocks: int  # a little less than a frame
    finds_waits: bool
    now: Moment
    stack: int
    is_halted: bool
    jumped_to_itself: Annotated[list[int], LEVELS]  # 1 + its location
    steps: Annotated[list[int], LEVELS]
    woken: Annotated[list[int], LEVELS]
    moment_count: int
    streak_count: int
    frame_count: int
    moments: Annotated[list[Moment], CAPACITY]
    streaks: Annotated[list[Streak], CAPACITY]
    frame_starts: Annotated[list[int], CAPACITY]
    open: Annotated[list[Streak], 0x10000]  # by the branch's address


LONGEST_BARE_HALT = 8  # instructions


def is_nearly_full(found: Arrivals) -> bool:
    return max(found.moment_count, found.streak_count, found.frame_count) > CAPACITY - LOG_CAPACITY


@cold
def read_log(found: Arrivals, profiler: Profiler, trace: TraceState) -> None:
    for index in range(trace.event_count):
        event = item_at(trace.events, index)
        if event.kind == Kind.INSTRUCTION:
            found.now.level = min(item_at(profiler.nesting_of, index), LEVELS - 1)
            instruction(found, event)
            advance(found, event, item_at(profiler.cycles_of, index))
            role, now = role_of(profiler, event.instruction), found.now
            if role & SYSTEM and event.value != Flow.INTERRUPT:
                now.system += event.clock - now.clock
                now.approximate += event.clock - now.clock if role & APPROXIMATE else 0
            now.clock, found.stack, found.is_halted = event.clock, event.detail, False
        elif event.kind == Kind.STALL and event.address == StallCause.HALT:
            found.is_halted = True


@hot
def instruction(found: Arrivals, event: Event) -> None:
    level = found.now.level
    if event.value == Flow.INTERRUPT:  # no streak goes on from one handler into the next
        set_item(found.steps, level, item_at(found.steps, level) + LONGEST_TURN)
        set_item(found.jumped_to_itself, level, 0)
        return
    is_stuck = item_at(found.jumped_to_itself, level) == event.instruction + 1
    if found.is_halted or is_stuck:
        if found.finds_waits:
            halt(found, event)
        return
    set_item(found.steps, level, item_at(found.steps, level) + 1)
    is_to_itself = event.value == Flow.JUMP and (event.address ^ event.instruction) & 0xFFFF == 0
    set_item(found.jumped_to_itself, level, event.instruction + 1 if is_to_itself else 0)
    arrive(found, event.instruction)
    if found.finds_waits and event.value != Flow.NEXT:
        branch(found, event)


@hot
def advance(found: Arrivals, event: Event, cycles: int) -> None:
    now = found.now
    set_item(now.clocks, now.level, item_at(now.clocks, now.level) + event.clock - now.clock)
    set_item(now.cycles, now.level, item_at(now.cycles, now.level) + cycles)
    if event.frame != now.frame:
        set_item(found.frame_starts, found.frame_count, event.clock)
        found.frame_count += 1
    now.frame, now.line, now.line_clock = event.frame, event.line, event.line_clock


@hot
def arrive(found: Arrivals, location: int) -> None:
    found.now.labels = 0
    for label in range(LABELS):
        if location & item_at(found.label_bits, label) == item_at(found.labels, label):
            found.now.labels |= 1 << label
    if found.now.labels:
        set_item(found.moments, found.moment_count, found.now)
        found.moment_count += 1


@cold
def halt(found: Arrivals, event: Event) -> None:
    now = found.now
    own = item_at(now.clocks, now.level)
    streak = item_at(found.streaks, max(found.streak_count - 1, 0))
    if not found.streak_count or streak.location != NONE or streak.end != now.clock:
        streak = item_at(found.streaks, found.streak_count)
        found.streak_count += 1
        streak.location, streak.level = NONE, now.level
        streak.start, streak.own_start = now.clock, own
    streak.end, streak.own_end = event.clock, own + event.clock - now.clock
    set_item(found.woken, now.level, event.clock)


@hot
def branch(found: Arrivals, event: Event) -> None:
    """A call or a return that is not taken is logged as a branch, so one that is ends a streak."""
    now, streak = found.now, item_at(found.open, event.instruction & ADDRESS_BITS)
    if event.value != Flow.BRANCH and not streak.turns:
        return
    outcome, own = event.address & ADDRESS_BITS, item_at(now.clocks, now.level)
    if not goes_on(found, streak, event.instruction):
        streak.turns = 0
    elif outcome != streak.outcome:
        streak.end, streak.own_end = now.clock, own
        is_short = item_at(found.steps, now.level) - streak.steps <= LONGEST_BARE_HALT
        streak.is_bare_halt = is_short and item_at(found.woken, now.level) != streak.woken
        set_item(found.streaks, found.streak_count, streak)
        found.streak_count += 1
        streak.turns = 0
    if event.value != Flow.BRANCH:
        return
    if not streak.turns:
        streak.location, streak.outcome = event.instruction, outcome
        streak.stack, streak.level = found.stack, now.level
        streak.start, streak.own_start = now.clock, own
    streak.turns += 1
    streak.before_previous_turn, streak.before_last_turn = streak.before_last_turn, event.clock
    streak.steps, streak.woken = item_at(found.steps, now.level), item_at(found.woken, now.level)


@hot
def goes_on(found: Arrivals, streak: Streak, location: int) -> bool:
    """A loop that halts for a whole frame in each turn is a game's own, however little it does."""
    level = found.now.level
    if not streak.turns or streak.location != location:
        return False
    if streak.level != level or streak.stack != found.stack:
        return False
    is_paced = streak.woken and item_at(found.woken, level) - streak.woken >= found.frame_clocks
    return item_at(found.steps, level) - streak.steps < LONGEST_TURN and not is_paced
