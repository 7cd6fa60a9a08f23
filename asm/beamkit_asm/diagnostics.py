"""Errors and warnings, as values and as text."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from beamkit_asm.errors import KitError
from beamkit_asm.source import Origin, Span, printable

LONGEST_CHAIN = 12
_WORD = re.compile(r""""[^"]*"|[\w.@$&%#?]+|.?""")

Severity = Literal["error", "warning", "note"]


class StatementError(Exception):
    """A fault in the statement being assembled. `column` counts from the statement's start."""

    def __init__(self, message: str, column: int = 0) -> None:
        super().__init__(message)
        self.message = message
        self.column = column


class FatalError(StatementError):
    """A fault that ends the build: to go on could take for ever, or give only false errors."""


@dataclass(frozen=True)
class Diagnostic:
    severity: Severity
    message: str
    origin: Origin | None  # its column is that of the fault
    details: str = ""  # what another program printed

    @property
    def span(self) -> Span | None:
        """The word at fault, for an editor to underline."""
        if self.origin is None:
            return None
        column = min(self.origin.column, len(self.origin.text))
        word = _WORD.match(self.origin.text, column)
        return Span(self.origin.file, self.origin.line, column, word.end() if word else column)

    def __str__(self) -> str:
        heading = f"{self.severity}: {printable(self.message)}"
        details = [f"  | {printable(line)}" for line in self.details.rstrip().splitlines()]
        if self.origin is None:
            return "\n".join([heading, *details])
        text = self.origin.text
        indent = " " * len(text[: self.origin.column].expandtabs())
        lines = [f"{_place(self.origin)}: {heading}", f"    {text.expandtabs()}", f"    {indent}^"]
        notes = [f"{_place(link.site)}: note: {link.description}" for link in self.origin.chain()]
        if len(notes) > LONGEST_CHAIN:
            notes[LONGEST_CHAIN - 1 : -1] = [f"... and {len(notes) - LONGEST_CHAIN} more"]
        return "\n".join(lines + notes + details)


def _place(origin: Origin) -> str:
    return f"{origin}:{origin.column + 1}"


class AssemblyError(KitError):
    """A build failed. `diagnostics` has every error and warning, in the order of assembly."""

    def __init__(self, diagnostics: Sequence[Diagnostic]) -> None:
        super().__init__(diagnostics)
        self.diagnostics = tuple(diagnostics)

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))


def suggestion(name: str, known: Iterable[str]) -> str:
    """A "did you mean" to put after the message that `name` is unknown, or nothing."""
    import difflib  # which a build with no errors need not wait for

    candidates = list(known)
    if name in candidates:  # It is spelt rightly, and is wrong for some other reason.
        return ""
    by_folded = {candidate.casefold(): candidate for candidate in candidates}
    folded = name.casefold()

    def likeness(other: str) -> tuple[float, bool]:
        return difflib.SequenceMatcher(None, other, folded).ratio(), other[:1] == folded[:1]

    close = difflib.get_close_matches(folded, by_folded, cutoff=0.65)
    return f"; did you mean '{by_folded[max(close, key=likeness)]}'?" if close else ""


def describe_character(character: str) -> str:
    code = ord(character)
    if 0xDC80 <= code <= 0xDCFF:  # how decoding keeps a byte that is not UTF-8
        return f"byte ${code & 0xFF:02X}"
    if not character.isprintable():
        return f"character U+{code:04X} ({unicodedata.name(character, 'a control code')})"
    return f"'{character}' ({unicodedata.name(character, 'not ASCII')})"


def first_few(names: Sequence[str], most: int) -> str:
    """Such as "a, b and 5 more"."""
    rest = len(names) - most
    return ", ".join(names[:most]) + (f" and {rest:,} more" if rest > 0 else "")


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"
