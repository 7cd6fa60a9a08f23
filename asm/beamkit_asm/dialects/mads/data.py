"""Directives that make bytes of numbers, strings and files."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from functools import partial

from beamkit_asm.core.memory_image import SIZE
from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.mads.assembly import Step
from beamkit_asm.dialects.mads.lines import fields, indent, padded
from beamkit_asm.dialects.mads.operators import bank, high, low, screen_code
from beamkit_asm.dialects.mads.state import State
from beamkit_asm.dialects.mads.syntax import Datum, FilePart, Statement, Text, Typed, Wave

TYPES = {".byte": 1, ".word": 2, ".long": 3, ".dword": 4}
LETTERS = {1: "b", 2: "a", 3: "t", 4: "f"}  # dta's type for each size

_LITTLE_ENDIAN = {"b": 1, "a": 2, "v": 2, "t": 3, "e": 3, "f": 4}
_BIG_ENDIAN = {"r": 4, "dbyte": 2}
_SELECTORS = {"l": low, "h": high, "m": bank}
_COST_OF_WAVE = 64  # in characters, for each value
_DECIMAL = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,2})?", re.IGNORECASE)


def pack(state: State, letter: str, value: int, column: int) -> bytes:
    if letter in _SELECTORS:
        return bytes((_SELECTORS[letter](value),))
    if size := _BIG_ENDIAN.get(letter):
        return state.fit(value, size, column).to_bytes(size, "big")
    size = _LITTLE_ENDIAN[letter]
    return state.fit(value, size, column).to_bytes(size, "little")


def encoded(state: State, letter: str, items: Iterable[Datum | Typed]) -> Iterator[bytes]:
    for item in items:
        if isinstance(item, Typed):
            yield from encoded(state, item.letter, item.data)
        elif isinstance(item, Wave):
            yield from (pack(state, letter, each, item.column) for each in _wave(state, item))
        elif not isinstance(item, Text):
            yield pack(state, letter, state.evaluate(item), item.column)
        elif letter == "b":
            yield _characters(state, item, item.is_screen)
        else:
            raise StatementError("a string is supported only among plain bytes", item.column)


def _characters(state: State, text: Text, is_screen: bool) -> bytes:
    codes = bytes(map(screen_code, text.characters)) if is_screen else text.characters
    return _altered(codes, text.is_inverse, state.evaluate(text.shift))


def _altered(data: bytes, is_inverse: bool, shift: int) -> bytes:
    if not (is_inverse or shift):
        return data
    return data.translate(bytes((byte ^ 0x80 * is_inverse) + shift & 0xFF for byte in range(256)))


def _wave(state: State, wave: Wave) -> Iterator[int]:
    if wave.function == "rnd":
        raise StatementError("rnd is not supported: its bytes change at every build", wave.column)
    if len(wave.arguments) not in (3, 5):
        message = f"{wave.function} takes a centre, an amplitude and a period, then any range"
        raise StatementError(message, wave.column)
    centre, amplitude, period, *limits = (state.evaluate(each) for each in wave.arguments)
    first, last = limits or (0, period - 1)
    if period <= 0 or not 0 <= last - first < SIZE:
        raise StatementError(f"this {wave.function} has no values, or too many", wave.column)
    state.budget.spend((last - first) * _COST_OF_WAVE)
    function = math.sin if wave.function == "sin" else math.cos
    for index in range(first, last + 1):
        value = amplitude * function(2 * math.pi * index / period)
        if abs(value % 1 - 0.5) < 1e-9:
            message = f"value {index} ends in a half, and which way MADS rounds it is not supported"
            raise StatementError(f"{message}; use an even amplitude", wave.column)
        yield centre + round(value)


def emit_all(state: State, parts: Iterable[bytes]) -> None:
    """One piece, although `*` moves on from each value to the next."""
    data = bytearray()
    with Step(state):
        try:
            for part in parts:
                data += part
                state.ahead = len(data)
        finally:
            state.ahead = 0
        state.emit(bytes(data))


def values(letter: str, state: State, statement: Statement) -> None:
    if not statement.rest and statement.keyword not in TYPES:
        raise StatementError(f"{statement.word} needs a value", statement.column)
    emit_all(state, encoded(state, letter, state.parse.data(statement.rest or "0")))


def _spaced(state: State, text: str) -> Iterator[Datum | Typed]:
    for field in fields(text):
        if (first := field.lstrip()[0]) in ".:":  # MADS would drop the rest of the line.
            message = f"'{first}' is not supported at the start of this value; put it in [ ]"
            raise StatementError(message, indent(field))
        yield from state.parse.data(field)


def _words(letter: str, state: State, statement: Statement) -> None:
    emit_all(state, encoded(state, letter, _spaced(state, statement.rest)))


def _bytes(state: State, statement: Statement) -> None:
    """.by, and .sb for screen codes, and .cb, which inverts the end of each string."""
    text, shift = statement.rest, 0
    if text.lstrip().startswith(("+", "-")) and len(fields(text)) > 1:
        first = fields(text)[0]
        text, shift = padded(text, len(first)), state.value_in(first)
    parts = (_byte_item(state, statement.keyword, item) for item in _spaced(state, text))
    emit_all(state, (_altered(part, False, shift) for part in parts))


def _byte_item(state: State, keyword: str, item: Datum | Typed) -> bytes:
    if isinstance(item, Typed | Wave):
        raise StatementError(f"{keyword} takes only numbers and strings")
    if not isinstance(item, Text):
        byte = state.fit(state.evaluate(item), 1, item.column)
        return bytes((screen_code(byte) if keyword == ".sb" else byte,))
    data = _characters(state, item, keyword == ".sb")
    return data[:-1] + _altered(data[-1:], keyword == ".cb", 0)


def _hexadecimal(state: State, statement: Statement) -> None:
    for field in fields(statement.rest):
        if not re.fullmatch(r"\s*0*[0-9A-Fa-f]{1,2}", field):
            raise StatementError(f"'{field.strip()}' is not a hexadecimal byte", indent(field))
    emit_all(state, [bytes(int(field, 16) for field in fields(statement.rest))])


def _floats(state: State, statement: Statement) -> None:
    emit_all(state, map(_float, fields(statement.rest)))


def _float(field: str) -> bytes:
    """The operating system's form: a sign, a power of 100 and ten decimal digits."""
    if not _DECIMAL.fullmatch(field.strip()):
        raise StatementError(f"'{field.strip()}' is not a decimal number", indent(field))
    number = Decimal(field.strip())
    if not number:
        return bytes(6)
    power = number.adjusted() // 2
    if abs(power) > 49:
        raise StatementError("this number is out of range", indent(field))
    digits = round(abs(float(number)) * 1e10 / float(f"1e{2 * power + 2}"))  # in doubles, as MADS
    if digits >= 10**10:
        raise StatementError("MADS cannot round this number up; give fewer digits", indent(field))
    return bytes((0x40 + power | 0x80 * (number < 0),)) + bytes.fromhex(f"{digits:010}")


