"""Opens an activation when the CPU reaches a timed label, and finishes it with its figures."""

from beamkit_asm.location import ADDRESS_BITS
from beamkit_emu.arrays import item_at, set_item
from beamkit_emu.compiler import cold, hot
from beamkit_emu.events import Event
from beamkit_emu.profiler import rules
from beamkit_emu.profiler.rules import Rule
from beamkit_emu.profiler.state import (
    ANNOTATED,
    LABELLED,
    MAX_OPEN,
    NONE,
    SYSTEM,
    WATCHED,
    Activation,
    Profiler,
    innermost_interrupt,
)
from beamkit_emu.stack_levels import height_above, is_discarded


@cold
def begin(profiler: Profiler, table: list[Rule], location: int, role: int) -> None:
    """Open an activation at a location, if it is one that is timed and is not open in this call."""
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
def finish(profiler: Profiler, abandoned: bool) -> None:
    """Close the innermost activation, and turn its starting totals into its figures."""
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
def finish_jumps_into_system(profiler: Profiler) -> None:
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
def finish_in_unseen_call(profiler: Profiler, stack: int, abandoned: bool) -> None:
    """A call from before the log is taken to end when the stack rises above where it was."""
    while not profiler.depth and profiler.open_count:
        level = item_at(profiler.open, profiler.open_count - 1).stack + 1
        if not (is_discarded(level, stack) if abandoned else height_above(level, stack) >= 0):
            break
        finish(profiler, abandoned)
        profiler.guessed = True


@cold
def check_open_budgets(profiler: Profiler, table: list[Rule], event: Event) -> None:
    """Catch an activation that hangs. An interrupted one is checked after the interrupt."""
    for index in range(profiler.open_count):
        activation = item_at(profiler.open, index)
        if activation.nesting == profiler.nesting:
            spent = profiler.cycles - activation.cycles
            rules.check_budget(profiler, table, activation, spent, event)
