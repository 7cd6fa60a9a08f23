"""The settings of one build, once they have been merged and checked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from beamkit_asm.core.job import Define, SourceSettings
from beamkit_asm.dialects import Dialect
from beamkit_asm.files import Files, Inputs
from kit.paths import real_path
from kit.platforms import Platform
from kit.project import kit_toml
from kit.project.accepted import Acceptance
from kit.project.steps import Command

BASIC_SUFFIXES = ".bas", ".lst"


@dataclass(frozen=True)
class Project:
    """A project, or one of its stages."""

    folder: Path
    has_kit_toml: bool
    sources: Sequence[Path]  # or one image
    is_image: bool
    platform: Platform
    dialect: Dialect
    defines: Mapping[str, Define]
    working_folder: Path  # where the paths in its source start from
    include: Sequence[Path]
    source_settings: Mapping[int, SourceSettings]  # by index, for sources with their own
    library: frozenset[Path]
    labels: Path | None
    link_config: Path | None
    flags: Mapping[str, str]  # by native tool
    boot: str | None
    disc: Mapping[str, Any]  # how an Acorn disc is made, on a machine that has one
    roms: Sequence[Path]
    products: Mapping[str, Path]  # the files that it names to be written, by their keys
    output_folder: Path
    frames: int
    settings: Mapping[str, Any]  # all that were set, by their keys in `kit.toml`
    steps: Sequence["Command | Project"] = ()
    protects_files: bool = True  # False in the scratch copy of `kit init`
    buffers: Mapping[Path, str] = field(default_factory=dict)  # an editor's, which are not saved

    @property
    def title(self) -> str:
        is_whole = (self.folder / kit_toml.FILE_NAME).is_file()
        return self.folder.resolve().name if is_whole else self.sources[0].name

    @property
    def scene(self) -> str | None:
        return self.settings.get("scene") or None

    @property
    def ram(self) -> int:
        """In KiB, on a machine that comes with more than one size."""
        return int(self.settings.get("ram", self.platform.ram_sizes[0]))

    @property
    def accepted(self) -> list[Acceptance]:
        tables = self.settings.get("accept", ())
        return [Acceptance.of(each, each[kit_toml.ORIGIN]) for each in tables]

    @property
    def stages(self) -> list["Project"]:
        return [step for step in self.steps if isinstance(step, Project)]

    @property
    def is_basic(self) -> bool:
        """Whether it is a BASIC program. That counts as an image, since nothing is assembled."""
        return is_basic(self.sources[0])

    @property
    def has_source(self) -> bool:
        return not self.is_image or bool(self.stages)

    @property
    def readable_folders(self) -> list[Path]:
        """Where a running program finds files: beside itself, and then in the project's folder.

        It may read nothing outside the last. A file that belongs to no project brings its own.
        """
        folder = real_path(self.folder)
        output = self.products.get("output") if self.has_kit_toml else None
        beside = real_path((self.sources[0] if self.is_image or not output else output).parent)
        if beside.is_relative_to(folder):
            return [beside, folder] if self.is_image or output else [folder]
        return [folder if self.has_kit_toml else beside]

    def files(
        self, inputs: Inputs | None = None, made: Mapping[Path, bytes] | None = None
    ) -> Files:
        return Files(self.working_folder, self.include, inputs, self.buffers, made)

    def with_stages(self, **changes: Any) -> "Project":
        """With these changes to itself and to each of its stages."""
        steps = [replace(it, **changes) if isinstance(it, Project) else it for it in self.steps]
        return replace(self, steps=steps, **changes)


def is_basic(source: Path) -> bool:
    return source.suffix.lower() in BASIC_SUFFIXES
