"""The operators of a debugger's expressions, and how tightly each dialect binds them."""

import operator
from collections.abc import Callable, Mapping

from kit.errors import UsageError

Binary = Callable[[int, int], int]

WIDEST_SHIFT = 64

COMPARISONS: Mapping[str, Binary] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
UNARY: Mapping[str, Callable[[int], int]] = {
    "-": operator.neg,
    **dict.fromkeys(["~", "not"], operator.invert),
    "!": operator.not_,
    **dict.fromkeys(["<", "lo", "low", "lobyte"], lambda value: value & 0xFF),
    **dict.fromkeys([">", "hi", "high", "hibyte"], lambda value: value >> 8 & 0xFF),
}
_OTHER_SPELLINGS = {"=": "==", "<>": "!=", ".and": "&&", ".or": "||", "div": "/", "mod": "%"}

# The tightest first. BeebAsm has no & or |, so they are where C's users would hope.
_ARITHMETIC = {
    "beebasm": ["^", "* / % << >>", "+ -", "&", "|"],
    "ca65": ["* / % & ^ << >>", "+ - |"],
    "mads": ["<<", ">>", "&", "|", "^", "* / %", "+ -"],
    "rgbds": ["* / %", "<< >>", "& | ^", "+ -"],
}
_LOGIC = [" ".join(COMPARISONS), "and &&", "or eor ||"]


def plain(written: str) -> str:
    name = _OTHER_SPELLINGS.get(written.lower(), written.lower()).removeprefix(".")
    return _OTHER_SPELLINGS.get(name, name)


def levels(dialect: str) -> list[list[str]]:
    return [each.split() for each in _ARITHMETIC.get(dialect, _ARITHMETIC["rgbds"]) + _LOGIC]


def binary(name: str, dialect: str) -> Binary:
    if dialect == "beebasm" and name in COMPARISONS:  # true is -1, so that AND can join it to bits
        return lambda left, right: -COMPARISONS[name](left, right)
    if dialect == "beebasm" and name == "^":
        return lambda left, right: int(left ** _small(right))
    return _BINARY[name]


def _small(count: int) -> int:
    if count not in range(WIDEST_SHIFT):
        raise UsageError(f"a shift or a power must be from 0 to {WIDEST_SHIFT - 1}, not {count}")
    return count


def _divisor(value: int) -> int:
    if not value:
        raise UsageError("division by zero")
    return value


_BINARY: Mapping[str, Binary] = {
    **COMPARISONS,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda left, right: left // _divisor(right),
    "%": lambda left, right: left % _divisor(right),
    "<<": lambda left, right: left << _small(right),
    ">>": lambda left, right: left >> _small(right),
    **dict.fromkeys(["&", "and"], operator.and_),
    **dict.fromkeys(["|", "or"], operator.or_),
    **dict.fromkeys(["^", "eor"], operator.xor),
    "&&": lambda left, right: bool(left and right),
    "||": lambda left, right: bool(left or right),
}
