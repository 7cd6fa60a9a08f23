"""The directives that make bytes from numbers and strings."""

import re
from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from functools import partial

from beamkit_asm.core.budget import check_output
from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.mads import waves
from beamkit_asm.dialects.mads.lexer import fields, indent, padded
from beamkit_asm.dialects.mads.operators import screen_code
from beamkit_asm.dialects.mads.relocation import FORMS
from beamkit_asm.dialects.mads.state import State
from beamkit_asm.dialects.mads.syntax import TYPES, Datum, Statement, Text, Typed, Wave

LETTERS = {1: "b", 2: "a", 3: "t", 4: "f"}  # dta's type for each size

_LITTLE_ENDIAN = {"b": 1, "a": 2, "v": 2, "t": 3, "e": 3, "f": 4}
_BIG_ENDIAN = {"r": 4, "dbyte": 2}
_SELECTORS = {"l": 0, "h": 8, "m": 16, "g": 24}  # where the byte starts
_FORMS = {"l": "<", "h": ">"} | {letter: FORMS[size] for letter, size in _LITTLE_ENDIAN.items()}
_BYTES = bytes(range(256))
_DECIMAL = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,2})?", re.IGNORECASE)
# Commodore's screen codes, for those characters that differ.
_COMMODORE = bytes.maketrans(
    bytes([*range(0x5B, 0x7B), 0x40]), bytes([*range(0x1B, 0x20), 0x40, *range(1, 0x1B), 0])
)


def pack(state: State, letter: str, value: int, column: int) -> bytes:
    if letter in _SELECTORS:
        return bytes((value >> _SELECTORS[letter] & 0xFF,))
    size = _BIG_ENDIAN.get(letter) or _LITTLE_ENDIAN[letter]
    value = value & 0xFFFFFFFF if size == 4 else state.fit(value, size, column)
    return value.to_bytes(size, "big" if letter in _BIG_ENDIAN else "little")


def encoded(state: State, letter: str, items: Iterable[Datum | Typed]) -> Iterator[bytes]:
    """The bytes of each item. After a string, the rest of its brackets are bytes too."""
    for item in items:
        if isinstance(item, Typed):
            inner = item.letter or letter
            state.module.form = _FORMS.get(item.letter, state.module.form)
            for datum in item.data:
                yield from encoded(state, inner, [datum])
                inner = "b" if isinstance(datum, Text) else inner
        elif isinstance(item, Wave):
            yield from (pack(state, letter, at, item.column) for at in waves.values_of(state, item))
        elif isinstance(item, Text):
            yield _characters(state, item, item.is_screen)
        else:
            value = state.evaluate(item)
            value = _relocated(state, letter, value) if state.targets else value
            yield pack(state, letter, value, item.column)


def _relocated(state: State, letter: str, value: int) -> int:
    module, target = state.module, state.targets[0]
    if letter in ("r" if module.format == "mads" else "efgmrt"):
        return value
    if target.kind == "external":
        form = _FORMS[letter] if letter in "lh" else ""
    elif module.format == "mads" and (form := module.form) != _FORMS.get(letter):
        state.warn("as in MADS, this is relocated as if it had the type of the value before it")
    else:
        form = module.form
    return module.refer(state.targets, state.output.address + state.ahead, value, form, value)


def elements(state: State, items: Iterable[Datum | Typed], size: int) -> Iterator[int]:
    """The values for an array or the buffer. Here dta's types only check the range."""
    for item in items:
        if isinstance(item, Typed):
            if item.letter in ("h", "m", "g"):
                state.warn(f"as in MADS, {item.letter}() does not choose a byte here; use '>'")
            inner = _LITTLE_ENDIAN.get(item.letter, 4) if item.letter else size
            yield from elements(state, item.data, inner)
        elif isinstance(item, Text):
            codes = _characters(state, item, is_screen=False)
            yield from map(screen_code, codes) if item.is_screen else codes
        else:
            found = (
                waves.values_of(state, item) if isinstance(item, Wave) else [state.evaluate(item)]
            )
            for value in found:
                pack(state, LETTERS[size], value, item.column)
                yield value


def _characters(state: State, text: Text, is_screen: bool) -> bytes:
    codes = bytes(map(screen_code, text.characters)) if is_screen else text.characters
    if text.inverts_last and codes:
        codes = codes[:-1] + bytes((codes[-1] | 0x80,))
    return shifted(codes, 0x80 * text.is_inverse + state.evaluate(text.shift))


def shifted(data: bytes, shift: int) -> bytes:
    return data.translate(_BYTES[shift & 0xFF :] + _BYTES[: shift & 0xFF]) if shift else data


