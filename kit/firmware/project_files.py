"""The files that a running program can read: those beside it, and then the project's."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from beamkit_asm.errors import KitError
from kit.paths import real_path
from kit.project import outputs
from kit.project.build import Build

LONGEST_WATCHED_NAME = 100

Listing = dict[str, int | None]  # each name in a folder, with its size if it is a file


class ProjectFiles:
    """Paths are in capitals, and find names in any case. Nothing outside the project is found."""

    def __init__(self, build: Build) -> None:
        self.roots, self.files = build.project.readable_folders, build.files
        self.folder = self.roots[-1]
        self.linked: dict[str, bytes] = {}  # this build's outputs, as those on disk may be stale
        with suppress(KitError):
            for path, data in outputs.of_build(build).items() if build.program.linked_apart else ():
                self.linked[str(real_path(path)).upper()] = data

    def read(self, name: str) -> bytes | None:
        for root in self.roots:
            if (data := self.linked.get(str(root / name).upper())) is not None:
                return data
            if (path := self._path_of(name, root)) and path.is_file():
                return self.files.read_bytes(path)
        if "/" not in name and len(name) < LONGEST_WATCHED_NAME:
            for spelling in name, name.lower():  # so that `kit watch` waits for it
                self.files.find(spelling, self.roots)
        return None

    def listing(self, name: str) -> Listing | None:
        places = (self._path_of(name, root) for root in reversed(self.roots))
        folders = [place for place in places if place and place.is_dir()]
        found = {
            entry.name: None if entry.is_dir() else entry.stat().st_size
            for folder in folders
            for entry in self._entries(folder)
            if not entry.name.startswith(".")
        }
        return found if folders else None

    def _path_of(self, name: str, path: Path) -> Path | None:
        for part in filter(None, name.split("/")):
            if (match := next(self._entries(path, part), None)) is None:
                return None
            path = match
        return path

    def _entries(self, folder: Path, name: str | None = None) -> Iterator[Path]:
        with suppress(OSError):
            for entry in sorted(folder.iterdir()):
                is_wanted = name in (None, entry.name.upper()) and entry.exists()
                if is_wanted and real_path(entry).is_relative_to(self.folder):
                    yield entry
