"""The directives that open sections and put data in them."""

from collections.abc import Callable
from functools import partial

from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.rgbds.cartridge import SWITCHED_HALF
from beamkit_asm.dialects.rgbds.instructions import little_endian
from beamkit_asm.dialects.rgbds.strings import text_of
from beamkit_asm.dialects.rgbds.syntax import Option, SectionHeader
from beamkit_asm.dialects.rgbds.unit import Cursor, Place, Unit
from beamkit_asm.dialects.rgbds.values import Number, Term
from beamkit_asm.expressions import Expression
from beamkit_asm.sections import Section

LARGEST = 0x10000
_COST_OF_PATCH = 256  # in characters, for each byte of a fill that must wait for the linker


def _open(unit: Unit, header: SectionHeader) -> Cursor:
    """After an error there is still a section, so that what follows can be checked."""
    linker = unit.linker
    name = text_of(unit.evaluate_string(header.name))
    region = linker.region_named(header.region.name)
    section = Section(name, region, linker.origin, header.modifier)
    section.bank = region.banks[0] if len(region.banks) == 1 else None
    earlier = linker.add_section(section)
    cursor = Cursor(section, 0)
    try:
        if earlier is not section:
            if not header.modifier or (earlier.modifier, earlier.region) != (
                header.modifier,
                region,
            ):
                raise StatementError(f"section '{name}' is already defined, at {earlier.origin}")
            cursor = Cursor(earlier, earlier.size if header.modifier == "FRAGMENT" else 0)
        if header.modifier == "UNION" and region.is_rom:
            raise StatementError("a ROM section cannot be a UNION")
        _constrain(unit, cursor, header)
    except StatementError as error:
        linker.report(error)
    return cursor


def _constrain(unit: Unit, cursor: Cursor, header: SectionHeader) -> None:
    section, region = cursor.section, cursor.section.region
    if header.address:
        address = unit.evaluate_constant(header.address)
        last = region.end + region.size * (region.name in SWITCHED_HALF) - 1
        if not region.start <= address <= last:
            span = f"from ${region.start:04X} to ${last:04X}, not ${address & 0xFFFFFFFF:04X}"
            raise StatementError(f"a {region.name} address must be {span}", header.address.column)
        section.fix(cursor.offset, address)
    for option in header.options:
        if option.keyword == "ALIGN":
            section.align(cursor.offset, *_alignment(unit, option.value, option.offset))
            continue
        if len(region.banks) == 1:
            raise StatementError(f"{region.name} has no banks", option.column)
        bank = unit.evaluate_constant(option.value, region.banks[0], region.banks[-1])
        if section.bank not in (None, bank):
            raise StatementError(
                f"'{section.name}' is already in bank {section.bank}", option.column
            )
        section.bank = bank


def _alignment(unit: Unit, bits: Expression, offset: Expression | None) -> tuple[int, int]:
    size = 1 << unit.evaluate_constant(bits, 0, 16)
    return size, unit.evaluate_constant(offset, 1 - size, size - 1) % size if offset else 0


def section(unit: Unit, header: SectionHeader) -> None:
    end_section(unit)
    unit.place.output = _open(unit, header)


def end_section(unit: Unit) -> None:
    if unit.place.unions:
        unit.linker.report(StatementError("a UNION above has no ENDU"))
    unit.place = Place()


def push_section(unit: Unit, header: SectionHeader | None) -> None:
    unit.place_stack.append(unit.place)
    unit.place = Place()
    if header:
        section(unit, header)


def pop_section(unit: Unit) -> None:
    if not unit.place_stack:
        raise StatementError("this POPS has no PUSHS")
    unit.place = unit.place_stack.pop()


def load(unit: Unit, header: SectionHeader) -> None:
    if unit.place.load:
        end_load(unit)
    if not unit.cursor.section.region.is_rom or unit.linker.region_named(header.region.name).is_rom:
        raise StatementError("LOAD goes in a ROM section, and names a RAM one")
    place = unit.place
    place.scopes_before_load = place.scope, place.local_scope
    place.scope = place.local_scope = ""
    place.load = _open(unit, header)


def end_load(unit: Unit) -> None:
    place = unit.place
    if not place.load:
        raise StatementError("this ENDL has no LOAD")
    place.load = None
    place.scope, place.local_scope = place.scopes_before_load


def union(unit: Unit) -> None:
    if unit.cursor.section.region.is_rom:
        raise StatementError("a UNION cannot be in a ROM section")
    unit.place.unions.append((unit.cursor.offset, unit.cursor.offset))


