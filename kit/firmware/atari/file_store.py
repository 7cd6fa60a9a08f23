"""The files behind D:, as they were found and as a program has changed them."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property

from kit.firmware.atari.errors import DISK_FULL, DeviceError
from kit.firmware.atari.workspace import Workspace
from kit.firmware.project_files import ProjectFiles
from kit.firmware.versions import Change, VersionedFiles
from kit.project.build import Build

NAME = re.compile(r"[A-Z0-9_@]{1,8}(\.[A-Z0-9_@]{1,3})?")
MOST_WRITTEN = 1 << 20
LARGEST_FILE = 16 << 20  # the size of the largest disk


class ProjectFolder(Mapping[str, bytes]):
    """Those of the project's files whose names a DOS could have."""

    def __init__(self, build: Build) -> None:
        self._project = ProjectFiles(build)
        self._read: dict[str, bytes] = {}  # so that a replay finds what the run found

    @cached_property
    def _names(self) -> list[str]:
        return [
            name.upper()
            for name, size in (self._project.listing("") or {}).items()
            if NAME.fullmatch(name.upper()) and size is not None and size <= LARGEST_FILE
        ]

    def __getitem__(self, name: str) -> bytes:
        if name not in self._read and name in self._names:
            self._read[name] = self._project.read(name) or b""
        return self._read[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)


class FileStore:
    def __init__(self, originals: Mapping[str, bytes]) -> None:
        self.versions = VersionedFiles(originals)
        self.failures: set[str] = set()

    def names(self, memory: Workspace) -> list[str]:
        changed = self._changed(memory)
        names = dict.fromkeys([*self.versions.originals, *changed])
        return [name for name in names if name not in changed or changed[name].data is not None]

    def read(self, memory: Workspace, name: str) -> bytes:
        return self.versions.read(memory.version("files"), name) or b""

    def is_locked(self, memory: Workspace, name: str) -> bool:
        changed = self._changed(memory)
        return name in changed and changed[name].is_locked

    def change(self, memory: Workspace, change: Change) -> None:
        version = self.versions.add(memory.version("files"), change)
        if (
            sum(len(each.data or b"") for each in self.versions.changed(version).values())
            > MOST_WRITTEN
        ):
            raise DeviceError(DISK_FULL)
        memory.set_version("files", version)

    def _changed(self, memory: Workspace) -> Mapping[str, Change]:
        return self.versions.changed(memory.version("files"))