def emit_all(state: State, parts: Iterable[bytes]) -> None:
    """Emit the parts as one piece, while `*` moves on from each to the next."""
    data = bytearray()
    try:
        for part in parts:
            data += part
            state.ahead = len(data)
            check_output(state.ahead)
    finally:
        state.ahead = 0
    if not state.is_dropped:
        state.emit(bytes(data))


def values(state: State, statement: Statement) -> None:
    """`dta`, or a type such as .word."""
    if not statement.rest and statement.keyword not in TYPES:
        raise StatementError(f"{statement.word} needs a value", statement.column)
    size = TYPES.get(statement.keyword, 1)
    state.module.form = FORMS[size]
    emit_all(state, encoded(state, LETTERS[size], state.parse.data(statement.rest or "0")))


def _spaced(state: State, text: str) -> Iterator[Datum]:
    for field in fields(text):
        if (first := field.lstrip()[0]) in ".:":
            message = f"as in MADS, the line ends at a value that starts with '{first}'; use [ ]"
            state.warn(message, indent(field))
            return
        for item in state.parse.data(field):
            if isinstance(item, Typed | Wave):
                raise StatementError("this takes only numbers and strings", indent(field))
            yield item


def _listed(letter: str, state: State, statement: Statement) -> None:
    """.by, .wo and the like. .sb is for screen codes, and .cb inverts each string's last byte."""
    text, keyword, shift = statement.rest, statement.keyword, 0
    if not text or text.lstrip()[0] in ".:":
        raise StatementError(f"{statement.word} needs a value; put a function in [ ]", indent(text))
    if keyword == ".he":
        text = " ".join(_hexadecimal(field) for field in fields(text))
    elif letter == "b" and text.lstrip().startswith(("+", "-")) and len(fields(text)) > 1:
        first = fields(text)[0]
        text, shift = padded(text, len(first)), state.value_in(first)
    parts = (_listed_item(state, keyword, letter, item) for item in _spaced(state, text))
    emit_all(state, (shifted(part, shift) for part in parts))


def _hexadecimal(field: str) -> str:
    if not re.match(r"""\s*([0-9A-Fa-f]+\b|['"])""", field):
        raise StatementError(f"'{field.strip()}' is not a hexadecimal byte", indent(field))
    return field.strip() if field.lstrip()[0] in "'\"" else f"${field.strip()}"


def _listed_item(state: State, keyword: str, letter: str, item: Datum) -> bytes:
    if isinstance(item, Text):
        data = _characters(state, item, keyword == ".sb")
        return data[:-1] + shifted(data[-1:], 0x80 * (keyword == ".cb"))
    assert not isinstance(item, Wave)
    data = pack(state, letter, state.evaluate(item), item.column)
    if state.targets:
        raise StatementError(f"{keyword} cannot be relocated; use dta", item.column)
    return bytes(map(screen_code, data)) if keyword == ".sb" else data


def _commodore(state: State, statement: Statement) -> None:
    text, *others = state.parse.data(statement.rest or " ")
    if not isinstance(text, Text):
        raise StatementError(".cbm takes a string", indent(statement.rest))
    if others:
        state.warn("as in MADS, only the first string of .cbm is used", indent(statement.rest))
    state.emit(text.characters.translate(_COMMODORE))


def _bits(state: State, statement: Statement) -> None:
    """.bi, in which a star inverts a group, and zeros fill the last byte."""
    bits = ""
    for field in fields(statement.rest) or [statement.rest]:
        if not (found := re.fullmatch(r"\s*([01]+)(\*?)", field)):
            raise StatementError(".bi takes groups of bits", indent(field))
        bits += found[1].translate(str.maketrans("01", "10")) if found[2] else found[1]
    starts = range(0, len(bits), 8)
    state.emit(bytes(int(bits[start : start + 8].ljust(8, "0"), 2) for start in starts))
    state.output.address -= len(starts)
    state.warn("as in MADS, the address does not move past the bytes of .bi", statement.column)


def _floats(state: State, statement: Statement) -> None:
    state.emit(b"".join(_float(state, each) for each in fields(statement.rest) or [statement.rest]))


def _float(state: State, field: str) -> bytes:
    """The Atari OS's floating-point format: a sign, a power of 100 and ten decimal digits."""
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
        state.warn("as in MADS, this rounds up to a digit of ten; give fewer digits", indent(field))
    return bytes((0x40 + power | 0x80 * (number < 0),)) + bytes.fromhex(
        f"{digits // 10**9:x}{digits % 10**9:09}"
    )


HANDLERS: dict[str, Callable[[State, Statement], None]] = {
    **dict.fromkeys((".by", ".sb", ".cb", ".he"), partial(_listed, "b")),
    ".dbyte": partial(_listed, "dbyte"),
    ".wo": partial(_listed, "a"),
    ".fl": _floats,
    ".cbm": _commodore,
    ".bi": _bits,
}
