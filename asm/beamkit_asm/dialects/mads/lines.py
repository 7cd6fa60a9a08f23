"""Cuts files into statements, and statements into fields, without parsing either."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from beamkit_asm.diagnostics import LimitError
from beamkit_asm.parser import TEXTS_KEPT
from beamkit_asm.source import Expansion, Origin, SourceFile

MAX_FIELDS = 4096

STRING = r"""'[^']*'|"[^"]*\""""
_LANDMARK = re.compile(rf"{STRING}|;|//|/\*|\\")
_STAR_COMMENT = re.compile(r"([\w?@][\w?@.]*:?\s)?\s*\*")
_KEYWORD = re.compile(r"(?:[^\s.]\S*\s|\s+[\w?@.]+:\s|(?=[\s.]))\s*(\.?\w+)(?![\w?@.]|:\s)")
_PART = re.compile(rf"{STRING}|.")


class Line(NamedTuple):
    """One statement. Its text starts at the origin's column."""

    text: str
    origin: Origin

    def expanded(self, text: str, expansion: Expansion) -> "Line":
        source, line, column, _ = self.origin
        return Line(text, Origin(source, line, column, expansion))


class Script(NamedTuple):
    source: SourceFile
    lines: list[Line]


def script_of(source: SourceFile) -> Script:
    lines: list[Line] = []
    start: Line | None = None  # of a statement that goes on in the next line
    for number, parts in enumerate(_without_comments(source), 1):
        column = 0
        found = []
        for text in parts:
            found.append(Line(text, Origin(source, number, column)))
            column += len(text) + 1
        if start:
            found[0] = start._replace(text=start.text + found[0].text)
        start = None
        if len(found) > 1 and not found[-1].text.strip():
            *found, start, _ = found
        lines += found
    if start:
        lines.append(start)
    kept = [line._replace(text=line.text.rstrip()) for line in lines if line.text.strip()]
    return Script(source, kept)


def _without_comments(source: SourceFile) -> Iterator[list[str]]:
    """Each line's code, cut at its backslashes. A block comment becomes spaces."""
    in_comment = False
    for text in source.lines:
        parts, position = [""], 0
        while position < len(text):
            if in_comment:
                end = text.find("*/", position)
                in_comment = end < 0
                end = len(text) if in_comment else end + 2
                parts[-1] += " " * (end - position)
                position = end
                continue
            if not parts[-1].strip() and _STAR_COMMENT.match(text, position):
                parts[-1] += text[position : text.index("*", position)]
                break
            found = _LANDMARK.search(text, position)
            parts[-1] += text[position : found.start() if found else None]
            if not found or found[0] in (";", "//"):
                break
            position, in_comment = found.end(), found[0] == "/*"
            if found[0] == "\\":
                parts.append("")
            else:
                parts[-1] += "  " if in_comment else found[0]
        yield parts


@lru_cache(maxsize=TEXTS_KEPT)
def keyword_of(text: str) -> str:
    """Enough of a statement to find the end of a block, which may hold anything."""
    found = _KEYWORD.match(text)
    return found[1].lower() if found else ""


def padded(text: str, start: int, end: int | None = None) -> str:
    """A part of a statement, in the columns that it had there."""
    return " " * start + text[start:end]


def indent(text: str) -> int:
    return len(text) - len(text.lstrip())


@lru_cache(maxsize=1 << 10)
def fields(text: str, separators: str = " \t,") -> tuple[str, ...]:
    """The padded parts between those separators that are outside strings and brackets."""
    found = []
    start = depth = 0
    for part in _PART.finditer(text):
        depth = max(0, depth + (part[0] in "([{") - (part[0] in ")]}"))
        if not depth and part[0] in separators:
            if part.start() > start:
                found.append(padded(text, start, part.start()))
            if len(found) >= MAX_FIELDS:
                raise LimitError(f"this statement may have at most {MAX_FIELDS:,} values")
            start = part.end()
    return tuple(each for each in (*found, padded(text, start)) if each.strip())
