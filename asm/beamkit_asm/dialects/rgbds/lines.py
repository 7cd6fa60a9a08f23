"""Cuts a file into logical lines, and finds the ends of its blocks, without expanding anything."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from beamkit_asm.source import SourceFile

RAW_STRING = r'#"""[\s\S]*?"""|#"[^"\n]*"'
STRING = r'"""(?:\\[\s\S]|[^\\])*?"""|"(?:\\[\s\S]|[^"\\\n])*"' + r"|'(?:\\.|[^'\\\n])*'"

_CONTINUATION = r"\\[ \t]*(?:;.*)?\n"
_PIECE = re.compile(
    rf"""(?P<raw>{RAW_STRING})
      | (?P<string>"{{3}}(?:\\[\s\S]|[^\\])*?"{{3}}
                  |"(?:{_CONTINUATION}|\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')
      | (?P<dropped>;.*|{_CONTINUATION})
      | (?P<block>/\*[\s\S]*?\*/)
      | (?P<unclosed>/\*[\s\S]*(?=\n))
      | (?P<end>\n)
      | [^"';/\\\n\#]+ | \\. | .""".replace(RAW_STRING, RAW_STRING.replace("#", r"\#")),
    re.VERBOSE,
)
_IN_STRING = re.compile(rf"({_CONTINUATION})|\\.")
BLOCK_KEYWORDS = frozenset("IF ELIF ELSE ENDC REPT FOR ENDR MACRO ENDM".split())
_KEYWORD = re.compile(rf"[ \t]*({'|'.join(BLOCK_KEYWORDS)})(?![\w#$@.])", re.IGNORECASE)

_BREAK = re.compile(r"\bBREAK\b", re.IGNORECASE)

# The kind of block that each keyword opens or continues, and the kind that it continues or ends.
_OPENS = {"IF": "IF", "ELIF": "IF", "ELSE": "IF", "REPT": "REPT", "FOR": "REPT", "MACRO": "MACRO"}
_ENDS = {"ELIF": "IF", "ELSE": "IF", "ENDC": "IF", "ENDR": "REPT", "ENDM": "MACRO"}


class Line(NamedTuple):
    text: str  # with no comments; its columns are the file's
    number: int
    margin: int
    keyword: str  # if it opens, continues or ends a block
    closed_up: str = ""  # if it had a block comment, its text with no spaces for that


@dataclass
class Script:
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


def lines_of(text: str, number: int = 1, *, numbered: bool = True) -> list[Line]:
    """Text that a string constant expands to is not `numbered`: it is all from one line."""
    lines: list[Line] = []
    parts: list[str] = []
    comments: list[int] = []  # which of the parts stand for block comments
    start = number
    for piece in _PIECE.finditer(text + "\n"):
        kind, part = piece.lastgroup, piece[0]
        number += numbered * part.count("\n")
        if kind == "end":
            line = "".join(parts).rstrip(" \t")
            if line:
                keyword, margin = _KEYWORD.match(line), len(line) - len(line.lstrip(" \t"))
                word, closed_up = keyword[1].upper() if keyword else "", _without(parts, comments)
                lines.append(Line(line, start, margin, word, closed_up))
            parts, comments, start = [], [], number
        elif kind == "string":
            parts.append(_IN_STRING.sub(lambda escape: "" if escape[1] else escape[0], part))
        elif kind == "unclosed":  # Its opening is enough for the parser to refuse.
            parts.append("/*")
        elif kind == "block":
            comments.append(len(parts))
            parts.append(" " * len(part))
        elif kind != "dropped":
            parts.append(part)
    return lines


def _without(parts: Sequence[str], comments: Sequence[int]) -> str:
    """A comment straight after the first word still ends that word."""
    if not comments:
        return ""
    dropped = {index for index in comments if index > 1 or len(parts[0].split()) > 1}
    return "".join(part for index, part in enumerate(parts) if index not in dropped)


def script_of(source: SourceFile) -> Script:
    return Script(source, lines_of("\n".join(source.lines)))
