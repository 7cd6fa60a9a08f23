"""Parses a statement's tokens. Only their kinds are parsed, so one tree serves many lines.

In these trees a `column` is the index of a token, and each leaf is a `Name` that says what kind of
token to read there.
"""

from functools import partial
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

from beamkit_asm.core.arguments import check_arguments
from beamkit_asm.core.caches import Caches
from beamkit_asm.core.expressions import Apply, Expression, Name, Parenthesised
from beamkit_asm.core.syntax import Grammar, GrammarError, Token
from beamkit_asm.diagnostics import StatementError, suggestion
from beamkit_asm.dialects.ca65 import functions
from beamkit_asm.dialects.ca65.lexer import Tokens, split_list
from beamkit_asm.dialects.ca65.values import operate
from beamkit_asm.isa.mos6502 import Mode

_INDEXED = {None: Mode.ABSOLUTE, "x": Mode.ABSOLUTE_X, "y": Mode.ABSOLUTE_Y}
_INDIRECT = {None: Mode.INDIRECT, "y": Mode.INDIRECT_Y}
_SLOT = 16  # Each kind is padded to this width, so that a position tells which token it is.


class Operand(NamedTuple):
    mode: Mode
    values: tuple[Expression, ...] = ()
    prefix: str = ""


class Declaration(NamedTuple):
    """`name: size = value`, with each name as the index of its token."""

    name: int
    size: int | None
    is_label: bool
    value: Expression | None


def _index(token: Token) -> int:
    return token.column // _SLOT


class _Builder:
    def implied(self) -> Operand:
        return Operand(Mode.IMPLIED)

    def accumulator(self) -> Operand:
        return Operand(Mode.ACCUMULATOR)

    def immediate(self, value: Expression) -> Operand:
        return Operand(Mode.IMMEDIATE, (value,))

    def address(self, value: Expression, index: str | None) -> Operand:
        if isinstance(value, Parenthesised) and index in _INDIRECT:
            return Operand(_INDIRECT[index], (value.inner,))
        return Operand(_INDEXED[index], (value,))

    def sized_address(self, prefix: str, value: Expression, index: str | None) -> Operand:
        return Operand(_INDEXED[index], (value,), str(prefix))

    def bit_branch(self, address: Expression, target: Expression) -> Operand:
        return Operand(Mode.ZERO_PAGE_RELATIVE, (address, target))

    def indexed_indirect(self, _: str, value: Expression, index: Token) -> Operand:
        if index != "x":
            raise StatementError("Y goes after the parentheses: (address),y", _index(index))
        return Operand(Mode.ABSOLUTE_INDIRECT_X, (value,))

    def arguments(self, *items: Any) -> tuple[Any, ...]:
        return items

    declarations = arguments

    def declaration(
        self, name: Token, size: Token | None, sign: str | None, value: Expression | None
    ) -> Declaration:
        return Declaration(_index(name), _index(size) if size else None, sign == ":=", value)

    def binary(self, left: Expression, sign: Token, right: Expression) -> Expression:
        return Apply(partial(operate, str(sign)), (left, right), left.column, _index(sign))

    def prefix(self, sign: Token, value: Expression) -> Expression:
        return Apply(partial(operate, f"unary {sign}"), (value,), _index(sign), _index(sign))

    negation = prefix  # It takes all that follows, wherever it stands.

    def leaf(self, token: Token) -> Expression:
        return Name(str(token), _index(token))

    def symbol(self, first: Token, *_: str) -> Expression:
        return Name("symbol", _index(first))

    def question(self, function: Token, _: str, symbol: Expression) -> Expression:
        return Name(str(function), _index(function))

    def call(self, name: Token, _: str, operands: tuple[Expression, ...]) -> Expression:
        function, index = functions.FUNCTIONS[name], _index(name)
        check_arguments(name, function, len(operands), index)
        return Apply(function, operands, index, index, takes_context=True)

    def parenthesised(self, opening: Token, inner: Expression) -> Expression:
        return Parenthesised(inner, _index(opening))


_GRAMMAR = Grammar(
    Path(__file__).with_name("grammar.lark"), ["operand", "arguments", "declarations"], _Builder()
)
_KIND = itemgetter(0)


class TokenParser:
    def __init__(self, caches: Caches) -> None:
        self._of_kinds = caches.memoised(_parse_kinds)

    def parse(self, tokens: Tokens, start: str, column: int) -> Any:
        """`column` is where to report an error if there are no tokens."""
        try:
            return self._of_kinds(start, *map(_KIND, tokens))
        except GrammarError as error:
            index = error.column // _SLOT
            if index < len(tokens):
                raise unexpected(tokens, index) from None
            end = tokens[-1].column + len(tokens[-1].text) if tokens else column
            raise StatementError(error.message, end) from None
        except StatementError as error:
            raise StatementError(error.message, tokens[error.column].column) from None


def _parse_kinds(start: str, *kinds: str) -> Any:
    return _GRAMMAR.parse("".join(kind[: _SLOT - 1].ljust(_SLOT) for kind in kinds), start)


def unexpected(tokens: Tokens, index: int) -> StatementError:
    kind, text, column, _ = tokens[index]
    message = f"unexpected '{text}'"
    if kind == "fault":
        message = text
    elif kind == "[":
        message = 'brackets need .feature bracket_as_indirect, or .setcpu "65816"'
    elif kind in ("a", "x", "y", "a:", "z:", "f:"):
        message += f", which is {'an address size' if ':' in kind else 'a register'}"
    elif kind.startswith(".") and not kind.startswith(".end") and kind not in functions.NAMES:
        message += suggestion(kind, functions.NAMES)
    return StatementError(message, column)


def name_list(tokens: Tokens, column: int, kinds: tuple[str, ...] = ("name",)) -> list[str]:
    names = []
    for item in split_list(tokens):
        if not item:
            raise StatementError("expected a name", column)
        if item[0].kind not in kinds or item[1:]:
            raise unexpected(item, int(item[0].kind in kinds))
        names.append(item[0].text)
    return names


def one_name(tokens: Tokens, column: int) -> str:
    names = name_list(tokens, column)
    if len(names) != 1:
        raise StatementError("expected one name", column)
    return names[0]
