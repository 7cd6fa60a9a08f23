"""The sample projects that ship with the kit."""

import shutil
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
    files = sorted(path for path in known[name].iterdir() if path.is_file())
    copies = [destination / path.name for path in files]
    if clash := next((path for path in copies if path.exists()), None):
        raise UsageError(f"{clash} already exists; choose another folder")
    destination.mkdir(parents=True, exist_ok=True)
    for original, path in zip(files, copies, strict=True):
        shutil.copyfile(original, path)  # not its mode: an installed file may be read-only
    return copies
