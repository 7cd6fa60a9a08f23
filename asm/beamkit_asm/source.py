"""Source files, and places in them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

new_tuple = tuple.__new__  # half the cost of a named tuple's own constructor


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

    def with_sites(self) -> list["Origin"]:
        """This place, and then each macro call, loop or include that led to it."""
        return [self, *(link.site for link in self.chain())]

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


def text_of(data: bytes) -> str:
    """A byte that is not UTF-8 survives the round trip."""
    return data.decode(errors="surrogateescape")


def bytes_of(text: str) -> bytes:
    return text.encode(errors="surrogateescape")
