"""The SD card at any version: the project's folder, with a program's changes laid over it."""

from typing import NamedTuple

from kit.firmware.project_files import Listing, ProjectFiles
from kit.firmware.versions import Change, VersionedFiles


class Records:
    """What runs have found and written, so that a replay finds the same."""

    def __init__(self, files: dict[str, bytes | None] | None = None) -> None:
        self.files = files or {}
        self.listings: dict[str, Listing | None] = {}
        self.versions = VersionedFiles(self.files)
        self.failures: set[str] = set()


class Card(NamedTuple):
    project: ProjectFiles | None
    records: Records

    def change(self, version: int, change: Change) -> int:
        """Return the new version."""
        if change.offset is not None:
            self._read_original(change.name)
        return self.records.versions.add(version, change)

    def file(self, version: int, path: str) -> bytes | None:
        if path not in self.records.versions.changed(version):
            self._read_original(path)
        return self.records.versions.read(version, path)

    def listing(self, version: int, folder: str) -> Listing | None:
        """None if there is no such folder."""
        listings, changed = self.records.listings, self.records.versions.changed(version)
        if folder not in listings:
            listings[folder] = self.project.listing(folder) if self.project else None
        if not (changed[folder].is_folder if folder in changed else listings[folder] is not None):
            return None
        entries = {name.upper(): (name, size) for name, size in (listings[folder] or {}).items()}
        for path, change in changed.items():
            parent, _, name = path.rpartition("/")
            if parent == folder and (change.is_folder or change.data is not None):
                entries[name] = name, None if change.data is None else len(change.data)
            elif parent == folder:
                entries.pop(name, None)
        return dict(entries.values())

    def _read_original(self, path: str) -> None:
        if path not in self.records.files:
            self.records.files[path] = self.project.read(path) if self.project else None
