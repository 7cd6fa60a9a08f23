"""The shadow call stack, and the activations that open and finish on it."""

from beamkit_asm.isa.flow import Flow
from beamkit_asm.location import ADDRESS_BITS
from beamkit_emu.arrays import item_at, set_item
from beamkit_emu.compiler import cold, entry_point, hot
from beamkit_emu.events import LOG_CAPACITY, Event, Kind, TraceState
from beamkit_emu.profiler import faults, rules, sightings
from beamkit_emu.profiler.rules import Rule
from beamkit_emu.profiler.state import (
    ANNOTATED,
    APPROXIMATE,
    LABELLED,
    MAIN,
    MAX_DEPTH,
    MAX_FINISHED,
    MAX_OPEN,
    NONE,
    SYSTEM,
    WATCHED,
    Activation,
    Profiler,
    Request,
    innermost_interrupt,
    role_of,
)
from beamkit_emu.state import NEVER, dtype_of, structure_of
from beamkit_emu.system import MAX_SOURCES, System
from beamkit_emu.tracing.instructions import AFTER_GAP, DEEPEST_STACK

LONGEST_CALL = 3  # bytes
_NONE_PENDING = (structure_of(dtype_of(Request)) * MAX_SOURCES)(
    *((source, NEVER, 0) for source in range(MAX_SOURCES))
)


def start(profiler: Profiler, m: System, stack: int) -> None:
    """Ready the profiler for the log that a machine is about to write."""
    profiler.clock, profiler.stack, profiler.frame = m.clock, stack, m.frame
    profiler.line, profiler.line_clock = m.line, m.clock - m.line_start
    profiler.depth = profiler.nesting = profiler.open_count = profiler.finished_count = 0
    profiler.stalled = 0
    profiler.system_passed_control = profiler.guessed = False
    profiler.serial += 1
    call = profiler.calls[0]
    call.serial, call.handler, call.latest = profiler.serial, NONE, NONE
    call.routine, call.is_with_system = MAIN, False
    read_requests(profiler, m)


def read_requests(profiler: Profiler, m: System) -> None:
    """Python may raise or clear one between runs, which no log shows."""
    profiler.pending, requests = _NONE_PENDING, m.requests
    for source in range(requests.bit_length()):
        if requests >> source & 1:
            profiler.pending[source].raised = m.requested_at[source]


def cut_short(profiler: Profiler) -> None:
    """End all that is open, with what it has spent so far."""
    first = profiler.finished_count
    while profiler.depth:
        leave(profiler, False)
    while profiler.open_count:
        finish(profiler, False)
    for index in range(first, profiler.finished_count):
        profiler.finished[index].unfinished = True


def is_nearly_full(profiler: Profiler) -> bool:
    return profiler.finished_count > MAX_FINISHED - LOG_CAPACITY - MAX_OPEN


@entry_point("the profiler")
def read_log(profiler: Profiler, trace: TraceState, table: list[Rule]) -> None:
    profiler.finding_count = 0
    for index in range(trace.event_count):
        event = item_at(trace.events, index)
        if event.kind >= Kind.LOST_READ:
            sightings.note(profiler.sightings, event)
        elif profiler.ignores_cpu:
            continue
        elif event.kind == Kind.INSTRUCTION:
            first_finished = profiler.finished_count
            attribute(profiler, event, index)
            set_item(profiler.cycles_of, index, instruction(profiler, table, event))
            set_item(profiler.depth_after, index, profiler.depth)
            for finished in range(first_finished, profiler.finished_count):
                activation = item_at(profiler.finished, finished)
                rules.check_budget(profiler, table, activation, activation.cycles, event)
        elif event.kind == Kind.STALL:
            profiler.stalled += event.value
        elif event.kind == Kind.REQUEST or event.kind == Kind.RELEASE:
            faults.check_request(profiler, event)
            request_changed(profiler, event)
        elif event.kind == Kind.REPEAT:
            faults.check_request(profiler, event)
    if trace.event_count and not profiler.ignores_cpu:
        check_open_budgets(profiler, table, item_at(trace.events, trace.event_count - 1))
    for index in range(profiler.finding_count):
        sightings.note(profiler.sightings, item_at(profiler.findings, index))


@cold
def check_open_budgets(profiler: Profiler, table: list[Rule], event: Event) -> None:
    """So that one which hangs is caught. Those under an interrupt are, once that is over."""
    for index in range(profiler.open_count):
        activation = item_at(profiler.open, index)
        if activation.nesting == profiler.nesting:
            spent = profiler.cycles - activation.cycles
            rules.check_budget(profiler, table, activation, spent, event)


@hot
def attribute(profiler: Profiler, event: Event, index: int) -> None:
    """Say whose an instruction is. A call to the operating system stays with its caller."""
    call, interrupt = item_at(profiler.calls, profiler.depth), innermost_interrupt(profiler)
    is_entry = event.value == Flow.INTERRUPT
    if not is_entry and not role_of(profiler, event.instruction) & SYSTEM:
        interrupt.latest = event.instruction
        call.routine = event.instruction if call.routine == NONE else call.routine
    set_item(profiler.nesting_of, index, profiler.nesting + is_entry)
    set_item(profiler.charged_to, index, NONE if is_entry else interrupt.latest)
    set_item(profiler.routine_of, index, NONE if is_entry else call.routine)


