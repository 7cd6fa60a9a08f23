"""Cuts a file into logical lines, and finds the ends of its blocks, without expanding anything."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from asm.source import SourceFile

RAW_STRING = r'#"""[\s\S]*?"""|#"[^"\n]*"'
STRING = r'"""(?:\\[\s\S]|[^\\])*?"""|"(?:\\[\s\S]|[^"\\\n])*"' + r"|'(?:\\.|[^'\\\n])*'"

_CONTINUATION = r"\\[ \t]*(?:;.*)?\n"
_PIECE = re.compile(
    rf"""(?P<raw>{RAW_STRING})
      | (?P<string>"{{3}}(?:\\[\s\S]|[^\\])*?"{{3}}
                  |"(?:{_CONTINUATION}|\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')
      | (?P<dropped>;.*|{_CONTINUATION})
      | (?P<block>/\*[\s\S]*?\*/)
      | (?P<end>\n)
      | [^"';/\\\n\#]+ | \\. | .""".replace(RAW_STRING, RAW_STRING.replace("#", r"\#")),
    re.VERBOSE,
)
_IN_STRING = re.compile(rf"({_CONTINUATION})|\\.")
BLOCK_KEYWORDS = frozenset("IF ELIF ELSE ENDC REPT FOR ENDR MACRO ENDM".split())
_KEYWORD = re.compile(rf"[ \t]*({'|'.join(BLOCK_KEYWORDS)})(?![\w#$@.])", re.IGNORECASE)

# For each keyword that leads to another: what nests inside it, what ends that, and what it seeks.
_CONDITIONAL = {"IF"}, "ENDC", {"ELIF", "ELSE", "ENDC"}
_LOOP = {"REPT", "FOR"}, "ENDR", {"ENDR"}
_SEARCHES: dict[str, tuple[set[str], str, set[str]]] = {
    **dict.fromkeys(["IF", "ELIF", "ELSE"], _CONDITIONAL),
    **dict.fromkeys(["REPT", "FOR"], _LOOP),
    "MACRO": (set(), "ENDM", {"ENDM"}),
}


@dataclass(frozen=True, slots=True)
class Line:
    text: str  # with no comments; its columns are the file's
    number: int
    keyword: str  # if it opens, continues or ends a block

    @property
    def margin(self) -> int:
        return len(self.text) - len(self.text.lstrip())


@dataclass
class Script:
    source: SourceFile
    lines: Sequence[Line]
    _partners: dict[int, int] = field(default_factory=dict)

    def partner(self, index: int) -> int:
        """The index of the line that continues or ends the block at `index`, or past the end."""
        if index not in self._partners:
            nesting, closer, sought = _SEARCHES[self.lines[index].keyword]
            depth, at = 0, index + 1
            while at < len(self.lines) and (depth or self.lines[at].keyword not in sought):
                depth += (self.lines[at].keyword in nesting) - (self.lines[at].keyword == closer)
                at += 1
            self._partners[index] = at
        return self._partners[index]


def lines_of(text: str, number: int = 1, *, numbered: bool = True) -> list[Line]:
    """Text that a string constant expands to is not `numbered`: it is all from one line."""
    lines: list[Line] = []
    parts: list[str] = []
    start = number
    for piece in _PIECE.finditer(text + "\n"):
        kind, part = piece.lastgroup, piece[0]
        number += numbered * part.count("\n")
        if kind == "end":
            line = "".join(parts).rstrip(" \t")
            if line:
                keyword = _KEYWORD.match(line)
                lines.append(Line(line, start, keyword[1].upper() if keyword else ""))
            parts, start = [], number
        elif kind == "string":
            parts.append(_IN_STRING.sub(lambda escape: "" if escape[1] else escape[0], part))
        elif kind != "dropped":
            parts.append(" " * len(part) if kind == "block" else part)
    return lines


def script_of(source: SourceFile) -> Script:
    return Script(source, lines_of("\n".join(source.lines)))
