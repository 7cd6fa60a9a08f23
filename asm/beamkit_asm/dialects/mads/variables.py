"""Variables: .var, .zpvar, and data or room whose type is a structure."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from beamkit_asm.core.memory_image import SIZE
from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.mads import data
from beamkit_asm.dialects.mads.data import LETTERS
from beamkit_asm.dialects.mads.data_types import Field, Shape, Type
from beamkit_asm.dialects.mads.lexer import NAME, expect_end, fields, indent, padded
from beamkit_asm.dialects.mads.state import State
from beamkit_asm.dialects.mads.structs import (
    Declared,
    declarations_in,
    type_named,
    without_spaces_at_equals,
)
from beamkit_asm.dialects.mads.syntax import Statement, Text

_RECORDS = re.compile(NAME.pattern + r"\s*(\[[^\]]*\])?", re.ASCII)
_ROW = re.compile(r"""\s*\((?:'[^']*'|"[^"]*"|\([^()]*\)|[^()'"])*\)""")


def _parse(state: State, text: str) -> tuple[list[Declared], int | None]:
    """The declarations, and the first one's address if `= address` follows the type."""
    text, address = without_spaces_at_equals(text), None
    head, sign, _ = text.rpartition("=")
    if sign and (not head.strip() or type_named(state, fields(head)[-1].strip())):
        text, address = head, state.value_in(padded(text, len(head) + 1))
    declared, scope = list(declarations_in(state, text)), state.symbols.scope
    for variable in declared:
        name = (scope.local if scope.procedure else "") + variable.name
        state.set_fact(name, "variable size", variable.type.size)
    return declared, address


def _allocate(state: State, variables: Sequence[Declared], address: int) -> int:
    for variable in variables:
        if variable.value is not None:
            state.warn("a variable at a given address is not given its value", variable.column)
        path = state.symbols.path(variable.name, outside_macros=True)
        if variable.type.key and variable.times > 1:
            state.define_address(path, address, _shape_of(state, variable.type, variable.times + 1))
        else:
            state.define_address(path, address)
            _define_fields(state, path, variable.type, address)
        state.set_fact(path, "variable length", variable.type.size)
        address += variable.size
    return address


def _define_fields(state: State, path: str, type_: Type, start: int) -> int:
    """Return the room that the fields take. As in MADS, a nested structure gets too little."""
    address = start
    for field in type_.fields[: type_.count]:
        state.define_address(f"{path}.{field.name}", address)
        address += field.size * field.times
    if type_.key and address - start != type_.size:
        state.warn(
            f"as in MADS, the fields of this fill {address - start} of its {type_.size} bytes"
        )
    return address - start


def _shape_of(state: State, type_: Type, count: int) -> Shape:
    offsets = {state.symbols.fold(field.name): field.offset for field in type_.fields}
    return Shape(type_.size, (count,), offsets)


def declare_in_zero_page(state: State, statement: Statement) -> None:
    variables, address = _parse(state, statement.rest)
    state.zero_page = _allocate(state, variables, state.zero_page if address is None else address)
    if not 0 <= state.zero_page <= 0x100:
        raise StatementError("zero page is full", statement.column)


def declare(state: State, statement: Statement) -> None:
    """.var. With no address, they go at the end of the procedure, or else of the nearest block."""
    declared, address = _parse(state, statement.rest)
    if state.is_first:  # MADS's first pass has none, which decides how some sources settle.
        _allocate(state, declared, 0)
        return
    if address is not None:
        _allocate(state, declared, address)
        return
    holders = [block for block in state.blocks if block.keyword == ".proc"]
    holders = holders or [block for block in state.blocks if block.keyword in ("", ".local")]
    for variable in () if state.is_dropped else declared:
        path = state.symbols.path(variable.name, outside_macros=True)
        holders[-1].variables.append((state.origin, partial(_lay_out, state, path, variable)))


def _lay_out(state: State, path: str, variable: Declared) -> None:
    type_ = variable.type
    state.set_fact(path, "variable length", type_.size)
    if type_.key and variable.times > 1:
        state.warn("as in MADS, no room is left for these structures", variable.column)
        state.define_label(path, _shape_of(state, type_, variable.times + 1))
        state.output.start_block()
        return
    state.define_label(path)
    if type_.key:
        _leave_room(state, _define_fields(state, path, type_, state.output.address))
    else:
        value = data.pack(state, LETTERS[type_.size], variable.value or 0, variable.column)
        state.emit(value * variable.times)


def reserve(state: State, statement: Statement, type_: Type) -> None:
    """`name type`, which leaves room for one."""
    if not statement.label:
        raise StatementError("a variable of this type needs a label", statement.column)
    if type_.key:
        path = state.symbols.path(statement.label)
        _leave_room(state, _define_fields(state, path, type_, state.output.address))
    else:
        state.emit(bytes(type_.size))


def _leave_room(state: State, size: int) -> None:
    output = state.output
    if state.module.format:
        state.emit(bytes(size))
        return
    if output.fills or output.displacement:
        state.warn("as in MADS, what follows this empty structure is loaded in the wrong place")
    output.start_block()
    output.address += size


def struct_data(state: State, statement: Statement) -> bool:
    """Run `name dta structure [last] (values)...`, or return False if this is a plain dta."""
    found = _RECORDS.match(statement.rest)
    type_ = found and state.meaning(found[1], Type)
    if not (found and type_ and type_.key):
        return False
    last = state.value_in(padded(found.string, *found.span(2))) if found[2] else 0
    rows, position = [], found.end()
    while row := _ROW.match(found.string, position):
        rows.append(padded(found.string, position + indent(row[0]) + 1, row.end() - 1))
        position = row.end()
    expect_end(padded(found.string, position))
    if not len(rows) <= last + 1 <= SIZE // max(type_.size, 1):
        raise StatementError(
            f"the last index, {last}, is too low for the rows, or too high for memory",
            found.start(1),
        )
    path, shape = state.symbols.path(statement.label), _shape_of(state, type_, last + 1)
    state.set_fact(path, "length", shape.length)
    # MADS's first pass sees only a label here, which decides how some sources settle.
    state.define_label(path, None if state.is_first else shape)
    if state.is_first:
        return True
    numbers = [field for field in type_.fields if field.size]
    if (size := sum(field.size * field.times for field in numbers)) != type_.size:
        state.warn(f"as in MADS, each of these has {size} bytes, and is indexed by {type_.size}")
    if rows:
        rows += rows[-1:] * (last + 1 - len(rows))
        data.emit_all(state, (part for row in rows for part in _row_bytes(state, numbers, row)))
    else:
        _leave_room(state, size * (last + 1))
    return True


def _row_bytes(state: State, numbers: Sequence[Field], text: str) -> Iterator[bytes]:
    """A field with a count takes one value or a string, and zeros follow that."""
    items = state.parse.data(text)
    state.budget.spend(len(text))
    if len(items) != len(numbers):
        raise StatementError(f"expected {len(numbers)} values in parentheses", indent(text))
    for field, item in zip(numbers, items, strict=True):
        room = field.size * field.times
        content = b"".join(data.encoded(state, LETTERS[field.size], [item]))
        if len(content) > room and isinstance(item, Text):
            raise StatementError(f"this is too long for '{field.name}'", item.column)
        yield content + bytes(room - (len(content) if isinstance(item, Text) else field.size))
