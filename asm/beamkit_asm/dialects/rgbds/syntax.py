"""Parses what follows a statement's first word into operands, arguments or a section's header."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeGuard

from beamkit_asm.core.arguments import check_arguments
from beamkit_asm.core.expressions import Apply, Constant, Expression, Name, one_deeper
from beamkit_asm.core.syntax import Grammar, Token
from beamkit_asm.diagnostics import StatementError, suggestion
from beamkit_asm.dialects.rgbds import functions, operators
from beamkit_asm.dialects.rgbds.state import State
from beamkit_asm.dialects.rgbds.strings import unescaped
from beamkit_asm.dialects.rgbds.values import REGISTERS, integer_of, signed, symbol_name
from beamkit_asm.source import bytes_of

_OPPOSITES = {"z": "nz", "nz": "z", "c": "nc", "nc": "c"}
_STEPPING = {"hli": "hl+", "hld": "hl-"}


@dataclass(slots=True)
class Operand:
    """`form` is as in the opcode table, with "n" for any number."""

    form: str
    value: Expression | None = None


@dataclass(slots=True)
class Option(Expression):
    """BANK[...] or ALIGN[...]."""

    column: int
    keyword: str
    value: Expression
    offset: Expression | None

    def evaluate(self, context: object) -> Any:
        raise StatementError(f"unexpected '{self.keyword}['", self.column)


class HalfOfPair(Name):
    """HIGH(bc) or the like, which is a register wherever it is not part of a sum."""

    def evaluate(self, context: object) -> Any:
        raise StatementError("a register has no value when assembling", self.column)


@dataclass(slots=True)
class Character(Expression):
    """Text in single quotes: a number, except as what CHARMAP maps."""

    column: int
    text: bytes

    def evaluate(self, context: Any) -> Any:
        values = context.charmap.values(self.text)
        if len(values) != 1:
            message = "single quotes hold one character; a string has double"
            raise StatementError(message, self.column)
        return values[0]


class SectionHeader(NamedTuple):
    modifier: str
    name: Expression
    region: Name
    address: Expression | None
    options: Sequence[Option]


class Definition(NamedTuple):
    name: str
    sign: str
    value: Expression | None  # for a sign such as `+=`, the whole new value


def _fixed_point(text: str, state: State) -> int:
    digits, _, bits = text.lower().replace("_", "").partition("q")
    precision = int(bits.lstrip(".")) if bits else state.precision
    if not 1 <= precision <= 31:
        raise ValueError("the precision must be from 1 to 31 bits")
    value = functions.round_half_away(float(digits) * 2**precision)
    whole = int(digits.partition(".")[0])
    if whole % 2 and value >> precision > whole:
        raise ValueError(f"rgbasm would round this down to {whole}; write {whole + 1}.0")
    if value >> 32:
        raise ValueError(f"this number is too big for {precision} bits of fraction")
    return signed(value)


def _digits(text: str, alphabet: str) -> list[int]:
    """OPT may give the digits other characters. The plain ones always work."""
    plain = "0123"[: len(alphabet)]
    if stray := set(text) - set(alphabet + plain + "_"):
        raise ValueError(f"'{min(stray)}' is not a digit here")
    return [(alphabet + plain).index(each) % len(plain) for each in text if each != "_"]


def _binary(text: str, state: State) -> int:
    digits = _digits(text[1 if text[0] == "%" else 2 :], state.options.binary)
    return signed(sum(digit << place for place, digit in enumerate(reversed(digits))))


def _graphics(text: str, state: State) -> int:
    pixels = reversed(_digits(text[1:], state.options.graphics)[:8])
    return sum(((pixel & 1) | (pixel >> 1) << 8) << place for place, pixel in enumerate(pixels))


_OPT_NUMBERS = {"FIXED_POINT": _fixed_point, "BINARY": _binary, "GRAPHICS": _graphics}


class Folded(Constant):
    """The value of an expression of plain numbers. It keeps the depth, for the limit on nesting."""

    __slots__ = ("depth",)

    def __init__(self, value: int, operands: tuple[Expression, ...], column: int) -> None:
        self.value, self.column, self.depth = value, column, one_deeper(operands, column)


def is_integer(expression: Expression) -> TypeGuard[Constant]:
    return isinstance(expression, Constant) and type(expression.value) is int


def _applied(
    operator: Callable[..., Any], operands: tuple[Any, ...], column: int, sign_column: int
) -> Expression:
    """Macros make many sums of plain numbers, which need be worked out only once."""
    if is_integer(operands[0]) and is_integer(operands[-1]):
        with suppress(ValueError, ZeroDivisionError):
            return Folded(operator(None, *[each.value for each in operands]), operands, column)
    return Apply(operator, operands, column, sign_column, True)


class _Builder:
    def operands(self, *items: Any) -> tuple[Any, ...]:
        return items

    arguments = operands

    def register(self, name: Token) -> Operand:
        return Operand(name.lower())

    def opposite_condition(self, token: Token) -> Operand:
        written = token.lower()
        name = written.lstrip("! \t")
        if name not in _OPPOSITES:
            return Operand(written)
        return Operand(_OPPOSITES[name] if written.count("!") % 2 else name)

    def register_plus(self, register: Token, sign: Token, value: Expression) -> Operand:
        return Operand(f"{register.lower()}+n", self.prefix(sign, value))

    def at_register(self, register: Token, sign: Token | None) -> Operand:
        name = register.lower()
        return Operand(f"[{_STEPPING.get(name, name)}{sign or ''}]")

    def at_register_plus(self, register: Token, sign: Token, value: Expression) -> Operand:
        return Operand(f"[{register.lower()}+n]", value)

    def at_high_c(self, page: Expression, _: Token) -> Operand:
        return Operand("[n+c]", page)

    def at_address(self, address: Expression) -> Operand:
        if isinstance(address, HalfOfPair):
            return Operand(f"[{address.name}]")
        return Operand("[n]", address)

    def value(self, value: Expression) -> Operand:
        return Operand(value.name) if isinstance(value, HalfOfPair) else Operand("n", value)

    def option(self, token: Token, value: Expression, offset: Expression | None) -> Option:
        return Option(token.column, token.rstrip("[ \t").upper(), value, offset)

    def section(
        self, modifier: Token | None, name: Expression, region: Token, *others: Any
    ) -> SectionHeader:
        modifier_name = (modifier or "").upper()
        return SectionHeader(modifier_name, name, self.name(region), others[0], others[1:])

    def definition(self, token: Token, sign: Token, value: Expression | None) -> Definition:
        name = symbol_name(str(token))
        if name[0] == ".":
            raise StatementError("only a label's name may start with a dot", token.column)
        if value and (operator := operators.BINARY.get(sign[:-1])):
            value = Apply(operator, (Name(name, 0), value), 0, value.column, True)
        return Definition(name, sign.upper(), value)

    def binary(self, left: Expression, sign: Token, right: Expression) -> Expression:
        return _applied(operators.BINARY[sign], (left, right), left.column, sign.column)

    def prefix(self, sign: Token, operand: Expression) -> Expression:
        return _applied(operators.PREFIX[sign], (operand,), sign.column, sign.column)

    def logical_not(self, operand: Expression) -> Expression:
        return Apply(operators.PREFIX["!"], (operand,), operand.column, operand.column, True)

    def call(self, token: Token, operands: tuple[Any, ...]) -> Expression:
        name, column = token.rstrip("( \t").upper(), token.column
        if name == "SIZEOF" and [type(each) for each in operands] == [HalfOfPair]:
            return Constant(1, column)
        if name in functions.FUNCTIONS_OF_NAMES and [type(each) for each in operands] == [Name]:
            quoted = Constant(bytes_of(operands[0].name), operands[0].column)
            return Apply(functions.FUNCTIONS_OF_NAMES[name], (quoted,), column, quoted.column, True)
        if name in functions.FUNCTIONS_OF_NAMES and name not in functions.FUNCTIONS:
            raise StatementError(f"{name} takes a symbol's name", column)
        if name not in functions.FUNCTIONS:
            hint = suggestion(name, functions.FUNCTIONS)
            raise StatementError(f"there is no function {name}{hint}", column)
        check_arguments(name, functions.FUNCTIONS[name], len(operands), column)
        return Apply(functions.FUNCTIONS[name], operands, column, column, True)

    def of_register(self, function: Token, token: Token) -> Expression:
        name, register = function.rstrip("( \t").upper(), token.lower()
        if name == "SIZEOF":
            return Constant(min(len(register), 2), function.column)
        if name not in ("HIGH", "LOW") or register not in ("af", "bc", "de", "hl"):
            raise StatementError(f"{name} cannot take {register}", token.column)
        return HalfOfPair(register[name == "LOW"], function.column)

    def of_memory(self, function: Token, register: Token, sign: Token | None) -> Expression:
        if function.rstrip("( \t").upper() != "SIZEOF":
            raise StatementError("memory has no value when assembling", register.column)
        return Constant(1, function.column)

    def name(self, token: Token) -> Name:
        return Name(token.removeprefix("#"), token.column)

    def number(self, token: Token) -> Expression:
        value = int(token) if token.isdigit() and len(token) < 10 else integer_of(token)
        if value is None or value >> 32:
            raise StatementError("this number does not fit in 32 bits", token.column)
        return Constant(signed(value), token.column)

    def opt_number(self, token: Token) -> Expression:
        """A number whose meaning depends on OPT."""
        function = partial(_OPT_NUMBERS[token.type], str(token))
        return Apply(function, (), token.column, token.column, True)

    def string(self, token: Token) -> Constant:
        quoted = token.removeprefix("#")
        quotes = 3 if quoted.startswith('"""') else 1
        text = quoted[quotes:-quotes]
        if "\\" in text and not token.startswith("#"):
            text = unescaped(text, token.column + quotes)
        return Constant(bytes_of(text), token.column)

    def character(self, token: Token) -> Character:
        return Character(token.column, bytes_of(unescaped(token[1:-1], token.column + 1)))

    def parenthesised(self, opening: Token, inner: Expression) -> Expression:
        """Parentheses make a number of a string."""
        if is_integer(inner):
            return Folded(inner.value, (inner,), opening.column)
        return Apply(State.number, (inner,), opening.column, opening.column, True)


_RESERVED = "|".join([*REGISTERS, "UNION|FRAGMENT|EQUS?|R[BWL]"])
GRAMMAR = Grammar(
    Path(__file__).with_name("grammar.lark"),
    ["operands", "arguments", "section", "definition"],
    _Builder(),
    leaves=rf"""("[^"\\\n]+"|(?<![\w#$@.%&`])(?:\d+|\$[0-9A-Fa-f]+"""
    rf"|(?!(?i:{_RESERVED})(?![\w.]))[A-Za-z_.][\w.]*+(?![ \t]*[(\[]))(?![\w#$@.]))",
    leaf_types=("NAME", "NUMBER", "STRING"),
)


def after(text: str, start: int) -> str:
    """What follows a keyword, in its columns. A `?` there only tunes rgbasm's backtraces."""
    return text[start + text.startswith("?", start) :].rjust(len(text))