@hot
def instruction(profiler: Profiler, table: list[Rule], event: Event) -> int:
    """Account for one instruction. Gives the cycles that the program is charged for it."""
    role = role_of(profiler, event.instruction)
    clocks = event.clock - profiler.clock
    cycles = 0
    if event.value == Flow.INTERRUPT:
        profiler.system_passed_control = True
    elif event.opcode & AFTER_GAP:
        forget_calls(profiler)
    else:
        is_entered = profiler.system_passed_control and not role & SYSTEM
        if is_entered:
            end_what_went_to_system(profiler)
        if role & (WATCHED | LABELLED | ANNOTATED) or is_entered:
            reach(profiler, table, event.instruction, role)
        item_at(profiler.calls, profiler.depth).is_with_system = role & SYSTEM != 0
        profiler.system_passed_control = role & SYSTEM != 0 and event.value != Flow.RETURN
        if role & SYSTEM:
            profiler.system += clocks
            profiler.approximate += clocks if role & APPROXIMATE else 0
        else:
            cycles = (clocks - profiler.stalled) << event.speed
            profiler.cycles += cycles
    if (role | role_of(profiler, event.address)) & ANNOTATED and event.value != Flow.INTERRUPT:
        rules.check_instruction(profiler, table, event)
    profiler.clock, profiler.stalled = event.clock, 0
    profiler.frame, profiler.line, profiler.line_clock = event.frame, event.line, event.line_clock
    if event.value >= Flow.JUMP_INDIRECT:
        follow(profiler, event)
    profiler.stack = event.detail
    return cycles


@cold
def forget_calls(profiler: Profiler) -> None:
    """After a gap in the log, nothing is known of them."""
    profiler.depth = profiler.nesting = profiler.open_count = 0
    profiler.serial += 1
    profiler.calls[0].serial, profiler.system_passed_control = profiler.serial, False


@cold
def end_what_went_to_system(profiler: Profiler) -> None:
    """Code that has jumped into the system is over, once the system enters other code.

    So an Atari's deferred VBI is no part of the immediate one, nor is an event part of IRQ1V's.
    """
    depth, lowest = profiler.depth + 1, item_at(profiler.calls, profiler.depth).interrupt
    if not item_at(profiler.calls, profiler.depth).is_with_system:
        depth -= 1  # the system has made this call
    while depth > lowest and item_at(profiler.calls, depth - 1).is_with_system:
        depth -= 1
    if depth <= profiler.depth:
        while profiler.open_count > item_at(profiler.calls, depth).first_open:
            finish(profiler, False)
    for inner in range(depth, profiler.depth + 1):
        item_at(profiler.calls, inner).first_open = profiler.open_count


@cold
def reach(profiler: Profiler, table: list[Rule], location: int, role: int) -> None:
    call, address = item_at(profiler.calls, profiler.depth), location & ADDRESS_BITS
    enters_handler = profiler.system_passed_control and profiler.nesting > 0 and not role & SYSTEM
    if enters_handler and profiler.find_handlers:
        call.handler = location
        interrupt = innermost_interrupt(profiler)
        if interrupt.first_handler == NONE:
            interrupt.first_handler = location
    is_watched = role & WATCHED and location & profiler.watched_bits == profiler.watched
    is_in_handler = call.handler != NONE and (enters_handler or role & LABELLED)
    budget = rules.budget_at(profiler, table, location) if role & ANNOTATED else NONE
    if not is_watched and not is_in_handler and budget == NONE:
        return
    if item_at(profiler.open_in_call, address) == call.serial or profiler.open_count == MAX_OPEN:
        return
    activation = item_at(profiler.open, profiler.open_count)
    profiler.open_count += 1
    activation.outer_call = item_at(profiler.open_in_call, address)
    set_item(profiler.open_in_call, address, call.serial)
    activation.call, activation.budget = call.serial, budget
    activation.unfinished = activation.is_over_budget = False
    activation.address, activation.handler = location, call.handler
    activation.start, activation.frame = profiler.clock, profiler.frame
    activation.line, activation.line_clock = profiler.line, profiler.line_clock
    activation.stack, activation.nesting = profiler.stack, profiler.nesting
    activation.cycles = profiler.cycles
    activation.system, activation.approximate = profiler.system, profiler.approximate


@cold
def follow(profiler: Profiler, event: Event) -> None:
    if event.value == Flow.CALL or event.value == Flow.INTERRUPT:
        enter(profiler, event)
    elif event.value == Flow.SET_STACK:
        # A pointer that leaps far has been borrowed to read data, and will be put back.
        if event.detail - profiler.stack <= DEEPEST_STACK:
            while profiler.depth and item_at(profiler.calls, profiler.depth).stack <= event.detail:
                leave(profiler, True)
            leave_unseen_call(profiler, event.detail, True)
    elif event.value == Flow.HALT:
        innermost_interrupt(profiler).has_waited = True
    else:
        unwind(profiler, event)


