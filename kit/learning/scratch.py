"""A copy of a project in which its build can do no harm, and which tells what the build touches."""

import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from kit.errors import UsageError
from kit.project.steps import normal, relative

MOST_FILES, MOST_BYTES = 100_000, 2 << 30
LINKED_FOLDERS = ".git", ".hg", ".svn", "node_modules"  # large, and not changed by a build

# Reads are found from access times. A file system updates only an old one, so each is set to this.
_NEVER = 10**9


@dataclass
class Changes:
    """The files that were touched, by their paths from the project's folder."""

    read: set[str] = field(default_factory=set)
    written: set[str] = field(default_factory=set)
    removed: set[str] = field(default_factory=set)

    def add(self, later: "Changes") -> None:
        self.read = (self.read - (self.written & later.removed)) | (later.read - self.written)
        self.removed = (self.removed - later.written) | (later.removed - self.written)
        self.written = (self.written - later.removed) | later.written


class Scratch:
    def __init__(self, project: Path, temporary: Path) -> None:
        """The folders above the copy have links to all that is in those above the project."""
        self.project, self.base = project, temporary / "root"
        self.folder = self.base / project.relative_to(project.anchor)
        _check_size(project)
        self._copy(project, self.folder)
        for real, copy in zip(project.parents, self.folder.parents, strict=False):
            with suppress(OSError):
                for name in {*os.listdir(real)} - {*os.listdir(copy)}:  # noqa: PTH208
                    (copy / name).symlink_to(real / name)
        self._versions: dict[str, object] = {}
        self.shows_reads = self._shows_reads()

    def _copy(self, source: Path, copy: Path) -> None:
        copy.mkdir(parents=True)
        for entry in os.scandir(source):
            if entry.is_symlink() or entry.is_file():
                shutil.copy2(entry.path, copy / entry.name, follow_symlinks=False)
            elif _is_own_folder(entry):
                self._copy(Path(entry.path), copy / entry.name)
            elif entry.name != "__pycache__":
                with suppress(OSError):
                    (copy / entry.name).symlink_to(entry.path)

    def _shows_reads(self) -> bool:
        probe = self.folder / ".kit-probe"
        probe.write_text("?")
        self.changes()
        probe.read_text()
        is_seen = probe.name in self.changes().read
        probe.unlink()
        self.changes()
        return is_seen

    def name_of(self, path: Path) -> str:
        """A path into the project itself counts as one into the copy."""
        path = normal(path)
        if path.is_relative_to(self.base):
            return relative(path, self.folder)
        return relative(path, self.project) if path.is_relative_to(self.project) else str(path)

    def without_own_path(self, text: str, folder: str) -> str:
        """For a command that runs in `folder`, and is to run in any copy of the project."""
        way_up = relative(Path(), Path(folder))
        return text.replace(str(self.folder), way_up).replace(str(self.base), "")

    def for_user(self, message: str) -> str:
        """Names files as the user would, since the copy will be gone when this is read."""
        return message.replace(f"{self.folder}{os.sep}", "").replace(str(self.base), "")

    def changes(self) -> Changes:
        """The files that were read, written and removed since the last call."""
        found, earlier = Changes(), self._versions
        self._versions = {}
        for entry in _files_in(self.folder):
            try:
                # On Windows, `entry.stat()` has no inode and may have old times.
                path, status = entry.path, os.stat(entry)  # noqa: PTH116
                version = self._versions[path] = _version_of(status)
                if earlier.pop(path, None) != version:
                    found.written.add(self.name_of(Path(path)))
                if status.st_atime_ns != _NEVER:
                    found.read.add(self.name_of(Path(path)))
                    self._mark_unread(Path(path))
            except OSError:  # a command that is still running may remove it
                continue
        found.removed.update(self.name_of(Path(path)) for path in earlier)
        return found

    def _mark_unread(self, path: Path) -> None:
        os.utime(path, ns=(_NEVER, path.stat().st_mtime_ns))
        self._versions[str(path)] = _version_of(path.stat())

    def is_as_in_project(self, name: str) -> bool:
        """Whether the copy equals the original. Call it only straight after `changes`."""
        with suppress(OSError):
            data = (self.folder / name).read_bytes()
            if str(self.folder / name) in self._versions:
                self._mark_unread(self.folder / name)
            return data == (self.project / name).read_bytes()
        return False

    def put_back(self, name: str) -> None:
        if (self.project / name).is_file():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(self.project / name, self.folder / name)


class InPlace(Scratch):
    """The project itself, for a build that is only to be run."""

    def __init__(self, project: Path, temporary: Path) -> None:
        self.project = self.folder = project
        self.base, self.shows_reads = temporary, False

    def changes(self) -> Changes:
        return Changes()

    def is_as_in_project(self, name: str) -> bool:
        return True


def _version_of(status: os.stat_result) -> object:
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _is_own_folder(entry: os.DirEntry[str]) -> bool:
    if not entry.is_dir(follow_symlinks=False) or entry.name in (*LINKED_FOLDERS, "__pycache__"):
        return False
    return not os.access(f"{entry.path}/pyvenv.cfg", os.F_OK)


def _files_in(folder: Path) -> Iterator[os.DirEntry[str]]:
    folders = [str(folder)]
    while folders:
        with suppress(FileNotFoundError):
            for entry in list(os.scandir(folders.pop())):
                if entry.is_file(follow_symlinks=False):
                    yield entry
                elif _is_own_folder(entry):
                    folders.append(entry.path)


def _check_size(project: Path) -> None:
    size = 0
    for number, entry in enumerate(_files_in(project), 1):
        size += entry.stat().st_size
        if number > MOST_FILES or size > MOST_BYTES:
            limit = f"{MOST_FILES:,} files or {MOST_BYTES >> 30} GiB"
            raise UsageError(
                f"this folder has more than {limit}; run kit init in the project's own folder"
            )
