"""Finds the files that a debug file names, and gathers warnings of those that cannot be used.

A name may start from any folder that a tool ran in, on any computer, and the debug file may come
from anyone. So only the project's own folders are read, and nothing in them that is hidden.
"""

import os
from collections import defaultdict
from collections.abc import Callable
from functools import cache, cached_property
from itertools import islice
from pathlib import Path, PurePosixPath

from beamkit_asm.diagnostics import Diagnostic, first_few
from beamkit_asm.errors import KitError
from beamkit_asm.files import Files
from beamkit_asm.isa.mos6502 import InstructionSet

MOST_FOLDERS = 2_000  # that are searched for a name which leads nowhere
MOST_PARTS = 32  # of a name
MOST_NAMED = 4  # files in one warning
SAME_TIME = 2  # seconds, within which files count as built or copied together
DISCS = ".ssd", ".dsd", ".atr"
SAMPLE_BYTES, SAMPLES = 8, 200

MISSING = "cannot be found"
CHANGED = "changed after the build"
OUTSIDE = "cannot be read from outside the project and its `include` folders"


class FileFinder:
    def __init__(
        self, path: Path, image: Path | None, files: Files, cpu: InstructionSet | None
    ) -> None:
        """`path` is the debug file's. With no `image`, only labels are wanted."""
        self.path, self.image, self.files, self.cpu = path, image, files, cpu
        project, *include = files.folders
        own = [path.parent]
        if not _is_in(path, project):  # then it may be in the build folder of one elsewhere
            own.append(path.parent / os.pardir)
        self._roots = [project, *include, *own]
        above = [each for each in path.parents if _is_in(each, project)]
        self._starts = [project, *own, *above, *([image.parent] if image else []), *include]
        self.source = cache(files.read_source)
        self._faults: dict[str, str] = {}  # by a file's name
        self._unusable: defaultdict[str, list[str]] = defaultdict(list)  # names, by their fault
        self._notes: list[str] = []

    def find(self, name: str, fits: Callable[[Path], bool]) -> Path | None:
        """The file that is meant, if it still `fits` what the debug file says of it."""
        written = PurePosixPath(name.replace("\\", "/"))
        paths = named = self._existing(written)
        if not paths:
            paths = [*filter(Path.is_file, self._by_name.get(written.name.lower(), {}).values())]
        readable = [path for path in paths if self._may_read(path)]
        contents = {path: self.files.read_bytes(path) for path in readable}  # and so are watched
        fitting = list(filter(fits, readable))
        if fitting and (named or len({contents[path] for path in fitting}) == 1):
            return fitting[0]
        is_changed = readable and not fitting
        self._faults[name] = CHANGED if is_changed else OUTSIDE if paths != readable else MISSING
        return None

    def find_in_library(self, name: str, fits: Callable[[Path], bool]) -> Path | None:
        """A library's source is seldom to hand, so it is looked for only where the user says."""
        paths = (folder / name for folder in self.files.folders[1:])
        return next(
            (each for each in paths if self._may_read(each) and self._has(each) and fits(each)),
            None,
        )

    def note_unusable(self, name: str, fault: str | None = None) -> None:
        """Note that some code has no lines, because this file is missing or has changed."""
        names = self._unusable[fault or self._faults.get(name, CHANGED)]
        if name not in names:
            names.append(name)

    def warn(self, message: str) -> None:
        self._notes.append(message)

    @property
    def warnings(self) -> list[Diagnostic]:
        lost = [
            f"{self.path.name} gives no lines for {_listed(names)}, which {fault}"
            for fault, names in self._unusable.items()
        ]
        return [Diagnostic("warning", message, None) for message in (*self._notes, *lost)]

    def is_newer(self, path: Path) -> bool:
        return path.stat().st_mtime > self.path.stat().st_mtime + SAME_TIME

    def stale(self, evidence: str) -> KitError:
        return KitError(f"{self.path} is not from the build that made {self.image}: {evidence}")

    def output(self, name: str, *, is_main: bool) -> bytes | None:
        """A file that the tool wrote. The main one may be the image under another name."""
        if self.image is None:
            return None
        image, suffix = self.files.read_bytes(self.image), self.image.suffix.lower()
        if is_main and name.lower().endswith(suffix):
            return image
        path = self.find(name, bool)
        if path is None and is_main and suffix not in DISCS:
            return image
        if path is None:
            self.note_unusable(name)
            return None
        data = self.files.read_bytes(path)
        if is_main and not _holds(image, data):
            self.warn(f"{self.image.name} does not hold {path.name}: it is packed, or out of date")
        return data

    def _existing(self, written: PurePosixPath) -> list[Path]:
        """The files that a name leads to. Its first folders are dropped until one may be read."""
        parts, outside = written.parts[-MOST_PARTS:], []
        for first in range(len(parts)):
            places = (os.path.normpath(Path(start, *parts[first:])) for start in self._starts)
            found = [path for path in map(Path, dict.fromkeys(places)) if self._has(path)]
            if any(map(self._may_read, found)):
                return found
            outside += found
        return outside

    def _has(self, path: Path) -> bool:
        """Whether a file exists. Only one that may be read becomes an input, and so is watched."""
        if "\0" in str(path):
            return False
        try:
            return self.files.has(path) if self._may_read(path) else path.is_file()
        except OSError:  # as for a name that is too long
            return False

    def _may_read(self, path: Path) -> bool:
        real = Path(os.path.realpath(path))
        inside = (real.relative_to(root) for root in self._real_roots if real.is_relative_to(root))
        return any(not any(part.startswith(".") for part in each.parts) for each in inside)

    @cached_property
    def _real_roots(self) -> set[Path]:
        return {Path(os.path.realpath(root)) for root in self._roots}

    @cached_property
    def _by_name(self) -> dict[str, dict[str, Path]]:
        found: defaultdict[str, dict[str, Path]] = defaultdict(dict)
        for root in dict.fromkeys(map(os.path.normpath, self._roots)):
            for folder, folders, names in islice(os.walk(root), MOST_FOLDERS):
                folders[:] = sorted(each for each in folders if not each.startswith("."))
                real = os.path.realpath(folder)
                for name in names:
                    found[name.lower()].setdefault(real + name, Path(folder, name))
        return found


def _is_in(path: Path, folder: Path) -> bool:
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))


def _holds(image: bytes, data: bytes) -> bool:
    """Whether an image holds some data. A disc splits files up, so most short samples will do."""
    starts = range(0, len(data), max(SAMPLE_BYTES, len(data) // SAMPLES))
    return 4 * sum(data[at : at + SAMPLE_BYTES] in image for at in starts) >= 3 * len(starts)


def _listed(names: list[str]) -> str:
    """Without folders, which may be those of someone else's computer."""
    return first_few([PurePosixPath(name.replace("\\", "/")).name for name in names], MOST_NAMED)
