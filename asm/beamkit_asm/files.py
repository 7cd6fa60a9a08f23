"""The files that a build reads: those on the disk, with an editor's unsaved buffers over them."""

import errno
import os
import stat
from collections.abc import Mapping, Sequence
from contextlib import suppress
from copy import copy
from pathlib import Path

from beamkit_asm import letter_case
from beamkit_asm.errors import KitError
from beamkit_asm.limits import MAX_FILE_BYTES
from beamkit_asm.source import SourceFile, bytes_of

Inputs = dict[Path, bytes | None]  # each file's contents, or None where it was looked for in vain


class AmbiguousNameError(OSError):
    """No file has exactly this name, and several have it in another case."""


class Files:
    """Finds and reads a build's inputs, and remembers them for those who watch or protect them."""

    def __init__(
        self,
        folder: Path = Path(),
        include: Sequence[Path] = (),
        inputs: Inputs | None = None,
        buffers: Mapping[Path, str] | None = None,
        made: Mapping[Path, bytes] | None = None,
    ) -> None:
        """`made` holds the files that earlier stages made.

        They hide the disk's, but are not inputs.
        """
        self.folders: Sequence[Path] = (folder, *include)
        self.inputs = {} if inputs is None else inputs
        self.current_folder = Path.cwd()
        self.log: list[Path] = []  # each key of `inputs`, every time that it is asked for
        self._read: dict[Path, bytes] = {}
        self._made = {os.path.realpath(path): data for path, data in (made or {}).items()}
        self._made_names = set(map(os.path.basename, self._made))
        self._buffers = {
            os.path.realpath(path): bytes_of(text) for path, text in (buffers or {}).items()
        }
        self._buffer_names = set(map(os.path.basename, self._buffers))

    def looking_in(self, folders: Sequence[Path]) -> "Files":
        """The same files, for a source that has folders of its own."""
        files = copy(self)
        files.folders = tuple(folders)
        return files

    def find(self, name: str, folders: Sequence[Path] = ()) -> Path:
        """The first path with such a file. `folders` replace the build's, if there are any.

        If no folder has the exact name, its case is ignored. Raises OSError if two files then fit.
        """
        folders = folders or self.folders
        if path := self.find_exactly(name, folders):
            return path
        in_any_case = (self._find_in_any_case(folder, name) for folder in folders)
        return next(filter(None, in_any_case), folders[0] / name)

    def find_exactly(self, name: str, folders: Sequence[Path]) -> Path | None:
        return next(filter(self.has, (folder / name for folder in folders)), None)

    def _find_in_any_case(self, folder: Path, name: str) -> Path | None:
        self.read_bytes(letter_case.search_for(folder, name))
        wanted = os.path.realpath(folder / name).lower()
        found = {
            **{it: Path(it) for it in (*self._made, *self._buffers) if it.lower() == wanted},
            **{os.path.realpath(it): it for it in letter_case.matches(folder, name)},
        }
        if len(found) > 1:
            rivals = " or ".join(os.path.relpath(each, folder) for each in found.values())
            reason = f"it could be {rivals}, which differ only in case; write the name exactly"
            raise AmbiguousNameError(errno.EINVAL, reason, name)
        return next(iter(found.values()), None)

    def has(self, path: Path) -> bool:
        """A missing file is noted as an input too, since making it could change the build."""
        if self._exists(path):
            return True
        self.log.append(self.current_folder / path)
        self.inputs[self.log[-1]] = None
        return False

    def read_bytes(self, path: Path) -> bytes:
        key = self.current_folder / path
        self.log.append(key)
        if self._made and self._made_for(key) is not None:
            return self._contents(key, path)
        self.inputs.setdefault(key, None)
        data = self.inputs[key] = self._contents(key, path)
        return data

    def read_source(self, path: Path) -> SourceFile:
        text = self.read_bytes(path).decode("utf-8-sig", errors="surrogateescape")
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        name = str(path).removeprefix(f"{self.current_folder}{os.sep}")
        return SourceFile(name, text.removesuffix("\n").split("\n"))

    def read_text(self, path: Path) -> SourceFile:
        """As `read_source`, for a file that is of no use unless it is text."""
        source = self.read_source(path)
        if "\0" in source.lines[0]:
            raise KitError(f"{source.name} is binary or UTF-16; it must be UTF-8 or 8-bit text")
        return source

    def asked_since(self, position: int) -> Inputs:
        """What has been read or missed since `log` had this length."""
        return {path: self._read.get(path) for path in self.log[position:]}

    def are_unchanged(self, earlier: Inputs) -> bool:
        """Whether an earlier build's inputs are the same. If so, they become this build's too."""
        with suppress(OSError):
            for path, data in earlier.items():
                if self._exists(path) if data is None else self._contents(path, path) != data:
                    return False
            made = [path for path in earlier if self._made_for(path) is not None]
            self.inputs.update(
                {k: v for k, v in earlier.items() if k not in made} if made else earlier
            )
            self.log += earlier
            return True
        return False

    def _contents(self, key: Path, path: Path) -> bytes:
        """Each file is read once, so that a save in mid-build cannot make the passes differ."""
        data = self._read.get(key)
        if data is None:
            buffer = self._buffer(path)
            data = self._read[key] = _from_disk(path) if buffer is None else buffer
        return data

    def _buffer(self, path: Path) -> bytes | None:
        is_likely = self._buffers and (path.name in self._buffer_names or os.path.islink(path))  # noqa: PTH114
        found = self._buffers.get(os.path.realpath(path)) if is_likely else None
        return self._made_for(path) if found is None else found

    def _made_for(self, path: Path) -> bytes | None:
        is_likely = self._made and path.name in self._made_names
        return self._made.get(os.path.realpath(path)) if is_likely else None

    def _exists(self, path: Path) -> bool:
        return path.is_file() or self._buffer(path) is not None


def _from_disk(path: Path) -> bytes:
    """A device or a pipe might never end."""
    if letter_case.is_search(path):
        return letter_case.result_of(path)
    status = path.stat()
    if not (stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode)):
        raise OSError(errno.EINVAL, "it is not a plain file", str(path))
    if status.st_size > MAX_FILE_BYTES:
        raise OSError(errno.EFBIG, f"a file may have at most {MAX_FILE_BYTES >> 20} MiB", str(path))
    with path.open("rb", buffering=0) as file:
        return file.readall()
