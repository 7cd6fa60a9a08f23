"""The profiler's entry point, which reads a log event by event and keeps the running totals."""

from beamkit_asm.isa.flow import Flow
from beamkit_emu.arrays import item_at, set_item
from beamkit_emu.compiler import cold, entry_point, hot
from beamkit_emu.events import LOG_CAPACITY, Event, Kind, TraceState
from beamkit_emu.profiler import activations, handler_hazards, hazard_totals, rules, stack
from beamkit_emu.profiler.rules import Rule
from beamkit_emu.profiler.state import (
    ANNOTATED,
    APPROXIMATE,
    LABELLED,
    MAIN,
    MAX_FINISHED,
    MAX_OPEN,
    NONE,
    SYSTEM,
    WATCHED,
    Profiler,
    Request,
    innermost_interrupt,
    role_of,
)
from beamkit_emu.state import NEVER, dtype_of, structure_of
from beamkit_emu.system import MAX_SOURCES, System
from beamkit_emu.tracing.instructions import AFTER_GAP

_NONE_PENDING = (structure_of(dtype_of(Request)) * MAX_SOURCES)(
    *((source, NEVER, 0) for source in range(MAX_SOURCES))
)


def start(profiler: Profiler, m: System, stack_pointer: int) -> None:
    """Ready the profiler for the log that a machine is about to write."""
    profiler.clock, profiler.stack, profiler.frame = m.clock, stack_pointer, m.frame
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
    """Python may raise or clear a request between runs, which no log shows."""
    profiler.pending, requests = _NONE_PENDING, m.requests
    for source in range(requests.bit_length()):
        if requests >> source & 1:
            profiler.pending[source].raised = m.requested_at[source]


def cut_short(profiler: Profiler) -> None:
    """End all that is open, with what it has spent so far."""
    first = profiler.finished_count
    while profiler.depth:
        stack.leave(profiler, False)
    while profiler.open_count:
        activations.finish(profiler, False)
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
            hazard_totals.add(profiler.hazard_totals, event)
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
            handler_hazards.check_request(profiler, event)
            request_changed(profiler, event)
        elif event.kind == Kind.REPEAT:
            handler_hazards.check_request(profiler, event)
    if trace.event_count and not profiler.ignores_cpu:
        activations.check_open_budgets(
            profiler, table, item_at(trace.events, trace.event_count - 1)
        )
    for index in range(profiler.finding_count):
        hazard_totals.add(profiler.hazard_totals, item_at(profiler.findings, index))


@hot
def attribute(profiler: Profiler, event: Event, index: int) -> None:
    """Note an instruction's routine and nesting. The system's are charged to their caller."""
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
        stack.forget_calls(profiler)
    else:
        is_entered = profiler.system_passed_control and not role & SYSTEM
        if is_entered:
            activations.finish_jumps_into_system(profiler)
        if role & (WATCHED | LABELLED | ANNOTATED) or is_entered:
            activations.begin(profiler, table, event.instruction, role)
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
        stack.follow(profiler, event)
    profiler.stack = event.detail
    return cycles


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