@hot
def enter(profiler: Profiler, event: Event) -> None:
    is_interrupt = event.value == Flow.INTERRUPT
    while profiler.depth and (is_stale(profiler, event) or profiler.depth == MAX_DEPTH - 1):
        leave(profiler, True)
    if is_interrupt:
        faults.check_nesting(profiler, event)
    outer = item_at(profiler.calls, profiler.depth)
    profiler.depth += 1
    profiler.serial += 1
    call = item_at(profiler.calls, profiler.depth)
    call.serial, call.site, call.stack = profiler.serial, event.instruction, profiler.stack
    call.first_open, call.handler, call.is_with_system = profiler.open_count, NONE, False
    call.interrupt = profiler.depth if is_interrupt else outer.interrupt
    is_served = not is_interrupt and role_of(profiler, event.address) & SYSTEM
    call.routine = outer.routine if is_served else NONE
    if is_interrupt:
        faults.begin(profiler, call, event)
        profiler.nesting += 1
        call.cycles, call.entered, call.cause_is_known = profiler.cycles, event.clock, False
        call.oldest.raised = call.acknowledged.raised = NEVER
        for source in range(MAX_SOURCES):
            if item_at(profiler.pending, source).raised < call.oldest.raised:
                call.oldest = item_at(profiler.pending, source)


@hot
def is_stale(profiler: Profiler, event: Event) -> bool:
    """Whether the innermost call has had its return address dropped for good.

    A routine may pull its return address, call others, and push the address back. So one that is
    merely missing proves nothing until the same place calls again.
    """
    call = item_at(profiler.calls, profiler.depth)
    if call.stack > profiler.stack:
        return False
    if call.interrupt == profiler.depth:
        return True
    return event.value == Flow.CALL and (
        call.stack < profiler.stack or call.site == event.instruction
    )


@hot
def unwind(profiler: Profiler, event: Event) -> None:
    """A return is also a way to jump, and an indirect jump a way to return. The stack decides."""
    stack = event.detail
    while profiler.depth and item_at(profiler.calls, profiler.depth).stack <= stack:
        call = item_at(profiler.calls, profiler.depth)
        distance = (event.address & ADDRESS_BITS) - (call.site & ADDRESS_BITS)
        returned = call.stack == stack or 0 < distance <= LONGEST_CALL
        if call.interrupt == profiler.depth and call.stack == stack and event.value == Flow.RETURN:
            faults.check_return(profiler, call, event)
        leave(profiler, not returned)
        if returned:
            return
    if event.value == Flow.RETURN:
        leave_unseen_call(profiler, stack, False)


@cold
def leave_unseen_call(profiler: Profiler, stack: int, abandoned: bool) -> None:
    while not profiler.depth and profiler.open_count:
        if item_at(profiler.open, profiler.open_count - 1).stack >= stack:
            break
        finish(profiler, abandoned)
        profiler.guessed = True


@cold
def leave(profiler: Profiler, abandoned: bool) -> None:
    call = item_at(profiler.calls, profiler.depth)
    while profiler.open_count > call.first_open:
        finish(profiler, abandoned)
    if call.interrupt == profiler.depth:
        profiler.nesting -= 1
        profiler.cycles = call.cycles
    profiler.depth -= 1


@cold
def finish(profiler: Profiler, abandoned: bool) -> None:
    profiler.open_count -= 1
    activation = item_at(profiler.open, profiler.open_count)
    set_item(profiler.open_in_call, activation.address & ADDRESS_BITS, activation.outer_call)
    attribute_to_interrupt(profiler, activation)
    activation.end, activation.abandoned = profiler.clock, abandoned
    activation.end_line = profiler.line
    activation.cycles = profiler.cycles - activation.cycles
    activation.system = profiler.system - activation.system
    activation.approximate = profiler.approximate - activation.approximate
    set_item(profiler.finished, profiler.finished_count, activation)
    profiler.finished_count += 1


@hot
def attribute_to_interrupt(profiler: Profiler, activation: Activation) -> None:
    """With several sources pending, the one that was served is the one that was acknowledged."""
    activation.source = activation.latency = NONE
    activation.latency_is_approximate = False
    if profiler.nesting:
        call = innermost_interrupt(profiler)
        cause = call.acknowledged if call.acknowledged.raised <= activation.start else call.oldest
        if cause.raised <= activation.start:
            activation.source, activation.latency = cause.source, activation.start - cause.raised
            activation.latency_is_approximate = activation.approximate > cause.approximate


@cold
def request_changed(profiler: Profiler, event: Event) -> None:
    request = item_at(profiler.pending, event.value)
    if event.kind == Kind.REQUEST:
        request.raised, request.approximate = event.clock - event.detail, profiler.approximate
        return
    interrupt = innermost_interrupt(profiler)
    if profiler.nesting and not interrupt.cause_is_known:
        interrupt.acknowledged = request
        interrupt.cause_is_known = event.clock == interrupt.entered
    request.raised = NEVER
