"""ca65's operators on plain numbers, which have 64 bits."""

import operator
from collections.abc import Callable, Mapping

from beamkit_asm.core.arithmetic import quotient, remainder, signed
from beamkit_asm.diagnostics import StatementError

_OPERATORS: Mapping[str, Callable[..., int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": quotient,
    ".mod": remainder,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "<<": lambda value, places: value << places if 0 <= places < 64 else 0,
    ">>": lambda value, places: value % 2**64 >> places if 0 <= places < 64 else 0,
    "=": operator.eq,
    "<>": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
    "&&": lambda left, right: bool(left and right),
    "||": lambda left, right: bool(left or right),
    ".xor": lambda left, right: bool(left) != bool(right),
    ".min": min,
    ".max": max,
    ".loword": lambda value: value & 0xFFFF,
    ".hiword": lambda value: value >> 16 & 0xFFFF,
    "unary +": operator.pos,
    "unary -": operator.neg,
    "unary ~": operator.invert,
    "unary !": operator.not_,
    "unary <": lambda value: value & 0xFF,
    "unary >": lambda value: value >> 8 & 0xFF,
    "unary ^": lambda value: value >> 16 & 0xFF,
}


def calculate(sign: str, *numbers: int) -> int:
    if sign in ("/", ".mod") and numbers[1] == 0:
        raise StatementError("division by zero")
    return signed(_OPERATORS[sign](*numbers), 64)
