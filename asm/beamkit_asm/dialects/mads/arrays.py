"""The lines between .array and its end, and arrays that are only given an address."""

import re
from math import prod

from beamkit_asm.core.memory_image import SIZE
from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.mads import data
from beamkit_asm.dialects.mads.assembly import Block
from beamkit_asm.dialects.mads.data import LETTERS
from beamkit_asm.dialects.mads.data_types import Shape
from beamkit_asm.dialects.mads.lexer import (
    BRACKETED,
    after_sign,
    expect_end,
    fields,
    indent,
    padded,
)
from beamkit_asm.dialects.mads.state import State
from beamkit_asm.dialects.mads.syntax import TYPE, TYPES, Statement, name_of

_ARRAY = re.compile(rf"(?:\s*{BRACKETED})*\s*(?P<type>{TYPE})?\s*", re.IGNORECASE)
_INDEXES = re.compile(rf"\s*(?:{BRACKETED}\s*:?\s*)*=")
_TYPE = re.compile(rf"\s*{TYPE}\b", re.IGNORECASE)
_SUFFIX = re.compile(r"\.array\b", re.IGNORECASE)


def _numbers_in(state: State, text: str) -> tuple[int, ...]:
    spans = [found.span() for found in re.finditer(BRACKETED, text)]
    return tuple(state.value_in(padded(text, *span)) for span in spans)


def _shape_of(state: State, text: str) -> tuple[Shape, str]:
    """Parse `[count]... .type`, and return the text after it too."""
    found = _ARRAY.match(text)
    assert found
    size, counts = TYPES[(found["type"] or ".byte").lower()], _numbers_in(state, found[0])
    if min(counts, default=0) < 0 or prod(counts) * size >= SIZE:
        raise StatementError(f"an array cannot have {prod(counts)} elements", indent(text))
    return Shape(size, counts), padded(text, found.end())


class Array:
    """The lines of an .array give its elements, in order or by `[index] = values`."""

    def __init__(self, state: State, path: str, text: str) -> None:
        self.state, self.path, self.origin = state, path, state.origin
        self.shape, rest = _shape_of(state, text)
        self.default = 0
        if rest.lstrip().startswith("="):
            value = state.value_in(after_sign(rest))
            self.default = state.fit(value, self.shape.size, indent(rest))
        else:
            expect_end(rest)
        self.elements: dict[int, int] = {}
        self.filled = 0  # the index after the highest that has a value

    def take_line(self, text: str) -> None:
        state, shape = self.state, self.shape
        places: list[tuple[int, ...]] = [(self.filled,)]
        if found := _INDEXES.match(text):
            places = [_numbers_in(state, each) for each in fields(found[0][:-1], ":")] or places
            text = padded(text, found.end())
        elif found := _TYPE.match(text):
            text = padded(text, found.end())
        values = list(data.elements(state, state.parse.data(text), shape.size))
        for indexes in places:
            start = shape.offset(self.path, indexes, indent(text)) // shape.size
            if start + len(values) > prod(shape.counts or (SIZE,)):
                state.warn("as in MADS, the values past the array's end are dropped", indent(text))
            self.elements.update(enumerate(values[: SIZE - start], start))
            self.filled = max(self.filled, start + len(values))

    def close(self) -> None:
        state, size = self.state, self.shape.size
        count = prod(self.shape.counts or (min(self.filled, SIZE),))
        state.origin = self.origin
        state.set_fact(self.path, "length", size * count)
        if not state.is_dropped and state.blocks[-1].keyword != ".struct":
            values = (self.elements.get(each, self.default) % 256**size for each in range(count))
            state.emit(b"".join(data.pack(state, LETTERS[size], each, 0) for each in values))


def begin_array(state: State, statement: Statement) -> None:
    block = Block(".array", state.origin, lambda: None, lambda text: None)
    state.blocks.append(block)  # First, so that an error here is not repeated for its lines.
    name, rest = name_of(statement)
    array = Array(state, state.symbols.path(name), rest)
    block.close, block.take_line = array.close, array.take_line
    state.define_label(array.path, array.shape)


def split_off(state: State, text: str) -> tuple[str, Shape | None]:
    """Cut `.array [4] .word` from the end of `name = $80` or `name .ds`, and give its shape."""
    if not (found := _SUFFIX.search(text)):
        return text, None
    shape, rest = _shape_of(state, padded(text, found.end()))
    expect_end(rest)
    return text[: found.start()].rstrip(), shape
