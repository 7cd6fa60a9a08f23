"""Parses a statement's label and first word, and then its operand, data or expressions."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, cast

from beamkit_asm.core.arithmetic import signed
from beamkit_asm.core.caches import Caches
from beamkit_asm.core.expressions import Apply, Constant, Expression, Name, Parenthesised
from beamkit_asm.core.syntax import Grammar, GrammarError, Token, unexpected_at
from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.mads.lexer import NAME, STRING, indent, padded
from beamkit_asm.dialects.mads.operators import BINARY, UNARY, screen_code
from beamkit_asm.isa.mos6502 import Mode
from beamkit_asm.source import bytes_of, new_tuple

_BASES = {"$": 16, "%": 2, "0x": 16, "0q": 4, "": 10}
_INDEXED = {"": Mode.ABSOLUTE, "x": Mode.ABSOLUTE_X, "y": Mode.ABSOLUTE_Y}
TYPES = {".byte": 1, ".word": 2, ".long": 3, ".dword": 4}
TYPE = r"\.(?i:byte|word|long|dword)"  # a pattern for any of those
# As in `lda.w`. Each gives a size: zero page, absolute or long.
SUFFIXES = {"B": "z", "Z": "z", "W": "a", "A": "a", "Q": "a", "L": "l", "T": "l"}
_QUERIES = {".def": "is_defined", ".adr": "load_address", "=": "bank_of"}
_SPACES = re.compile(rf"({STRING})|[ \t]+")
_DEF_BEFORE_OPERATOR = re.compile(r"\.def\s*([\w?@.]+)\s+(\.(?:and|or|xor))\b", re.IGNORECASE)
_SPACED_BITS = re.compile(r"%[01]*\s+[01]")
_GET_SIZES = {".get": 1, ".wget": 2, ".lget": 3, ".dget": 4}


class Statement(NamedTuple):
    label: str
    word: str  # as written: an instruction, a directive, a macro's name or `:count`
    keyword: str  # the same in lower case
    column: int  # of the word
    rest: str  # what follows the word, padded with spaces to keep its columns
    is_label_doubtful: bool = False  # it may be an instruction, as `jsr` is in ` jsr set`


class Operand(NamedTuple):
    mode: Mode
    value: Expression
    step: str = ""  # INX or the like, which follows an operand such as `table,x+`
    size: str = ""  # "z", "a" or "l", if it is forced, or "s" if it is on the 65816's stack
    label: str = ""  # names the operand's own bytes, as in `lda speed: #4`
    selector: str = ""  # it is written as `<value`, `>value` or `^value`

    def select(self, value: int) -> int:
        return UNARY[self.selector](value) if self.selector else value


class Text(NamedTuple):
    characters: bytes
    is_screen: bool  # it is written as d'...' or "..."
    is_inverse: bool
    inverts_last: bool
    shift: Expression  # added to each character
    column: int


class Wave(NamedTuple):
    function: str
    arguments: Sequence[Expression]
    column: int


Datum = Expression | Text | Wave


class Typed(NamedTuple):
    letter: str  # or "" for the statement's own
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
    return bytes_of(unquoted(text))


def _state_query(
    method: str, column: int, fixed: tuple[object, ...], *operands: Expression
) -> Apply:
    """A value that only the pass in progress can give, by this method of its `State`."""

    def function(state: object, *values: int) -> Any:
        return getattr(state, method)(*fixed, *values, column)

    return Apply(function, operands, column, column, takes_context=True)


def _binary(left: Expression, sign: Token, right: Expression) -> Expression:
    """A term after a minus has been negated already."""
    function = BINARY["+" if sign == "-" else sign.lower()]
    return Apply(function, (left, right), left.column, sign.column)


def _negated(term: Expression) -> Expression:
    """MADS subtracts by negating the next value alone: a-b&c is a+((-b)&c)."""
    if isinstance(term, Apply) and len(term.operands) == 2:
        return term.with_operands(_negated(term.operands[0]), term.operands[1])
    return Apply(UNARY["-"], (term,), term.column, term.column)


def _step(index: str | None, sign: str | None) -> str:
    return f"{'IN' if sign == '+' else 'DE'}{index}".upper() if sign else ""


class _Builder:
    def labelled(self, label: Token, rest: Token) -> Operand:
        operand: Operand = GRAMMAR.parse(" " * rest.column + rest, "operand")
        return operand._replace(label=":" * label.endswith("::") + label.strip(" \t:"))

    def accumulator(self, token: Token) -> Operand:
        return Operand(Mode.ACCUMULATOR, Constant(0, indent(token)))

    def immediate(self, sign: Token, value: Expression | None) -> Operand:
        return Operand(Mode.IMMEDIATE, value or Constant(0, indent(sign)))

    def selected(self, sign: Token, value: Expression) -> Operand:
        return Operand(Mode.IMMEDIATE, value, selector=sign[-1])

    def address(
        self, size: str | None, value: Expression, index: str | None, sign: str, offset: Any
    ) -> Operand:
        if index in ("s", "S"):
            return Operand(Mode.ABSOLUTE, value, size="s")
        mode, size = _INDEXED[(index or "").lower()], size[-2].lower() if size else ""
        if offset:
            return Operand(
                mode, combine("+", value, _negated(offset) if sign == "-" else offset), size=size
            )
        return Operand(mode, value, _step(index, sign), size)

    def indirect(self, _: Token, value: Expression, index: Token | None, sign: str) -> Operand:
        if index and index not in "yY":
            raise StatementError(
                f"there is no (address),{index.upper()} mode; group with [ ]", index.column
            )
        return Operand(Mode.INDIRECT_Y if index else Mode.INDIRECT, value, _step(index, sign))

    def indexed_indirect(
        self, _: Token, value: Expression, index: Token, outer: Token | None
    ) -> Operand:
        if index in "sS" and outer in ("y", "Y"):
            return Operand(Mode.INDIRECT_Y, value, size="s")
        if index in "sS" or outer:
            raise StatementError("there is no such mode of addressing", index.column)
        if index in "yY":
            raise StatementError("there is no (address,Y) mode; write (address),Y", index.column)
        return Operand(Mode.INDIRECT_X, value)

    def data(self, *items: Any) -> tuple[Any, ...]:
        return items

    expressions = data

    def typed(self, token: Token, *data: Datum) -> Typed:
        return Typed(token[0].lower(), data)

    def listed(self, *data: Datum) -> Typed:
        return Typed("", data)

    def text(self, token: Token, shift: Expression | None = None) -> Text:
        string = token.rstrip("*^")
        characters, marks = _bytes_of(string.lstrip("cdCD \t")), token[len(string) :]
        shift = shift or Constant(0, token.column)
        return Text(characters, token[0] in 'dD"', "*" in marks, "^" in marks, shift, token.column)

    def wave(self, token: Token, arguments: Sequence[Expression]) -> Wave:
        return Wave(token[:3].lower(), arguments, token.column)

    def message(self, *parts: Any) -> tuple[str | Expression, ...]:
        return tuple(unquoted(each) if isinstance(each, Token) else each for each in parts)

    def file(
        self, index: Any, name: Token, invert: str, sign: str, shift: Any, *limits: Expression
    ) -> FilePart:
        total = _negated(shift) if sign == "-" else shift or Constant(0, name.column)
        return FilePart(index, unquoted(name), bool(invert), total, limits, name.column)

    def definition(self, name: Token, sign: Token | None, value: Expression | None) -> Definition:
        return Definition(str(name), str(sign or ""), value)

    def chain(self, *parts: Any) -> Expression:
        """Operators of one level, which MADS works out in pairs: a*b*c/d is (a*b)*(c/d)."""
        terms, signs = list(parts[::2]), parts[1::2]
        for index, sign in enumerate(signs, 1):
            if sign == "-":
                terms[index] = _negated(terms[index])
        while signs:
            pairs = [*map(_binary, terms[::2], signs[::2], terms[1::2])]
            terms, signs = pairs + terms[2 * len(pairs) :], signs[1::2]
        return cast(Expression, terms[0])

    def group(self, inner: Expression) -> Expression:
        return Parenthesised(inner, max(inner.column - 1, 0))

    def prefix(self, sign: Token, operand: Expression) -> Expression:
        return Apply(UNARY[sign.lower()], (operand,), sign.column, sign.column)

    def name(self, token: Token) -> Expression:
        return Name("#" if token.type == "COUNTER" else str(token), token.column)

    def element(self, name: Token, *parts: Any) -> Expression:
        """The indexes wait, since in `colour(red)` they are looked up in the enumeration."""
        return _state_query("element", name.column, (str(name), parts[:-1], str(parts[-1] or "")))

    def number(self, token: Token) -> Expression:
        text = token.lower()
        prefix = next(each for each in _BASES if text.startswith(each))
        if len(text) > 80 or (value := int(text[len(prefix) :], _BASES[prefix])) >> 64:
            raise StatementError("this number does not fit in 64 bits", token.column)
        if prefix == "%" and value >> 32:
            raise StatementError("a binary number has at most 32 bits", token.column)
        return Constant(signed(value, 32 if prefix == "%" else 64), token.column)

    def character(self, token: Token, shift: Expression | None = None) -> Expression:
        data = _bytes_of(token.removesuffix("*"))
        if len(data) not in (1, 2):
            raise StatementError("a string in an expression must be one or two bytes", token.column)
        code = int.from_bytes(map(screen_code, data) if token[0] == '"' else data, "big")
        value = Constant(code + 0x80 * (token[-1] == "*"), token.column)
        return Parenthesised(combine("+", value, shift), value.column) if shift else value

    def opcode(self, token: Token) -> Expression:
        text = re.sub(r"(?i)\b[az]:\s*$", r"\g<0>0", token[1:-1])
        return _state_query("opcode", token.column, (" " * (token.column + 1) + text,))

    def query(self, function: Token, subject: Token) -> Expression:
        if subject.type == "SIZE_NAME":
            return Constant(TYPES[subject.lower()], subject.column)
        name = unquoted(subject) if subject.type == "QUOTED" else str(subject)
        if function.lower() == ".fileexists":
            return _state_query("has_file", subject.column, (name,))
        if subject.type == "QUOTED" and function.lower() not in _QUERIES:
            return _state_query("file_size", subject.column, (name,))
        return _state_query(
            _QUERIES.get(function.lower(), "length"), subject.column, (str(subject),)
        )

    def call(self, function: Token, operand: Expression | None) -> Expression:
        if function.lower() == ".zpvar":
            return _state_query("next_zero_page", function.column, ())
        if size := _GET_SIZES.get(function.lower()):
            return _state_query("buffered", function.column, (size,), operand or Constant(0, 0))
        if not operand:
            raise StatementError(f"{function} takes a value in brackets", function.column)
        return self.prefix(function, operand)

    def unknown(self, token: Token) -> Expression:
        raise StatementError(f"'{token}' is not supported in an expression", token.column)


GRAMMAR = Grammar(
    Path(__file__).with_name("grammar.lark"),
    "operand data expression expressions message file definition".split(),
    _Builder(),
    leaves=rf"""({STRING}|(?<![\w?@.$%])(?:\d+|\$[0-9A-Fa-f]+"""
    r"""|[A-Za-z_][\w?@.]++(?![ \t]*[(:]))(?![\w?@.]))""",
    leaf_types="NAME NUMBER QUOTED TEXT SHIFTED_TEXT CHARACTER SHIFTED_CHARACTER".split(),
)

# A statement is read in two steps, because its first word may be a macro's name, and so decides how
# the rest is read. A label starts in the first column, or has a colon, or is assigned to.
_NAME = r"[A-Za-z_?@][A-Za-z0-9_?@.]*"
_ASSIGNED = r"(?=\s*(?:=|[+-]=|\+\+\s*$|--\s*$)|\s+(?i:equ|set)\b)"
_STATEMENT = re.compile(
    rf"""(?: ({_NAME})(?::(?=\s|$))? | :(?=\s|$) | \s+({_NAME})(?:(:)(?=\s|$)|{_ASSIGNED}) )? [ \t]*
    ( :(?:\([^)]*\)|\[[^\]]*\]|\S)+ | [.\#][A-Za-z]+|[+-]?=|\+\+|--|[{{}}]
    | {_NAME}(?::\.?{_NAME})* | )
    [ \t]*    """,
    re.VERBOSE,
)


def _statement_of(text: str) -> Statement:
    found = _STATEMENT.match(text)
    assert found
    label, indented, colon, word = found.groups()
    rest = text[found.end() :]
    if rest and (not word or rest[0].isspace()):
        raise unexpected_at(text, found.end())
    column, rest = found.start(4) if word else 0, rest and rest.rjust(len(text))
    is_doubtful = bool(indented and not colon and word[:1].isalpha())
    fields = label or indented or "", word, word.lower(), column, rest, is_doubtful
    return new_tuple(Statement, fields)


def name_of(statement: Statement, default: str | None = None) -> tuple[str, str]:
    """A block's name, which may come before its directive or after, and what follows that."""
    if statement.label:
        return statement.label, statement.rest
    if found := NAME.match(statement.rest):
        return found[1], padded(statement.rest, found.end()).rstrip()
    if default is None:
        raise StatementError(f"{statement.word} needs a name", statement.column)
    return default, statement.rest


