"""What each name in a project's text means.

The index knows that for all that was assembled. For the rest, such as a skipped branch, it is
*inferred* from the blocks that the name is written in.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path

from beamkit_asm.core.index import Entry, Index, Value
from beamkit_asm.source import SourceFile, Span
from beamkit_asm.surface import SURFACES
from kit.lsp.documents import path_of
from kit.lsp.snapshot import Stage
from kit.lsp.text import FLAGS, Block, Text, Word


class Names:
    """The names of one stage. A file has one name here, even if it was included by several."""

    def __init__(self, stage: Stage) -> None:
        self.stage, self.dialect = stage, stage.settings.dialect
        self.surface = SURFACES[self.dialect.name]
        self.index = stage.result.index or Index([], {}, lambda number, symbol: None)
        self.read = {path_of(each.name): each for each in stage.result.code}
        self._spellings: dict[Path, set[str]] = {}
        for each in stage.result.code:
            self._spellings.setdefault(path_of(each.name), set()).add(each.name)
        self._text_of = cache(lambda source: Text(source, self.dialect))
        self._written: dict[Span, Entry] = {}

    # Files

    def has(self, path: Path) -> bool:
        return path in self.read or path in self.sources

    def has_skipped(self, path: Path) -> bool:
        """Whether only a skipped branch includes a file. It does not search for such files."""
        return path not in self.read and path in vars(self).get("sources", ())

    def text(self, file: str | Path) -> Text:
        path = path_of(file)
        return self._text_of(self.read.get(path) or self.sources[path])

    @cached_property
    def sources(self) -> dict[Path, SourceFile]:
        """Every file, even one that a skipped branch includes or that an error kept unread."""
        settings, found = self.stage.settings, dict(self.read)
        files, waiting = settings.files(), list(found)
        own = [folder for each in settings.source_settings.values() for folder in each.folders]

        def add(path: Path) -> None:
            with suppress(OSError, ValueError):
                if path_of(path) not in found and path.suffix not in self.dialect.object_suffixes:
                    found[path_of(path)] = files.read_source(path)
                    waiting.append(path_of(path))

        for path in settings.sources:
            add(path)
        for path in waiting:
            folders = [*files.folders, *own, path.parent]
            for name in self._skipped_includes(self._text_of(found[path])):
                with suppress(OSError, ValueError):
                    add(files.find(name if Path(name).suffix else f"{name}.asm", folders))
        return found

    def _skipped_includes(self, text: Text) -> list[str]:
        if not self.stage.result.is_complete or path_of(text.source.name) not in self.read:
            return text.includes()
        ends = [map(text.offset, (it.start, it.stop)) for it in self._inactive(text.source.name)]
        return [name for start, end in ends for name in text.includes(start, end)]

    def skipped_lines(self, text: Text) -> Iterable[int]:
        if path_of(text.source.name) not in self.read:
            return range(1, len(text.source.lines) + 1)
        return sorted(set().union(*self._inactive(text.source.name)))

    def _inactive(self, file: str) -> list[range]:
        return [
            each for name in self._spellings[path_of(file)] for each in self.index.inactive(name)
        ]

    def is_skipped(self, span: Span) -> bool:
        """Whether a build may have passed over a place, and so would not notice a fault there."""
        if path_of(span.file) not in self.read:
            return True
        text = self.text(span.file)
        macros = (each.macro for each in text.block_at(span.line, span.start).outwards())
        return (
            any(span.line in lines for lines in self._inactive(span.file))
            or bool(re.search(r"\bif\b.*:|:.*\bendif\b", text.line_of(text.code, span.line), FLAGS))
            or any(not any(it.uses for it in self.indexed_at(each)) for each in macros if each)
        )

    # Entries

    def spelling_of(self, entry: Entry) -> str:
        scope, _, name = entry.name.rpartition(".")
        if scope and self.surface.local_mark == ".":
            return f".{name}"
        return name.upper() if self.dialect.ignores_case else name

    @cached_property
    def by_spelling(self) -> dict[str, list[Entry]]:
        found: dict[str, list[Entry]] = {}
        for entry in self.index.entries:
            found.setdefault(self.spelling_of(entry), []).append(entry)
        return found

    def own(self, spans: Iterable[Span]) -> set[Span]:
        """The spans, under their files' names here. Those in generated source are left out."""
        known = (span for span in spans if self.has(path_of(span.file)))
        return {span._replace(file=self.text(span.file).source.name) for span in known}

    def spans_of(self, entry: Entry) -> set[Span]:
        return self.own(entry.definitions | entry.uses)

    def indexed_at(self, span: Span) -> list[Entry]:
        names = self._spellings.get(path_of(span.file), ())
        return [each for name in names for each in self.index.at(name, span.line, span.start)]

    def outline(self, path: Path) -> list[Entry]:
        return [it for name in self._spellings.get(path, ()) for it in self.index.outline(name)]

    def meanings(self, word: Word) -> list[Entry]:
        """What a word stands for. A word in a macro, or an ambiguous one, may have several."""
        return (not self.is_parameter(word) and self.indexed_at(word.span)) or self.inferred(word)

    def is_parameter(self, word: Word) -> bool:
        """Whether a word is a textual macro's parameter. The index may show its argument there."""
        text = self.text(word.span.file)
        if self.surface.macros_are_scopes:
            return False
        return word.spelling in text.blocks_around(word.span, word.spelling)[0].parameters

    def inferred(self, word: Word) -> list[Entry]:
        text, spelling = self.text(word.span.file), word.spelling
        candidates = self.by_spelling.get(spelling, [])
        if text.is_keyword(word):
            return []
        if word.scopes:
            ending = ".".join(["", *word.scopes, spelling.removeprefix(".")])
            fitting = [each for each in candidates if text.fold(f".{each.name}").endswith(ending)]
            return fitting or list(self._written_in_scope(word.scopes[-1], spelling))
        neighbours = [
            (self.owner_of(span, spelling), each)
            for each in candidates
            for span in each.definitions
            if path_of(span.file) == path_of(word.span.file)
        ]
        for block in text.blocks_around(word.span, spelling):
            if found := [each for owner, each in neighbours if owner is block]:
                return list(dict.fromkeys(found))
            if spelling in block.definitions and (block.outer or text.is_local(spelling)):
                return [self._as_entry(block.definitions[spelling], spelling)]
        return [] if text.is_local(spelling) else self._global(spelling, candidates)

    def _global(self, spelling: str, candidates: Sequence[Entry]) -> list[Entry]:
        outermost = [
            each
            for each in candidates
            if any(not self.owner_of(span, spelling).outer for span in self.own(each.definitions))
        ]
        return (
            outermost
            or self._written_outside_blocks(spelling)
            or [each for each in candidates if "." not in each.name]
            or list(candidates)
        )

    def _written_outside_blocks(self, spelling: str) -> list[Entry]:
        """Where several branches define a name, they all mean one thing by it."""
        spans = [it for it in self._definitions(spelling) if not self.owner_of(it, spelling).outer]
        return [self._as_entry(spans[0], spelling, spans)] if spans else []

    def _written_in_scope(self, scope: str, spelling: str) -> Iterator[Entry]:
        """The definitions of a name inside a named scope, whether or not they were assembled."""
        for span in self._definitions(scope):
            end = len(self.text(span.file).source.lines[span.line - 1])
            block = self.owner_of(span._replace(start=end), spelling)
            if spelling in block.definitions:
                yield self._as_entry(block.definitions[spelling], spelling)

    def _definitions(self, spelling: str) -> Iterator[Span]:
        """Each place that looks like a name's definition, whether or not it was assembled."""
        for text in map(self.text, self.sources):
            if text.may_have(spelling):
                yield from (word.span for word in text.definitions if word.spelling == spelling)

    def _as_entry(self, span: Span, spelling: str, others: Sequence[Span] = ()) -> Entry:
        """An index entry for a definition that was not assembled."""
        entry = Entry(spelling, "label", {span, *others})
        return self._written.setdefault(min(entry.definitions), entry)

    def owner_of(self, definition: Span, spelling: str) -> Block:
        return self.text(definition.file).blocks_around(definition, spelling)[0]

    def words_spelt(self, spelling: str) -> Iterator[Word]:
        for path in self.sources:
            yield from self.text(path).words_spelt(spelling)


