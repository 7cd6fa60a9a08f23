"""An open file with its project's latest build: all that a question about it needs."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from lsprotocol import types

from beamkit_asm.source import Span
from kit.lsp.documents import Document, Documents, path_of
from kit.lsp.names import Names, Symbol, symbol_at
from kit.lsp.projects import OpenProject
from kit.lsp.text import Text


@dataclass(frozen=True)
class View:
    document: Document
    documents: Documents
    project: OpenProject
    roots: Sequence[Path]
    is_cancelled: Callable[[], bool]

    @property
    def names(self) -> Sequence[Names]:
        return self.project.names(self.documents, self.is_cancelled)

    @property
    def parent_names(self) -> Sequence[Names]:
        """For a file that is built alone, those of the project that it lies in."""
        parent = self.project.parent
        return parent.names(self.documents, self.is_cancelled) if parent else ()

    @property
    def text(self) -> Text | None:
        """The file's text. None if it is not source, or if the project's settings have errors."""
        path = self.document.path
        return self.text_of(path) if any(each.has(path) for each in self.names) else None

    def text_of(self, path: Path) -> Text:
        return next(each for each in (*self.names, *self.parent_names) if each.has(path)).text(path)

    def line_at(self, span: Span) -> str:
        return self.text_of(path_of(span.file)).source.lines[span.line - 1]

    def place_of(self, position: types.Position) -> tuple[int, int]:
        lines = self.text.source.lines if self.text else ()
        return self.documents.place_of(self.document, position, lines)

    def range_of(self, span: Span) -> types.Range:
        return self.documents.range_of(span, self.line_at(span))

    def locations_of(self, spans: Iterable[Span]) -> list[types.Location]:
        return [types.Location(self.documents.uri_of(it.file), self.range_of(it)) for it in spans]

    def symbol_at(self, position: types.Position) -> Symbol | None:
        line, column = self.place_of(position)
        return symbol_at(self.names, self.document.path, line, column)

    def borrowed_symbol_at(self, position: types.Position) -> Symbol | None:
        """The project's symbol, for a name that a standalone file uses but does not define."""
        line, column = self.place_of(position)
        for word in self.text.words_in(line) if self.text else ():
            for names in self.parent_names if word.span.start <= column <= word.span.end else ():
                if entries := names.by_spelling.get(word.spelling):
                    return Symbol(word.spelling, word.span, dict.fromkeys(entries, names))
        return None
