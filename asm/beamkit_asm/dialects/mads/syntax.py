"""From a statement's text to what it says. This is pure, so each text is parsed only once."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple, cast

from lark import Token, Transformer

from beamkit_asm.arithmetic import signed
from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.mads.lines import indent
from beamkit_asm.dialects.mads.operators import BINARY, UNARY, screen_code
from beamkit_asm.expressions import Apply, Constant, Expression, Name, Parenthesised
from beamkit_asm.isa.mos6502 import Mode
from beamkit_asm.parser import TEXTS_KEPT, Parser, column_of

_BASES = {"$": 16, "%": 2, "0x": 16, "": 10}
_GET_SIZES = {".get": 1, ".wget": 2, ".lget": 3, ".dget": 4}


class Statement(NamedTuple):
    label: str
    word: str  # as written: an instruction, a directive, a macro's name or `:count`
    column: int  # of the word
    rest: str  # padded, or empty
    is_label_doubtful: bool = False  # it is indented with no colon, as `jsr` is in `jsr set`

    @property
    def keyword(self) -> str:
        return self.word.lower()


@dataclass(frozen=True, slots=True)
class Operand:
    mode: Mode
    value: Expression
    step: str = ""  # the instruction that follows `,x+` and its kin
    size: str = ""  # "z" or "a", if it is forced
    label: str = ""  # names the operand's own bytes, as in `lda speed: #4`
    is_selected: bool = False  # written as `<value`, `>value` or `^value`


class Text(NamedTuple):
    characters: bytes
    is_screen: bool  # it is written as d'...' or "..."
    is_inverse: bool
    shift: Expression  # added to each character
    column: int


class Wave(NamedTuple):
    function: str
    arguments: Sequence[Expression]
    column: int


Datum = Expression | Text | Wave


class Typed(NamedTuple):
    letter: str
    data: Sequence[Datum]


class FilePart(NamedTuple):
    position: Expression | None  # in the buffer, for .get
    name: str
    is_inverse: bool
    shift: Expression
    limits: Sequence[Expression]  # the offset and the length
    column: int


class Definition(NamedTuple):
    name: str
    sign: str
    value: Expression | None


def unquoted(text: str) -> str:
    return text[1:-1].replace(text[0] * 2, text[0])


def combine(sign: str, left: Expression, right: Expression) -> Expression:
    return Apply(BINARY[sign], (left, right), left.column, left.column)


def _bytes_of(text: str) -> bytes:
    return unquoted(text).encode(errors="surrogateescape")


def _ask(method: str, column: int, fixed: tuple[object, ...], *operands: Expression) -> Apply:
    """A value that only the pass in progress can give, by this method of its `State`."""

    def function(state: object, *values: int) -> Any:
        return getattr(state, method)(*fixed, *values, column)

    return Apply(function, operands, column, column, takes_context=True)


def _binary(left: Expression, sign: Token, right: Expression) -> Expression:
    return Apply(BINARY[sign.lower()], (left, right), left.column, column_of(sign))


def _negated(term: Expression) -> Expression:
    """MADS subtracts by negating the next value alone: a-b&c is a+((-b)&c)."""
    if isinstance(term, Apply) and len(term.operands) == 2:
        return replace(term, operands=(_negated(term.operands[0]), term.operands[1]))
    return Apply(UNARY["-"], (term,), term.column, term.column)


def _step(index: str | None, sign: str | None) -> str:
    return f"{'IN' if sign == '+' else 'DE'}{index}".upper() if sign else ""


class _Builder(Transformer[Token, Any]):
    """One method for each of the grammar's rules."""

    def statement(self, children: list[Any]) -> Statement:
        label, word, rest = children
        if rest and not word:
            raise StatementError(f"unexpected '{rest.split()[0]}'", column_of(rest))
        return Statement(
            (label or "").strip().removesuffix(":"),
            str(word or ""),
            column_of(word) if word else 0,
            " " * column_of(rest) + rest if rest else "",
            bool(label and label[0].isspace() and label[-1] != ":"),
        )

    def labelled(self, children: list[Any]) -> Operand:
        label, rest = children
        return replace(parse_operand(" " * column_of(rest) + rest), label=label.strip(" \t:"))

    def accumulator(self, children: list[Token]) -> Operand:
        return Operand(Mode.ACCUMULATOR, Constant(0, indent(children[0])))

    def immediate(self, children: list[Any]) -> Operand:
        return Operand(Mode.IMMEDIATE, children[1] or Constant(0, indent(children[0])))

    def selected(self, children: list[Any]) -> Operand:
        sign, value = children
        byte = Apply(UNARY[sign[-1]], (value,), indent(sign), indent(sign))
        return Operand(Mode.IMMEDIATE, byte, is_selected=True)

    def address(self, children: list[Any]) -> Operand:
        size, value, index, sign, offset = children
        modes = {"": Mode.ABSOLUTE, "x": Mode.ABSOLUTE_X, "y": Mode.ABSOLUTE_Y}
        mode, size = modes[(index or "").lower()], size[-2].lower() if size else ""
        if offset:
            return Operand(mode, combine(sign, value, offset), size=size)
        return Operand(mode, value, _step(index, sign), size)

    def indirect(self, children: list[Any]) -> Operand:
        _, value, index, sign = children
        if index in ("x", "X"):
            raise StatementError("there is no (address),X mode; group with [ ]", column_of(index))
        return Operand(Mode.INDIRECT_Y if index else Mode.INDIRECT, value, _step(index, sign))

    def indexed_indirect(self, children: list[Any]) -> Operand:
        _, value, index = children
        if index in ("y", "Y"):
            message = "there is no (address,Y) mode; write (address),Y"
            raise StatementError(message, column_of(index))
        return Operand(Mode.INDIRECT_X, value)

    def data(self, children: list[Any]) -> tuple[Any, ...]:
        return tuple(children)

    expressions = indexed = data

    def typed(self, children: list[Any]) -> Typed:
        if children[0][0] in "gG":
            raise StatementError("dta g() is not supported; use r()", column_of(children[0]))
        return Typed(children[0][0].lower(), tuple(children[1:]))

    def text(self, children: list[Any]) -> Text:
        token, *shift = children
        quoted, column = token.lstrip("cdCD \t").removesuffix("*"), column_of(token)
        total = shift[0] if shift else Constant(0, column)
        return Text(_bytes_of(quoted), token[0] in 'dD"', token[-1] == "*", total, column)

    def wave(self, children: list[Any]) -> Wave:
        return Wave(children[0][:3].lower(), children[1], column_of(children[0]))

    def message(self, children: list[Any]) -> tuple[str | Expression, ...]:
        return tuple(unquoted(each) if isinstance(each, Token) else each for each in children)

    def file(self, children: list[Any]) -> FilePart:
        index, name, invert, sign, shift, *limits = children
        column = column_of(name)
        total = _negated(shift) if sign == "-" else shift or Constant(0, column)
        return FilePart(index, unquoted(name), bool(invert), total, tuple(limits), column)

    def definition(self, children: list[Any]) -> Definition:
        return Definition(str(children[0]), str(children[1] or ""), children[2])

    def chain(self, children: list[Any]) -> Expression:
        """Operators of one level, which MADS works out in pairs: a*b*c/d is (a*b)*(c/d)."""
        terms, signs = children[::2], children[1::2]
        for index, sign in enumerate(signs):
            if sign == "-":
                signs[index], terms[index + 1] = sign.update(value="+"), _negated(terms[index + 1])
        while signs:
            pairs = [*map(_binary, terms[::2], signs[::2], terms[1::2])]
            terms, signs = pairs + terms[2 * len(pairs) :], signs[1::2]
        return cast(Expression, terms[0])

    def group(self, children: list[Expression]) -> Expression:
        return Parenthesised(children[0], max(children[0].column - 1, 0))

    def prefix(self, children: list[Any]) -> Expression:
        sign, operand = children
        return Apply(UNARY[sign.lower()], (operand,), column_of(sign), column_of(sign))

    def name(self, children: list[Token]) -> Expression:
        name = "#" if children[0].type == "COUNTER" else str(children[0])
        return Name(name, column_of(children[0]))

    def member(self, children: list[Token]) -> Expression:
        return Name(".".join(children), column_of(children[0]))

    def element(self, children: list[Any]) -> Expression:
        name, index, field = children
        return _ask("element", column_of(name), (str(name), str(field or "")), index)

    def number(self, children: list[Token]) -> Expression:
        text, column = children[0].lower(), column_of(children[0])
        prefix = next(each for each in _BASES if text.startswith(each))
        if len(text) > 80 or (value := int(text.removeprefix(prefix), _BASES[prefix])) >> 64:
            raise StatementError("this number does not fit in 64 bits", column)
        if prefix == "%" and value >> 32:
            raise StatementError("a binary number has at most 32 bits", column)
        return Constant(signed(value, 32 if prefix == "%" else 64), column)

    def character(self, children: list[Any]) -> Expression:
        token, *shift = children
        data = _bytes_of(token.removesuffix("*"))
        if len(data) != 1:
            raise StatementError("a string in an expression must be one byte", column_of(token))
        code = screen_code(data[0]) if token[0] == '"' else data[0]
        value = Constant(code ^ 0x80 if token[-1] == "*" else code, column_of(token))
        return Parenthesised(combine("+", value, shift[0]), value.column) if shift else value

    def opcode(self, children: list[Token]) -> Expression:
        column = column_of(children[0])
        return _ask(
            "opcode",
            column,
            (" " * (column + 1) + re.sub(r"(?i)\b[az]:\s*$", r"\g<0>0", children[0][1:-1]),),
        )

    def query(self, children: list[Token]) -> Expression:
        function, subject = children
        if subject.type == "QUOTED" and function.lower() not in (".def", ".adr"):
            return _ask("file_size", column_of(subject), (unquoted(subject),))
        method = {".def": "is_defined", ".adr": "load_address"}.get(function.lower(), "length")
        return _ask(method, column_of(subject), (str(subject),))

    def call(self, children: list[Any]) -> Expression:
        if size := _GET_SIZES.get(children[0].lower()):
            return _ask("buffered", column_of(children[0]), (size,), children[1])
        return self.prefix(children)

    def unknown(self, children: list[Token]) -> Expression:
        message = f"'{children[0]}' is not supported in an expression"
        raise StatementError(message, column_of(children[0]))


