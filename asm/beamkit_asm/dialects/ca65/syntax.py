"""From a statement's tokens to trees. Only their kinds are parsed, so few parses serve many lines.

In these trees a `column` is the index of a token, and a `Name` is anything that reads tokens.
"""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import lark

from beamkit_asm.diagnostics import StatementError, suggestion
from beamkit_asm.dialects.ca65 import functions
from beamkit_asm.dialects.ca65.tokens import Tokens
from beamkit_asm.dialects.ca65.values import operate
from beamkit_asm.expressions import Apply, Expression, Name, Parenthesised
from beamkit_asm.isa.mos6502 import Mode
from beamkit_asm.parser import Parser, check_arguments, column_of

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


def _index(token: lark.Token) -> int:
    return column_of(token) // _SLOT


def _run_rule(rule: Callable[..., Any], name: str, children: list[Any], meta: object) -> Any:
    try:
        return rule(*children)
    except StatementError as error:
        raise _TokenError(error.message, error.column) from None


@lark.v_args(wrapper=_run_rule)
class _Builder(lark.Transformer[Any, Any]):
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

    def indexed_indirect(self, _: str, value: Expression, index: lark.Token) -> Operand:
        if index != "x":
            raise StatementError("Y goes after the parentheses: (address),y", _index(index))
        return Operand(Mode.ABSOLUTE_INDIRECT_X, (value,))

    def arguments(self, *items: Any) -> tuple[Any, ...]:
        return items

    declarations = arguments

    def declaration(
        self, name: lark.Token, size: lark.Token | None, sign: str | None, value: Expression | None
    ) -> Declaration:
        return Declaration(_index(name), _index(size) if size else None, sign == ":=", value)

    def binary(self, left: Expression, sign: lark.Token, right: Expression) -> Expression:
        return Apply(partial(operate, str(sign)), (left, right), left.column, _index(sign))

    def prefix(self, sign: lark.Token, value: Expression) -> Expression:
        return Apply(partial(operate, f"unary {sign}"), (value,), _index(sign), _index(sign))

    def leaf(self, token: lark.Token) -> Expression:
        return Name(str(token), _index(token))

    def symbol(self, first: lark.Token, *_: str) -> Expression:
        return Name("symbol", _index(first))

    def question(self, function: lark.Token, _: str, symbol: Expression) -> Expression:
        return Name(str(function), _index(function))

    def call(self, name: lark.Token, _: str, operands: tuple[Expression, ...]) -> Expression:
        function, index = functions.FUNCTIONS[name], _index(name)
        check_arguments(name, function, len(operands), index)
        return Apply(function, operands, index, index, takes_context=True)

    def parenthesised(self, opening: lark.Token, inner: Expression) -> Expression:
        return Parenthesised(inner, _index(opening))


class _TokenError(StatementError):
    """Its column is already the index of a token."""


@cache
def _parser() -> Parser:
    starts = ["operand", "arguments", "declarations"]
    return Parser(Path(__file__).with_name("grammar.lark"), starts, _Builder())


@lru_cache(maxsize=1 << 12)
def _parse_kinds(kinds: Sequence[str], start: str) -> Any:
    return _parser().parse("".join(kind[: _SLOT - 1].ljust(_SLOT) for kind in kinds), start)


def parse(tokens: Tokens, start: str, column: int) -> Any:
    """`column` takes the blame when there are no tokens."""
    try:
        return _parse_kinds(tuple(token.kind for token in tokens), start)
    except _TokenError as error:
        raise StatementError(error.message, tokens[error.column].column) from None
    except StatementError as error:
        index = error.column // _SLOT
        if index < len(tokens):
            raise unexpected(tokens, index) from None
        end = tokens[-1].column + len(tokens[-1].text) if tokens else column
        raise StatementError(error.message, end) from None


def unexpected(tokens: Tokens, index: int) -> StatementError:
    kind, text, column, _ = tokens[index]
    message = f"unexpected '{text}'"
    if kind == "fault":
        message = text
    elif kind == ".time":
        message = ".time is not supported, so that a source always gives the same bytes"
    elif kind in ("a", "x", "y", "a:", "z:", "f:"):
        message += f", which is {'an address size' if ':' in kind else 'a register'}"
    elif kind.startswith(".") and kind not in functions.NAMES:
        message += suggestion(kind, functions.NAMES)
    return StatementError(message, column)
