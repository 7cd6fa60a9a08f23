"""Values that may have to wait for a later line or for the linker, and their address sizes."""

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from beamkit_asm.arithmetic import quotient, remainder, signed
from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.ca65.segments import Section
from beamkit_asm.limits import MAX_EXPRESSION_DEPTH
from beamkit_asm.reporter import SilentError
from beamkit_asm.source import Origin


class Size(IntEnum):
    UNKNOWN = 0
    ZERO_PAGE = 1
    ABSOLUTE = 2
    FAR = 3
    LONG = 4  # which rules out no form of an instruction, so the shortest is taken


@dataclass(eq=False, slots=True)
class Symbol:
    name: str
    outer: Callable[[], "Symbol | None"] = lambda: None  # its namesake in an enclosing scope
    value: "Value | None" = None
    size: Size = Size.UNKNOWN
    origin: Origin | None = None
    length: int | None = None  # what .sizeof gives
    is_label: bool = False
    is_variable: bool = False
    is_import: bool = False
    is_referenced: bool = False
    is_read: bool = False  # also by way of an inner scope, an export or a question about it
    is_busy: bool = False  # being evaluated, which shows up a circular definition
    final: int | None = None
    cheap: dict[str, "Symbol"] = field(default_factory=dict)


class Place(NamedTuple):
    section: Section
    offset: int


@dataclass(eq=False, slots=True)
class Operation:
    sign: str
    operands: tuple["Value", ...]
    final: int | None = None


class Bank(NamedTuple):
    of: "Value"


Value = int | Symbol | Place | Operation | Bank
Term = Value | str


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
_FIXED_SIZES = {
    **dict.fromkeys(("unary <", "unary >", "unary ^"), Size.ZERO_PAGE),
    **dict.fromkeys("= <> < > <= >= && || .xor".split(), Size.ZERO_PAGE),
    **dict.fromkeys((".loword", ".hiword"), Size.ABSOLUTE),
}
# On constants, ca65 gives the result of any other operator the size of its left operand.
_SIZED_BY_BOTH = ("+", "-", "*")


def _calculate(sign: str, *numbers: int) -> int:
    if sign in ("/", ".mod") and numbers[1] == 0:
        raise StatementError("division by zero")
    return signed(_OPERATORS[sign](*numbers), 64)


def as_value(term: Term) -> Value:
    if isinstance(term, str | bytes):
        raise ValueError("expected a number, not a string")
    return term


def operate(sign: str, *terms: Term) -> Value:
    values = tuple(map(as_value, terms))
    numbers = [number for number in map(_literal, values) if number is not None]
    if len(numbers) < len(values):
        return Operation(sign, values)
    if sign in ("/", ".mod") and numbers[1] == 0:
        raise ZeroDivisionError
    return _calculate(sign, *numbers)


def _literal(value: Value) -> int | None:
    """A number, or a chain of names for one."""
    plain: Value | None = value
    for _ in range(MAX_EXPRESSION_DEPTH):
        if not isinstance(plain, Symbol) or plain.is_import:
            break
        plain = plain.value
    return plain if isinstance(plain, int) else None


class Sum(NamedTuple):
    """What is known of a value so far: a number, plus multiples of sections and imports."""

    number: int | None  # None if the value is not of that form
    terms: Mapping[Section | Symbol, int]
    size: Size

    @property
    def constant(self) -> int | None:
        return None if self.terms else self.number


def constant_of(value: Value) -> int | None:
    return value if isinstance(value, int) else study(value).constant


def size_of(value: Value) -> Size:
    """The address size, which decides between an instruction's short and long forms."""
    known = study(value)
    if known.number is None:
        return known.size
    if known.terms:
        return max(Size(term.size) for term in known.terms)
    return max(known.size, _size_of_number(known.number))


def _size_of_number(number: int) -> Size:
    if 0 <= number <= 0xFFFF:
        return Size.ZERO_PAGE if number <= 0xFF else Size.ABSOLUTE
    return Size.FAR if 0 <= number <= 0xFFFFFF else Size.LONG


def study(value: Value, memo: dict[int, Sum] | None = None) -> Sum:
    """Symbols can share parts, and each doubling would double the work but for the `memo`."""
    memo = {} if memo is None else memo
    match value:
        case int():
            return Sum(value, {}, _size_of_number(value))
        case Place(section, offset):
            return Sum(offset, {section: 1}, Size(section.size))
        case Symbol():
            return _study_symbol(value, memo)
        case Operation(sign, operands):
            if id(value) not in memo:
                known = _study_operation(sign, [study(each, memo) for each in operands])
                memo[id(value)] = known._replace(size=_FIXED_SIZES.get(sign, known.size))
            return memo[id(value)]
    return Sum(None, {}, Size.ZERO_PAGE)