@dataclass
class Occurrences:
    indexed: set[Span] = field(default_factory=set)  # an empty one is where a macro made the name
    inferred: dict[Span, Names] = field(default_factory=dict)
    doubtful: dict[Span, Names] = field(default_factory=dict)  # may mean another symbol


@dataclass
class Symbol:
    """All the entries that one name in the text stands for, in any stage."""

    spelling: str
    span: Span  # where it was asked about
    entries: dict[Entry, Names]

    @property
    def first(self) -> Entry:
        return next(iter(self.entries))

    @property
    def definitions(self) -> list[Span]:
        spans = (names.own(entry.definitions) for entry, names in self.entries.items())
        return sorted(set().union(*spans))

    @property
    def values(self) -> list[Value]:
        found = (it for entry, names in self.entries.items() for it in names.index.values(entry))
        return list(dict.fromkeys(found))

    def occurrences(self) -> Occurrences:
        found = Occurrences()
        for entry, names in self.entries.items():
            found.indexed |= names.spans_of(entry)
        for names in dict.fromkeys(self.entries.values()):
            for word in self._words_in(names):
                meanings = [each in self.entries for each in names.meanings(word)]
                if not any(meanings) and names.is_parameter(word):
                    found.indexed.discard(word.span)
                elif any(meanings) and word.span not in found.indexed:
                    (found.inferred if all(meanings) else found.doubtful)[word.span] = names
        return found

    def _words_in(self, names: Names) -> Iterator[Word]:
        """Another file can name a local label only if it names the outer label too."""
        own = {path_of(span.file) for span in self.definitions}
        labels = {entry.name.partition(".")[0] for entry in self.entries}
        for path in names.sources:
            text = names.text(path)
            if path in own or not text.is_local(self.spelling) or any(map(text.may_have, labels)):
                yield from text.words_spelt(self.spelling)


