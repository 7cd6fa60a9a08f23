"""Keeps what a program writes to its disc or its files, so that the user's own never change.

Each change makes a new *version*, which is a number. The machine's state holds only that number.
So a snapshot is small, and going back to one undoes what has been written since.
"""

from collections.abc import Iterable, Mapping
from hashlib import blake2b
from typing import NamedTuple

ORIGINAL = 0  # the version with no changes
VERSION_SIZE = 7  # in bytes, so that a version fits a signed 64-bit field
VERSIONS_CACHED = 8  # each channel of the X16's drive may be reading a different one


class Change(NamedTuple):
    name: str
    data: bytes | None  # None leaves no file of that name
    offset: int | None = None  # where the data goes. With none, it replaces the whole file.
    is_locked: bool = False
    is_folder: bool = False


class VersionedFiles:
    """Files by name. A disc is one file, or one for each side."""

    def __init__(self, originals: Mapping[str, bytes | None]) -> None:
        self.originals = originals
        self._history: dict[int, tuple[int, Change]] = {}  # each with the version that it changed
        self._cache: Mapping[int, Mapping[str, Change]] = {}

    def add(self, version: int, change: Change) -> int:
        """Return the new version. That is a hash, so a replay arrives at the same one."""
        digest = blake2b(repr((version, change)).encode(), digest_size=VERSION_SIZE).digest()
        new_version = int.from_bytes(digest)
        self._history[new_version] = version, change
        return new_version

    def read(self, version: int, name: str) -> bytes | None:
        files = self.changed(version)
        return files[name].data if name in files else self.originals.get(name)

    def changed(self, version: int) -> Mapping[str, Change]:
        """Each file that has been written or deleted, as a change that gives the whole of it."""
        cache, earlier, changes = self._cache, version, []
        while earlier != ORIGINAL and earlier not in cache:
            earlier, change = self._history[earlier]
            changes.append(change)
        files = cache.get(earlier, {})
        if changes:
            files = self._apply(reversed(changes), dict(files))
            # The cache is replaced and never changed, because replays run on other threads.
            self._cache = dict([*cache.items(), (version, files)][-VERSIONS_CACHED:])
        return files

    def _apply(self, changes: Iterable[Change], files: dict[str, Change]) -> dict[str, Change]:
        patched: dict[str, bytearray] = {}
        for change in changes:
            name, data, offset = change.name, change.data or b"", change.offset
            if offset is None:
                files[name] = change
                patched.pop(name, None)
                continue
            if name not in patched:
                files.setdefault(name, Change(name, self.originals.get(name)))
                patched[name] = bytearray(files[name].data or b"")
            patched[name] += bytes(max(offset - len(patched[name]), 0))
            patched[name][offset : offset + len(data)] = data
        return files | {name: Change(name, bytes(data)) for name, data in patched.items()}