def _study_symbol(symbol: Symbol, memo: dict[int, Sum]) -> Sum:
    if symbol.is_import:
        return Sum(0, {symbol: 1}, symbol.size)
    if symbol.value is None or symbol.is_busy:
        outer = symbol.outer()
        return Sum(None, {}, symbol.size or (outer.size if outer else Size.UNKNOWN))
    symbol.is_busy = True
    try:
        known = study(symbol.value, memo)
    finally:
        symbol.is_busy = False
    return known._replace(size=symbol.size or known.size)


def _study_operation(sign: str, operands: list[Sum]) -> Sum:
    left, right = operands[0], operands[-1]
    size = max(left.size, right.size) if left.size and right.size else Size.UNKNOWN
    if sign in ("&&", "||") and left.constant is not None and bool(left.number) == (sign == "||"):
        return Sum(int(sign == "||"), {}, left.size)
    if left.number is None or right.number is None:
        return Sum(None, {}, size)
    if not (left.terms or right.terms):
        size = size if sign in _SIZED_BY_BOTH else left.size
        return Sum(_calculate(sign, *(each.number or 0 for each in operands)), {}, size)
    if sign in ("+", "-"):
        factors = 1, 1 if sign == "+" else -1
    elif sign in ("unary +", "unary -"):
        factors = 0, 1 if sign == "unary +" else -1
    elif sign == "*" and not (left.terms and right.terms):
        factors = (right.number, 0) if left.terms else (0, left.number)
    else:
        return Sum(None, {}, size)
    terms = {
        term: times
        for term in {**left.terms, **right.terms}
        if (times := left.terms.get(term, 0) * factors[0] + right.terms.get(term, 0) * factors[1])
    }
    return Sum(left.number * factors[0] + right.number * factors[1], terms, size)


def first_unknown(value: Value) -> Symbol | None:
    """A symbol that keeps a value from being constant."""
    waiting, seen = [value], set()
    while waiting:
        each = waiting.pop()
        if isinstance(each, Operation) and id(each) not in seen:
            seen.add(id(each))
            waiting += reversed(each.operands)
        elif isinstance(each, Symbol) and constant_of(each) is None:
            return each
    return None


def resolve(value: Value) -> int:
    """The number, once everything has been placed."""
    match value:
        case int():
            return value
        case Place(section, offset):
            if section.address is None:
                raise SilentError("the segment has no address")
            return section.address + offset
        case Symbol():
            return _resolve_symbol(value)
        case Operation():
            return _resolve_operation(value)
    return _bank_of(value.of)


def _resolve_operation(operation: Operation) -> int:
    if operation.final is None:
        sign, numbers = operation.sign, [resolve(each) for each in operation.operands]
        if any(each != signed(each, 32) for each in numbers) and constant_of(operation) is None:
            numbers = [*map(_as_stored, operation.operands, numbers)]
        if sign in ("<<", ">>") and not 0 <= numbers[1] < 64 and constant_of(operation) is None:
            raise StatementError(f"ld65 has no one result for a shift by {numbers[1]}")
        operation.final = _calculate(sign, *numbers)
    return operation.final


def _as_stored(operand: Value, number: int) -> int:
    """ld65 gets a constant by way of an object file, which has 32 bits for it, with a sign."""
    is_import = isinstance(operand, Symbol) and operand.is_import
    return signed(number, 32) if is_import or constant_of(operand) is not None else number


def _resolve_symbol(symbol: Symbol) -> int:
    if symbol.final is None:
        if symbol.value is None:
            raise SilentError(f"'{symbol.name}' has no value yet")
        if symbol.is_busy:
            raise StatementError(f"'{symbol.name}' is defined in terms of itself")
        symbol.is_busy = True
        try:
            symbol.final = resolve(symbol.value)
        finally:
            symbol.is_busy = False
    return symbol.final


def _bank_of(value: Value) -> int:
    resolve(value)
    for term in study(value).terms:
        if isinstance(term, Symbol) and term.value is not None:
            return _bank_of(term.value)
        if isinstance(term, Section) and term.bank is not None:
            return term.bank
    raise StatementError(".bank needs a label in a memory area that has a 'bank' attribute")
