"""The directives that open sections or move within them: SECTION, LOAD, UNION and ALIGN."""

from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from typing import Any

from beamkit_asm.core.budget import check_sections
from beamkit_asm.core.expressions import Constant, Expression
from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.rgbds.assembly import Cursor, Destination
from beamkit_asm.dialects.rgbds.regions import SWITCHED_HALF, region_named
from beamkit_asm.dialects.rgbds.sections import Section
from beamkit_asm.dialects.rgbds.state import IS_OLD, State
from beamkit_asm.dialects.rgbds.syntax import GRAMMAR, SectionHeader
from beamkit_asm.source import text_of


def moves_cursor(handler: Callable[..., None]) -> Callable[..., None]:
    """End the present fragment before a handler runs, and start another wherever it leaves off."""

    @wraps(handler)
    def directive(state: State, *arguments: Any) -> None:
        state.is_replayable = False
        state.start_fragment()
        try:
            handler(state, *arguments)
        finally:
            state.start_fragment()

    return directive


def _with_header(handler: Callable[[State, SectionHeader], None]) -> Callable[..., None]:
    def directive(state: State, text: str) -> None:
        try:
            handler(state, _evaluated_header(state, text))
        except StatementError:
            state.has_section_error = True  # the lines below are not at fault
            raise

    return directive


def _evaluated_header(state: State, text: str) -> SectionHeader:
    """Evaluate a header now, since its `@` and local labels belong to the section above it."""

    def evaluated(expression: Expression) -> Expression:
        try:
            return Constant(expression.evaluate(state), expression.column)
        except StatementError:  # It is reported when there is a section to go on with.
            return expression

    header: SectionHeader = GRAMMAR.parser(state.job.caches)(text, "section")
    return header._replace(
        name=evaluated(header.name),
        address=header.address and evaluated(header.address),
        options=[
            replace(
                each, value=evaluated(each.value), offset=each.offset and evaluated(each.offset)
            )
            for each in header.options
        ],
    )


def _open(state: State, header: SectionHeader) -> Cursor:
    """After an error there is still a section, so that what follows can be checked."""
    name = text_of(state.evaluate_string(header.name))
    region = region_named(header.region.name)
    section = Section(name, region, state.origin, header.modifier)
    section.bank = region.banks[0] if len(region.banks) == 1 else None
    check_sections(len(state.sections))
    earlier = state.sections.setdefault(name, section)
    cursor = Cursor(section, 0)
    try:
        if earlier is not section:
            cursor = Cursor(earlier, earlier.offset_of_part(section))
            saved = (each.output for each in state.saved_destinations)
            if any(each and each.section is earlier for each in saved):
                raise StatementError(f"section '{name}' is already open, before a PUSHS")
        if header.modifier == "UNION" and region.is_rom:
            raise StatementError("a ROM section cannot be a UNION")
        _constrain(state, cursor, header)
    except StatementError as error:
        state.report(error)
    return cursor


def _constrain(state: State, cursor: Cursor, header: SectionHeader) -> None:
    section, region = cursor.section, cursor.section.region
    if header.address:
        address = state.evaluate_constant(header.address)
        last = region.end + region.size * (region.name in SWITCHED_HALF) - 1
        if not region.start <= address <= last:
            span = f"from ${region.start:04X} to ${last:04X}, not ${address & 0xFFFFFFFF:04X}"
            raise StatementError(f"a {region.name} address must be {span}", header.address.column)
        section.fix(cursor.offset, address)
    for option in header.options:
        if option.keyword == "ALIGN":
            section.align(cursor.offset, *alignment_of(state, option.value, option.offset))
            continue
        if len(region.banks) == 1:
            raise StatementError(f"{region.name} has no banks", option.column)
        bank = state.evaluate_constant(option.value, region.banks[0], region.banks[-1])
        section.put_in_bank(bank, option.column)


def alignment_of(state: State, bits: Expression, offset: Expression | None) -> tuple[int, int]:
    size = 1 << state.evaluate_constant(bits, 0, 16)
    return size, state.evaluate_constant(offset, 1 - size, size - 1) % size if offset else 0


def section(state: State, header: SectionHeader) -> None:
    end_section(state)
    state.destination.output = _open(state, header)


def end_section(state: State) -> None:
    if state.destination.unions:
        state.report(StatementError("a UNION above has no ENDU"))
    state.destination = Destination()
    state.start_fragment()


def push_section(state: State, header: SectionHeader | None = None) -> None:
    state.saved_destinations.append(state.destination)
    # Old RGBDS stayed in the section. The cursor is shared, so POPS goes on after any new code.
    is_old = state.symbols[IS_OLD]
    state.destination = replace(state.destination, unions=[]) if is_old else Destination()
    if header:
        section(state, header)


def _push_with_any_header(state: State, text: str) -> None:
    if text.strip():
        _with_header(push_section)(state, text)
    else:
        push_section(state)


def pop_section(state: State) -> None:
    if not state.saved_destinations:
        raise StatementError("this POPS has no PUSHS")
    state.destination = state.saved_destinations.pop()


def load(state: State, header: SectionHeader) -> None:
    if state.destination.load:
        end_load(state)
    if not state.cursor.section.region.is_rom or region_named(header.region.name).is_rom:
        raise StatementError("LOAD goes in a ROM section, and names a RAM one")
    destination = state.destination
    destination.scopes_before_load = destination.scope, destination.local_scope
    destination.scope = destination.local_scope = ""
    destination.load = _open(state, header)


def end_load(state: State) -> None:
    destination = state.destination
    if not destination.load:
        raise StatementError("this ENDL has no LOAD")
    destination.load = None
    destination.scope, destination.local_scope = destination.scopes_before_load


def union(state: State) -> None:
    if state.cursor.section.region.is_rom:
        raise StatementError("a UNION cannot be in a ROM section")
    state.destination.unions.append((state.cursor.offset, state.cursor.offset))


def _move_to(state: State, offset: int) -> None:
    if state.destination.load and state.destination.output:
        state.destination.output.offset += offset - state.cursor.offset
    state.cursor.offset = offset


def next_in_union(state: State) -> None:
    if not state.destination.unions:
        raise StatementError("this NEXTU or ENDU has no UNION")
    start, end = state.destination.unions.pop()
    state.destination.unions.append((start, max(end, state.cursor.offset)))
    _move_to(state, start)


def end_union(state: State) -> None:
    next_in_union(state)
    _move_to(state, state.destination.unions.pop()[1])


def align(state: State, bits: Expression, offset: Expression | None = None) -> None:
    state.cursor.section.align(state.cursor.offset, *alignment_of(state, bits, offset))


SECTION_HANDLERS = {
    "SECTION": moves_cursor(_with_header(section)),
    "LOAD": moves_cursor(_with_header(load)),
    "PUSHS": moves_cursor(_push_with_any_header),
}
HANDLERS = {
    "ENDSECTION": moves_cursor(end_section),
    "POPS": moves_cursor(pop_section),
    "ENDL": moves_cursor(end_load),
    "UNION": moves_cursor(union),
    "NEXTU": moves_cursor(next_in_union),
    "ENDU": moves_cursor(end_union),
    "ALIGN": moves_cursor(align),
}
