"""The lines between .array and its end."""

import re

from beamkit_asm.core.memory_image import SIZE
from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.mads import data
from beamkit_asm.dialects.mads.assembly import Block
from beamkit_asm.dialects.mads.data import LETTERS, TYPES
from beamkit_asm.dialects.mads.declarations import name_of
from beamkit_asm.dialects.mads.lines import fields, indent, padded
from beamkit_asm.dialects.mads.state import State
from beamkit_asm.dialects.mads.syntax import Statement, Typed

_ARRAY = re.compile(r"\s*(?P<count>[^=]*?)\s*(?P<type>\.(byte|word|long|dword))?\s*(=|$)", re.I)
_INDEXES = re.compile(r"\s*(\[[^\]]*\]\s*:?\s*)+=")


class Array:
    """The lines of an .array give its elements, in order or by `[index] = values`."""

    def __init__(self, state: State, path: str, text: str) -> None:
        self.state, self.path, self.origin = state, path, state.origin
        found = _ARRAY.match(text)
        assert found
        self.size = TYPES[(found["type"] or ".byte").lower()]
        self.count = self._number(padded(text, *found.span("count")))
        default = self._number(padded(text, found.end())) or 0
        self.default = data.pack(state, LETTERS[self.size], default, found.end())
        self.elements: dict[int, bytes] = {}
        if found["count"] and not re.fullmatch(r"\[[^\]]*\]", found["count"]):
            raise StatementError("an array takes one size, in [ ]", found.start("count"))
        if not 0 <= (self.count or 0) <= SIZE:
            raise StatementError(f"an array cannot have {self.count} elements", indent(text))

    def _number(self, text: str) -> int | None:
        return self.state.value_in(text) if text.strip() else None

    def absorb(self, text: str) -> None:
        starts = [max(self.elements, default=-1) + 1]
        if found := _INDEXES.match(text):
            starts = [self._number(each) or 0 for each in fields(found[0][:-1], ":")]
            text = padded(text, found.end())
        items = self.state.parse.data(text)
        if any(isinstance(item, Typed) for item in items):
            raise StatementError("dta's types are not supported in an array", indent(text))
        content = b"".join(data.encoded(self.state, LETTERS[self.size], items))
        for start in starts:
            for index, offset in enumerate(range(0, len(content), self.size), start):
                if not 0 <= index < (SIZE if self.count is None else self.count):
                    raise StatementError(f"the array has no element {index}", indent(text))
                self.elements[index] = content[offset : offset + self.size]

    def close(self) -> None:
        count = max(self.elements, default=-1) + 1 if self.count is None else self.count
        self.state.origin = self.origin
        self.state.record(self.path, "stride", self.size)
        self.state.record(self.path, "length", self.size * count)
        self.state.emit(b"".join(self.elements.get(each, self.default) for each in range(count)))


def begin_array(state: State, statement: Statement) -> None:
    block = Block(".array", state.origin, lambda: None, lambda text: None)
    state.blocks.append(block)  # First, so that a fault here does not make faults of its lines.
    name, rest = name_of(statement)
    array = Array(state, state.symbols.path(name), rest)
    block.close, block.absorb = array.close, array.absorb
    state.define_label(array.path)
