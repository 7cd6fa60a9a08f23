"""The arguments of a macro or a repeat, and their substitution for `:1`, `%%1` and `:name`."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from beamkit_asm.core.budget import check_line
from beamkit_asm.diagnostics import FatalError
from beamkit_asm.dialects.mads.lexer import MAX_FIELDS, STRING, TOO_MANY_FIELDS, field_end, indent

MISSING = "$FFFFFFFF"
_GAP = re.compile(r"\s*(,\s*)?")
_LOWER_CASE = re.compile(rf"({STRING})|[a-z]")


class Argument(NamedTuple):
    text: str
    in_string: str  # MADS reads bare words in upper case, which shows only in a string


def arguments_of(text: str, separator: str, is_case_sensitive: bool) -> list[Argument]:
    """MADS takes two commas for one, but makes an empty argument of a third, or of a first."""
    arguments, position = list[Argument](), indent(text)
    while position < len(text):
        if len(arguments) >= MAX_FIELDS:
            raise FatalError(TOO_MANY_FIELDS)
        end = field_end(text, position, f" \t{separator}")
        arguments.append(_argument(text[position:end], is_case_sensitive))
        gap = _GAP.match(text, end)
        assert gap
        position = gap.end()
        if separator != " " and text.startswith(separator, position):
            position += 1 + indent(text[position + 1 :])
    return arguments


def _argument(text: str, is_case_sensitive: bool) -> Argument:
    if len(text) > 1 and text[0] == text[-1] == '"':
        return literal(text[1:-1])
    upper = text if is_case_sensitive else _LOWER_CASE.sub(lambda it: it[1] or it[0].upper(), text)
    return Argument(text, upper)


def literal(value: object) -> Argument:
    return Argument(str(value), str(value))


def split_mode(argument: Argument, value_in: Callable[[str], int]) -> tuple[Argument, Argument]:
    if argument.text.startswith("#"):
        return literal("'#'"), Argument(argument.text[1:], argument.in_string[1:])
    if argument.text.startswith(("<", ">")):
        return literal("'#'"), literal(value_in(argument.text))
    return literal("' '"), argument


class Substitution:
    """In a macro, every `:number` is a parameter. In a repeat, one that is too high is a count."""

    def __init__(
        self,
        count: int,
        argument_at: Callable[[int], Argument],
        names: Sequence[str] | None = None,
        is_case_sensitive: bool = False,
    ) -> None:
        self.count, self.argument_at = count, argument_at
        self.growth = 0  # characters added to the present line
        self.is_macro = names is not None
        self.fold: Callable[[str], str] = str if is_case_sensitive else str.upper
        self.indexes: Mapping[str, int] = {
            self.fold(name): at for at, name in enumerate(names or (), 1)
        }
        choices = [r"\d{1,9}", *map(re.escape, sorted(self.indexes, key=len, reverse=True))]
        flags = re.ASCII | (re.NOFLAG if is_case_sensitive else re.IGNORECASE)
        self.pattern = re.compile(f"(?::|%%)({'|'.join(choices)})", flags)

    def apply(self, text: str) -> str:
        if ":" not in text and "%%" not in text:
            return text
        self.growth = 0
        text = self.pattern.sub(self._replacement, text)
        check_line(len(text))
        return text

    def _replacement(self, found: re.Match[str]) -> str:
        index = int(found[1]) if found[1].isdigit() else self.indexes[self.fold(found[1])]
        if index > self.count:
            return MISSING if self.is_macro else found[0]
        argument = self.argument_at(index - 1) if index else literal(self.count)
        self.growth += len(argument.text)
        check_line(self.growth)
        if argument.text == argument.in_string:
            return argument.text
        strings = re.finditer(STRING, found.string)
        is_in_string = any(each.start() < found.start() < each.end() for each in strings)
        return argument.in_string if is_in_string else argument.text
