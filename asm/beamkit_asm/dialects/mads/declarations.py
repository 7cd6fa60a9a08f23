"""Types and the things that have them: .struct, .enum, .array, .var and .zpvar."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from beamkit_asm.core.memory_image import SIZE
from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.mads import data
from beamkit_asm.dialects.mads.assembly import Block
from beamkit_asm.dialects.mads.data import LETTERS, TYPES
from beamkit_asm.dialects.mads.lines import fields, indent, padded
from beamkit_asm.dialects.mads.state import State
from beamkit_asm.dialects.mads.syntax import Statement

NAME = re.compile(r"\s*([A-Za-z_?@][\w?@.]*)", re.ASCII)
_RECORDS = re.compile(NAME.pattern + r"\s*(\[[^\]]*\])?", re.ASCII)


@dataclass
class Type:
    size: int = 0
    offsets: dict[str, int] = field(default_factory=dict)  # of fields, and of theirs in turn
    sizes: list[int] = field(default_factory=list)  # of the numbers in it
    structures: set[str] = field(default_factory=set)  # its own key, and those of any within


class Declared(NamedTuple):
    name: str
    value: int | None
    type: Type
    times: int
    column: int

    @property
    def size(self) -> int:
        return self.type.size * self.times


def name_of(statement: Statement, default: str | None = None) -> tuple[str, str]:
    """A block's name, which may come before its directive or after, and what follows that."""
    if statement.label:
        return statement.label, statement.rest
    if found := NAME.match(statement.rest):
        return found[1], padded(statement.rest, found.end()).rstrip()
    if default is None:
        raise StatementError(f"{statement.word} needs a name", statement.column)
    return default, statement.rest


def expect_end(text: str) -> None:
    if text.strip():
        raise StatementError(f"unexpected '{text.split()[0]}'", indent(text))


def _type_named(state: State, name: str) -> Type | None:
    size = TYPES.get(name.lower())
    return Type(size, sizes=[size]) if size else state.meaning(name, Type)


def _declarations(state: State, text: str) -> Iterator[Declared]:
    """Names with their type, which may come before them or after, as may `:count`."""
    waiting: list[str] = []
    leading: Type | None = None
    times = 1
    for part in fields(text):
        word = part.strip()
        if word.startswith(":"):
            times = state.value_in(padded(part, indent(part) + 1))
            if not 0 <= times <= SIZE:
                raise StatementError(f"there cannot be {times} of these", indent(part))
        elif (type_ := _type_named(state, word)) is None or (not waiting and leading):
            waiting.append(part)
        elif waiting and not leading:
            yield from (_declared(state, each, type_, times) for each in waiting)
            waiting, times = [], 1
        elif waiting:
            raise StatementError("write each type's names on a line of their own", indent(part))
        else:
            leading = type_
    for part in waiting:
        if not leading:
            raise StatementError(f"'{part.strip()}' needs a type, such as .byte", indent(part))
        yield _declared(state, part, leading, times)


def _declared(state: State, text: str, type_: Type, times: int) -> Declared:
    if times != 1 and type_.structures:  # MADS would make room for only one.
        raise StatementError("a count of structures is not supported", indent(text))
    name, _, value = state.parse.definition(text)
    return Declared(name, state.evaluate(value) if value else None, type_, times, indent(text))


def _closed_up(text: str) -> str:
    """With no spaces round its equals signs, and everything after them in its column."""
    return re.sub(r"\s*=\s*(\S+)", lambda found: f"={found[1]}".ljust(len(found[0])), text)


def begin_struct(state: State, statement: Statement) -> None:
    name, rest = name_of(statement)
    path = state.symbols.path(name)
    record = Type(structures={path.upper()})

    def absorb(text: str) -> None:
        for member in _declarations(state, re.sub(r"(?<=\w):(?=\s)", " ", text)):
            if path.upper() in member.type.structures:
                raise StatementError(f"'{name}' cannot contain itself", member.column)
            _add_field(record, member)

    def close() -> None:
        state.define(path, record.size, record)
        state.record(path, "length", record.size)
        for member, offset in record.offsets.items():
            state.define(f"{path}.{member}", offset)

    state.blocks.append(Block(".struct", state.origin, close, absorb))
    expect_end(rest)


def _add_field(record: Type, member: Declared) -> None:
    inner = member.type
    if max(record.size + member.size, len(record.offsets) + len(inner.offsets)) > SIZE:
        raise StatementError("this structure is bigger than memory", member.column)
    record.offsets[member.name] = record.size
    for name, offset in inner.offsets.items():
        record.offsets[f"{member.name}.{name}"] = record.size + offset
    record.size += member.size
    record.sizes += inner.sizes * member.times
    record.structures |= inner.structures


