"""Where a project's tests are, and which files can change what they do."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from beamkit_asm.errors import KitError
from beamkit_asm.files import Files
from kit.project import kit_toml
from kit.project.project import Project

CONFIGURATION = "pytest.ini", "pytest.toml", "pyproject.toml", "tox.ini", "setup.cfg"
IGNORED_FOLDERS = "__pycache__", "build", "dist", "node_modules", "venv"


def folder_of(built: Project) -> Path | None:
    """A loose source file has no tests, whatever else lies in the current folder."""
    try:
        stored = kit_toml.read(built.folder, Files())
    except (OSError, KitError):
        return None
    is_listed = kit_toml.lists(stored, built.folder, built.sources[0])
    return built.folder.resolve() if is_listed else None


def files_in(folder: Path) -> Iterator[Path]:
    return _walk(folder, lambda name: name in CONFIGURATION or name.endswith(".py"))


def stored_in(folder: Path) -> dict[Path, int]:
    """When each picture or recording that a test might expect was last written."""
    found = {}
    for path in _walk(folder, lambda name: name.lower().endswith((".png", ".wav"))):
        with suppress(OSError):
            found[path] = path.stat().st_mtime_ns
    return found


def _walk(folder: Path, is_wanted: Callable[[str], bool]) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not _is_ignored(Path(parent, name))]
        yield from (Path(parent, name) for name in filter(is_wanted, names) if name[0] != ".")


def _is_ignored(folder: Path) -> bool:
    if folder.name.startswith(".") or folder.name in IGNORED_FOLDERS:
        return True
    return os.access(folder / "pyvenv.cfg", os.F_OK)
