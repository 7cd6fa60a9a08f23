"""RGBDS's operators, on signed 32-bit numbers and strings. Each takes the `State` first.

On plain integers they do not use it.
"""

import operator
from collections.abc import Callable

from beamkit_asm.core.budget import check_string
from beamkit_asm.core.expressions import string
from beamkit_asm.core.values import Number
from beamkit_asm.dialects.rgbds.state import State
from beamkit_asm.dialects.rgbds.values import Term, combined, signed


def _numeric(function: Callable[[int, int], int]) -> Callable[..., Number]:
    def apply(state: State, left: Term, right: Term) -> Number:
        if type(left) is int and type(right) is int:  # as nearly all are
            return (function(left, right) + 2**31 & 0xFFFFFFFF) - 2**31
        return combined(function, state.number(left), state.number(right))

    return apply


def _prefix(function: Callable[[int], int]) -> Callable[..., Number]:
    return lambda state, term: combined(function, term if type(term) is int else state.number(term))


def _shift_left(value: int, places: int) -> int:
    return value << min(places, 32) if places >= 0 else value >> min(-places, 32)


def _shift_right_unsigned(value: int, places: int) -> int:
    return _shift_left(value & 0xFFFFFFFF, -places)


def _power(base: int, exponent: int) -> int:
    if exponent < 0:
        raise ValueError("an exponent cannot be negative")
    return pow(base, exponent, 2**32)


def _shift_right(value: int, places: int) -> int:
    return _shift_left(value, -places)


def _subtract(state: State, left: Term, right: Term) -> Number:
    """The distance between two labels in one section is known before the link."""
    if type(left) is int and type(right) is int:
        return signed(left - right)
    if (first := state.place_of(left)) and (second := state.place_of(right)):
        if first.base is second.base is state.fragment:  # This holds in a replay too.
            return first.offset - second.offset
        one, other = state.position_of(first), state.position_of(second)
        if one.section is other.section:
            return one.offset - other.offset
    return combined(operator.sub, state.number(left), state.number(right))


def bitwise_and(state: State, left: Term, right: Term) -> Number:
    """The low bits of a label in an aligned section are known before the link."""
    if type(left) is int and type(right) is int:
        return left & right
    numbers = [state.number(left), state.number(right)]
    if not any(isinstance(each, int) for each in numbers):
        numbers = [state.folded(each) for each in numbers]
    for label, mask in numbers, numbers[::-1]:
        if mask == 0:
            return 0
        if isinstance(mask, int) and (bits := _known_bits(state, label, mask)) is not None:
            return bits
    return combined(operator.and_, *numbers)


def _known_bits(state: State, label: Term, mask: int) -> int | None:
    """`label & mask`, if the alignment of the label's section decides all of those bits."""
    if place := state.place_of(label):
        section, offset = state.position_of(place)
        if mask & 0xFFFF < section.alignment:
            return ((section.address or section.alignment_offset) + offset) & mask
    return None


def _not(state: State, term: Term) -> Number:
    """A label is not zero if it is past a multiple of its section's alignment."""
    place = state.place_of(term)
    if place and _known_bits(state, term, state.position_of(place).section.alignment - 1):
        return 0
    return combined(operator.not_, state.number(term))


def _both(left: int, right: int) -> int:
    return bool(left and right)


def _either(left: int, right: int) -> int:
    return bool(left or right)


def _logical(deciding: bool) -> Callable[..., Number]:
    """&& or ||. One known operand may be enough."""

    def apply(state: State, left: Term, right: Term) -> Number:
        numbers = [each if type(each) is int else state.folded(each) for each in (left, right)]
        for number in numbers:
            if isinstance(number, int) and bool(number) == deciding:
                return int(deciding)
        return combined(_either if deciding else _both, *numbers)

    return apply


def join(state: State, *strings: Term) -> bytes:
    check_string(sum(len(string(each)) for each in strings))
    return b"".join(map(string, strings))


BINARY: dict[str, Callable[..., Term]] = {
    "**": _numeric(_power),
    "*": _numeric(operator.mul),
    "/": _numeric(operator.floordiv),
    "%": _numeric(operator.mod),
    "<<": _numeric(_shift_left),
    ">>": _numeric(_shift_right),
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
    "===": lambda state, left, right: int(string(left) == string(right)),
    "!==": lambda state, left, right: int(string(left) != string(right)),
}

PREFIX: dict[str, Callable[..., Term]] = {
    "+": _prefix(operator.pos),
    "-": _prefix(operator.neg),
    "~": _prefix(operator.invert),
    "!": _not,
}