def begin_enum(state: State, statement: Statement) -> None:
    name, rest = name_of(statement)
    path, values = state.symbols.path(name), [-1]

    def absorb(text: str) -> None:
        for part in fields(_closed_up(text)):
            member, _, value = state.parse.definition(part)
            values.append(state.evaluate(value) if value else values[-1] + 1)
            state.define(f"{path}.{member}", values[-1])

    def close() -> None:
        state.symbols.leave()
        size = min(4, (max(*values, 1).bit_length() + 7) // 8)
        state.define(path, size, Type(size, sizes=[size]))
        state.record(path, "length", size)

    state.symbols.enter(name)
    state.blocks.append(Block(".enum", state.origin, close, absorb))
    expect_end(rest)


def _variables(state: State, text: str) -> tuple[list[Declared], int | None]:
    """An equals sign after the type gives the address of the first."""
    text = _closed_up(text)
    head, sign, _ = text.rpartition("=")
    if sign and (not head.strip() or _type_named(state, fields(head)[-1].strip())):
        address = state.value_in(padded(text, len(head) + 1))
        return list(_declarations(state, head)), address
    return list(_declarations(state, text)), None


def _allocate(state: State, variables: Sequence[Declared], address: int) -> int:
    for variable in variables:
        if variable.value is not None:
            raise StatementError("a variable at a given address takes no value", variable.column)
        path = state.symbols.path(variable.name, outside_macros=True)
        state.define_address(path, address)
        _describe(state, path, variable, address)
        address += variable.size
    return address


def _describe(state: State, path: str, variable: Declared, address: int) -> None:
    state.record(path, "length", variable.type.size)
    for name, offset in variable.type.offsets.items():
        state.define_address(f"{path}.{name}", address + offset)


def zero_page_variables(state: State, statement: Statement) -> None:
    variables, address = _variables(state, statement.rest)
    state.zero_page = _allocate(state, variables, state.zero_page if address is None else address)
    if not 0 <= state.zero_page <= 0x100:
        raise StatementError("zero page is full", statement.column)


def variables(state: State, statement: Statement) -> None:
    """With no address, they go at the end of the procedure, or else of the nearest block."""
    declared, address = _variables(state, statement.rest)
    if address is not None:
        _allocate(state, declared, address)
        return
    holders = [block for block in state.blocks if block.keyword == ".proc"]
    holders = holders or [block for block in state.blocks if block.keyword in ("", ".local")]
    if (state.segment and not holders[-1].keyword) or state.blocks[-1].keyword.startswith("#"):
        raise StatementError(".var is not supported in a segment or a test", statement.column)
    for variable in declared:
        if variable.type.offsets:
            raise StatementError("a structure in .var needs an address", variable.column)
        path = state.symbols.path(variable.name, outside_macros=True)
        holders[-1].variables.append((state.origin, partial(_lay_out, state, path, variable)))


def _lay_out(state: State, path: str, variable: Declared) -> None:
    state.define_label(path)
    _describe(state, path, variable, state.output.address)
    if variable.value is None:
        state.emit(bytes(variable.size))
    elif variable.times == 1:
        state.emit(data.pack(state, LETTERS[variable.size], variable.value, variable.column))
    else:
        raise StatementError("only a single number can be given a value", variable.column)


def reserve(state: State, statement: Statement, type_: Type) -> None:
    """`name structure`, which leaves room for one."""
    expect_end(statement.rest)
    if not statement.label or not type_.offsets:
        raise StatementError("only a structure can be reserved, under a label", statement.column)
    path = state.symbols.path(statement.label)
    _describe(state, path, Declared(path, None, type_, 1, 0), state.output.address)
    _leave_room(state, type_.size)


def _leave_room(state: State, size: int) -> None:
    if state.output.fills or state.output.displacement:  # MADS would misplace what follows.
        raise StatementError("an empty structure is not supported with opt f+ or a load address")
    state.move(state.output.address + size)


def dta(state: State, statement: Statement) -> None:
    """Plain data, or `name dta structure [last] (values)...`, whose last values are repeated."""
    state.refuse_in_chained_macro("dta", statement.column)
    found = _RECORDS.match(statement.rest)
    type_ = found and state.meaning(found[1], Type)
    if not (found and type_ and type_.offsets and statement.label):
        data.values("b", state, statement)
        return
    last = state.value_in(padded(found.string, *found.span(2))) if found[2] else 0
    rows = fields(padded(statement.rest, found.end()))
    if not len(rows) <= last + 1 <= SIZE // max(type_.size, 1):
        raise StatementError(f"there cannot be {last + 1} of these here", found.start(1))
    path = state.symbols.path(statement.label)
    state.record(path, "stride", type_.size)
    state.record(path, "length", type_.size * (last + 1))
    for name, offset in type_.offsets.items():
        state.record(path, f"field {name}", offset)
    if rows:
        records = [_record(state, type_, row) for row in rows]
        data.emit_all(state, records + records[-1:] * (last + 1 - len(rows)))
    else:
        _leave_room(state, type_.size * (last + 1))


def _record(state: State, type_: Type, text: str) -> bytes:
    is_enclosed = text.lstrip().startswith("(") and text.endswith(")")
    values = state.parse.expressions(padded(text, indent(text) + 1, -1)) if is_enclosed else ()
    if len(values) != len(type_.sizes):
        raise StatementError(f"expected {len(type_.sizes)} values in parentheses", indent(text))
    return b"".join(
        data.pack(state, LETTERS[size], state.evaluate(value), value.column)
        for size, value in zip(type_.sizes, values, strict=True)
    )
