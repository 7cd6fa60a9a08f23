"""Values that may have to wait for a later line or for the linker, and their address sizes."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from beamkit_asm.core import symbols
from beamkit_asm.core.arithmetic import signed
from beamkit_asm.core.link import Module
from beamkit_asm.core.reporter import SilentError
from beamkit_asm.core.values import Linked, Place, resolved
from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.ca65.operators import calculate
from beamkit_asm.dialects.ca65.sections import Section, Size
from beamkit_asm.limits import MAX_EXPRESSION_DEPTH
from beamkit_asm.source import Origin

Value = int | Linked
Term = Value | str
Scope = symbols.Scope["Symbol"]


class Symbol(symbols.Symbol, Linked):
    """A symbol exists from its first use, and has a value once it is defined."""

    __slots__ = (
        *("outer_scope", "cheap", "length", "name", "size"),
        *("is_being_evaluated", "is_import", "is_read", "is_referenced"),
    )

    def __init__(
        self,
        name: str,
        outer_scope: Scope | None = None,
        *,
        value: Value | None = None,
        origin: Origin | None = None,
        is_import: bool = False,
    ) -> None:
        self.kind, self.value, self.origin, self.position = "constant", value, origin, None
        self.name = name
        self.outer_scope = outer_scope  # the one around the scope that holds it
        self.size = Size.UNKNOWN
        self.length: int | None = None  # what .sizeof gives
        self.is_import = is_import
        self.is_referenced = False
        self.is_read = False  # also through an inner scope, an export, .defined or the like
        self.is_being_evaluated = False  # which catches a circular definition
        self.cheap: dict[str, Symbol] = {}  # the @labels that follow it

    def outer(self) -> "Symbol | None":
        """The symbol of the same name in an enclosing scope."""
        return self.outer_scope.find(self.name) if self.outer_scope else None

    def resolve(self, resolver: Module[Any]) -> int:
        if self.is_import:
            return resolver.value_of(self.name, 0)
        return resolver.number_of(self.name, self)


@dataclass(eq=False, slots=True)
class Operation(Linked):
    sign: str
    operands: tuple[Value, ...]

    def resolve(self, resolver: Any) -> int:
        results: dict[Operation, int] = resolver.results
        if self not in results:
            results[self] = self._result([resolved(each, resolver) for each in self.operands])
        return results[self]

    def _result(self, numbers: list[int]) -> int:
        if not -(2**31) <= min(numbers) <= max(numbers) < 2**31 and constant_of(self) is None:
            numbers = [*map(_as_stored, self.operands, numbers)]
        if self.sign in ("<<", ">>") and not 0 <= numbers[1] < 64 and constant_of(self) is None:
            raise StatementError(f"a shift by {numbers[1]} has no defined result in ld65")
        return calculate(self.sign, *numbers)


class CharacterString(str):
    """A string of one character, which .feature loose_char_term lets stand for its code."""

    code: int


class Faulty(Linked):
    """The value of a symbol whose definition had an error, so that its uses are not errors too."""

    def resolve(self, resolver: Any) -> int:
        raise SilentError("its definition is at fault")


_FIXED_SIZES = {
    **dict.fromkeys(("unary <", "unary >", "unary ^"), Size.ZERO_PAGE),
    **dict.fromkeys("= <> < > <= >= && || .xor".split(), Size.ZERO_PAGE),
    **dict.fromkeys((".loword", ".hiword"), Size.ABSOLUTE),
}
# On constants, ca65 gives the result of any other operator the size of its left operand.
_SIZED_BY_BOTH = ("+", "-", "*")


def as_value(term: Term) -> Value:
    if isinstance(term, str | bytes):
        if isinstance(term, CharacterString):
            return term.code
        raise ValueError("expected a number, not a string")
    return term


def operate(sign: str, *terms: Term) -> Value:
    values = tuple(map(as_value, terms))
    numbers = [number for number in map(literal, values) if number is not None]
    if len(numbers) < len(values):
        return Operation(sign, values)
    if sign in ("/", ".mod") and numbers[1] == 0:
        raise ZeroDivisionError
    return calculate(sign, *numbers)


def literal(value: Value) -> int | None:
    """The number, if the value is one or is only a name for one."""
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
    return value if isinstance(value, int) else partial_value(value).constant


def size_of(value: Value, later_in: Scope | None = None) -> Size:
    """The address size, which decides between an instruction's short and long forms.

    For the rules of later versions, `later_in` is the scope that is open.
    """
    if isinstance(value, int):
        return _size_of_number(value)
    place = value.value if type(value) is Symbol else value
    if type(place) is Place:  # as most are
        section: Section = place.base
        return section.size
    known = partial_value(value, {}, later_in)
    if known.number is None:
        return known.size
    if known.terms:
        return max(term.size for term in known.terms)
    return max(known.size, _size_of_number(known.number))


def _size_of_number(number: int) -> Size:
    if 0 <= number <= 0xFFFF:
        return Size.ZERO_PAGE if number <= 0xFF else Size.ABSOLUTE
    return Size.FAR if 0 <= number <= 0xFFFFFF else Size.LONG


def partial_value(
    value: Value, memo: dict[int, Sum] | None = None, later_in: Scope | None = None
) -> Sum:
    """What is known of a value before the link. `memo` saves redoing shared subexpressions."""
    memo = {} if memo is None else memo
    match value:
        case int():
            return Sum(value, {}, _size_of_number(value))
        case Place(base=Section() as section, offset=offset):
            return Sum(offset, {section: 1}, section.size)
        case Symbol():
            return _partial_symbol(value, memo, later_in)
        case Operation(sign=sign, operands=operands):
            if id(value) not in memo:
                parts = [partial_value(each, memo, later_in) for each in operands]
                known = _partial_operation(sign, parts)
                if later_in and sign == "&" and known.number is None:
                    known = known._replace(size=_size_of_mask(*parts))
                memo[id(value)] = known._replace(size=_FIXED_SIZES.get(sign, known.size))
            return memo[id(value)]
    return Sum(None, {}, Size.ZERO_PAGE)


def _partial_symbol(symbol: Symbol, memo: dict[int, Sum], later_in: Scope | None) -> Sum:
    if symbol.is_import:
        return Sum(0, {symbol: 1}, symbol.size)
    if symbol.value is None or symbol.is_being_evaluated:
        is_near = not later_in or later_in.symbols.get(symbol.name) is symbol
        outer = symbol.outer() if is_near else None
        return Sum(None, {}, symbol.size or (outer.size if outer else Size.UNKNOWN))
    symbol.is_being_evaluated = True
    try:
        known = partial_value(symbol.value, memo, later_in)
    finally:
        symbol.is_being_evaluated = False
    size = symbol.size or known.size
    return known._replace(size=min(size, known.size) if later_in else size)


def _size_of_mask(left: Sum, right: Sum) -> Size:
    masks = [_size_of_number(each.constant) for each in (left, right) if each.constant is not None]
    return (
        min(filter(None, (*masks, left.size, right.size))) if masks else min(left.size, right.size)
    )


def _partial_operation(sign: str, operands: list[Sum]) -> Sum:
    left, right = operands[0], operands[-1]
    size = max(left.size, right.size) if left.size and right.size else Size.UNKNOWN
    if sign in ("&&", "||") and left.constant is not None and bool(left.number) == (sign == "||"):
        return Sum(int(sign == "||"), {}, left.size)
    if left.number is None or right.number is None:
        return Sum(None, {}, size)
    if not (left.terms or right.terms):
        size = size if sign in _SIZED_BY_BOTH else left.size
        return Sum(calculate(sign, *(each.number or 0 for each in operands)), {}, size)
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


def _as_stored(operand: Value, number: int) -> int:
    """ld65 gets a constant by way of an object file, which has 32 bits for it, with a sign."""
    is_import = isinstance(operand, Symbol) and operand.is_import
    return signed(number, 32) if is_import or constant_of(operand) is not None else number
