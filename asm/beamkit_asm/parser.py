"""Lark parsers for the dialects, with syntax errors put into plain words."""

import inspect
import unicodedata
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedToken

from beamkit_asm.diagnostics import StatementError, count

# The size of a cache of parses. With one smaller than the source, each pass would parse it all.
TEXTS_KEPT = 1 << 19


class Parser:
    """Parses one statement at a time, straight into what `builder` makes of it."""

    def __init__(self, grammar: Path, starts: list[str], builder: Transformer[Any, Any]) -> None:
        text = grammar.read_text(encoding="utf-8")
        self._lark = Lark(text, parser="lalr", start=starts, transformer=builder)

    def parse(self, text: str, start: str) -> Any:
        try:
            return self._lark.parse(text, start)
        except UnexpectedCharacters as error:
            raise unexpected_at(text, error.pos_in_stream or 0) from None
        except UnexpectedToken as error:
            if error.token.type != "$END":
                raise unexpected_at(text, error.token.start_pos or 0) from None
            raise StatementError(_what_is_missing(text, error.expected), len(text)) from None


def column_of(token: Token) -> int:
    return token.start_pos or 0


def check_arguments(name: str, handler: Callable[..., Any], given: int, column: int = 0) -> None:
    """A directive's or a function's arguments are its handler's parameters after the first."""
    least, most = _arity(handler)
    if not least <= given <= (given if most is None else most):
        takes = count(least, "argument")
        if most != least:
            takes = f"at least {takes}" if most is None else f"{least} to {most} arguments"
        raise StatementError(f"{name} takes {takes}", column)


@cache
def _arity(handler: Callable[..., Any]) -> tuple[int, int | None]:
    parameters = list(inspect.signature(handler).parameters.values())[1:]
    fixed = [each for each in parameters if each.kind is not each.VAR_POSITIONAL]
    least = sum(each.default is each.empty for each in fixed)
    return least, len(fixed) if fixed == parameters else None


def unexpected_at(text: str, column: int) -> StatementError:
    rest = text[column:]
    if rest[0] == '"' and rest.count('"') == 1:
        return StatementError("this string has no closing quote", column)
    if not (rest[0].isascii() and rest[0].isprintable()):
        return StatementError(f"unexpected {describe_character(rest[0])}", column)
    return StatementError(f"unexpected '{rest.split()[0]}'", column)


def _what_is_missing(text: str, expected: set[str]) -> str:
    if "NAME" in expected:
        return "expected a value" if "STRING" in expected else "expected a name"
    for opening, closing in ("()", "[]"):
        if text.count(opening) > text.count(closing):
            return f"expected '{closing}'"
    return "the statement is incomplete"


def describe_character(character: str) -> str:
    code = ord(character)
    if 0xDC80 <= code <= 0xDCFF:  # how decoding keeps a byte that is not UTF-8
        return f"byte ${code & 0xFF:02X}"
    if not character.isprintable():
        return f"character U+{code:04X} ({unicodedata.name(character, 'a control code')})"
    return f"'{character}' ({unicodedata.name(character, 'not ASCII')})"
