"""Cuts a line into tokens, which are what ca65's macros work on."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from beamkit_asm.core.caches import TEXTS_KEPT
from beamkit_asm.diagnostics import StatementError, describe_character
from beamkit_asm.source import bytes_of, new_tuple, text_of

LATER = "later_version"  # a pseudo-feature, for source that cc65 2.19 does not accept
RAW = 0x100  # added to a character to exempt it from .charmap
SYNONYMS = dict(
    pair.split("=", 1)
    for pair in """
    .and=&& .or=|| .not=! .bitand=& .bitor=| .bitxor=^ .bitnot=~ .shl=<< .shr=>> .byt=.byte
    .def=.defined .ref=.referenced .mac=.macro .endmac=.endmacro .exitmac=.exitmacro
    .endrep=.endrepeat .delmac=.delmacro .undef=.undefine .ismnem=.ismnemonic .fopt=.fileopt
    .pagelen=.pagelength .refto=.referto .capability=.cap
    """.split()
)
_ESCAPE = r"\\(?:[xX][0-9A-Fa-f]{2}|.)"
_ESCAPES = dict(zip("\\'\"?abefnrtv", "\\'\"?\a\b\x1b\f\n\r\t\v", strict=True))


class Token(NamedTuple):
    kind: str  # punctuation, a register and a keyword are each their own kind
    text: str
    column: int
    value: int = 0  # of a number or a character


Tokens = Sequence[Token]


def number(value: int, column: int) -> Token:
    return Token("number", str(value), column, value)


def moved(tokens: Tokens, column: int) -> list[Token]:
    """Copies of tokens with another column, so that errors point to where they were pasted."""
    return [new_tuple(Token, (kind, text, column, value)) for kind, text, _, value in tokens]


def as_bytes(text: str) -> str:
    """Strings hold one character for each byte of the source."""
    return bytes_of(text).decode("latin-1")


def as_text(string: str) -> str:
    return text_of(bytes(ord(each) % RAW for each in string))


def path_length(tokens: Tokens) -> int:
    """How many tokens at the start are a name, with any scopes before it."""
    end = int(bool(tokens) and tokens[0].kind == "::")
    while end < len(tokens) and tokens[end].kind == "name":
        if end + 1 == len(tokens) or tokens[end + 1].kind != "::":
            return end + 1
        end += 2
    return 0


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


class Scanner:
    """For one set of features. An error becomes a token, since a skipped line may hold anything."""

    def __init__(self, features: frozenset[str]) -> None:
        self.features = features
        self.scan = lru_cache(TEXTS_KEPT)(self._scan)
        self._meaning = lru_cache(TEXTS_KEPT)(self._meaning_of)
        kinds, flags = _kinds(features), re.ASCII | re.DOTALL
        self._words = re.compile(rf"(\s*)({'|'.join(kinds.values())})", flags).findall
        groups = (f"(?P<{kind}>{pattern})" for kind, pattern in kinds.items())
        self._kind = re.compile("|".join(groups), flags).fullmatch

    def _scan(self, text: str) -> Tokens:
        tokens, column, meaning = [], 0, self._meaning
        for space, word in self._words(text.rstrip("\x1a")):  # DOS ends a file with Ctrl-Z.
            column += len(space)
            if word and word[0] != ";":
                kind, written, value = meaning(word)
                if kind:
                    tokens.append(new_tuple(Token, (kind, written, column, value)))
                column += len(word)
        if tokens and tokens[0].kind == ".feature" and "c_comments" not in self.features:
            return self._with_own_comments(text, tokens)
        return tokens

    def _with_own_comments(self, text: str, tokens: Tokens) -> Tokens:
        """The line that turns on c_comments may itself have such a comment."""
        has_one = "/*" in text and any(token.text.lower() == "c_comments" for token in tokens)
        return Scanner(self.features | {"c_comments"}).scan(text) if has_one else tokens

    def _meaning_of(self, text: str) -> tuple[str, str, int]:
        """A token's kind, text and value. The kind of a comment is empty."""
        found = self._kind(text)
        kind, folded, features = found and found.lastgroup, text.lower(), self.features
        try:
            match kind:
                case "name" if folded in ("a", "x", "y"):
                    kind = folded
                case "name" | "cheap" if "ignore_case" in features:
                    text = text.upper()
                case "keyword" | "mark" | "prefix":
                    kind = "*" if text == "$" else SYNONYMS.get(folded, folded)
                case "number":
                    return kind, text, _number(text, features)
                case "character":
                    return kind, text, _character(text)
                case "string":
                    inside = _string(text, features)
                    if text[0] == "'" and len(inside) == 1:
                        return "character", text, ord(inside) % RAW
                    text = inside
                case "unnamed" if text[1] == ":":
                    kind = ":"
                case "fault":
                    raise ValueError(_why_unexpected(text))
        except ValueError as error:
            return "fault", str(error), 0
        return "" if kind in ("end", "closed_comment") else str(kind), text, 0


def _kinds(features: frozenset[str]) -> dict[str, str]:
    def when(feature: str, pattern: str) -> str:
        return pattern if feature in features else ""

    letter = rf"[\w{when('at_in_identifiers', '@')}{when('dollar_in_identifiers', '$')}]"
    inside = when("string_escapes", r"\\.|")
    cheap = "[?]" if "question_locals" in features else "@"
    comment = r"/\*" if "c_comments" in features else "(?!)"
    return {
        "end": ";.*|$",
        "prefix": "[azfAZF]:(?!:(?!:))",
        "name": f"[A-Za-z_]{letter}*",
        "number": r"\$[0-9A-Fa-f]\w*|%[01]\w*|\d\w*",
        "keyword": rf"\.[A-Za-z_]{letter}*",
        "cheap": f"{cheap}{letter}+",
        "closed_comment": rf"{comment}.*?\*/",
        "comment": f"{comment}.*",
        "string": f'"(?:{inside}[^"])*"' + when("loose_string_term", "|'[^']*'"),
        "character": when("string_escapes", rf"'(?!\\'){_ESCAPE}'|")
        + "'.'"
        + when("missing_char_term", "?")
        + when("loose_char_term", "|'.\""),
        "unnamed": rf"(?::|{cheap})(?:\++|-+|>+|<+)|{cheap}:",
        "mark": r"::|:=|<<|>>|<=|>=|<>|&&|\|\||[-+*/^&|~!<>=(),:#{}\[\]\\"
        + when("dollar_is_pc", "$")
        + "]",
        "fault": ".",
    }


def _why_unexpected(character: str) -> str:
    if character == '"':
        return "this string has no closing quote"
    if character == "'":
        return "single quotes hold one character; a string has double"
    plain = character.isascii() and character.isprintable()
    return f"unexpected {repr(character) if plain else describe_character(character)}"


def _character(text: str) -> int:
    is_escape = text[1] == "\\" and text[2:] not in ("", "'")
    return ord(_unescaped(text[1:-1]) if is_escape else as_bytes(text[1])[0])


def _string(text: str, features: frozenset[str]) -> str:
    inside = as_bytes(text[1:-1])
    return _unescaped(inside, RAW * (LATER in features)) if "string_escapes" in features else inside


def _unescaped(text: str, offset: int = 0) -> str:
    def character(match: re.Match[str]) -> str:
        if match[0][2:]:
            return chr(offset + int(match[0][2:], 16))
        if match[0][1] not in _ESCAPES:
            raise ValueError(f"unknown escape '{match[0]}'")
        return _ESCAPES[match[0][1]]

    return re.sub(_ESCAPE, character, text)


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
