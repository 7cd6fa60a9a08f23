"""RGBDS's operators, on signed 32-bit numbers and strings. Each takes the `Unit` first."""

import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from beamkit_asm.dialects.context import check_string
from beamkit_asm.dialects.rgbds.values import Linked, Number, Term, combined, signed

if TYPE_CHECKING:
    from beamkit_asm.dialects.rgbds.unit import Unit


def string(value: Term) -> bytes:
    if not isinstance(value, bytes):
        raise ValueError("expected a string, not a number")
    return value


def _numeric(function: Callable[..., Any]) -> Callable[..., Number]:
    def apply(unit: "Unit", *terms: Any) -> Number:
        if type(terms[0]) is type(terms[-1]) is int:  # as nearly all are
            return signed(function(*terms))
        return combined(function, *map(unit.number, terms))

    return apply


def _shift_left(value: int, places: int) -> int:
    return value << min(places, 32) if places >= 0 else value >> min(-places, 32)


def _shift_right_unsigned(value: int, places: int) -> int:
    return _shift_left(value & 0xFFFFFFFF, -places)


def _power(base: int, exponent: int) -> int:
    if exponent < 0:
        raise ValueError("an exponent cannot be negative")
    return pow(base, exponent, 2**32)


def _subtract(unit: "Unit", left: Term, right: Term) -> Number:
    """The distance between two labels in one section is known wherever the section goes."""
    if isinstance(left, Linked) and isinstance(right, Linked) and left.shares_section(right):
        return left.offset - right.offset
    return combined(operator.sub, unit.number(left), unit.number(right))


def bitwise_and(unit: "Unit", left: Term, right: Term) -> Number:
    """So are the low bits of a label in an aligned section."""
    numbers = unit.number(left), unit.number(right)
    for label, mask in numbers, numbers[::-1]:
        if mask == 0:
            return 0
        if isinstance(label, Linked) and isinstance(mask, int):
            section = label.section
            if section and 0 <= mask < section.alignment:
                return (section.alignment_offset + label.offset) & mask
    return combined(operator.and_, *numbers)


def _logical(deciding: bool) -> Callable[..., Number]:
    """&& or ||. One known operand may be enough."""

    def apply(unit: "Unit", left: Term, right: Term) -> Number:
        numbers = unit.number(left), unit.number(right)
        if any(isinstance(number, int) and bool(number) == deciding for number in numbers):
            return int(deciding)
        return combined(lambda a, b: bool(a or b) if deciding else bool(a and b), *numbers)

    return apply


def join(unit: "Unit", *strings: Term) -> bytes:
    check_string(sum(len(string(each)) for each in strings))
    return b"".join(map(string, strings))


BINARY: dict[str, Callable[..., Term]] = {
    "**": _numeric(_power),
    "*": _numeric(operator.mul),
    "/": _numeric(operator.floordiv),
    "%": _numeric(operator.mod),
    "<<": _numeric(_shift_left),
    ">>": _numeric(lambda value, places: _shift_left(value, -places)),
    ">>>": _numeric(_shift_right_unsigned),
    "&": bitwise_and,
    "|": _numeric(operator.or_),
    "^": _numeric(operator.xor),
    "+": _numeric(operator.add),
    "-": _subtract,
    "==": _numeric(operator.eq),
    "!=": _numeric(operator.ne),
    "<": _numeric(operator.lt),
    ">": _numeric(operator.gt),
    "<=": _numeric(operator.le),
    ">=": _numeric(operator.ge),
    "&&": _logical(deciding=False),
    "||": _logical(deciding=True),
    "++": join,
    "===": lambda unit, left, right: int(string(left) == string(right)),
    "!==": lambda unit, left, right: int(string(left) != string(right)),
}

PREFIX: dict[str, Callable[..., Term]] = {
    "+": _numeric(operator.pos),
    "-": _numeric(operator.neg),
    "~": _numeric(operator.invert),
    "!": _numeric(operator.not_),
}
