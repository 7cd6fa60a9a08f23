"""Cuts a line into tokens, which are what ca65's macros work on."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from beamkit_asm.diagnostics import StatementError
from beamkit_asm.parser import TEXTS_KEPT, describe_character

SYNONYMS = dict(
    pair.split("=", 1)
    for pair in """
    .and=&& .or=|| .not=! .bitand=& .bitor=| .bitxor=^ .bitnot=~ .shl=<< .shr=>> .byt=.byte
    .def=.defined .ref=.referenced .mac=.macro .endmac=.endmacro .exitmac=.exitmacro
    .endrep=.endrepeat .delmac=.delmacro .undef=.undefine .ismnem=.ismnemonic .fopt=.fileopt
    .pagelen=.pagelength
    """.split()
)
_ESCAPES = {"\\": "\\", "'": "'", '"': '"', "t": "\t", "r": "\r", "n": "\n"}


class Token(NamedTuple):
    kind: str  # punctuation, a register and a keyword are each their own kind
    text: str
    column: int
    value: int = 0  # of a number or a character


Tokens = Sequence[Token]


def number(value: int, column: int) -> Token:
    return Token("number", str(value), column, value)


def moved(tokens: Tokens, column: int) -> list[Token]:
    """Tokens from elsewhere, blamed on the place where they are put."""
    return [Token(each.kind, each.text, column, each.value) for each in tokens]


def as_bytes(text: str) -> str:
    """Strings hold one character for each byte of the source."""
    return text.encode(errors="surrogateescape").decode("latin-1")


def as_text(string: str) -> str:
    return string.encode("latin-1", errors="replace").decode(errors="surrogateescape")


def split_list(tokens: Tokens) -> list[Tokens]:
    """A macro's arguments. Only braces protect a comma; parentheses do not."""
    items, position = [], 0
    while tokens and position <= len(tokens):
        item, position = take_item(tokens, position, ",")
        items.append(item)
        if position < len(tokens) and tokens[position].kind != ",":
            raise StatementError("expected ',' after '}'", tokens[position].column)
        position += 1
    return items


def take_item(tokens: Tokens, start: int, closer: str) -> tuple[Tokens, int]:
    """The tokens in braces, or else those before `closer`; and the position after them."""
    braced = start < len(tokens) and tokens[start].kind == "{"
    for position in range(start, len(tokens)):
        if tokens[position].kind == ("}" if braced else closer):
            return tokens[start + braced : position], position + braced
    if braced:
        raise StatementError("this '{' has no '}'", tokens[start].column)
    return tokens[start:], len(tokens)


@cache
def _pattern(features: frozenset[str]) -> re.Pattern[str]:
    def when(feature: str, pattern: str) -> str:
        return pattern if feature in features else ""

    letter = rf"[\w{when('at_in_identifiers', '@')}{when('dollar_in_identifiers', '$')}]"
    inside = r"\\.|" if "string_escapes" in features else ""
    string = f'"(?:{inside}[^"])*"' + when("loose_string_term", "|'[^']*'")
    character = "'.'" + when("missing_char_term", "?") + when("loose_char_term", "|'.\"")
    dollar = when("dollar_is_pc", "$")
    return re.compile(
        rf"""\s*(?:(?P<end>;|\x1a*$)
        |(?P<comment>/\*{"" if "c_comments" in features else "(?!)"})
        |(?P<prefix>[azfAZF]:(?!:))
        |(?P<name>[A-Za-z_]{letter}*)
        |(?P<cheap>{"[?]" if "question_locals" in features else "@"}{letter}+)
        |(?P<keyword>\.[A-Za-z_]{letter}*)
        |(?P<number>\$[0-9A-Fa-f]\w*|%[01]\w*|\d\w*)
        |(?P<string>{string})
        |(?P<character>{character})
        |(?P<unnamed>:(?:\++|-+))
        |(?P<mark>::|:=|<<|>>|<=|>=|<>|&&|\|\||[-+*/^&|~!<>=(),:\#{{}}\[\]\\{dollar}])
        |(?P<fault>.))""",
        re.VERBOSE | re.ASCII | re.DOTALL,
    )


@lru_cache(maxsize=TEXTS_KEPT)
def scan(text: str, features: frozenset[str], start: int = 0) -> Tokens:
    """A fault becomes a token, since a line that is skipped may hold anything."""
    tokens = []
    while match := _pattern(features).match(text, start):
        kind, start = str(match.lastgroup), match.end()
        written, column = match[kind], match.start(kind)
        if kind == "end":
            break
        if kind != "comment":
            tokens.append(_token(kind, written, column, features))
        elif not (start := text.find("*/", start) + 2) > 1:
            return (*tokens, Token("comment", written, column))
    return tuple(tokens)


def _token(kind: str, text: str, column: int, features: frozenset[str]) -> Token:
    folded = text.lower()
    try:
        match kind:
            case "name" if folded in ("a", "x", "y"):
                kind = folded
            case "name" | "cheap" if "ignore_case" in features:
                text = text.upper()
            case "keyword" | "mark" | "prefix":
                kind = "*" if text == "$" else SYNONYMS.get(folded, folded)
            case "number":
                return Token(kind, text, column, _number(text, features))
            case "character":
                return Token(kind, text, column, ord(as_bytes(text[1])[0]))
            case "string":
                text = as_bytes(text[1:-1])
                if "string_escapes" in features:
                    text = re.sub(r"\\(x[0-9A-Fa-f]{2}|.)", _unescape, text)
            case "fault":
                raise ValueError(_why_unexpected(text))
    except ValueError as error:
        return Token("fault", str(error), column)
    return Token(kind, text, column)


def _why_unexpected(character: str) -> str:
    if character == '"':
        return "this string has no closing quote"
    if character == "'":
        return "single quotes hold one character; a string has double"
    plain = character.isascii() and character.isprintable()
    return f"unexpected {repr(character) if plain else describe_character(character)}"


def _unescape(match: re.Match[str]) -> str:
    if len(match[1]) > 1:
        return chr(int(match[1][1:], 16))
    if match[1] not in _ESCAPES:
        raise ValueError(f"unknown escape '{match[0]}'")
    return _ESCAPES[match[1]]


def _number(text: str, features: frozenset[str]) -> int:
    if "_" in text and "underline_in_numbers" not in features:
        raise ValueError("'_' in a number needs .feature underline_in_numbers")
    digits, base = text.replace("_", "").lower(), 10
    if digits[0] in "$%":
        digits, base = digits[1:], 16 if digits[0] == "$" else 2
    elif digits[-1] == "h":
        digits, base = digits[:-1], 16
    if not set(digits) <= set("0123456789abcdef"[:base]):
        raise ValueError(f"'{text}' is not a number")
    if len(digits) > 64 or int(digits, base) >> 32:
        raise ValueError("this number has more than 32 bits")
    return int(digits, base)
