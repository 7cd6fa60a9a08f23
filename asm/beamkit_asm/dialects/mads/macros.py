"""Macros, and the substitution of text for `:1`, `%%1` and `:name`."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from beamkit_asm.core.budget import check_line
from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.mads.lines import STRING, Line, fields, indent, padded

MISSING = "$FFFFFFFF"

_EMPTY_ARGUMENT = re.compile(rf"{STRING}|(?P<gap>^\s*,|,\s*,\s*,)")


class Argument(NamedTuple):
    text: str
    in_string: str  # MADS reads bare words in upper case, which shows only in a string


class Macro(NamedTuple):
    name: str
    parameters: Sequence[str]
    separators: str
    body: Sequence[Line]


def macro_of(name: str, text: str, body: Sequence[Line]) -> Macro:
    """After the parameters, `' '` says that only spaces separate the arguments."""
    if text.endswith(" ' '"):
        return Macro(name, _parameters(text[:-3].rstrip()), " \t", body)
    return Macro(name, _parameters(text.removesuffix(" ','").rstrip()), " \t,", body)


def _parameters(text: str) -> list[str]:
    if quote := re.search("['\"]", text):
        raise StatementError("this separator for a macro is not supported", quote.start())
    if text.lstrip().startswith("(") and text.endswith(")"):
        text = padded(text, indent(text) + 1, -1)
    for part in fields(text):
        if not re.fullmatch(r"\s*[A-Za-z_?@][\w?@.]*", part):
            raise StatementError(f"'{part.strip()}' cannot name a parameter", indent(part))
    return [part.strip().upper() for part in fields(text)]


def arguments_of(text: str, separators: str, counter: int | None) -> list[Argument]:
    """MADS takes two commas for one, but makes an empty argument of a third, or of a first."""
    if gap := next((each for each in _EMPTY_ARGUMENT.finditer(text) if each["gap"]), None):
        raise StatementError("an empty argument is not supported", gap.end() - 1)
    return [_argument(part.strip(), counter) for part in fields(text, separators)]


def _argument(text: str, counter: int | None) -> Argument:
    if counter is not None and text.lower() in ("#", ".r"):
        return number(counter)
    if re.fullmatch('"[^"]*"', text):
        return Argument(text[1:-1], text[1:-1])
    return Argument(text, re.sub(rf"({STRING})|[a-z]", lambda it: it[1] or it[0].upper(), text))


def number(value: int) -> Argument:
    return Argument(str(value), str(value))


def may_have_parameters(line: Line) -> bool:
    return ":" in line.text or "%%" in line.text


class Substitution:
    """In a macro every number is a parameter. In a repeat the others are left, as `:count`."""

    def __init__(self, arguments: Sequence[Argument], names: Sequence[str] | None = None) -> None:
        self.arguments = [number(len(arguments)), *arguments]
        self.growth = 0  # of the line in hand
        self.is_macro = names is not None
        self.indexes: Mapping[str, int] = {name: at for at, name in enumerate(names or (), 1)}
        choices = [r"\d{1,9}", *map(re.escape, sorted(self.indexes, key=len, reverse=True))]
        self.pattern = re.compile(f"(?::|%%)({'|'.join(choices)})", re.IGNORECASE | re.ASCII)

    def apply(self, text: str) -> str:
        if ":" not in text and "%%" not in text:
            return text
        self.growth = 0
        text = self.pattern.sub(self._replacement, text)
        check_line(len(text))
        return text

    def _replacement(self, found: re.Match[str]) -> str:
        index = int(found[1]) if found[1].isdigit() else self.indexes[found[1].upper()]
        if index >= len(self.arguments):
            return MISSING if self.is_macro else found[0]
        argument = self.arguments[index]
        self.growth += len(argument.text)
        check_line(self.growth)
        if argument.text == argument.in_string:
            return argument.text
        strings = re.finditer(STRING, found.string)
        is_in_string = any(each.start() < found.start() < each.end() for each in strings)
        return argument.in_string if is_in_string else argument.text
