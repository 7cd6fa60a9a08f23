"""MADS's arithmetic: 64 bits wide, except that comparisons see only the low 32."""

import operator
from collections.abc import Callable

from beamkit_asm.core.arithmetic import quotient, remainder, signed

Binary = Callable[[int, int], int]


def screen_code(character: int) -> int:
    """What ANTIC shows as this ATASCII character. The top bit is inverse video in both."""
    return character & 0x9F | (0x40, 0x00, 0x20, 0x60)[character >> 5 & 3]


def low(value: int) -> int:
    return value & 0xFF


def high(value: int) -> int:
    return value >> 8 & 0xFF


def bank(value: int) -> int:
    return value >> 16 & 0xFF


def _comparison(compare: Callable[[int, int], bool]) -> Binary:
    return lambda left, right: int(compare(signed(left, 32), signed(right, 32)))


BINARY: dict[str, Binary] = {
    "+": lambda left, right: signed(left + right, 64),
    "-": lambda left, right: signed(left - right, 64),
    "*": lambda left, right: signed(left * right, 64),
    "/": quotient,
    "%": remainder,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "<<": lambda left, right: signed(left << right % 64, 64),
    ">>": lambda left, right: signed(left % 2**64 >> right % 64, 64),
    "=": _comparison(operator.eq),
    "<>": _comparison(operator.ne),
    "<": _comparison(operator.lt),
    ">": _comparison(operator.gt),
    "<=": _comparison(operator.le),
    ">=": _comparison(operator.ge),
    "&&": lambda left, right: int(bool(left and right)),
    "||": lambda left, right: int(bool(left or right)),
}
_SYNONYMS = {"==": "=", "!=": "<>", ".and": "&&", ".or": "||", ".xor": "^"}
BINARY |= {synonym: BINARY[sign] for synonym, sign in _SYNONYMS.items()}

UNARY: dict[str, Callable[[int], int]] = {
    "+": operator.pos,
    "-": operator.neg,
    "~": operator.invert,
    "!": lambda value: int(not value),
    ".not": lambda value: int(not value),
    "<": low,
    ".lo": low,
    ">": high,
    ".hi": high,
    "^": bank,
}
