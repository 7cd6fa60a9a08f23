"""RGBDS's functions. Each takes the `Unit` first."""

import math
import operator
import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from beamkit_asm.dialects.context import check_string
from beamkit_asm.dialects.rgbds.operators import bitwise_and, join, string
from beamkit_asm.dialects.rgbds.strings import SPECIFICATION, bytes_of, formatted, text_of
from beamkit_asm.dialects.rgbds.values import Linked, Term, combined

if TYPE_CHECKING:
    from beamkit_asm.dialects.rgbds.unit import Unit

TURN = 2 * math.pi


def round_half_away(real: float) -> int:
    return int(math.copysign(math.floor(abs(real) + 0.5), real))


def _fixed(function: Callable[..., float], arity: int) -> Callable[..., int]:
    """A function of reals as one of fixed-point numbers, with the precision as an optional last."""

    def apply(unit: "Unit", terms: Sequence[Term], precision: Term | None) -> int:
        bits = unit.precision if precision is None else unit.constant(precision)
        if not 1 <= bits <= 31:
            raise ValueError("the precision must be from 1 to 31 bits")
        try:
            real = function(*(unit.constant(term) / 2**bits for term in terms))
        except ValueError:
            return 0  # as rgbasm has it for a result that is not a number
        return round_half_away(min(max(real * 2**bits, -(2**31)), 2**31 - 1))

    if arity == 1:
        return lambda unit, x, precision=None: apply(unit, [x], precision)
    return lambda unit, x, y, precision=None: apply(unit, [x, y], precision)


def _divide(dividend: float, divisor: float) -> float:
    return dividend / divisor if divisor else math.copysign(math.inf, dividend) if dividend else 0


def _power(base: float, exponent: float) -> float:
    try:
        return math.pow(base, exponent) if base or exponent >= 0 else math.inf
    except OverflowError:
        return -math.inf if base < 0 and exponent % 2 else math.inf


def _logarithm(x: float, base: float) -> float:
    return math.inf if base == 1 else (math.log(x) if x else -math.inf) / math.log(base)


def _order(left: Any, right: Any) -> int:
    return int(left > right) - int(left < right)


def _index(unit: "Unit", term: Term, length: int) -> int:
    """From 0 at the start, or from -1 at the end."""
    index = unit.constant(term)
    return max(0, index + length) if index < 0 else index


def _item(unit: "Unit", items: Sequence[Any], term: Term, beyond: Any) -> Any:
    index = _index(unit, term, len(items))
    return items[index] if index < len(items) else beyond


def _slice(unit: "Unit", data: Term, start: Term, stop: Term | None = None) -> bytes:
    text = text_of(string(data))
    end = None if stop is None else _index(unit, stop, len(text))
    return bytes_of(text[_index(unit, start, len(text)) : end])


def _from_one(unit: "Unit", position: Term, length: int) -> int:
    """The index for a position that counts from 1 at the start, or from -1 at the end."""
    number = unit.constant(position)
    return _index(unit, number - (number > 0), length)


def _substring(unit: "Unit", data: Term, position: Term, length: Term | None = None) -> bytes:
    start = _from_one(unit, position, len(text_of(string(data))))
    return _slice(unit, data, start, None if length is None else start + unit.constant(length))


def _mapped_character(unit: "Unit", data: Term, position: Term) -> bytes:
    keys = list(unit.charmap.split(string(data)))
    return bytes_of(_item(unit, keys, _from_one(unit, position, len(keys)), ""))


def _format(unit: "Unit", pattern: Term, *terms: Term) -> bytes:
    remaining = list(terms)
    check_string(sum(len(each) for each in terms if isinstance(each, bytes)))

    def replace(match: re.Match[str]) -> str:
        if match[1] == "%":
            return "%"
        if not remaining:
            raise ValueError("the format needs more arguments")
        term = remaining.pop(0)
        known = term if isinstance(term, bytes) else unit.constant(term)
        return formatted(known, match[1], unit.precision)

    text = re.sub(f"%(%|{SPECIFICATION}|.?)", replace, text_of(string(pattern)))
    if remaining:
        raise ValueError("the format has too many arguments")
    check_string(len(text))
    return bytes_of(text)


def _replace(unit: "Unit", data: Term, old: Term, new: Term) -> bytes:
    return join(unit, *_between(string(data).split(string(old)), new)) if old else string(data)


def _between(parts: Sequence[bytes], separator: Term) -> list[Term]:
    return [each for part in parts for each in (separator, part)][1:]


def _entry(unit: "Unit", key: Term) -> Sequence[int]:
    text = text_of(string(key))
    if text not in unit.charmap.entries:
        raise ValueError(f"the character map has no entry for '{text}'")
    return unit.charmap.entries[text]


def _entry_value(unit: "Unit", key: Term, index: Term | None = None) -> int:
    values = _entry(unit, key)
    if index is None and len(values) != 1:
        raise ValueError("this entry has several values, so an index is needed")
    return int(_item(unit, values, index or 0, 0))