def symbol_at(stages: Sequence[Names], path: Path, line: int, column: int) -> Symbol | None:
    """The symbol at a cursor, which may be at either end of the name."""
    for names in (each for each in stages if each.has(path)):
        word = _word_at(names, path, line, column)
        if word and (meant := names.meanings(word)):
            return Symbol(
                word.spelling, word.span, _with_related(dict.fromkeys(meant, names), stages)
            )
    return None


def _word_at(names: Names, path: Path, line: int, column: int) -> Word | None:
    text = names.text(path)
    indexed = names.indexed_at(Span(text.source.name, line, column, column))
    for word in reversed(text.words_in(line)):
        is_here = (
            word.span.start - (word.spelling[0] == "." and not word.scopes)
            <= column
            <= word.span.end
        )
        if is_here and (names.indexed_at(word.span) or not indexed):
            return word
    for entry in indexed:  # where no gap sets it apart, as in BeebAsm's `LDAscore`
        for span in names.spans_of(entry):
            if span[:2] == (text.source.name, line) and span.start <= column < span.end:
                return Word(span, names.spelling_of(entry), ())
    return None


def _with_related(entries: dict[Entry, Names], stages: Sequence[Names]) -> dict[Entry, Names]:
    """Add the entries that share a place in the text with these, as in a macro or an include."""
    waiting = list(entries)
    for entry in waiting:
        own = entries[entry]
        for span in (each for each in own.spans_of(entry) if each.start < each.end):
            for names in stages:
                for other in names.indexed_at(span):
                    if other not in entries and names.spelling_of(other) == own.spelling_of(entry):
                        entries[other] = names
                        waiting.append(other)
    return entries