class Parser:
    """Each part of a statement keeps its columns, by padding."""

    def __init__(self, caches: Caches, warn: Callable[[str, int], None]) -> None:
        self._cached, self._warn = GRAMMAR.parser(caches), warn
        self.rewrite: Callable[[str], str] | None = None  # for .define
        self.statement = caches.memoised(_statement_of)
        self.operand: Callable[[str], Operand] = partial(self._parse, "operand")
        self.data: Callable[[str], Sequence[Datum | Typed]] = partial(self._parse, "data")
        self.expression: Callable[[str], Expression] = partial(self._parse, "expression")
        self.file: Callable[[str], FilePart] = partial(self._parse, "file")
        self.definition: Callable[[str], Definition] = partial(self._parse, "definition")

    def expressions(self, text: str) -> Sequence[Expression]:
        return self._parse("expressions", text) if text.strip() else ()

    def message(self, text: str) -> Sequence[str | Expression]:
        return self._parse("message", text) if text else ()

    def _parse(self, start: str, text: str) -> Any:
        """MADS takes out the spaces first, so to it `1 2` is 12 and `wait vb` is one name."""
        text = self.rewrite(text) if self.rewrite else text
        if found := _DEF_BEFORE_OPERATOR.search(text):
            with suppress(StatementError):
                result = self._cached(_closed_up(text), start)
                message = f"as in MADS, '{found[2]}' is read as part of the name before it"
                self._warn(f"{message}; write (.def {found[1]})", found.start(2))
                return result
        try:
            return self._cached(text, start)
        except GrammarError as error:
            closed_up = _closed_up(text)
            try:
                result = self._cached(closed_up, start)
            except StatementError:
                raise error from None
            if not _SPACED_BITS.search(text):
                self._warn(f"as in MADS, this is read as '{closed_up.strip()}'", error.column)
            return result


def _closed_up(text: str) -> str:
    return " " * indent(text) + _SPACES.sub(r"\1", text)
