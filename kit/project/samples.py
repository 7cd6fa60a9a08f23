"""The sample projects that ship with the kit."""

import os
from collections.abc import Mapping
from pathlib import Path

from beamkit_asm.diagnostics import suggestion
from kit.errors import UsageError

# A wheel holds them inside the package, and a checkout beside it.
_PACKAGE = Path(__file__).parents[1]
FOLDER = _PACKAGE / "_samples" if (_PACKAGE / "_samples").is_dir() else _PACKAGE.parent / "samples"


def folders() -> dict[str, Path]:
    return {settings.parent.name: settings.parent for settings in sorted(FOLDER.glob("*/kit.toml"))}


def summary(name: str) -> str:
    """The first paragraph of the sample's README."""
    paragraphs = (FOLDER / name / "README.md").read_text(encoding="utf-8").split("\n\n")
    return " ".join(paragraphs[1].split())


def copy(name: str, destination: Path) -> list[Path]:
    known = folders()
    if name not in known:
        hint = suggestion(name, known) or f"; the samples are {', '.join(known)}"
        raise UsageError(f"there is no sample called '{name}'{hint}")
    return write_new(contents_of(known[name]), destination)


def contents_of(folder: Path) -> dict[str, bytes]:
    """Its own files and its scenes, which leaves out the caches that Python and pytest make."""
    paths = [*folder.iterdir(), *folder.glob("scenes/*.py")]
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths if path.is_file()}


def write_new(files: Mapping[str, bytes], destination: Path) -> list[Path]:
    """Nothing is written if any of them is there already."""
    paths = [destination / name for name in sorted(files)]
    if clash := next(filter(os.path.lexists, paths), None):
        raise UsageError(f"{clash} already exists; choose another folder")
    for path, name in zip(paths, sorted(files), strict=True):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(files[name])
    return paths
