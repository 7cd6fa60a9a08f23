"""What to build for a file: its project, the file alone, or a guess."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from beamkit_asm.files import Files
from kit.errors import reading
from kit.project import kit_toml, loading
from kit.project.project import Project

_STANDALONE_KEYS = (
    "machine",
    "dialect",
    "defines",
    "include",
    "folder",
    "ram",
    "ca65",
    "rgbasm",
    "mads",
)


@dataclass(frozen=True)
class Recipe:
    folder: Path
    file: Path | None = None  # a file that the project does not read, or a guess's first source
    guess: Mapping[str, Any] | None = field(default=None, hash=False)  # in place of a kit.toml

    @property
    def is_standalone(self) -> bool:
        return self.file is not None and self.guess is None

    def launch(self) -> dict[str, Any]:
        """What `kit dap` must be given to build the same."""
        if self.guess is None:
            return {"target": str(self.folder)}
        options = {key.replace("-", "_"): value for key, value in self.guess.items()}
        return {"target": options.pop("sources"), "cwd": str(self.folder), **options}

    def settings(self, files: Files) -> Project:
        """The project's settings. Raises KitError."""
        with reading():
            table = self.guess or kit_toml.read(self.folder, files)
        if self.is_standalone:
            whole = loading.from_table(self.folder, table, {})
            table = {key: table[key] for key in _STANDALONE_KEYS if key in table}
            table |= {"machine": whole.platform.name, "sources": [str(self.file)]}
        return loading.from_table(self.folder, table, {})
