"""From a TARGET and options to the settings of one build."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from beamkit_asm.core.job import Define
from beamkit_asm.diagnostics import suggestion
from beamkit_asm.dialects import DIALECTS, TOOLS, Dialect
from beamkit_asm.files import Files
from beamkit_asm.formats import ssd
from kit import platforms
from kit.errors import UsageError, errors_about
from kit.platforms import Platform
from kit.project import kit_toml, samples, settings
from kit.project.settings import FileName, Options

UNSUPPORTED_IMAGES = ".uef", ".bin", ".rom"


@dataclass(frozen=True)
class Project:
    folder: Path
    sources: Sequence[Path]  # or one image
    platform: Platform
    dialect: Dialect
    defines: Mapping[str, Define]
    include: Sequence[Path]
    labels: Path | None
    link_config: Path | None
    flags: Mapping[str, str]  # by native tool
    boot: str | None
    disc: Mapping[str, Any]  # the keywords of `acorn_disc.make`, on a machine that has one
    roms: Sequence[Path]
    output: Path | None
    output_folder: Path
    frames: int
    settings: Mapping[str, Any]  # all that were set, by their keys in `kit.toml`

    @property
    def title(self) -> str:
        is_whole = (self.folder / kit_toml.FILE_NAME).is_file()
        return self.folder.resolve().name if is_whole else self.sources[0].name

    @property
    def is_image(self) -> bool:
        return platforms.by_image_suffix(self.sources[0].suffix) is not None


def load(targets: Sequence[FileName], options: Options, files: Files) -> Project:
    """`files` notes the `kit.toml` that was read, so that it can be watched."""
    given = settings.checked(options)
    paths = [_locate(target, files) for target in targets or ["."]]
    folder, stored = _find_settings(paths, files)
    located: Mapping[str, Any] = settings.with_paths_from(folder, stored)
    merged: dict[str, Any] = {
        **settings.combined(located, given),
        "include": [*given.get("include", ()), *(located.get("include") or ())],
    }
    sources = [folder / name for name in stored["sources"]] if paths[0].is_dir() else paths
    platform = _choose_platform(merged.get("machine"), merged.get("dialect"), sources)
    dialect = platforms.dialect_named(merged.get("dialect", platform.dialect))
    _check_against_machine(merged, platform)
    _check_against_dialect(merged, dialect, platform)
    # A sample lives among the installed files, which are no place for its output.
    output_folder = Path() if folder.absolute().is_relative_to(samples.FOLDER) else folder
    return Project(
        folder=folder,
        sources=sources,
        platform=platform,
        dialect=dialect,
        defines=merged["defines"],
        include=merged["include"],
        labels=merged.get("labels"),
        link_config=merged.get("link-config"),
        flags={tool: merged[tool] for tool in TOOLS if tool in merged},
        boot=merged.get("boot"),
        disc=_disc_settings(merged, files) if platform.has_acorn_disc else {},
        roms=merged.get("rom") or [],
        output=output_folder / stored["output"] if "output" in stored else None,
        output_folder=output_folder,
        frames=stored.get("frames", settings.DEFAULT_FRAMES),
        settings=merged,
    )


def _locate(target: FileName, files: Files) -> Path:
    if not isinstance(target, str | os.PathLike):
        raise UsageError(f"a target is the name of a file, a folder or a sample, not {target!r}")
    path, known = Path(target), samples.folders()
    if path.is_file() or (path / kit_toml.FILE_NAME).is_file():
        return path.parent if path.name == kit_toml.FILE_NAME else path
    if str(target) in known:
        return known[str(target)]
    if path.is_dir():
        files.find(str(path / kit_toml.FILE_NAME))
        where = "this folder" if path == Path() else f"'{path}'"
        raise UsageError(f"{where} has no kit.toml; name a source file, an image or a sample")
    files.find(str(path))
    neighbours = [str(each) for each in path.parent.glob("*") if each != path]
    hint = suggestion(str(path), [*neighbours, *known])
    raise UsageError(f"'{target}' is not a file, a folder or a sample{hint}")


def _find_settings(paths: Sequence[Path], files: Files) -> tuple[Path, dict[str, Any]]:
    """A file that is named directly belongs to the nearest project, if that lists it."""
    if any(path.is_dir() for path in paths):
        if len(paths) > 1:
            raise UsageError("name either one project or several source files")
        return paths[0], kit_toml.read(paths[0], files)
    if folder := kit_toml.nearest_project(paths[0]):
        stored = kit_toml.read(folder, files)
        if kit_toml.lists(stored, folder, paths[0]):
            return folder, stored
    return Path(), {}


def _choose_platform(name: str | None, dialect: str | None, sources: Sequence[Path]) -> Platform:
    for source in sources:
        implied = platforms.by_image_suffix(source.suffix)
        if source.suffix.lower() in UNSUPPORTED_IMAGES:
            raise UsageError(f"{source}: {source.suffix} images are not supported")
        if implied and len(sources) > 1:
            raise UsageError(f"{source} is an image, and cannot be built with other files")
        if implied and name and not platforms.by_name(name).boots(source.suffix):
            raise UsageError(f"the machine '{name}' cannot load {source}")
    return platforms.by_name(name) if name else implied or platforms.by_dialect(dialect)


def _check_against_machine(merged: Mapping[str, Any], platform: Platform) -> None:
    if merged.get("rom") and not platform.takes_own_roms:
        able = ", ".join(f"'{each.name}'" for each in platforms.PLATFORMS if each.takes_own_roms)
        raise UsageError(
            f"booting your own ROM images is not supported on the machine '{platform.name}', "
            f"only on {able}"
        )
    if merged.get("boot") and not platform.has_acorn_disc:
        raise UsageError(f"the machine '{platform.name}' takes no boot command")
    for key in merged:
        if key.startswith("disc-") and not platform.has_acorn_disc:
            raise UsageError(f"'{key}' is for Acorn discs, not the machine '{platform.name}'")


def _check_against_dialect(merged: Mapping[str, Any], dialect: Dialect, platform: Platform) -> None:
    if dialect.cpu != DIALECTS[platform.dialect].cpu:
        machine = f"the machine '{platform.name}'"
        raise UsageError(f"the dialect '{dialect.name}' is for the {dialect.cpu}, not {machine}")
    if "link-config" in merged and not dialect.has_linker:
        raise UsageError(f"link configurations are not supported for the dialect '{dialect.name}'")
    for tool in TOOLS:
        if tool in merged and tool not in dialect.tools:
            raise UsageError(f"{tool}'s flags mean nothing to the dialect '{dialect.name}'")


def _disc_settings(merged: Mapping[str, Any], files: Files) -> dict[str, Any]:
    disc = {key.removeprefix("disc-"): merged[key] for key in merged if key.startswith("disc-")}
    if path := disc.get("base"):
        disc["base"] = files.read_bytes(path)
        with errors_about(path):
            ssd.read(disc["base"])
    return {"command": merged.get("boot"), **disc}
