"""Cuts a file into logical lines, and finds the ends of its blocks, without expanding anything."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, count
from operator import attrgetter
from typing import NamedTuple

from beamkit_asm.source import SourceFile, new_tuple

RAW_STRING = r'#"""[\s\S]*?"""|#"[^"\n]*"'
STRING = r'"""(?:\\[\s\S]|[^\\])*?"""|"(?:\\[\s\S]|[^"\\\n])*"' + r"|'(?:\\.|[^'\\\n])*'"

_CONTINUATION = r"\\[ \t]*(?:;.*)?\n"
_PIECES = (
    rf"(?P<raw>{RAW_STRING})",
    r'(?P<string>"""(?:\\[\s\S]|[^\\])*?"""'
    rf"""|"(?:{_CONTINUATION}|\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')""",
    rf"(?P<dropped>{_CONTINUATION})",
    r"(?P<block>/\*[\s\S]*?\*/)",
    r"(?P<unclosed>/\*[\s\S]*(?=\n))",
    r"\\.|[^;\n]",
)
_PIECE = re.compile("|".join((r"""[^"';/\\\n#]+""", *_PIECES)))
_LOGICAL_LINE = re.compile(rf"((?:{re.sub(r'[?]P<[a-z]+>', '?:', _PIECE.pattern)})*+).*\n")
_IN_STRING = re.compile(rf"({_CONTINUATION})|\\.")
BLOCK_KEYWORDS = frozenset("IF ELIF ELSE ENDC REPT FOR ENDR MACRO ENDM".split())
_OLD_MACRO_NAME = r"[^\s:]++[ \t]*+::?[ \t]*(?=MACRO$)"  # which came first, before RGBDS 0.7
_START = re.compile(
    rf"([ \t]*)(?:(?:{_OLD_MACRO_NAME})?({'|'.join(BLOCK_KEYWORDS)})(?![\w#$@.]|(?<=FOR):))?",
    re.IGNORECASE,
)

_BREAK = re.compile(r"\bBREAK\b", re.IGNORECASE)
# Lines that read another file or move in memory come between chunks. See `replay.py`.
_BETWEEN_CHUNKS = re.compile(
    r"(?:[\w.#@$]*::?)?[ \t]*"
    r"(?:INCLUDE|INCBIN|(?:END)?SECTION|LOAD|ENDL|UNION|NEXTU|ENDU|PUSHS|POPS|ALIGN)\b",
    re.IGNORECASE,
)
# A line whose only substitutions are of whole arguments, outside strings.
_SIMPLY_SUBSTITUTED = re.compile(r"""(?:[^"'{}\\]|"[^"{}\\]*"|\\[1-9#])*""")

# The kind of block that each keyword opens or continues, and the kind that it continues or ends.
_OPENS = {"IF": "IF", "ELIF": "IF", "ELSE": "IF", "REPT": "REPT", "FOR": "REPT", "MACRO": "MACRO"}
_ENDS = {"ELIF": "IF", "ELSE": "IF", "ENDC": "IF", "ENDR": "REPT", "ENDM": "MACRO"}


class Line(NamedTuple):
    text: str  # with no comments; its columns are the file's
    number: int
    margin: int  # the column of its first word
    keyword: str  # if it opens, continues or ends a block
    is_plain: bool  # nothing is substituted in it
    template: str  # for `str.format`, if that can substitute a macro's arguments in it
    without_gaps: str  # if it had a block comment, its text without the spaces that replace that

    @classmethod
    def of(cls, text: str, number: int, without_gaps: str = "") -> "Line":
        start = _START.match(text)
        assert start
        is_plain, template = "\\" not in text and "{" not in text, ""
        if not is_plain and _SIMPLY_SUBSTITUTED.fullmatch(text):
            template = re.sub(r"\\(\d)", r"{\1}", text.replace("\\#", "{0}"))
        keyword = start[2].upper() if start[2] else ""
        fields = text, number, start.end(1), keyword, is_plain, template, without_gaps
        return new_tuple(cls, fields)


@dataclass(eq=False)
class Script:
    """The logical lines of a file, or of the text that one line has expanded to."""

    source: SourceFile
    lines: Sequence[Line]
    is_file: bool = True  # and not what a line has expanded to

    def partner(self, index: int) -> int:
        """The index of the line that continues or ends the block at `index`, or past the end."""
        return self._partners.get(index, len(self.lines))

    @cached_property
    def _partners(self) -> dict[int, int]:
        """Each kind of block nests without regard to the others, and macros do not nest."""
        partners: dict[int, int] = {}
        waiting: dict[str, list[int]] = {kind: [] for kind in _OPENS.values()}
        for index, line in enumerate(self.lines):
            opened = waiting.get(_ENDS.get(line.keyword, ""))
            while opened:
                partners[opened.pop()] = index
                opened = opened if line.keyword == "ENDM" else None
            if line.keyword in _OPENS:
                waiting[_OPENS[line.keyword]].append(index)
        return partners

    def may_break(self, start: int, end: int) -> bool:
        return bisect_left(self._breaks, start) < bisect_left(self._breaks, end)

    @cached_property
    def _breaks(self) -> list[int]:
        return [index for index, line in enumerate(self.lines) if _BREAK.search(line.text)]

    def end_of_chunk(self, start: int) -> int:
        return self._ends_of_chunks[bisect_left(self._ends_of_chunks, start)]

    @cached_property
    def _ends_of_chunks(self) -> list[int]:
        found = map(_BETWEEN_CHUNKS.match, map(attrgetter("text"), self.lines))
        return [*compress(count(), found), len(self.lines)]


def lines_of(text: str, number: int = 1, *, numbered: bool = True) -> list[Line]:
    """Text that a string constant expands to is not `numbered`: it is all from one line."""
    lines: list[Line] = []
    for code in _LOGICAL_LINE.findall(text + "\n"):
        start, number, without_gaps = number, number + numbered, ""
        if "\n" in code or "/*" in code:
            number += numbered * code.count("\n")
            code, without_gaps = _joined(code)
        if code := code.rstrip(" \t"):
            lines.append(Line.of(code, start, without_gaps))
    return lines


def _joined(code: str) -> tuple[str, str]:
    """Join continued lines. Gives the text with block comments as spaces, and without them."""
    parts: list[str] = []
    comments: list[int] = []  # which of the parts stand for block comments
    for piece in _PIECE.finditer(code + "\n"):
        kind, part = piece.lastgroup, piece[0]
        if kind == "string":
            parts.append(_IN_STRING.sub(lambda escape: "" if escape[1] else escape[0], part))
        elif kind == "unclosed":  # Its opening is enough for the parser to refuse.
            parts.append("/*")
        elif kind == "block":
            comments.append(len(parts))
            parts.append(" " * len(part))
        elif kind != "dropped":
            parts.append(part)
    return "".join(parts), _without(parts, comments)


def _without(parts: Sequence[str], comments: Sequence[int]) -> str:
    """A comment straight after the first word still ends that word."""
    if not comments:
        return ""
    dropped = {index for index in comments if index > 1 or len(parts[0].split()) > 1}
    return "".join(part for index, part in enumerate(parts) if index not in dropped)


def script_of(source: SourceFile) -> Script:
    return Script(source, lines_of("\n".join(source.lines)))
