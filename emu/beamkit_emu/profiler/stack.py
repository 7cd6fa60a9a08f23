"""The shadow call stack, which follows calls, interrupts and returns by the stack pointer."""

from beamkit_asm.isa.flow import Flow
from beamkit_asm.location import ADDRESS_BITS
from beamkit_emu.arrays import item_at
from beamkit_emu.compiler import cold, hot
from beamkit_emu.events import Event
from beamkit_emu.profiler import activations, handler_hazards
from beamkit_emu.profiler.state import (
    MAX_DEPTH,
    NONE,
    SYSTEM,
    Profiler,
    innermost_interrupt,
    role_of,
)
from beamkit_emu.stack_levels import height_above, is_discarded
from beamkit_emu.state import NEVER
from beamkit_emu.system import MAX_SOURCES

LONGEST_CALL = 3  # bytes


@cold
def forget_calls(profiler: Profiler) -> None:
    """After a gap in the log, no open call is known."""
    profiler.depth = profiler.nesting = profiler.open_count = 0
    profiler.serial += 1
    profiler.calls[0].serial, profiler.system_passed_control = profiler.serial, False


@cold
def follow(profiler: Profiler, event: Event) -> None:
    if event.value == Flow.CALL or event.value == Flow.INTERRUPT:
        enter(profiler, event)
    elif event.value == Flow.SET_STACK:
        while profiler.depth and is_discarded(innermost_level(profiler), event.detail):
            leave(profiler, True)
        activations.finish_in_unseen_call(profiler, event.detail, True)
    elif event.value == Flow.HALT:
        innermost_interrupt(profiler).has_waited = True
    else:
        unwind(profiler, event)


@hot
def innermost_level(profiler: Profiler) -> int:
    return item_at(profiler.calls, profiler.depth).stack


@hot
def enter(profiler: Profiler, event: Event) -> None:
    is_interrupt = event.value == Flow.INTERRUPT
    while profiler.depth and (is_stale(profiler, event) or profiler.depth == MAX_DEPTH - 1):
        leave(profiler, True)
    if is_interrupt:
        handler_hazards.check_nesting(profiler, event)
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
        handler_hazards.begin(profiler, call, event)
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
    height = height_above(call.stack, profiler.stack)
    if height < 0:
        return False
    if call.interrupt == profiler.depth:
        return True
    return event.value == Flow.CALL and (height > 0 or call.site == event.instruction)


@hot
def unwind(profiler: Profiler, event: Event) -> None:
    """A return is also a way to jump, and an indirect jump a way to return. The stack decides."""
    stack = event.detail
    while profiler.depth and height_above(innermost_level(profiler), stack) >= 0:
        call = item_at(profiler.calls, profiler.depth)
        distance = (event.address & ADDRESS_BITS) - (call.site & ADDRESS_BITS)
        returned = call.stack == stack or 0 < distance <= LONGEST_CALL
        if call.interrupt == profiler.depth and call.stack == stack and event.value == Flow.RETURN:
            handler_hazards.check_return(profiler, call, event)
        leave(profiler, not returned)
        if returned:
            return
    if event.value == Flow.RETURN:
        activations.finish_in_unseen_call(profiler, stack, False)


@cold
def leave(profiler: Profiler, abandoned: bool) -> None:
    """Pop the innermost call, and finish the activations that are open in it."""
    call = item_at(profiler.calls, profiler.depth)
    while profiler.open_count > call.first_open:
        activations.finish(profiler, abandoned)
    if call.interrupt == profiler.depth:
        profiler.nesting -= 1
        profiler.cycles = call.cycles
    profiler.depth -= 1
