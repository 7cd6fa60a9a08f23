"""Lark parsers for the dialects, with syntax errors put into plain words."""

import unicodedata
from pathlib import Path
from typing import Any

from lark import Lark, Transformer, UnexpectedCharacters, UnexpectedToken

from asm.diagnostics import StatementError


class Parser:
    """Parses one statement at a time, straight into what `builder` makes of it."""

    def __init__(self, grammar: Path, starts: list[str], builder: Transformer[Any, Any]) -> None:
        text = grammar.read_text(encoding="utf-8")
        self._lark = Lark(text, parser="lalr", start=starts, transformer=builder)

    def parse(self, text: str, start: str) -> Any:
        try:
            return self._lark.parse(text, start)
        except UnexpectedCharacters as error:
            raise _unexpected(text, error.pos_in_stream or 0) from None
        except UnexpectedToken as error:
            if error.token.type != "$END":
                raise _unexpected(text, error.token.start_pos or 0) from None
            raise StatementError(_what_is_missing(text, error.expected), len(text)) from None


def _unexpected(text: str, column: int) -> StatementError:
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
