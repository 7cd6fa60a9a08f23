""".struct and .enum, and the declarations of fields and variables."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from beamkit_asm.core.memory_image import SIZE
from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.mads.assembly import Block
from beamkit_asm.dialects.mads.data_types import Field, Type
from beamkit_asm.dialects.mads.lexer import after_sign, expect_end, fields, indent
from beamkit_asm.dialects.mads.state import State
from beamkit_asm.dialects.mads.syntax import TYPE, TYPES, Statement, name_of


class Declared(NamedTuple):
    name: str
    value: int | None
    type: Type
    times: int
    column: int

    @property
    def size(self) -> int:
        return self.type.size * self.times


def type_named(state: State, name: str) -> Type | None:
    size = TYPES.get(name.lower())
    return Type(size) if size else state.meaning(name, Type)


def declarations_in(state: State, text: str) -> Iterator[Declared]:
    """Parse groups of names. Each has its type before or after it, and any `:count`."""
    parts = list(fields(re.sub(rf"(?<=[\w?@])(?={TYPE}\b)", " ", text)))
    while parts:
        names: list[str] = []
        type_, times, is_leading = None, 1, False
        while parts:
            word = parts[0].strip()
            if word.startswith(":"):
                times = _count_in(state, parts[0])
            elif type_ and (not is_leading or word.startswith(".")):
                break
            elif not type_ and (type_ := type_named(state, word)):
                is_leading = not names
            else:
                names.append(parts[0])
            del parts[0]
        for part in names:
            if not type_:
                raise StatementError(f"'{part.strip()}' needs a type, such as .byte", indent(part))
            name, _, value = state.parse.definition(part)
            yield Declared(
                name, state.evaluate(value) if value else None, type_, times, indent(part)
            )


def _count_in(state: State, text: str) -> int:
    times = state.value_in(after_sign(text))
    if not 0 <= times <= SIZE:
        raise StatementError(f"a count must be from 0 to {SIZE:,}, not {times}", indent(text))
    return times


def without_spaces_at_equals(text: str) -> str:
    """Turn `a = 1` into `a=1`, and keep the columns of what follows."""
    return re.sub(r"\s*=\s*(\S+)", lambda found: f"={found[1]}".ljust(len(found[0])), text)


def begin_struct(state: State, statement: Statement) -> None:
    name, rest = name_of(statement)
    symbols, local = state.symbols, state.symbols.scope.local
    path = symbols.path(name)
    record = Type(key=symbols.fold(path))

    def take_line(text: str) -> None:
        for member in declarations_in(state, re.sub(r"(?<=\w):(?=\s)", " ", text)):
            if member.type.key == record.key:
                raise StatementError(f"'{name}' cannot contain itself", member.column)
            _add_field(state, record, member)

    def close() -> None:
        symbols.enter(local=local)
        define_structure(state, path, record)

    symbols.enter(local=f"{local}{name}.")
    state.blocks.append(Block(".struct", state.origin, close, take_line))
    expect_end(rest)


def define_structure(state: State, path: str, record: Type) -> None:
    state.define(path, record.size, record)
    state.set_fact(path, "length", record.size)
    for field in record.fields:
        state.define(f"{path}.{field.name}", field.offset)


def _add_field(state: State, record: Type, member: Declared) -> None:
    inner = member.type
    if max(record.size + member.size, len(record.fields) + len(inner.fields)) > SIZE:
        raise StatementError("this structure is bigger than memory", member.column)
    if not inner.key:
        record.fields.append(Field(member.name, record.size, inner.size, member.times))
        record.size, record.count = record.size + member.size, record.count + 1
        return
    if member.times != 1:
        state.warn("as in MADS, there is room for only one of these structures", member.column)
    record.fields.append(Field(member.name, record.size, 0))
    for field in inner.fields[: inner.count]:
        record.fields.append(Field(f"{member.name}.{field.name}", record.size, field.size))
        record.size += field.size * field.times
    record.count += inner.count


def begin_enum(state: State, statement: Statement) -> None:
    name, rest = name_of(statement)
    symbols, local = state.symbols, state.symbols.scope.local
    path, values = symbols.path(name), [-1]

    def take_line(text: str) -> None:
        for part in fields(without_spaces_at_equals(text)):
            member, _, value = state.parse.definition(part)
            values.append(state.evaluate(value) if value else values[-1] + 1)
            state.define(f"{path}.{member}", values[-1])

    def close() -> None:
        symbols.enter(local=local)
        size = min(4, (max(*values, 1).bit_length() + 7) // 8)
        state.define(path, size, Type(size, is_enumeration=True))
        state.set_fact(path, "length", size)

    symbols.enter(local=f"{local}{name}.")
    state.blocks.append(Block(".enum", state.origin, close, take_line))
    expect_end(rest)
