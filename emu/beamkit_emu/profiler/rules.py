"""Checks a run against the source's `@cycles`, `@loop`, `@targets` and `@opcodes`."""

from enum import IntEnum

from beamkit_asm.isa.flow import Flow
from beamkit_asm.location import ADDRESS_BITS, OVERLAY_BITS
from beamkit_emu.arrays import item_at
from beamkit_emu.compiler import cold, hot
from beamkit_emu.events import Event, Kind
from beamkit_emu.profiler.state import (
    ANNOTATED,
    NONE,
    SYSTEM,
    Activation,
    Profiler,
    add_finding,
    role_of,
)
from beamkit_emu.tracing.instructions import AFTER_GAP


class Part(IntEnum):
    """What a rule's instruction is to its annotation."""

    NOTHING = 0  # the rule that ends a table
    BUDGETED = 1
    JUMP = 2  # there is a rule for each of its targets
    PATCHED = 3  # there is a rule for each of its opcodes
    IN_LOOP = 4
    COUNTED = 5  # it is in the loop too


class Rule:
    """One of a table that is in order of address. `owner` is the first of the same annotation."""

    part: int
    location: int
    bits: int  # those of a location that must be as in `location`
    owner: int
    target: int  # or NONE, for the operating system
    target_bits: int
    opcode: int
    # Only an owner has these.
    least: int
    most: int
    highest: int  # of the figures that were over `most`
    lowest: int  # of those that were under `least`
    runs: int
    call: int  # the serial number of the call that is in the loop, or NONE
    was_seen_to_start: bool
    is_reentrant: bool  # so one pass through it cannot be told from another


@hot
def first_at(profiler: Profiler, location: int) -> int:
    return item_at(profiler.first_rule, location & ADDRESS_BITS)


@hot
def is_at_address(rule: Rule, location: int) -> bool:
    return rule.part != Part.NOTHING and (rule.location ^ location) & ADDRESS_BITS == 0


@cold
def budget_at(profiler: Profiler, table: list[Rule], location: int) -> int:
    index = first_at(profiler, location)
    while is_at_address(table[index], location):
        rule = table[index]
        if rule.part == Part.BUDGETED and location & rule.bits == rule.location:
            return index
        index += 1
    return NONE


@hot
def check_budget(
    profiler: Profiler, table: list[Rule], activation: Activation, cycles: int, event: Event
) -> None:
    if activation.budget == NONE or cycles <= table[activation.budget].most:
        return
    rule = table[activation.budget]
    rule.highest = max(rule.highest, cycles)
    if not activation.is_over_budget:
        activation.is_over_budget = True
        finding = report(profiler, event, activation.address, activation.budget)
        finding.clock, finding.frame = activation.start, activation.frame
        finding.line, finding.line_clock = activation.line, activation.line_clock
        finding.address = activation.address


@hot
def report(profiler: Profiler, event: Event, culprit: int, owner: int) -> Event:
    return add_finding(profiler, event, Kind.BROKEN_ANNOTATION, culprit, owner)


@cold
def check_instruction(profiler: Profiler, table: list[Rule], event: Event) -> None:
    """Call this before the shadow stack follows the instruction."""
    is_gap = event.opcode & AFTER_GAP != 0
    if role_of(profiler, event.instruction) & ANNOTATED and not is_gap:
        check_choices(profiler, table, Part.PATCHED.value, event)
        if event.value != Flow.BRANCH:
            check_choices(profiler, table, Part.JUMP.value, event)
        index = first_at(profiler, event.instruction)
        while is_at_address(table[index], event.instruction):
            rule = table[index]
            if rule.part >= Part.IN_LOOP and event.instruction & rule.bits == rule.location:
                count_turn(profiler, table, rule, event)
            index += 1
    # A return may lead back into the middle of a loop, from something that it called.
    if (event.opcode & ~AFTER_GAP if is_gap else event.value) != Flow.RETURN:
        note_entries(profiler, table, event)


@hot
def check_choices(profiler: Profiler, table: list[Rule], part: int, event: Event) -> None:
    """If an instruction has rules of some part, it must match one."""
    index, owner = first_at(profiler, event.instruction), NONE
    while is_at_address(table[index], event.instruction):
        rule = table[index]
        if rule.part == part and event.instruction & rule.bits == rule.location:
            if is_choice(profiler, rule, event):
                return
            owner = rule.owner
        index += 1
    if owner != NONE:
        report(profiler, event, event.instruction, owner)


@hot
def is_choice(profiler: Profiler, rule: Rule, event: Event) -> bool:
    if rule.part == Part.JUMP:
        return is_target(profiler, rule, event.address)
    is_asleep = event.value == Flow.HALT and event.opcode == 0
    return is_asleep or event.opcode & 0xFF == rule.opcode


@hot
def is_target(profiler: Profiler, rule: Rule, location: int) -> bool:
    if rule.target == NONE:
        return role_of(profiler, location) & SYSTEM != 0
    return (location ^ rule.target) & rule.target_bits & ~OVERLAY_BITS == 0


@hot
def is_in_loop(profiler: Profiler, table: list[Rule], owner: int, location: int) -> bool:
    """Which overlay is at the next instruction is not known until it begins."""
    index = first_at(profiler, location)
    while is_at_address(table[index], location):
        rule = table[index]
        if rule.owner == owner and (location ^ rule.location) & rule.bits & ~OVERLAY_BITS == 0:
            return True
        index += 1
    return False


@hot
def count_turn(profiler: Profiler, table: list[Rule], rule: Rule, event: Event) -> None:
    loop, serial = table[rule.owner], item_at(profiler.calls, profiler.depth).serial
    if loop.call != NONE and loop.call != serial:
        loop.runs, loop.is_reentrant = 0, True
    loop.call = serial
    loop.runs += rule.part == Part.COUNTED
    if rule.part == Part.COUNTED and loop.runs > loop.most:
        loop.highest = max(loop.highest, loop.runs)
        if loop.runs == loop.most + 1:
            report(profiler, event, event.instruction, rule.owner)
    if event.value == Flow.CALL or is_in_loop(profiler, table, rule.owner, event.address):
        return
    if loop.runs < loop.least and loop.was_seen_to_start and not loop.is_reentrant:
        loop.lowest = min(loop.lowest, loop.runs)
        report(profiler, event, event.instruction, rule.owner)
    loop.runs, loop.call, loop.was_seen_to_start = 0, NONE, True


@hot
def note_entries(profiler: Profiler, table: list[Rule], event: Event) -> None:
    index = first_at(profiler, event.address)
    while is_at_address(table[index], event.address):
        rule = table[index]
        is_new = not is_in_loop(profiler, table, rule.owner, event.instruction)
        if rule.part >= Part.IN_LOOP and is_new:
            loop = table[rule.owner]
            loop.is_reentrant |= loop.call != NONE
            loop.runs, loop.call, loop.was_seen_to_start = 0, NONE, True
        index += 1
