"""Matches each row of a listing to its line of source, by its text.

A listing says where a file starts, but not its folder or where it ends.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import takewhile
from pathlib import Path

from beamkit_asm.debug_files.file_finder import FileFinder
from beamkit_asm.debug_files.mads_listing.rows import Heading, Row
from beamkit_asm.source import Expansion, Origin, SourceFile

ROWS_COMPARED = 50  # to choose among the files of one name

_COMMENT = re.compile(r";.*|//.*")
_PARAMETER = re.compile(r"(?::|%%)\w+|#")
_DEFINITION = re.compile(r"(?:(\S+?):?\s+|\s*)\.macro\b\s*([^\s(;]*)", re.IGNORECASE)
_INCLUDE = re.compile(r"\bicl\b|\.nowarn", re.IGNORECASE)
_NO_LISTING = re.compile(r"\bopt\b[^;]*l-", re.IGNORECASE)
_REPEAT = re.compile(r"\.rept\b", re.IGNORECASE)


@dataclass(eq=False)
class _File:
    name: str
    source: SourceFile | None
    included: Expansion | None
    last: int = 0  # the line that was listed last
    has_changed: bool = False

    @property
    def has_ended(self) -> bool:
        return bool(self.source and not any(map(str.strip, self.source.lines[self.last :])))

    def has(self, row: Row) -> bool:
        lines = self.source.lines if self.source else ()
        if not 0 < row.number <= len(lines):
            return False
        line = lines[row.number - 1]
        return _code_of(row.text) == _code_of(line) or (
            "\\" in line and _plain(row.text) in _plain(line)
        )


def add_origins(entries: Sequence[Row | Heading], finder: FileFinder) -> None:
    reader = _Reader(entries, finder)
    for index, entry in enumerate(entries):
        if isinstance(entry, Row):
            reader.take(entry)
        else:
            reader.enter(entry, index)
    for row in entries:
        if isinstance(row, Row) and isinstance(file := row.file, _File):
            if file.has_changed or not file.source:
                row.origin = None
                if row.shown:
                    finder.note_unusable(file.name)
            elif row.origin and row.origin.source in reader.changed:
                row.origin = row.origin.expansion.site if row.origin.expansion else None


class _Reader:
    def __init__(self, entries: Sequence[Row | Heading], finder: FileFinder) -> None:
        self.entries, self.finder = entries, finder
        self.stack: list[_File] = []
        self.by_name: dict[str, SourceFile | None] = {}
        self.changed: set[SourceFile | None] = set()
        self.inside: Heading | None = None  # a macro or a loop
        self.site: Origin | None = None  # the last line that is in neither
        self.previous: Row | None = None
        self.with_bytes: Row | None = None
        self.passes: dict[int, int] = {}
        self.macros = cache(_macros)

    def enter(self, heading: Heading, index: int) -> None:
        after_include = self.previous and _INCLUDE.search(self.previous.text)
        is_new = not self.stack or (after_include and self.entries[index - 1] is self.previous)
        if heading.macro or heading.file == "REPT":
            self.inside, self.passes = heading, {}
        elif is_new and not self.inside:
            self._open(heading.file, index)
        elif any(each.name == heading.file for each in self.stack):
            self.inside = self.inside if self._ends_inner_macro(heading, index) else None
        elif not self.inside:  # an include that was not itself listed
            self._open(heading.file, index)

    def _ends_inner_macro(self, heading: Heading, index: int) -> bool:
        """Whether a heading ends a nested macro. Only the outermost has one at its start too."""
        for at in range(index + 1, len(self.entries)):
            entry = self.entries[at]
            if isinstance(entry, Heading):
                return entry == heading
            file = self.stack[-1]
            if entry.text.strip() and entry.number > file.last and file.has(entry):
                break
        return False

    def _open(self, name: str, index: int) -> None:
        first = _first_rows(self.entries[index + 1 : index + 1 + ROWS_COMPARED])
        finder = self.finder

        def fits(path: Path) -> bool:
            """The rows may run past the end of a short file, into the one that included it."""
            file = _File(name, finder.source(path), None)
            length = len(finder.source(path).lines)
            return all(file.has(row) for row in first if row.number <= length)

        path = finder.find(name, fits)
        self.by_name[name] = finder.source(path) if path else None
        included = Expansion("include", name, self.site) if self.site else None
        self.stack.append(_File(name, self.by_name[name], included))

    def take(self, row: Row) -> None:
        if self.stack and self.inside:
            row.file, row.is_repeated = self.stack[-1], True
            row.origin = self._repeated(row, self.inside) or self.site
        elif self.stack and (row.text.strip() or row.shown):
            self._take_plain(row)
        self.previous = row
        if row.shown:
            self.with_bytes = row

    def _take_plain(self, row: Row) -> None:
        if (depth := self._depth_of(row)) is not None:
            del self.stack[depth + 1 :]
        file = row.file = self.stack[-1]
        if file.source and depth is None and not row.is_value:
            file.has_changed = True
            self.changed.add(file.source)
        elif file.source and depth is not None:
            skipped = file.source.lines[file.last : row.number - 1]
            if self.with_bytes and any(map(_NO_LISTING.search, skipped)):
                self.with_bytes.has_more = False  # since some of what follows is not its own
            row.origin = Origin(file.source, row.number, 0, file.included)
        if depth is not None or not row.is_value:
            file.last, self.site = row.number, row.origin

    def _depth_of(self, row: Row) -> int | None:
        """How deep in the stack of open files the row's file is, or None if no file has it."""
        for depth, file in reversed(list(enumerate(self.stack))):
            if row.number >= file.last and file.has(row):
                is_past = depth == len(self.stack) - 1 or row.number > file.last
                if is_past:
                    return depth
        top, *outer = reversed(self.stack)
        is_outers_next = outer and top.has_ended and row.number == outer[0].last + 1
        if row.number == top.last and not (top.has_changed or is_outers_next):
            return len(outer)  # what a call or a .print came to
        if outer and (row.number < top.last or top.has_ended) and not row.is_value:
            self.stack.pop()
        return None

    def _repeated(self, row: Row, heading: Heading) -> Origin | None:
        """The line of a row in a macro or a loop. None if in doubt, as in a nested macro."""
        site = self.site
        if site is None or not row.shown:
            return None
        if heading.macro:
            source = self.by_name.get(heading.file)
            start = self.macros(source).get(heading.macro.rpartition(".")[2]) if source else None
            numbers = [start + row.number] if start else []
        else:
            source = site.source
            above = range(site.line - 1, 0, -1)
            numbers = list(
                takewhile(lambda at: not _REPEAT.search(site.source.lines[at - 1]), above)
            )
        if source is None:
            return None
        found = [at for at in numbers if at <= len(source.lines) and _fits(row, source, at)]
        if len(found) != 1:
            return None
        self.passes[found[0]] = count = self.passes.get(found[0], 0) + 1
        link = Expansion("macro", heading.macro, site)
        return Origin(
            source, found[0], 0, link if heading.macro else Expansion("loop", f"pass {count}", site)
        )


def _first_rows(entries: Sequence[Row | Heading]) -> list[Row]:
    """The first row for each line, up to where another file may have begun."""
    found: dict[int, Row] = {}
    for entry in entries:
        if not isinstance(entry, Row) or entry.number < max(found, default=0):
            break
        if entry.text.strip() and not entry.is_value:
            found.setdefault(entry.number, entry)
    return list(found.values())


def _plain(text: str) -> str:
    return "".join(text.upper().split())


def _code_of(text: str) -> str:
    return _plain(_COMMENT.sub("", text))


def _fits(row: Row, source: SourceFile, number: int) -> bool:
    """Whether the row is that line, with anything for its parameters."""
    first, *rest = map(_plain, _PARAMETER.split(_COMMENT.sub("", source.lines[number - 1])))
    text = _code_of(row.text)
    if not rest or not first:
        return text == first
    return text.startswith(first) and all(each in text for each in rest)


def _macros(source: SourceFile) -> dict[str, int]:
    """The line that defines each, by its name in capitals, unless two have that name."""
    found: dict[str, int] = {}
    for number, text in enumerate(source.lines, 1):
        if match := _DEFINITION.match(text):
            name = (match[1] or match[2]).upper()
            found[name] = 0 if name in found else number
    return found
