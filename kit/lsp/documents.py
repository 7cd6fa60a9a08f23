"""The files that the editor has open, and places in a file as the editor counts them."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import cached_property, lru_cache
from pathlib import Path

from lsprotocol import types
from pygls import uris

from beamkit_asm.files import Files
from beamkit_asm.source import Span, text_of
from kit.paths import real_path
from kit.project.steps import normal

MOST_LINES_COMPARED = 3000
_NOT_ASCII = re.compile(r"[^\0-\x7f]+")
_RAW_BYTE = re.compile("[\udc80-\udcff]")
# For each way of counting columns: the codec, and the bytes in a unit.
_ENCODINGS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


@lru_cache(1 << 16)
def path_of(file: str | Path) -> Path:
    """One name for a file, however the editor or an include has spelt it."""
    return real_path(Path(file))


def has_raw_bytes(text: str) -> bool:
    """Whether it came from bytes that are not UTF-8."""
    return not text.isascii() and bool(_RAW_BYTE.search(text))


@dataclass(frozen=True, eq=False)
class Document:
    """One version of an open file. It is never changed, so any thread may read it."""

    uri: str
    version: int
    lines: Sequence[str]
    # If the file is not UTF-8: its lines as they were saved, by their ASCII skeletons. The editor
    # has decoded those lines, and the assembler needs their original bytes.
    raw_lines: Mapping[str, str] | None = None
    saved: str | None = None  # the file's own text while it is unedited, which saves a rebuild

    @classmethod
    def opened(cls, uri: str, version: int, text: str) -> "Document":
        saved = _saved_text(_path_at(uri))
        lines = _lines_of(saved.removeprefix("\ufeff"))
        raw_lines = (
            {_ascii_skeleton(line): line for line in lines} if has_raw_bytes(saved) else None
        )
        document = cls(uri, version, _lines_of(_well_formed(text)), raw_lines)
        return replace(document, saved=saved) if document.text == "\n".join(lines) else document

    @cached_property
    def spelling(self) -> Path:
        """Its path as the editor has it, which may go through links."""
        return Path(uris.to_fs_path(self.uri) or self.uri)

    @property
    def path(self) -> Path:
        return path_of(self.spelling)

    @cached_property
    def text(self) -> str:
        """For the assembler."""
        if self.saved is not None:
            return self.saved
        raw = self.raw_lines
        return "\n".join([_in_8_bits(line, raw) for line in self.lines] if raw else self.lines)


def _lines_of(text: str) -> list[str]:
    return text.replace("\r\n", "\n").replace("\r", "\n").split("\n")


def _well_formed(text: str) -> str:
    """JSON may hold half of a surrogate pair."""
    return text.encode(errors="replace").decode()


def _saved_text(path: Path) -> str:
    with suppress(OSError):
        return text_of(Files().read_bytes(path))
    return ""


def _ascii_skeleton(line: str) -> str:
    return _NOT_ASCII.sub("\0", line)


def _in_8_bits(line: str, saved: Mapping[str, str]) -> str:
    if line.isascii():
        return line
    return saved.get(_ascii_skeleton(line)) or text_of(bytes(min(ord(each), 0xFF) for each in line))


class Documents:
    """The files that are open at one moment. It is immutable, so a change makes another."""

    def __init__(self, by_path: dict[Path, Document], encoding: str = "utf-16") -> None:
        self.by_path, self.encoding = by_path, encoding
        self._codec, self._unit = _ENCODINGS[encoding]

    def __getitem__(self, uri: str) -> Document:
        return self.by_path[_path_at(uri)]

    def __contains__(self, uri: str) -> bool:
        return uri.startswith("file:") and _path_at(uri) in self.by_path

    @cached_property
    def buffers(self) -> dict[Path, str]:
        return {path: document.text for path, document in self.by_path.items()}

    # Changes. The document that was changed last comes first.

    def opened(self, uri: str, version: int, text: str) -> "Documents":
        return self._with(Document.opened(uri, version, text))

    def edited(
        self, uri: str, version: int, changes: Sequence[types.TextDocumentContentChangeEvent]
    ) -> "Documents":
        lines = list(self[uri].lines)
        for change in changes:
            if isinstance(change, types.TextDocumentContentChangePartial):
                first, before, _ = self._cut(lines, change.range.start)
                last, _, after = self._cut(lines, change.range.end)
                lines[first : last + 1] = _lines_of(before + _well_formed(change.text) + after)
            else:
                lines = _lines_of(_well_formed(change.text))
        return self._with(Document(uri, version, lines, self[uri].raw_lines))

    def closed(self, uri: str) -> "Documents":
        others = {path: each for path, each in self.by_path.items() if each is not self[uri]}
        return Documents(others, self.encoding)

    def _with(self, document: Document) -> "Documents":
        by_path = {document.path: document} | self.by_path | {document.path: document}
        return Documents(by_path, self.encoding)

    def _cut(self, lines: Sequence[str], position: types.Position) -> tuple[int, str, str]:
        if position.line >= len(lines):
            return len(lines) - 1, lines[-1], ""
        line = lines[position.line]
        units = line.encode(self._codec, "surrogatepass")[: position.character * self._unit]
        column = len(units.decode(self._codec, "replace"))
        return position.line, line[:column], line[column:]

    # Places. The editor and the assembler may decode a line differently, but agree on its ASCII.

    def place_of(
        self, document: Document, position: types.Position, lines: Sequence[str]
    ) -> tuple[int, int]:
        """The line and column in `lines`, which are the document's as the assembler has them."""
        index, before, _ = self._cut(document.lines, position)
        line = lines[index] if index < len(lines) else ""
        return index + 1, _after_ascii(line, before, is_start=True)

    def range_of(self, span: Span, line: str) -> types.Range:
        """`line` is the span's, as the assembler has it."""
        document, index = self.by_path.get(path_of(span.file)), max(span.line - 1, 0)
        is_open = document and index < len(document.lines)
        shown = document.lines[index] if document and is_open else _RAW_BYTE.sub("\ufffd", line)
        start = _after_ascii(shown, line[: span.start], is_start=span.start < span.end)
        end = max(start, _after_ascii(shown, line[: span.end], is_start=False))
        return types.Range(
            *(types.Position(index, self._length(shown[:at])) for at in (start, end))
        )

    def uri_of(self, file: str | Path) -> str:
        document = self.by_path.get(path_of(file))
        return document.uri if document else normal(Path(file)).as_uri()

    def _length(self, text: str) -> int:
        return len(text.encode(self._codec, "surrogatepass")) // self._unit


