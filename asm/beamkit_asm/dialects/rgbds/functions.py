"""RGBDS's functions. Each takes the `State` first."""

import math
import operator
import re
from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any

from beamkit_asm.core.budget import check_string
from beamkit_asm.core.expressions import string
from beamkit_asm.core.flags import flags_of
from beamkit_asm.core.values import Query
from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.rgbds import old_syntax
from beamkit_asm.dialects.rgbds.operators import bitwise_and, join
from beamkit_asm.dialects.rgbds.regions import SWITCHED_HALF, region_named, regions_by_flags
from beamkit_asm.dialects.rgbds.state import SECTION_FUNCTIONS, State
from beamkit_asm.dialects.rgbds.strings import SPECIFICATION, formatted
from beamkit_asm.dialects.rgbds.values import Term, combined
from beamkit_asm.source import bytes_of, text_of

TURN = 2 * math.pi


def round_half_away(real: float) -> int:
    return int(math.copysign(math.floor(abs(real) + 0.5), real))


def _fixed(function: Callable[..., float], arity: int) -> Callable[..., int]:
    """Wrap a function of reals for fixed-point numbers, with an optional precision argument."""

    def apply(state: State, terms: Sequence[Term], precision: Term | None) -> int:
        bits = state.precision if precision is None else state.constant(precision)
        if not 1 <= bits <= 31:
            raise ValueError("the precision must be from 1 to 31 bits")
        try:
            real = function(*(state.constant(term) / 2**bits for term in terms))
        except ValueError:
            return 0  # as rgbasm has it for a result that is not a number
        return round_half_away(min(max(real * 2**bits, -(2**31)), 2**31 - 1))

    if arity == 1:
        return lambda state, x, precision=None: apply(state, [x], precision)
    return lambda state, x, y, precision=None: apply(state, [x, y], precision)


def _in_turns(function: Callable[..., float], arity: int = 1) -> Callable[..., int]:
    fixed = _fixed(function, arity)

    @wraps(fixed)
    def apply(state: State, *terms: Term) -> int:
        old_syntax.warn_once(state, "angle", "before 0.6 a full turn was 65536.0, not 1.0")
        return fixed(state, *terms)

    return apply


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


def _difference(left: bytes, right: bytes) -> int:
    """The manual has -1 or 1, but rgbasm passes on what the C++ library gives it."""
    unequal = (one - other for one, other in zip(left, right, strict=False) if one != other)
    return next(unequal, len(left) - len(right))


def _index(state: State, term: Term, length: int) -> int:
    """From 0 at the start, or from -1 at the end."""
    index = state.constant(term)
    return max(0, index + length) if index < 0 else index


def _item(state: State, items: Sequence[Any], term: Term, beyond: Any) -> Any:
    index = _index(state, term, len(items))
    return items[index] if index < len(items) else beyond


def _slice(state: State, data: Term, start: Term, stop: Term | None = None) -> bytes:
    text = text_of(string(data))
    end = None if stop is None else _index(state, stop, len(text))
    return bytes_of(text[_index(state, start, len(text)) : end])


def _from_one(state: State, position: Term, length: int) -> int:
    """The index for a position that counts from 1 at the start, or from -1 at the end."""
    number = state.constant(position)
    return _index(state, number - (number > 0), length)


def _substring(state: State, data: Term, position: Term, length: Term | None = None) -> bytes:
    start = _from_one(state, position, len(text_of(string(data))))
    return _slice(state, data, start, None if length is None else start + state.constant(length))


def _mapped_character(state: State, data: Term, position: Term) -> bytes:
    keys = list(state.charmap.split(string(data)))
    return bytes_of(_item(state, keys, _from_one(state, position, len(keys)), ""))


def _format(state: State, pattern: Term, *terms: Term) -> bytes:
    remaining = list(terms)
    check_string(sum(len(each) for each in terms if isinstance(each, bytes)))

    def replace(match: re.Match[str]) -> str:
        if match[1] == "%":
            return "%"
        if not remaining:
            raise ValueError("the format needs more arguments")
        term = remaining.pop(0)
        known = term if isinstance(term, bytes) else state.constant(term)
        return formatted(known, match[1], state.precision)

    text = re.sub(f"%(%|{SPECIFICATION}|.?)", replace, text_of(string(pattern)))
    if remaining:
        raise ValueError("the format has too many arguments")
    check_string(len(text))
    return bytes_of(text)


def _replace(state: State, data: Term, old: Term, new: Term) -> bytes:
    parts = string(data).split(string(old)) if old else [data]
    return join(state, *[each for part in parts for each in (new, part)][1:])


def _entry(state: State, key: Term) -> Sequence[int]:
    text = text_of(string(key))
    if text not in state.charmap.entries:
        raise ValueError(f"the character map has no entry for '{text}'")
    return state.charmap.entries[text]


def _entry_value(state: State, key: Term, index: Term | None = None) -> int:
    values = _entry(state, key)
    if index is None and len(values) != 1:
        raise ValueError("this entry has several values, so an index is needed")
    return int(_item(state, values, index or 0, 0))


