"""Directives for binary files, and for the buffer in which a source can work on one."""

import re
from collections.abc import Callable

from beamkit_asm.core.memory_image import SIZE
from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.mads import data
from beamkit_asm.dialects.mads.lexer import BRACKETED, STRING, indent, padded
from beamkit_asm.dialects.mads.operators import low
from beamkit_asm.dialects.mads.origins import numbers
from beamkit_asm.dialects.mads.state import State
from beamkit_asm.dialects.mads.syntax import FilePart, Statement, unquoted
from beamkit_asm.program import SavedFile

_PLACE = re.compile(rf"\s*(?P<index>{BRACKETED})?\s*")
_SAVED_NAME = re.compile(rf"\s*({STRING})\s*,")


def _contents(state: State, part: FilePart) -> bytes:
    content = state.read_file(part.name, part.column)
    limits = [state.evaluate(each) for each in part.limits]
    if len(limits) > 2:
        raise StatementError("a file takes only an offset and a length", part.limits[2].column)
    start = limits[0] if limits else 0
    start += len(content) if start < 0 else 0
    end = start + limits[1] if len(limits) == 2 else len(content)
    if not 0 <= start <= end <= len(content):
        raise StatementError(f"'{part.name}' has only {len(content):,} bytes", part.column)
    return content[start:end]


def _altered(state: State, part: FilePart, content: bytes) -> bytes:
    return data.shifted(content, 0x80 * part.is_inverse + state.evaluate(part.shift))


def _insert(state: State, statement: Statement) -> None:
    part = state.parse.file(statement.rest)
    if part.position:
        raise StatementError("ins takes no index", part.position.column)
    state.require_origin()
    state.emit(_altered(state, part, _contents(state, part)))


def _span(start: int, length: int, text: str) -> slice:
    if not 0 <= start <= start + length <= SIZE:
        raise StatementError("this lies outside the buffer's 64 KiB", indent(text))
    return slice(start, start + length)


def _get(state: State, statement: Statement) -> None:
    """.xget leaves zeros as they are, since they are the clear part of a picture."""
    part = state.parse.file(statement.rest)
    original = _contents(state, part)
    content = _altered(state, part, original)
    if statement.keyword == ".xget":
        content = bytes(old and new for old, new in zip(original, content, strict=True))
    start = state.evaluate(part.position) if part.position else 0
    state.buffer[_span(start, len(content), statement.rest)] = content


def _place_in(state: State, text: str) -> tuple[int, str]:
    """Any `[index]` at the start, and what follows that."""
    found = _PLACE.match(text)
    assert found
    start = state.value_in(padded(text, *found.span("index"))) if found["index"] else 0
    return start, padded(text, found.end())


def _put(state: State, statement: Statement) -> None:
    start, text = _place_in(state, statement.rest)
    items = state.parse.data(text.replace("=", " ", text.lstrip().startswith("=")))
    content = bytes(map(low, data.elements(state, items, 1)))
    if not state.is_dropped:
        state.buffer[_span(start, len(content), statement.rest)] = content


def _save(state: State, statement: Statement) -> None:
    """Part of the buffer goes into the output, or into a file of its own."""
    start, text = _place_in(state, statement.rest)
    if not text.strip():
        start, text = 0, statement.rest
    if named := _SAVED_NAME.match(text):
        text = padded(text, named.end())
    *offsets, length = numbers(state, statement._replace(rest=text), 1, 2)
    content = bytes(state.buffer[_span(start + sum(offsets), length, text)])
    if named:
        name = unquoted(named[1]).replace("\\", "/")
        state.budget.make(len(content))
        state.saved.append(SavedFile(name, content, 0, 0, state.origin))
    else:
        state.emit(content)


HANDLERS: dict[str, Callable[[State, Statement], None]] = {
    **dict.fromkeys((".get", ".xget"), _get),
    "ins": _insert,
    ".put": _put,
    ".sav": _save,
}