def _path_at(uri: str) -> Path:
    return path_of(uris.to_fs_path(uri) or uri)


def _after_ascii(line: str, before: str, *, is_start: bool) -> int:
    """The column of `line` that has as many ASCII characters before it as `before` has.

    The start of a range also skips any other characters that follow those.
    """
    count = len(before.encode("ascii", "ignore"))
    if line.isascii():
        return min(count, len(line))
    columns = [column for column, character in enumerate(line) if character.isascii()]
    if count > len(columns) - is_start:
        return len(line)
    return columns[count] if is_start else count and columns[count - 1] + 1


def moved_lines(old: Sequence[str], new: Sequence[str]) -> dict[int, int]:
    """The number in `new` of each line of `old` that has not been edited."""
    shorter = min(len(old), len(new))
    head = next((at for at in range(shorter) if old[at] != new[at]), shorter)
    tail = next((at for at in range(shorter - head) if old[~at] != new[~at]), shorter - head)
    runs = [(0, 0, head), (len(old) - tail, len(new) - tail, tail)]
    between = old[head : len(old) - tail], new[head : len(new) - tail]
    if max(map(len, between)) <= MOST_LINES_COMPARED:
        blocks = SequenceMatcher(None, *between).get_matching_blocks()
        runs += [(head + one, head + other, size) for one, other, size in blocks]
    return {one + n: other + n for one, other, size in runs for n in range(1, size + 1)}
