"""Where each symbol is defined and used, and which lines were skipped. It is made on request."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from beamkit_asm.core.symbols import Kind, Symbol
from beamkit_asm.source import Origin, Span

_CODE = re.compile(r"""(?:';'|"[^"]*"|(?!//)[^;])*""")  # all that is before a comment
_WORD_START, _WORD_END = re.compile(r"(?<![\w@])"), re.compile(r"(?!\w)")

Value = int | float | str


class Mention(NamedTuple):
    """One definition or use of a name."""

    key: Hashable  # whatever tells the dialect which symbol it is
    name: str
    span: Span  # which is empty if a macro put the name together
    defines: Kind | None


class Branch(NamedTuple):
    """The lines that one test of a condition let through, or did not."""

    file: str
    lines: range
    is_taken: bool


@dataclass(eq=False)
class Entry:
    """One name in the text, however many symbols a macro, a loop or a shared include made of it."""

    name: str
    kind: Kind
    definitions: set[Span] = field(default_factory=set)
    uses: set[Span] = field(default_factory=set)


class UnitIndex(NamedTuple):
    entries: Mapping[Hashable, Entry]
    symbols: Mapping[Hashable, Symbol | None]  # as the end of the unit left them
    imports: list[Mention]  # uses of what this unit does not define
    branches: list[Branch]


def spans_of(written: str, origin: Origin, column: int) -> list[Span]:
    """Where a name is written. `column` is a hint. A macro's argument is found in the call."""
    start, text = origin.column + column, origin.source.lines[origin.line - 1]
    end = start + len(written)
    if text.startswith(written, start) and _WORD_END.match(text, end):
        return [Span(origin.file, origin.line, start, end)]
    places = origin, *(link.site for link in origin.chain() if link.is_macro)
    for fold in str, str.lower:
        for place in places:
            if spans := list(_occurrences(written, place, fold)):
                return [each for each in spans if not _follows_dot(each, place)] or spans
    call = places[-1]
    return [Span(call.file, call.line, call.column, call.column)]


def _follows_dot(span: Span, place: Origin) -> bool:
    """After a dot, a word is more likely to be a directive, or a name in another scope."""
    return place.source.lines[span.line - 1].endswith(".", 0, span.start)


def _occurrences(written: str, place: Origin, fold: Callable[[str], str]) -> Iterator[Span]:
    """Uses `find`, since a regex for each name would take longer to compile than the build."""
    text, word, end = fold(place.source.lines[place.line - 1]), fold(written), place.column
    while word and (start := text.find(word, end)) >= 0:
        end = start + len(word)
        is_word = _WORD_START.match(text, start) and _WORD_END.match(text, end)
        if is_word and (code := _CODE.match(text)) and start < code.end():
            yield Span(place.file, place.line, start, end)


def index_of_unit(
    mentions: Iterable[Mention],
    branches: list[Branch],
    bind: Callable[[Hashable], Hashable],
    symbol_of: Callable[[Hashable], Symbol | None],
) -> UnitIndex:
    """`bind` gives the key of the definition that a use turned out to mean."""
    entries: dict[Hashable, Entry] = {}
    uses, imports = [], []
    for mention in mentions:
        if mention.defines:
            entry = entries.setdefault(mention.key, Entry(mention.name, mention.defines))
            entry.definitions.add(mention.span)
        else:
            uses.append(mention)
    for mention in uses:
        if found := entries.get(bind(mention.key)):
            found.uses.add(mention.span)
        else:
            imports.append(mention._replace(key=None))
    return UnitIndex(entries, {key: symbol_of(key) for key in entries}, imports, branches)


class Index:
    def __init__(
        self,
        units: list[UnitIndex],
        exports: Mapping[str, tuple[int, Hashable]],
        value_of: Callable[[int, Symbol], Value | None],
    ) -> None:
        """Each export comes with the number of its unit, and its key there."""
        self._units, self._exports, self._value_of = units, exports, value_of

    @cached_property
    def entries(self) -> list[Entry]:
        merged: dict[object, Entry] = {}

        def joined(entry: Entry) -> Entry:
            key = _identity(entry)
            return merged.get(key) or merged.setdefault(key, Entry(entry.name, entry.kind))

        for unit in self._units:
            for entry in unit.entries.values():
                whole = joined(entry)
                whole.definitions |= entry.definitions
                whole.uses |= entry.uses
        for mention in (each for unit in self._units for each in unit.imports):
            number, key = self._exports.get(mention.name, (0, None))
            if exported := self._units[number].entries.get(key):
                joined(exported).uses.add(mention.span)
        return list(merged.values())

    def at(self, file: str, line: int, column: int) -> list[Entry]:
        """A name in a macro may mean another symbol in each call."""
        found = self._by_line.get((file, line), ())
        return [entry for span, entry in found if span.start <= column < span.end]

    def values(self, entry: Entry) -> list[Value]:
        """The values of an entry's symbols. A variable has the last that it was given."""
        first, identity = min(entry.definitions), _identity(entry)
        found = (
            self._value_of(number, symbol)
            for number, unit in enumerate(self._units)
            for key, each in unit.entries.items()
            if first in each.definitions and _identity(each) == identity
            if (symbol := unit.symbols[key]) and each.kind != "macro"
        )
        return [value for value in dict.fromkeys(found) if value is not None]

    def outline(self, file: str) -> list[Entry]:
        """What a file defines, from top to bottom."""
        firsts = ((min(entry.definitions), entry) for entry in self.entries)
        own = [pair for pair in firsts if pair[0].file == file]
        return [entry for _, entry in sorted(own, key=lambda pair: pair[0])]

    def inactive(self, file: str) -> list[range]:
        """The lines of each branch that was never taken."""
        return self._inactive.get(file, [])

    @cached_property
    def _inactive(self) -> dict[str, list[range]]:
        branches = {each for unit in self._units for each in unit.branches if each.lines}
        skipped: dict[str, list[range]] = {}
        for each in sorted(branches, key=lambda each: each.lines.start):
            if each._replace(is_taken=True) not in branches:
                skipped.setdefault(each.file, []).append(each.lines)
        return skipped

    @cached_property
    def _by_line(self) -> dict[tuple[str, int], list[tuple[Span, Entry]]]:
        lines: dict[tuple[str, int], list[tuple[Span, Entry]]] = {}
        for entry in self.entries:
            for span in entry.definitions | entry.uses:
                lines.setdefault(span[:2], []).append((span, entry))
        return lines


def _identity(entry: Entry) -> object:
    """Where it is first defined. One call of a macro may put several names together."""
    first = min(entry.definitions)
    return first if first.start < first.end else (first, entry.name)
