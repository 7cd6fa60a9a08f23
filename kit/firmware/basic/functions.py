"""Operators and functions, as far as the dialects agree."""

import math
import operator
import re
from collections.abc import Callable
from typing import Any

from kit.firmware.basic.interpreter import Basic
from kit.firmware.basic.state import Value

LONGEST_STRING = 255
NUMBER = rb"(?:[0-9]+\.?[0-9]*|\.[0-9]*)(?:E[-+]?[0-9]+)?"
_SIGNED_NUMBER = re.compile(rb" *([-+]?)(%s)" % NUMBER)


def number_in(text: bytes) -> float | None:
    """The number that `text` starts with, if any."""
    match = _SIGNED_NUMBER.match(text)
    if match is None:
        return None
    is_whole = match[2].isdigit() and int(match[2]) < 1 << 31
    return int(match[0]) if is_whole else float(match[1] + b"0" + match[2])


def literal(basic: Basic, number: float) -> float:
    return number if isinstance(number, int) else basic.rounded(number)


def string(basic: Basic, text: bytes) -> bytes:
    if len(text) > LONGEST_STRING:
        raise basic.error("string too long")
    return text


def _comparison(compare: Callable[[Any, Any], bool]) -> Callable[..., int]:
    def comparison(basic: Basic, left: Value, right: Value) -> int:
        if isinstance(left, bytes) != isinstance(right, bytes):
            raise basic.error("type mismatch")
        return basic.true * compare(left, right)

    return comparison


def _real(compute: Callable[[float], float], fault: str = "argument") -> Callable[..., float]:
    def function(basic: Basic, number: float) -> float:
        try:
            return basic.rounded(compute(number))
        except ValueError:
            raise basic.error(fault) from None

    return function


operator_equal = _comparison(operator.eq)
operator_less = _comparison(operator.lt)
operator_greater = _comparison(operator.gt)
operator_lessgreater = operator_greaterless = _comparison(operator.ne)
operator_lessequal = operator_equalless = _comparison(operator.le)
operator_greaterequal = operator_equalgreater = _comparison(operator.ge)

function_sin, function_cos, function_tan = map(_real, (math.sin, math.cos, math.tan))
function_atn, function_asn, function_acs = map(_real, (math.atan, math.asin, math.acos))
function_exp, function_deg, function_rad = map(_real, (math.exp, math.degrees, math.radians))
function_sqr = _real(math.sqrt, "negative root")
natural_logarithm = _real(math.log, "logarithm")
common_logarithm = _real(math.log10, "logarithm")


def operator_add(basic: Basic, left: Value, right: Value) -> Value:
    if isinstance(left, bytes):
        return string(basic, left + basic.converted(right, bytes))
    return basic.rounded(left + basic.converted(right, float))


def operator_subtract(basic: Basic, left: float, right: float) -> float:
    return basic.rounded(left - right)


def operator_multiply(basic: Basic, left: float, right: float) -> float:
    return basic.rounded(left * right)


def operator_divide(basic: Basic, left: float, right: float) -> float:
    return basic.rounded(left / right)


def operator_power(basic: Basic, left: float, right: float) -> float:
    try:
        return basic.rounded(math.pow(left, right))
    except ValueError:
        raise basic.error("logarithm" if left else "division by zero") from None


def operator_and(basic: Basic, left: int, right: int) -> int:
    return left & right


def operator_or(basic: Basic, left: int, right: int) -> int:
    return left | right


def function_not(basic: Basic, number: int) -> int:
    return ~number


def sign(basic: Basic, symbol: str, value: Value) -> Value:
    """Unary plus and minus. A plus is ignored, even before a string."""
    return 0 - basic.converted(value, float) if symbol == "-" else value


def function_abs(basic: Basic, number: float) -> float:
    return abs(number)


def function_int(basic: Basic, number: float) -> float:
    return math.floor(number)


def function_sgn(basic: Basic, number: float) -> int:
    return (number > 0) - (number < 0)


def function_pi(basic: Basic) -> float:
    return basic.rounded(math.pi)


def function_val(basic: Basic, text: bytes) -> float:
    return literal(basic, number_in(text) or 0)


def function_len(basic: Basic, text: bytes) -> int:
    return len(text)


def function_asc(basic: Basic, text: bytes) -> int:
    return text[0] if text else 0


def function_chr_string(basic: Basic, code: int) -> bytes:
    return bytes([code & 0xFF])


def function_left_string(basic: Basic, text: bytes, count: int) -> bytes:
    return text[: count & 0xFF]


def function_right_string(basic: Basic, text: bytes, count: int) -> bytes:
    return text[max(len(text) - (count & 0xFF), 0) :]


def function_mid_string(basic: Basic, text: bytes, first: int, count: int = 255) -> bytes:
    return text[max((first & 0xFF) - 1, 0) :][: count & 0xFF]


def random_bits(basic: Basic) -> int:
    """32 steps of a 33-bit shift register, which feeds back its bits 20 and 33."""
    seed = basic.state.seed
    for _ in range(32):
        seed = (seed << 1 | (seed >> 19 ^ seed >> 32) & 1) & 0x1FFFFFFFF
    basic.state.seed = seed
    return int(seed & 0xFFFFFFFF)