def _contents(state: State, part: FilePart) -> bytes:
    data = state.read_file(part.name, part.column)
    limits = [state.evaluate(each) for each in part.limits]
    if len(limits) > 2:
        raise StatementError("a file takes only an offset and a length", part.limits[2].column)
    start = limits[0] if limits else 0
    start += len(data) if start < 0 else 0
    end = start + limits[1] if len(limits) == 2 else len(data)
    if not 0 <= start <= end <= len(data):
        raise StatementError(f"'{part.name}' has only {len(data):,} bytes", part.column)
    return _altered(data[start:end], part.is_inverse, state.evaluate(part.shift))


def _insert(state: State, statement: Statement) -> None:
    part = state.parse.file(statement.rest)
    if part.position:
        raise StatementError("ins takes no index", part.position.column)
    emit_all(state, [_contents(state, part)])


def _span(start: int, length: int, text: str) -> slice:
    if not 0 <= start <= start + length <= SIZE:
        raise StatementError("this lies outside the buffer's 64 KiB", indent(text))
    return slice(start, start + length)


def _get(state: State, statement: Statement) -> None:
    part = state.parse.file(statement.rest)
    data, start = _contents(state, part), state.evaluate(part.position) if part.position else 0
    state.buffer[_span(start, len(data), statement.rest)] = data


def _put(state: State, statement: Statement) -> None:
    index, items = state.parse.indexed(statement.rest)
    data = bytes(low(state.evaluate(each)) for each in items)
    state.buffer[_span(state.evaluate(index), len(data), statement.rest)] = data


def _save(state: State, statement: Statement) -> None:
    text, start = statement.rest, 0
    if quote := re.search("['\"]", text):
        raise StatementError(".sav to a file is not supported", quote.start())
    parts: Sequence[str] = fields(text, " \t")
    if len(parts) > 1 and parts[0].lstrip().startswith("["):
        start, text = state.value_in(parts[0]), padded(text, len(parts[0]))
    length = state.value_in(text)
    emit_all(state, [bytes(state.buffer[_span(start, length, text)])])


HANDLERS: dict[str, Callable[[State, Statement], None]] = {
    **{keyword: partial(values, LETTERS[size]) for keyword, size in TYPES.items()},
    **dict.fromkeys((".by", ".sb", ".cb"), _bytes),
    ".dbyte": partial(_words, "dbyte"),
    ".wo": partial(_words, "a"),
    ".he": _hexadecimal,
    ".fl": _floats,
    "ins": _insert,
    ".get": _get,
    ".put": _put,
    ".sav": _save,
}
