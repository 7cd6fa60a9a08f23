"""BeebAsm's functions, and the generator behind RND."""

import math
import re
from collections.abc import Callable

from beamkit_asm.core.expressions import Value, string
from beamkit_asm.dialects.beebasm.operators import PREFIX
from beamkit_asm.dialects.beebasm.values import (
    check_length,
    decimal,
    hexadecimal,
    integer,
    real_number,
)
from beamkit_asm.limits import MAX_STRING


def _real(name: str, function: Callable[[float], float]) -> Callable[[Value], Value]:
    def apply(value: Value) -> Value:
        real = real_number(value)
        try:
            return function(real)
        except ValueError:
            raise ValueError(f"{name}({real:g}) has no value") from None

    return apply


def _within(value: Value, low: int, high: int, what: str) -> int:
    if not low <= integer(value) <= high:
        raise ValueError(f"{what} must be from {low} to {high}, not {integer(value)}")
    return integer(value)


def _value_of(text: Value) -> Value:
    """BeebAsm uses C's `strtod`, which reads hexadecimal too."""
    if match := re.match(rb"(?i)\s*[+-]?0x[\da-f]+\.?[\da-f]*(p[+-]?\d{1,2})?", string(text)):
        return float.fromhex(match[0].decode())
    match = re.match(rb"\s*[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", string(text), re.IGNORECASE)
    return float(match[0]) if match else 0


def _code_of(text: Value) -> Value:
    if not string(text):
        raise ValueError("an empty string has no first character")
    return string(text)[0]


def _left(text: Value, length: Value) -> Value:
    return string(text)[: _within(length, 0, len(string(text)), "the length")]


def _right(text: Value, length: Value) -> Value:
    size = len(string(text))
    return string(text)[size - _within(length, 0, size, "the length") :]


def _middle(text: Value, position: Value, length: Value) -> Value:
    start = _within(position, 1, len(string(text)) + 1, "the position") - 1
    return string(text)[start : start + _within(length, 0, 2**31, "the length")]


def _repeat(times: Value, text: Value) -> Value:
    check_length(_within(times, 0, MAX_STRING, "the count") * len(string(text)))
    return string(text) * integer(times)


_REAL_FUNCTIONS: dict[str, Callable[[float], float]] = {
    "SIN": math.sin,
    "COS": math.cos,
    "TAN": math.tan,
    "ASN": math.asin,
    "ACS": math.acos,
    "ATN": math.atan,
    "SQR": math.sqrt,
    "LOG": math.log10,
    "LN": math.log,
    "EXP": math.exp,
    "ABS": abs,
    # The order of these operations decides the last bit, and so the odd byte of a table.
    "RAD": lambda degrees: degrees * math.pi / 180,
    "DEG": lambda radians: radians * 180 / math.pi,
    "SGN": lambda real: (real > 0) - (real < 0),
}

FUNCTIONS: dict[str, Callable[..., Value]] = {
    **{name: _real(name, function) for name, function in _REAL_FUNCTIONS.items()},
    "LO": PREFIX["<"],
    "HI": PREFIX[">"],
    "INT": integer,
    "NOT": lambda value: ~integer(value),
    "VAL": _value_of,
    "ASC": _code_of,
    "LEN": lambda text: len(string(text)),
    "STR$": decimal,
    "STR$~": hexadecimal,
    "CHR$": lambda code: bytes([_within(code, 0, 255, "a character code")]),
    "LEFT$": _left,
    "RIGHT$": _right,
    "MID$": _middle,
    "STRING$": _repeat,
}

# These use the state of the assembler, which is their first argument.
STATEFUL_FUNCTIONS: dict[str, Callable[..., Value]] = {
    "RND": lambda state, limit: state.random(real_number(limit)),
    "EVAL": lambda state, text: state.evaluate_text(string(text)),
    "TIME$": lambda state, pattern: state.time(string(pattern)),
    "UPPER$": lambda state, text: state.in_case(string(text), bytes.upper),
    "LOWER$": lambda state, text: state.in_case(string(text), bytes.lower),
}


# The "minimal standard" Lehmer generator, seeded as BeebAsm seeds it.
_MULTIPLIER, _MODULUS = 48271, 2**31 - 1


def seeded(seed: int) -> int:
    return ((seed & 0xFFFFFFFF) % _MODULUS or 1) * pow(_MULTIPLIER, 5, _MODULUS) % _MODULUS


def next_random(state: int) -> int:
    return state * _MULTIPLIER % _MODULUS


def scaled_random(state: int, limit: float) -> Value:
    if limit < 1:
        raise ValueError(f"RND needs 1 or more, not {limit:g}")
    fraction = (state - 1) / (_MODULUS - 1)
    return fraction if limit == 1 else integer(fraction * limit)
