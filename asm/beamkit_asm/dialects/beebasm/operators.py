"""BeebAsm's binary and prefix operators."""

import math
import operator
from collections.abc import Callable
from typing import Any

from beamkit_asm.core.arithmetic import quotient, remainder, signed
from beamkit_asm.core.expressions import Value, string
from beamkit_asm.dialects.beebasm.values import (
    FIRST_NEGATIVE,
    NOT_A_NUMBER,
    check_length,
    integer,
    real_number,
    truth,
)


def _shift_left(value: int, places: int) -> int:
    if abs(places) > 31:
        return 0
    return signed(value << places, 32) if places >= 0 else value >> -places


def _add(left: Value, right: Value) -> Value:
    if isinstance(left, bytes):
        check_length(len(left) + len(string(right)))
        return left + string(right)
    total = left + (right if type(right) is float else real_number(right))
    return int(total) if 0 <= total < FIRST_NEGATIVE and total.is_integer() else total


def _comparing(relation: Callable[[Any, Any], bool]) -> Callable[[Value, Value], Value]:
    def compare(left: Value, right: Value) -> Value:
        return truth(
            relation(left, string(right) if isinstance(left, bytes) else real_number(right))
        )

    return compare


def _converting(
    convert: Callable[[Value], Any], function: Callable[..., Any]
) -> Callable[..., Value]:
    """A binary operator that converts both operands first."""
    return lambda left, right: function(convert(left), convert(right))


def _arithmetic(function: Callable[[float, float], float]) -> Callable[[Value, Value], Value]:
    """As `_converting(real_number, function)`, but quicker, since tables use thousands."""

    def apply(left: Value, right: Value) -> Value:
        if isinstance(left, bytes) or isinstance(right, bytes):
            raise ValueError(NOT_A_NUMBER)
        return function(float(left), right)

    return apply


def _power(base: float, exponent: float) -> float:
    if (base < 0 and not exponent.is_integer()) or (base == 0 and exponent < 0):
        raise ValueError(f"{base:g}^{exponent:g} has no value")
    if (power := math.pow(base, exponent)) == 0 and base:
        raise ValueError(f"{base:g}^{exponent:g} is too small to be held")
    return power


_remainder = _converting(integer, remainder)
BINARY: dict[str, Callable[..., Value]] = {
    "^": _converting(real_number, _power),
    "*": _arithmetic(operator.mul),
    "/": _arithmetic(operator.truediv),
    "DIV": _converting(integer, quotient),
    "MOD": _remainder,
    "%": _remainder,
    "<<": _converting(integer, _shift_left),
    ">>": _converting(integer, lambda value, places: _shift_left(value, -places)),
    "+": _add,
    "-": _arithmetic(operator.sub),
    "=": _comparing(operator.eq),
    "==": _comparing(operator.eq),
    "<>": _comparing(operator.ne),
    "!=": _comparing(operator.ne),
    "<": _comparing(operator.lt),
    ">": _comparing(operator.gt),
    "<=": _comparing(operator.le),
    ">=": _comparing(operator.ge),
    "AND": _converting(integer, operator.and_),
    "OR": _converting(integer, operator.or_),
    "EOR": _converting(integer, operator.xor),
}
PREFIX: dict[str, Callable[..., Value]] = {
    "+": lambda value: value,
    "-": lambda value: -real_number(value),
    "<": lambda value: integer(value) & 0xFF,
    ">": lambda value: integer(value) >> 8 & 0xFF,
}
