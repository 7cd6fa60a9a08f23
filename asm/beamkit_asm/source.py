"""Source files, and places in them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress, count
from operator import ne
from typing import Literal, NamedTuple


@dataclass(frozen=True, slots=True, eq=False)
class SourceFile:
    name: str  # as messages show it
    lines: Sequence[str]


class Span(NamedTuple):
    """Some characters of one line."""

    file: str
    line: int  # from 1
    start: int  # from 0
    end: int


class Origin(NamedTuple):
    """Where a statement is written, and how the assembler came to be there."""

    source: SourceFile
    line: int  # from 1
    column: int  # from 0
    expansion: "Expansion | None" = None

    @property
    def file(self) -> str:
        return self.source.name

    @property
    def text(self) -> str:
        return printable(self.source.lines[self.line - 1])

    def chain(self) -> Iterator["Expansion"]:
        """The macros, loops and includes that led here, innermost first."""
        expansion = self.expansion
        while expansion:
            yield expansion
            expansion = expansion.site.expansion

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"

    def __repr__(self) -> str:
        return f"<{self}: {self.text.strip()}>"


class Expansion(NamedTuple):
    kind: Literal["include", "macro", "loop"]
    name: str  # a macro's, or which pass of a loop it is, as in "FOR with i = 3"
    site: Origin

    @property
    def is_macro(self) -> bool:
        return self.kind == "macro"

    @property
    def description(self) -> str:
        if self.kind == "include":
            return "included from here"
        return f"in macro {self.name}" if self.is_macro else f"in {self.name}"


def printable(text: str) -> str:
    """Text that a terminal shows as text, one character for each of the source's."""
    if text.replace("\t", " ").isprintable():
        return text
    return "".join(each if each.isprintable() or each == "\t" else "\ufffd" for each in text)


def common_ends(old: Sequence[str], new: Sequence[str]) -> tuple[int, int]:
    """How many lines an edit has left alone at the start of a file, and how many at its end."""
    shorter = min(len(old), len(new))
    head = next(compress(count(), map(ne, old, new)), shorter)
    tail = next(compress(count(), map(ne, reversed(old), reversed(new))), shorter)
    return head, min(tail, shorter - head)