def _reverse_entry(state: State, *terms: Term) -> bytes:
    values = [state.constant(term) for term in terms]
    keys = [key for key, mapped in state.charmap.entries.items() if list(mapped) == values]
    if len(keys) != 1:
        raise ValueError(f"{len(keys)} entries of the character map have these values")
    return bytes_of(keys[0])


def _read_file(state: State, name: Term, most: Term | None = None) -> bytes:
    state.is_replayable = False
    try:
        data = state.read_binary(text_of(string(name)), 0)
    except StatementError as error:
        raise ValueError(error.message) from None
    return data[: None if most is None else state.constant(most)]


def _size_of_region(state: State, name: bytes) -> Term:
    """SIZEOF(ROM0) or SIZEOF(WRAM0) waits for the linker, since a section may widen it."""
    state.is_replayable = False
    region = region_named(text_of(name))
    size = regions_by_flags(flags_of("rgblink", state.job.target.flags))[region.name].size
    may_grow = region.name in SWITCHED_HALF and size == region.size
    return Query("size_of_region", (region.name,)) if may_grow else size


def _of_section(attribute: str) -> Callable[..., Term]:
    return lambda state, name: Query("section_attribute", (text_of(string(name)), attribute))


def _high(value: int) -> int:
    return value >> 8 & 0xFF


def _width(value: int) -> int:
    return (value & 0xFFFFFFFF).bit_length()


def _trailing_zeros(value: int) -> int:
    return (value & -value).bit_length() - 1 if value else 32


FUNCTIONS: dict[str, Callable[..., Term]] = {
    "HIGH": lambda state, term: combined(_high, state.number(term)),
    "LOW": lambda state, term: bitwise_and(state, term, 0xFF),
    "BITWIDTH": lambda state, term: combined(_width, state.number(term)),
    "TZCOUNT": lambda state, term: combined(_trailing_zeros, state.number(term)),
    "ISCONST": lambda state, term: int(type(term) is bytes or type(state.folded(term)) is int),
    "DIV": _fixed(_divide, 2),
    "MUL": _fixed(operator.mul, 2),
    "FMOD": _fixed(math.fmod, 2),
    "POW": _fixed(_power, 2),
    "LOG": _fixed(_logarithm, 2),
    "ATAN2": _in_turns(lambda y, x: math.atan2(y, x) / TURN, 2),
    "ROUND": _fixed(round_half_away, 1),
    "CEIL": _fixed(math.ceil, 1),
    "FLOOR": _fixed(math.floor, 1),
    "SIN": _in_turns(lambda turns: math.sin(turns * TURN)),
    "COS": _in_turns(lambda turns: math.cos(turns * TURN)),
    "TAN": _in_turns(lambda turns: math.tan(turns * TURN)),
    "ASIN": _in_turns(lambda x: math.asin(x) / TURN),
    "ACOS": _in_turns(lambda x: math.acos(x) / TURN),
    "ATAN": _in_turns(lambda x: math.atan(x) / TURN),
    "STRCAT": join,
    "STRUPR": lambda state, data: string(data).upper(),
    "STRLWR": lambda state, data: string(data).lower(),
    "STRSLICE": _slice,
    "STRRPL": _replace,
    "STRFMT": _format,
    "STRLEN": lambda state, data: len(text_of(string(data))),
    "STRCMP": lambda state, left, right: _difference(string(left), string(right)),
    "STRFIND": lambda state, data, part: string(data).find(string(part)),
    "STRRFIND": lambda state, data, part: string(data).rfind(string(part)),
    "BYTELEN": lambda state, data: len(string(data)),
    "STRBYTE": lambda state, data, index: _item(state, string(data), index, 0),
    "READFILE": _read_file,
    "STRCHAR": lambda state, data, at: bytes_of(
        _item(state, list(state.charmap.split(string(data))), at, "")
    ),
    "INCHARMAP": lambda state, key: int(text_of(string(key)) in state.charmap.entries),
    "CHARLEN": lambda state, data: len(list(state.charmap.split(string(data)))),
    "CHARCMP": lambda state, a, b: _order(
        state.charmap.values(string(a)), state.charmap.values(string(b))
    ),
    "CHARSIZE": lambda state, key: len(_entry(state, key)),
    "CHARVAL": _entry_value,
    "REVCHAR": _reverse_entry,
    **{name: _of_section(attribute) for attribute, name in SECTION_FUNCTIONS.items()},
    # Deprecated in RGBDS 1.0. They count from 1.
    "STRSUB": _substring,
    "CHARSUB": _mapped_character,
    "STRIN": lambda state, data, part: string(data).find(string(part)) + 1,
    "STRRIN": lambda state, data, part: string(data).rfind(string(part)) + 1,
}

# These take a name itself, not its value.
FUNCTIONS_OF_NAMES: dict[str, Callable[..., Term]] = {
    "DEF": lambda state, name: int(state.is_defined(text_of(name))),
    "BANK": lambda state, name: state.bank_named(text_of(name)),
    "SECTION": lambda state, name: bytes_of(state.section_of(text_of(name)).name),
    "SIZEOF": _size_of_region,
    "STARTOF": lambda state, name: region_named(text_of(name)).start,
}
