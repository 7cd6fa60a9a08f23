"""MADS's own relocatable files: .reloc, .extrn and .public, and the tables that end such a file."""

import re
from collections.abc import Iterator

from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.mads import calls
from beamkit_asm.dialects.mads.calls import STACK_NAMES, Procedure
from beamkit_asm.dialects.mads.data_types import Shape, Type
from beamkit_asm.dialects.mads.lexer import NAME, fields, indent, padded
from beamkit_asm.dialects.mads.output import words
from beamkit_asm.dialects.mads.relocation import FORMS, External, Target
from beamkit_asm.dialects.mads.state import State
from beamkit_asm.dialects.mads.symbols import Symbol
from beamkit_asm.dialects.mads.syntax import TYPES, Statement

MAGIC = b"MR"
PUBLICS, EXTERNALS, ADDRESSES = 0xFFED, 0xFFEE, 0xFFEF  # what starts each kind of table
CONVENTIONS = {"": b"D", ".reg": b"R", ".var": b"V"}
REGISTERS = "AXY"  # in the order of their two-bit codes

_TYPE = re.compile(r"\.(byte|word|long|dword|proc)\b", re.IGNORECASE)


def begin(state: State, statement: Statement) -> None:
    """.reloc. Code is assembled at $100 to get absolute addresses, or at 0 after `.reloc .byte`."""
    output, module, text = state.output, state.module, statement.rest
    if not output.is_first or module.format:
        raise StatementError(".reloc must come before all code, and only once", statement.column)
    found = _TYPE.search(text)
    text = padded(text, found.end()) if found else text
    number = state.fit(state.value_in(text), 1, indent(text)) if text.strip() else 0
    module.base = 0 if found and found[1].lower() == "byte" else 0x100
    output.move(module.base)
    output.start_block()
    output.open_block(module.base)
    module.format = "mads"
    stack = (state.value_in(name) if state.knows(name) else 0 for name in STACK_NAMES)
    output.append(MAGIC + bytes((number, module.base >> 8)) + words(*stack))


def external(state: State, statement: Statement) -> None:
    """Groups of names, each with its type after it. A procedure's parameters end the line."""
    text, names = statement.rest, [statement.label] if statement.label else []
    while text.strip() or names:
        if not (found := _TYPE.search(text)):
            raise StatementError("an external name needs a type, such as .word", indent(text))
        names += [part.strip() for part in reversed(fields(text[: found.start()]))]
        type_, text = found[0].lower(), padded(text, found.end())
        for name in names:
            if not NAME.fullmatch(name):
                raise StatementError(f"'{name}' cannot be a name", statement.column)
            _add_external(state, name, TYPES.get(type_, 2), text if type_ == ".proc" else None)
        text, names = "" if type_ == ".proc" else text, []


def _add_external(state: State, name: str, size: int, signature: str | None) -> None:
    path, externals = state.symbols.path(name), state.module.externals
    procedure = None if signature is None else calls.procedure_of(state, path, signature)
    target = Target("external", len(externals))
    symbol = Symbol("constant", 0, state.origin, name=path, meaning=procedure, target=target)
    symbol.is_address = True
    state.add_symbol(path, symbol)
    externals.append(External(state.symbols.fold(name), size))


def public(state: State, statement: Statement) -> None:
    for part in fields(statement.rest):
        name = state.symbols.fold(part.strip())
        if name in state.module.publics:
            raise StatementError(f"'{part.strip()}' is already public", indent(part))
        state.module.publics.append(name)


def _text(text: str) -> bytes:
    return words(len(text)) + text.encode(errors="replace")


def reserved_table(state: State) -> bytes:
    return words(ADDRESSES) + b"E" + words(1, len(state.module.reserved))


def address_tables(state: State) -> Iterator[bytes]:
    moved = [each for each in state.module.references if each.target.kind == "block"]
    for form in "BWLD<>":
        if chosen := [each for each in moved if each.form == form]:
            yield words(ADDRESSES) + form.encode() + words(len(chosen))
            yield from (words(each.offset) + bytes([each.low] * (form == ">")) for each in chosen)


def external_tables(state: State) -> Iterator[bytes]:
    """MADS gives 0 for the low byte of each ">", whatever was added to the name."""
    for number, (name, size) in enumerate(state.module.externals):
        uses = [each for each in state.module.references if each.target == ("external", number)]
        for form in "", "<", ">":
            if chosen := [each for each in uses if each.form == form]:
                kind = (form or FORMS[size]).encode()
                yield words(EXTERNALS) + kind + words(len(chosen)) + _text(name)
                yield from (words(each.offset) + bytes(form == ">") for each in chosen)


def public_table(state: State) -> Iterator[bytes]:
    """The variables in which a procedure takes its arguments are public too."""
    names = list(state.module.publics)
    for name in reversed(state.module.publics):
        procedure = state.meaning(name, Procedure)
        for place in _places(state, procedure) if procedure else ():
            found = NAME.match(place)
            symbol = found and state.symbols.get(found[1])
            is_own = symbol and not (symbol.target and symbol.target.kind == "external")
            if found and is_own and found[1] not in names:
                names.append(found[1])
    if names:
        yield words(PUBLICS, len(names))
        yield from (_public(state, name) for name in names)


def _places(state: State, procedure: Procedure) -> list[str]:
    parameters = procedure.parameters if procedure.convention == ".var" else ()
    return [state.symbols.fold(calls.variable_of(state, procedure, each)) for each in parameters]


def _public(state: State, name: str) -> bytes:
    if not (key := state.require_key(name, 0)):
        return b""
    symbol = state.symbols.get(key)
    assert symbol
    meaning, value = symbol.meaning, symbol.value & 0xFFFFFFFF
    entry = _text(name) + words(value - state.module.base)
    if isinstance(meaning, Procedure):
        return b"WP" + entry + _signature(state, meaning)
    if isinstance(meaning, Shape) and not meaning.offsets:
        length = state.length(name, 0) // meaning.size
        return b"WA" + entry + words([*meaning.counts, length][0]) + FORMS[meaning.size].encode()
    if isinstance(meaning, Type) and meaning.key:
        members = (
            FORMS[each.size].encode() + _text(state.symbols.fold(each.name)) + words(each.times)
            for each in meaning.fields
            if each.size
        )
        return b"WS" + _text(name) + words(meaning.count) + b"".join(members)
    if meaning is not None or (symbol.target and symbol.target.kind != "block"):
        raise StatementError(f"'{name}' is not something that can be public")
    if symbol.target:
        return b"WV" + entry
    size = max(1, (value.bit_length() + 7) // 8)
    return f"{FORMS[size]}C".encode() + _text(name) + int(value).to_bytes(size, "little")


def _signature(state: State, procedure: Procedure) -> bytes:
    registers = 0
    if procedure.convention == ".reg":
        used = "".join(each.place for each in procedure.parameters).upper()
        codes = [*map(REGISTERS.index, used), 3, 3, 3]
        registers = codes[0] << 6 | codes[1] << 4 | codes[2] << 2
    places = [*map(_text, _places(state, procedure))] or [b""] * len(procedure.parameters)
    parameters = b"".join(
        FORMS[each.size].encode() + place
        for each, place in zip(procedure.parameters, places, strict=True)
    )
    return (
        bytes((registers,))
        + CONVENTIONS[procedure.convention]
        + words(len(parameters))
        + parameters
    )