def _move_to(unit: Unit, offset: int) -> None:
    if unit.place.load and unit.place.output:
        unit.place.output.offset += offset - unit.cursor.offset
    unit.cursor.offset = offset


def next_in_union(unit: Unit) -> None:
    if not unit.place.unions:
        raise StatementError("this is not in a UNION")
    start, end = unit.place.unions.pop()
    unit.place.unions.append((start, max(end, unit.cursor.offset)))
    _move_to(unit, start)


def end_union(unit: Unit) -> None:
    next_in_union(unit)
    _move_to(unit, unit.place.unions.pop()[1])


def align(unit: Unit, bits: Expression, offset: Expression | None = None) -> None:
    unit.cursor.section.align(unit.cursor.offset, *_alignment(unit, bits, offset))


def _encoded(unit: Unit, number: Number, size: int, skip: int, column: int) -> bytes:
    encode = partial(little_endian, unit, size, column)
    if isinstance(number, int):
        return encode(number)
    unit.patch(skip, number, encode, column)
    return bytes(size)


def _data(size: int) -> Callable[..., None]:
    def directive(unit: Unit, *items: Expression) -> None:
        if not items:
            unit.reserve(size)
            return
        cursor, data = unit.cursor, bytearray()
        for item in items:
            cursor.offset += len(data)  # @ moves on within the list
            try:
                numbers = _numbers(unit, item)
            except StatementError as error:
                unit.linker.survive(error)
                numbers = [0]
            cursor.offset -= len(data)
            for number in numbers:
                data += _encoded(unit, number, size, len(data), item.column)
        unit.emit(bytes(data))

    return directive


def _numbers(unit: Unit, item: Expression) -> list[Number]:
    term: Term = item.evaluate(unit)
    return [*unit.charmap.values(term)] if isinstance(term, bytes) else [term]


def space(unit: Unit, amount: Expression | Option, *fill: Expression) -> None:
    if isinstance(amount, Option) and amount.keyword == "ALIGN":
        size = _distance_to(unit.cursor, *_alignment(unit, amount.value, amount.offset))
    else:
        size = unit.evaluate_constant(amount, 0, LARGEST)  # type: ignore[arg-type]
    numbers = [unit.evaluate_number(item) for item in fill]
    if numbers and all(isinstance(number, int) for number in numbers):
        pairs = zip(numbers[:size], fill, strict=False)
        pattern = b"".join(_encoded(unit, number, 1, 0, item.column) for number, item in pairs)
        unit.emit((pattern * (size // len(fill) + 1))[:size])
    elif numbers:
        unit.linker.budget.spend(size * _COST_OF_PATCH)
        turns = ((at, numbers[at % len(fill)], fill[at % len(fill)]) for at in range(size))
        unit.emit(
            b"".join(_encoded(unit, number, 1, at, item.column) for at, number, item in turns)
        )
    else:
        unit.reserve(size)
    if isinstance(amount, Option):
        align(unit, amount.value, amount.offset)


def _distance_to(cursor: Cursor, alignment: int, remainder: int) -> int:
    """Only as much of the address as is already known is made up for. The linker does the rest."""
    section = cursor.section
    if section.address is not None:
        return (remainder - section.address - cursor.offset) % alignment
    return (remainder - section.alignment_offset - cursor.offset) % min(
        alignment, section.alignment
    )


def include_binary(
    unit: Unit, name: Expression, start: Expression | None = None, length: Expression | None = None
) -> None:
    try:
        data = unit.read_file(unit.evaluate_string(name))
    except ValueError as error:
        raise StatementError(str(error), name.column) from None
    first = unit.evaluate_constant(start, 0, len(data)) if start else 0
    size = unit.evaluate_constant(length, 0, len(data) - first) if length else len(data)
    unit.emit(data[first : first + size])


# Those that take a section's description.
SECTION_HANDLERS: dict[str, Callable[..., None]] = {"SECTION": section, "LOAD": load}

HANDLERS: dict[str, Callable[..., None]] = {
    "ENDSECTION": end_section,
    "POPS": pop_section,
    "ENDL": end_load,
    "UNION": union,
    "NEXTU": next_in_union,
    "ENDU": end_union,
    "ALIGN": align,
    "DB": _data(1),
    "DW": _data(2),
    "DL": _data(4),
    "DS": space,
    "INCBIN": include_binary,
}