@cache
def _parser() -> Parser:
    starts = "statement operand data expression expressions message file definition indexed"
    return Parser(Path(__file__).with_name("grammar.lark"), starts.split(), _Builder())


@lru_cache(maxsize=TEXTS_KEPT)
def _parse(text: str, start: str) -> Any:
    return _parser().parse(text, start)


def parse_statement(text: str) -> Statement:
    return cast(Statement, _parse(text, "statement"))


def parse_operand(text: str) -> Operand:
    return cast(Operand, _parse(text, "operand"))


def parse_data(text: str) -> Sequence[Datum | Typed]:
    return cast(Sequence[Datum | Typed], _parse(text, "data"))


def parse_expression(text: str) -> Expression:
    return cast(Expression, _parse(text, "expression"))


def parse_expressions(text: str) -> Sequence[Expression]:
    return cast(Sequence[Expression], _parse(text, "expressions")) if text.strip() else ()


def parse_message(text: str) -> Sequence[str | Expression]:
    return cast(Sequence[str | Expression], _parse(text, "message")) if text else ()


def parse_file(text: str) -> FilePart:
    return cast(FilePart, _parse(text, "file"))


def parse_definition(text: str) -> Definition:
    return cast(Definition, _parse(text, "definition"))


def parse_indexed(text: str) -> tuple[Expression, Sequence[Expression]]:
    return cast(tuple[Expression, Sequence[Expression]], _parse(text, "indexed"))
