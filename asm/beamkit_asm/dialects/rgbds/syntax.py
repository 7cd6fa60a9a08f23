"""From a statement's text to what it says. This is pure, so each text is parsed only once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lark import Token, Transformer

from beamkit_asm.diagnostics import StatementError, suggestion
from beamkit_asm.dialects.rgbds import functions, operators
from beamkit_asm.dialects.rgbds.strings import bytes_of, unescaped
from beamkit_asm.dialects.rgbds.values import Term, integer_of, signed, symbol_name
from beamkit_asm.expressions import Apply, Constant, Expression, Name
from beamkit_asm.parser import TEXTS_KEPT, Parser, check_arguments, column_of

if TYPE_CHECKING:
    from beamkit_asm.dialects.rgbds.unit import Unit

_OPPOSITES = {"z": "nz", "nz": "z", "c": "nc", "nc": "c"}
_STEPPING = {"hli": "hl+", "hld": "hl-"}


@dataclass(frozen=True, slots=True)
class Operand:
    """`form` is as in the opcode table, with "n" for any number."""

    form: str
    value: Expression | None = None


@dataclass(frozen=True, slots=True)
class Option:
    """BANK[...] or ALIGN[...]."""

    keyword: str
    value: Expression
    offset: Expression | None
    column: int

    def evaluate(self, context: object) -> Term:
        raise StatementError(f"unexpected '{self.keyword}['", self.column)


@dataclass(frozen=True, slots=True)
class HalfOfPair:
    """HIGH(bc) or the like, which is a register wherever it is not part of a sum."""

    name: str
    column: int

    def evaluate(self, context: object) -> Term:
        raise StatementError("a register has no value when assembling", self.column)


@dataclass(frozen=True, slots=True)
class Character:
    """Text in single quotes: a number, except as what CHARMAP maps."""

    text: bytes
    column: int

    def evaluate(self, context: Any) -> Term:
        values: list[int] = context.charmap.values(self.text)
        if len(values) != 1:
            raise StatementError(
                "single quotes hold one character; a string has double", self.column
            )
        return values[0]


@dataclass(frozen=True, slots=True)
class SectionHeader:
    modifier: str
    name: Expression
    region: Name
    address: Expression | None
    options: Sequence[Option]


@dataclass(frozen=True, slots=True)
class Definition:
    name: str
    sign: str
    value: Expression | None


def _fixed_point(text: str, unit: "Unit") -> int:
    digits, _, bits = text.lower().replace("_", "").partition("q")
    precision = int(bits.lstrip(".")) if bits else unit.precision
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


def _binary(text: str, unit: "Unit") -> int:
    digits = _digits(text[1 if text[0] == "%" else 2 :], unit.options.binary)
    return signed(sum(digit << place for place, digit in enumerate(reversed(digits))))


def _graphics(text: str, unit: "Unit") -> int:
    pixels = reversed(_digits(text[1:], unit.options.graphics)[:8])
    return sum(((pixel & 1) | (pixel >> 1) << 8) << place for place, pixel in enumerate(pixels))


_OPTIONAL_NUMBERS = {"FIXED_POINT": _fixed_point, "BINARY": _binary, "GRAPHICS": _graphics}


class _Builder(Transformer[Token, Any]):
    """One method for each of the grammar's rules."""

    def operands(self, children: list[Operand]) -> tuple[Operand, ...]:
        return tuple(children)

    arguments = operands

    def register(self, children: list[Token]) -> Operand:
        return Operand(children[0].lower())

    def opposite_condition(self, children: list[Token]) -> Operand:
        written = children[0].lower()
        name = written.lstrip("! \t")
        if name not in _OPPOSITES:
            return Operand(written)
        return Operand(_OPPOSITES[name] if written.count("!") % 2 else name)

    def register_plus(self, children: list[Any]) -> Operand:
        register, sign, value = children
        return Operand(f"{register.lower()}+n", self.prefix([sign, value]))

    def at_register(self, children: list[Token]) -> Operand:
        name = children[0].lower()
        return Operand(f"[{_STEPPING.get(name, name)}{children[1] or ''}]")

    def at_high_c(self, children: list[Any]) -> Operand:
        return Operand("[n+c]", children[0])

    def at_address(self, children: list[Any]) -> Operand:
        inner = self.value(children)
        return Operand(f"[{inner.form}]", inner.value)

    def value(self, children: list[Any]) -> Operand:
        value = children[0]
        return Operand(value.name) if isinstance(value, HalfOfPair) else Operand("n", value)

    def option(self, children: list[Any]) -> Option:
        token, value, offset = children
        return Option(token.rstrip("[ \t").upper(), value, offset, column_of(token))

    def section(self, children: list[Any]) -> SectionHeader:
        modifier, name, region, address, *options = children
        return SectionHeader((modifier or "").upper(), name, self.name([region]), address, options)

    def definition(self, children: list[Any]) -> Definition:
        name, sign, value = children
        return Definition(symbol_name(str(name)), sign.upper(), value)

    def binary(self, children: list[Any]) -> Expression:
        left, sign, right = children
        return Apply(operators.BINARY[sign], (left, right), left.column, column_of(sign), True)

    def prefix(self, children: list[Any]) -> Expression:
        sign, operand = children
        return Apply(operators.PREFIX[sign], (operand,), column_of(sign), column_of(sign), True)

    def logical_not(self, children: list[Expression]) -> Expression:
        operand = children[0]
        return Apply(operators.PREFIX["!"], (operand,), operand.column, operand.column, True)

    def call(self, children: list[Any]) -> Expression:
        token, operands = children
        name, column = token.rstrip("( \t").upper(), column_of(token)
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

    def of_register(self, children: list[Token]) -> Any:
        name, register = children[0].rstrip("( \t").upper(), children[1].lower()
        if name == "SIZEOF":
            return Constant(min(len(register), 2), column_of(children[0]))
        if name not in ("HIGH", "LOW") or register not in ("af", "bc", "de", "hl"):
            raise StatementError(f"{name} cannot take {register}", column_of(children[1]))
        return HalfOfPair(register[name == "LOW"], column_of(children[0]))

    def name(self, children: list[Token]) -> Name:
        return Name(children[0].removeprefix("#"), column_of(children[0]))

    def number(self, children: list[Token]) -> Expression:
        value = integer_of(children[0])
        if value is None or value >> 32:
            raise StatementError("this number does not fit in 32 bits", column_of(children[0]))
        return Constant(signed(value), column_of(children[0]))

    def optional_number(self, children: list[Token]) -> Expression:
        """One whose meaning depends on OPT."""
        token, column = children[0], column_of(children[0])
        return Apply(partial(_OPTIONAL_NUMBERS[token.type], str(token)), (), column, column, True)

    def string(self, children: list[Token]) -> Constant:
        token, column = children[0].removeprefix("#"), column_of(children[0])
        quotes = 3 if token.startswith('"""') else 1
        text = token[quotes:-quotes]
        is_raw = children[0].startswith("#")
        return Constant(bytes_of(text if is_raw else unescaped(text, column + quotes)), column)

    def character(self, children: list[Token]) -> Character:
        column = column_of(children[0])
        return Character(bytes_of(unescaped(children[0][1:-1], column + 1)), column)

    def parenthesised(self, children: list[Any]) -> Expression:
        """Parentheses make a number of a string."""
        column = column_of(children[0])
        return Apply(lambda unit, term: unit.number(term), (children[1],), column, column, True)


@cache
def _parser() -> Parser:
    starts = ["operands", "arguments", "section", "definition"]
    return Parser(Path(__file__).with_name("grammar.lark"), starts, _Builder())


@lru_cache(maxsize=TEXTS_KEPT)
def parse(text: str, start: int, rule: str) -> Any:
    """What follows column `start`, as one of the grammar's rules."""
    return _parser().parse(text[start:].rjust(len(text)), rule)


def parse_arguments(text: str, start: int) -> Sequence[Expression]:
    """Those of a keyword that a `?` may follow, which only tunes rgbasm's backtraces."""
    arguments: Sequence[Expression] = parse(text, start + text.startswith("?", start), "arguments")
    return arguments
