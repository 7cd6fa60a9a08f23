"""Cuts files into statements, and statements into fields, without parsing either."""

import re
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from beamkit_asm.diagnostics import FatalError, StatementError
from beamkit_asm.source import Origin, SourceFile, new_tuple

MAX_FIELDS = 4096
TOO_MANY_FIELDS = f"this statement may have at most {MAX_FIELDS:,} values"

STRING = r"""'[^']*'|"[^"]*\""""
BRACKETED = r"\[(?:[^\[\]]|\[[^\]]*\])*\]"  # an index, which may hold another
NAME = re.compile(r"\s*([A-Za-z_?@][\w?@.]*)", re.ASCII)
_DELIMITER = re.compile(rf"{STRING}|;|//|/\*|\\")
_PLAIN_LINE = re.compile(r"""[^'"*/\\;|]*+(?=;|$)""")
_BARE_COMMENT = re.compile(r"(?:[\w?@][\w?@.]*:?\s|\s+[\w?@.]+:\s)?\s*(?=\*)|\s*(?=\|(?!\|))")
_KEYWORD = re.compile(
    r"(?:[^\s.#{}]\S*\s|\s+[\w?@.]+:\s|(?=[\s.#{}]))\s*([{}]|[.#][A-Za-z]+|\w+(?![\w?@.]|:\s))"
)
_PART = re.compile(rf"{STRING}|\W")


class Line(NamedTuple):
    """One statement. Its text starts at `column`."""

    text: str
    keyword: str  # in lower case. It finds the end of a block without parsing the lines.
    source: SourceFile
    number: int
    column: int

    @classmethod
    def at(cls, origin: Origin, text: str) -> "Line":
        return _line(text, *origin[:3])

    def with_text(self, text: str) -> "Line":
        return _line(text, *self[2:])


def _line(text: str, source: SourceFile, number: int, column: int) -> Line:
    found = _KEYWORD.match(text)
    return new_tuple(Line, (text, found[1].lower() if found else "", source, number, column))


def lines_of(source: SourceFile) -> list[Line]:
    lines: list[Line] = []
    start: tuple[str, int, int] | None = None  # of a statement that goes on in the next line
    for number, parts in _without_comments(source):
        if len(parts) == 1 and not start:  # as nearly all are
            if text := parts[0].rstrip():
                lines.append(_line(text, source, number, 0))
            continue
        columns = accumulate((len(text) + 1 for text in parts), initial=0)
        found = [(text, number, column) for text, column in zip(parts, columns, strict=False)]
        if start:
            found[0] = start[0] + parts[0], start[1], start[2]
        start = None
        if len(found) > 1 and not found[-1][0].strip() and number < len(source.lines):
            *found, start, _ = found
        lines += [_line(text.rstrip(), source, *place) for text, *place in found if text.strip()]
    return lines


def _without_comments(source: SourceFile) -> Iterator[tuple[int, list[str]]]:
    """Each line's code, cut at its backslashes. A block comment becomes spaces."""
    in_comment = False
    for number, text in enumerate(source.lines, 1):
        if not in_comment and (plain := _PLAIN_LINE.match(text)):
            yield number, [plain[0]]
            continue
        parts, position = [""], 0
        while position < len(text):
            if in_comment:
                end = text.find("*/", position)
                in_comment = end < 0
                end = len(text) if in_comment else end + 2
                parts[-1] += " " * (end - position)
                position = end
                continue
            if not parts[-1].strip() and (code := _BARE_COMMENT.match(text, position)):
                parts[-1] += code[0]
                break
            found = _DELIMITER.search(text, position)
            parts[-1] += text[position : found.start() if found else None]
            if not found or found[0] in (";", "//"):
                break
            position, in_comment = found.end(), found[0] == "/*"
            if found[0] == "\\":
                parts.append("")
            else:
                parts[-1] += "  " if in_comment else found[0]
        yield number, parts


def padded(text: str, start: int, end: int | None = None) -> str:
    """A part of a statement, with spaces before it so that it keeps its columns for errors."""
    return " " * start + text[start:end]


def indent(text: str) -> int:
    return len(text) - len(text.lstrip())


def after_sign(text: str) -> str:
    """A padded part without its first character, such as the `#` of `#1`."""
    return padded(text, indent(text) + 1)


def fields(text: str, separators: str = " \t,") -> tuple[str, ...]:
    """Split at the separators that are outside strings and brackets. Each part is padded."""
    found, start = list[str](), indent(text)
    while start < len(text):
        if len(found) >= MAX_FIELDS:
            raise FatalError(TOO_MANY_FIELDS)
        end = field_end(text, start, separators)
        if text[start:end].strip():
            found.append(padded(text, start, end))
        start = end + 1
    return tuple(found)


def field_end(text: str, start: int, separators: str) -> int:
    """Where the first separator outside brackets is. With none, where the first bracket closes."""
    depth = 0
    for part in _PART.finditer(text, start):
        if not depth and part[0] in separators:
            return part.start()
        depth = max(0, depth + (part[0] in "([{") - (part[0] in ")]}"))
        if not (depth or separators):
            return part.end()
    return len(text)


def expect_end(text: str) -> None:
    if text.strip():
        raise StatementError(f"unexpected '{text.split()[0]}'", indent(text))