def _reverse_entry(unit: "Unit", *terms: Term) -> bytes:
    values = [unit.constant(term) for term in terms]
    keys = [key for key, mapped in unit.charmap.entries.items() if list(mapped) == values]
    if len(keys) != 1:
        raise ValueError(f"{len(keys)} entries of the character map have these values")
    return bytes_of(keys[0])


def _read_file(unit: "Unit", name: Term, most: Term | None = None) -> bytes:
    return unit.read_file(string(name))[: None if most is None else unit.constant(most)]


def _trailing_zeros(value: int) -> int:
    return (value & -value).bit_length() - 1 if value else 32


FUNCTIONS: dict[str, Callable[..., Term]] = {
    "HIGH": lambda unit, term: combined(lambda value: value >> 8 & 0xFF, unit.number(term)),
    "LOW": lambda unit, term: bitwise_and(unit, term, 0xFF),
    "BITWIDTH": lambda unit, term: combined(
        lambda n: (n & 0xFFFFFFFF).bit_length(), unit.number(term)
    ),
    "TZCOUNT": lambda unit, term: combined(_trailing_zeros, unit.number(term)),
    "ISCONST": lambda unit, term: int(not isinstance(term, Linked)),
    "DIV": _fixed(_divide, 2),
    "MUL": _fixed(operator.mul, 2),
    "FMOD": _fixed(math.fmod, 2),
    "POW": _fixed(_power, 2),
    "LOG": _fixed(_logarithm, 2),
    "ATAN2": _fixed(lambda y, x: math.atan2(y, x) / TURN, 2),
    "ROUND": _fixed(round_half_away, 1),
    "CEIL": _fixed(math.ceil, 1),
    "FLOOR": _fixed(math.floor, 1),
    "SIN": _fixed(lambda turns: math.sin(turns * TURN), 1),
    "COS": _fixed(lambda turns: math.cos(turns * TURN), 1),
    "TAN": _fixed(lambda turns: math.tan(turns * TURN), 1),
    "ASIN": _fixed(lambda x: math.asin(x) / TURN, 1),
    "ACOS": _fixed(lambda x: math.acos(x) / TURN, 1),
    "ATAN": _fixed(lambda x: math.atan(x) / TURN, 1),
    "STRCAT": join,
    "STRUPR": lambda unit, data: string(data).upper(),
    "STRLWR": lambda unit, data: string(data).lower(),
    "STRSLICE": _slice,
    "STRRPL": _replace,
    "STRFMT": _format,
    "STRLEN": lambda unit, data: len(text_of(string(data))),
    "STRCMP": lambda unit, left, right: _order(string(left), string(right)),
    "STRFIND": lambda unit, data, part: string(data).find(string(part)),
    "STRRFIND": lambda unit, data, part: string(data).rfind(string(part)),
    "BYTELEN": lambda unit, data: len(string(data)),
    "STRBYTE": lambda unit, data, index: _item(unit, string(data), index, 0),
    "READFILE": _read_file,
    "STRCHAR": lambda unit, data, at: bytes_of(
        _item(unit, list(unit.charmap.split(string(data))), at, "")
    ),
    "INCHARMAP": lambda unit, key: int(text_of(string(key)) in unit.charmap.entries),
    "CHARLEN": lambda unit, data: len(list(unit.charmap.split(string(data)))),
    "CHARCMP": lambda unit, a, b: _order(
        unit.charmap.values(string(a)), unit.charmap.values(string(b))
    ),
    "CHARSIZE": lambda unit, key: len(_entry(unit, key)),
    "CHARVAL": _entry_value,
    "REVCHAR": _reverse_entry,
    "BANK": lambda unit, name: unit.linker.of_section(string(name), "bank"),
    "SIZEOF": lambda unit, name: unit.linker.of_section(string(name), "size"),
    "STARTOF": lambda unit, name: unit.linker.of_section(string(name), "address"),
    # Deprecated in RGBDS 1.0. They count from 1.
    "STRSUB": _substring,
    "CHARSUB": _mapped_character,
    "STRIN": lambda unit, data, part: string(data).find(string(part)) + 1,
    "STRRIN": lambda unit, data, part: string(data).rfind(string(part)) + 1,
}

# These take a name itself, not its value.
FUNCTIONS_OF_NAMES: dict[str, Callable[..., Term]] = {
    "DEF": lambda unit, name: int(unit.is_defined(text_of(name))),
    "BANK": lambda unit, name: unit.bank_of(text_of(name)),
    "SECTION": lambda unit, name: bytes_of(unit.label_named(text_of(name)).section.name),
    "SIZEOF": lambda unit, name: unit.linker.of_region(text_of(name), "size"),
    "STARTOF": lambda unit, name: unit.linker.of_region(text_of(name), "start"),
}
