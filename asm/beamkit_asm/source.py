"""Source files, places in them, and the record of all that a build has read."""

import errno
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress, count
from operator import ne
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from beamkit_asm.errors import KitError
from beamkit_asm.limits import MAX_FILE_BYTES, MAX_LINE

S = TypeVar("S")

Inputs = dict[Path, bytes | None]  # each file's contents, or None where it was looked for in vain


@dataclass(frozen=True, slots=True, eq=False)
class SourceFile:
    name: str  # as messages show it
    lines: Sequence[str]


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
    description: str  # such as "in macro WAIT"
    site: Origin

    @property
    def is_macro(self) -> bool:
        return self.description.startswith("in macro")

    @property
    def is_include(self) -> bool:
        return self.description.startswith("included")


def printable(text: str) -> str:
    """Text that a terminal shows as text, one character for each of the source's."""
    if text.isprintable():
        return text
    return "".join(each if each.isprintable() or each == "\t" else "\ufffd" for each in text)


def common_ends(old: Sequence[str], new: Sequence[str]) -> tuple[int, int]:
    """How many lines an edit has left alone at the start of a file, and how many at its end."""
    shorter = min(len(old), len(new))
    head = next(compress(count(), map(ne, old, new)), shorter)
    tail = next(compress(count(), map(ne, reversed(old), reversed(new))), shorter)
    return head, min(tail, shorter - head)


def _contents(path: Path) -> bytes:
    """A device or a pipe might never end."""
    if path.exists() and not path.is_file() and not path.is_dir():
        raise OSError(errno.EINVAL, "it is not a plain file", str(path))
    if path.stat().st_size > MAX_FILE_BYTES:
        raise OSError(errno.EFBIG, f"a file may have at most {MAX_FILE_BYTES >> 20} MiB", str(path))
    return path.read_bytes()


class Files:
    """Finds and reads a build's inputs, and remembers them for those who watch or protect them."""

    def __init__(
        self, folder: Path = Path(), include: Sequence[Path] = (), inputs: Inputs | None = None
    ) -> None:
        self.folders = (folder, *include)
        self.inputs = {} if inputs is None else inputs
        self.code: list[SourceFile] = []

    def find(self, name: str, folders: Sequence[Path] = ()) -> Path:
        """`folders` are for a dialect that looks in others than the build's."""
        candidates = [folder / name for folder in folders or self.folders]
        for path in candidates:
            if path.is_file():
                return path
            self.inputs[path.absolute()] = None
        return candidates[0]

    def find_named(self, name: str, near: Origin | None, folders: Sequence[Path] = ()) -> Path:
        """Find and read a file that the source at `near` names. Raises ValueError."""
        try:
            path = self.find(name, folders)
            self.read_bytes(path)
        except (OSError, ValueError) as error:
            reason = str(getattr(error, "strerror", None) or error)
            beside = Path(near.file if near else "").parent
            if isinstance(error, FileNotFoundError) and (beside / name).is_file():
                reason += f". Paths start from the project's folder; to find this, add -I {beside}"
            raise ValueError(f"cannot read '{name}': {reason}") from None
        return path

    def read_bytes(self, path: Path) -> bytes:
        """Each file is read once, so that a save in mid-build cannot make the passes differ."""
        key = path.absolute()
        data = self.inputs.setdefault(key, None)
        if data is None:
            data = self.inputs[key] = _contents(path)
        return data

    def read_source(self, path: Path) -> SourceFile:
        text = self.read_bytes(path).decode("utf-8-sig", errors="surrogateescape")
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        lines = text.removesuffix("\n").split("\n")
        here = Path.cwd()
        return SourceFile(str(path.relative_to(here) if path.is_relative_to(here) else path), lines)

    def read_code(self, path: Path) -> SourceFile:
        source = self.read_source(path)
        if "\0" in source.lines[0]:
            raise KitError(f"{source.name} is binary or UTF-16; source must be UTF-8 or 8-bit")
        if max(map(len, source.lines)) > MAX_LINE:
            line = next(n for n, text in enumerate(source.lines, 1) if len(text) > MAX_LINE)
            raise KitError(f"{source.name}:{line}: a line may have at most {MAX_LINE:,} characters")
        self.code.append(source)
        return source


class Library(Generic[S]):
    """The files of one build, each cut up once however often it is included."""

    def __init__(self, files: Files, cut_up: Callable[[SourceFile], S]) -> None:
        self.files = files
        self.cut_up = cut_up
        self.scripts: dict[Path, S] = {}

    def load(self, path: Path) -> S:
        if path not in self.scripts:
            self.scripts[path] = self.cut_up(self.files.read_code(path))
        return self.scripts[path]
