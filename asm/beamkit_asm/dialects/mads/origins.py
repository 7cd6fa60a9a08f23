"""Directives that move the address: org, .ds, .align, run and ini."""

import re
from collections.abc import Sequence

from beamkit_asm.core.memory_image import SIZE
from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.mads import arrays, data
from beamkit_asm.dialects.mads.assembly import Block
from beamkit_asm.dialects.mads.lexer import fields, indent, padded
from beamkit_asm.dialects.mads.output import NO_GAP, NO_ORIGIN
from beamkit_asm.dialects.mads.relocation import AFTER_RESERVED
from beamkit_asm.dialects.mads.state import State
from beamkit_asm.dialects.mads.syntax import Statement
from beamkit_asm.formats import xex
from beamkit_asm.piece import Piece

VECTORS = {"run": xex.RUNAD, "ini": xex.INITAD}


def numbers(state: State, statement: Statement, least: int, most: int) -> Sequence[int]:
    expressions = state.parse.expressions(statement.rest)
    if not least <= len(expressions) <= most:
        takes = "one value" if most == least else f"{least} to {most} values"
        raise StatementError(f"{statement.word} takes {takes}", statement.column)
    return [state.evaluate(each) for each in expressions]


def lay_out_global_variables(state: State) -> None:
    """Global .var variables go before the next org that is outside every scope."""
    if all(block.keyword not in (".proc", ".local") for block in state.blocks):
        output, start = state.output, state.output.address
        state.lay_out_variables(state.blocks[0])
        output.overshoot = output.address - start
        if output.fills and output.overshoot:
            state.warn("as in MADS, the gap after these variables is too long by their size")


def origin(state: State, statement: Statement) -> None:
    text = statement.rest
    lay_out_global_variables(state)
    if text.lstrip().startswith("["):
        text = _own_header(state, text)
    if found := re.match(r"\s*r:", text, re.IGNORECASE):
        address = state.value_in(padded(text, found.end()))
        state.move(address, state.lookup("*", indent(text)))
    else:
        state.move(*numbers(state, statement._replace(rest=text), 1, 2))
    if state.output.address == SIZE:
        raise StatementError("this address is outside $0000 to $FFFF", indent(text))


def _own_header(state: State, text: str) -> str:
    """Write the bytes of `[data], address`, and return what follows them."""
    header, *others = fields(text, ",")
    if not others or not header.rstrip().endswith("]"):
        raise StatementError("after a header in [ ], org takes an address", indent(text))
    items = state.parse.data(padded(header.rstrip(), indent(header) + 1, -1))
    content, output = b"".join(data.encoded(state, "b", items)), state.output
    if not output.fills:
        output.cut()
    output.append(content, has_header=False)
    output.address += 0 if output.fills else len(content)
    return padded(text, indent(others[0]))


def space(state: State, statement: Statement) -> None:
    output, module = state.output, state.module
    text, shape = arrays.split_off(state, statement.rest)
    if statement.label and shape:
        path = state.symbols.path(statement.label)
        state.define_label(path, shape)
        state.set_fact(path, "length", shape.length)
    else:
        state.label(statement.label)
    if not output.has_origin:
        raise StatementError(NO_ORIGIN, statement.column)
    (size,) = [shape.length] if shape else numbers(state, statement._replace(rest=text), 1, 1)
    if state.displacement < 0:
        raise StatementError(NO_GAP)
    if not module.format:
        state.move(output.address + size)
    elif not module.target:
        state.emit(bytes(state.fit(max(size, 0), 2, indent(text))))
    else:
        start = module.reserved.start if module.reserved else output.address
        if start + len(module.reserved) != output.address:
            raise StatementError(AFTER_RESERVED)
        output.address += state.fit(max(size, 0), 2, indent(text))
        module.reserved = range(start, output.address)


def align(state: State, statement: Statement) -> None:
    """A label on its line comes before a gap, but after bytes that fill one."""
    try:
        boundary, *fill = numbers(state, statement, 0, 2) or [0x100]
        if not 0 <= boundary <= SIZE:
            raise StatementError(
                f"an alignment must be from 0 to $10000, not {boundary}", indent(statement.rest)
            )
        gap = -state.lookup("*", statement.column) % (boundary or 1)
        is_filled = bool(fill) and fill[0] >= 0
        if is_filled:
            state.emit(data.pack(state, "b", fill[0], indent(statement.rest)) * gap)
    finally:
        state.label(statement.label)
    if not is_filled:
        state.move(state.output.address + gap)


def vector(state: State, statement: Statement) -> None:
    """`run` and `ini`, which load an address into RUNAD or INITAD for DOS to call."""
    output, address = state.output, VECTORS[statement.keyword]
    if not output.headers:
        message = f"{statement.word} needs the headers that opt h- drops"
        raise StatementError(message, statement.column)
    if state.module.format:
        raise StatementError(f"a relocatable block cannot have {statement.word}", statement.column)
    state.lay_out_variables(state.blocks[-1])
    word = data.pack(state, "a", numbers(state, statement, 1, 1)[0], indent(statement.rest))
    if statement.keyword == "run":
        state.start = int.from_bytes(word, "little")
    state.pieces.append(Piece(address, word, state.site))
    output.put_vector(address, word)


def begin_pages(state: State, statement: Statement) -> None:
    start, (pages,) = state.output.address, numbers(state, statement, 0, 1) or [1]

    def close() -> None:
        last = state.output.address - 1
        if (last >> 8) - (start >> 8) >= pages:
            state.warn(f"${start:04X} to ${last:04X} crosses a page too many")

    state.blocks.append(Block(".pages", state.origin, close))
