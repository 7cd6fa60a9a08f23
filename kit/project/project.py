"""From a TARGET and options to the settings of one build."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypedDict

from beamkit_asm.diagnostics import suggestion
from beamkit_asm.dialects import TOOLS, Define
from beamkit_asm.formats import ssd
from beamkit_asm.source import Files
from kit import platforms
from kit.errors import UsageError, about
from kit.paths import real
from kit.platforms import Platform
from kit.platforms.images.acorn_disc import DiscSettings
from kit.project import samples, settings

DEFAULT_FRAMES = 50
OTHER_IMAGES = ".uef", ".bin", ".rom"
_FILE_OPTIONS = "labels", "link_config", "disc_base"
_FILE_LIST_OPTIONS = "include", "rom"

FileName = str | os.PathLike[str]


class Options(TypedDict, total=False):
    """What a command line or a caller may set over `kit.toml`. None leaves a setting alone."""

    machine: str | None
    dialect: str | None
    defines: Mapping[str, Define] | None
    include: Sequence[FileName] | None
    labels: FileName | None
    boot: str | None
    link_config: FileName | None
    rgbasm: str | None
    rgblink: str | None
    rgbfix: str | None
    rom: FileName | Sequence[FileName] | None
    disc_title: str | None
    disc_option: int | None
    disc_cycle: int | None
    disc_base: FileName | None


@dataclass(frozen=True)
class Project:
    folder: Path
    sources: Sequence[Path]  # or one image
    platform: Platform
    dialect: str
    defines: Mapping[str, Define]
    include: Sequence[Path]
    labels: Path | None
    link_config: Path | None
    flags: Mapping[str, str]  # by native tool
    boot: str | None
    disc: DiscSettings
    roms: Sequence[Path]
    output: Path | None
    output_folder: Path
    frames: int

    @property
    def title(self) -> str:
        is_whole = (self.folder / "kit.toml").is_file()
        return self.folder.resolve().name if is_whole else self.sources[0].name

    @property
    def is_image(self) -> bool:
        return platforms.by_image_suffix(self.sources[0].suffix) is not None


def load(targets: Sequence[FileName], options: Options, files: Files) -> Project:
    """`files` notes the `kit.toml` that was read, so that it can be watched."""
    if unknown := options.keys() - Options.__optional_keys__:
        name = min(unknown)
        raise UsageError(
            f"there is no option '{name}'{suggestion(name, Options.__optional_keys__)}"
        )
    paths = [_locate(target, files) for target in targets or ["."]]
    folder, stored = _find_settings(paths, files)
    given: dict[str, Any] = {
        key.replace("_", "-"): value for key, value in options.items() if value is not None
    }
    merged: dict[str, Any] = stored | given
    sources = [folder / name for name in stored["sources"]] if paths[0].is_dir() else paths
    platform = _choose_platform(merged.get("machine"), merged.get("dialect"), sources)
    roms = as_paths(given.get("rom")) or [folder / name for name in as_paths(stored.get("rom"))]
    platform = _with_own_roms(platform) if roms else platform
    _refuse_unsupported(merged, platform)
    dialect = _checked_dialect(merged.get("dialect", platform.dialect), platform)
    if "link-config" in merged and dialect not in ("ca65", "rgbds"):
        raise UsageError(f"link configurations are not supported for the dialect '{dialect}'")

    def file_named(key: str) -> Path | None:
        return Path(given[key]) if key in given else folder / stored[key] if key in stored else None

    # A sample lives among the installed files, which are no place for its output.
    output_folder = Path() if folder.absolute().is_relative_to(samples.FOLDER) else folder
    return Project(
        folder=folder,
        sources=sources,
        platform=platform,
        dialect=dialect,
        defines=stored.get("defines", {}) | _checked_defines(options.get("defines") or {}),
        include=[
            *as_paths(options.get("include")),
            *(folder / name for name in stored.get("include", ())),
        ],
        labels=file_named("labels"),
        link_config=file_named("link-config"),
        flags=_checked_flags(merged, dialect),
        boot=merged.get("boot"),
        disc=_disc_settings(merged, file_named("disc-base"), files),
        roms=roms,
        output=output_folder / stored["output"] if "output" in stored else None,
        output_folder=output_folder,
        frames=stored.get("frames", DEFAULT_FRAMES),
    )


def as_paths(names: FileName | Sequence[FileName] | None) -> list[Path]:
    return [Path(names)] if isinstance(names, str | os.PathLike) else list(map(Path, names or ()))


def with_paths_from(folder: Path, options: Mapping[str, Any]) -> dict[str, Any]:
    """For options that were given in `folder`, and will be used from another."""
    one = {key: folder / options[key] for key in filter(options.get, _FILE_OPTIONS)}
    many = {
        key: [folder / path for path in as_paths(options[key])]
        for key in filter(options.get, _FILE_LIST_OPTIONS)
    }
    return {**options, **one, **many}


def _locate(target: FileName, files: Files) -> Path:
    if not isinstance(target, str | os.PathLike):
        raise UsageError(f"a target is the name of a file, a folder or a sample, not {target!r}")
    path, known = Path(target), samples.folders()
    if path.is_file() or (path / settings.FILE_NAME).is_file():
        return path.parent if path.name == settings.FILE_NAME else path
    if str(target) in known:
        return known[str(target)]
    if path.is_dir():
        files.find(str(path / settings.FILE_NAME))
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
        return paths[0], settings.read(paths[0] / settings.FILE_NAME, files)
    if folder := nearest_project(paths[0]):
        stored = settings.read(folder / settings.FILE_NAME, files)
        if real(paths[0]) in [real(folder / name) for name in stored["sources"]]:
            return folder, stored
    return Path(), {}


def nearest_project(path: Path) -> Path | None:
    folders = Path(os.path.normpath(path.absolute())).parents
    return next((each for each in folders if (each / settings.FILE_NAME).is_file()), None)


def _with_own_roms(platform: Platform) -> Platform:
    if platform.rom_firmware is None:
        able = ", ".join(f"'{each.name}'" for each in platforms.PLATFORMS if each.rom_firmware)
        raise UsageError(
            f"booting your own ROM images is not supported on the machine '{platform.name}', "
            f"only on {able}"
        )
    return replace(platform, firmware=platform.rom_firmware)


def _refuse_unsupported(merged: Mapping[str, Any], platform: Platform) -> None:
    if merged.get("boot") and not platform.has_acorn_disc:
        raise UsageError(f"the machine '{platform.name}' takes no boot command")
    for key in merged:
        if key.startswith("disc-") and not platform.has_acorn_disc:
            raise UsageError(f"'{key}' is for Acorn discs, not the machine '{platform.name}'")


def _disc_settings(merged: Mapping[str, Any], base: Path | None, files: Files) -> DiscSettings:
    keys = "disc-title", "disc-option", "disc-cycle"
    for key in merged.keys() & keys:
        if fault := settings.fault_of(key, merged[key]):
            raise UsageError(fault)
    title, option, cycle = map(merged.get, keys)
    return DiscSettings(title, option, cycle, _read_disc(base, files) if base else None)


def _read_disc(path: Path, files: Files) -> bytes:
    image = files.read_bytes(path)
    with about(path):
        ssd.read(image)
    return image


def _choose_platform(name: str | None, dialect: str | None, sources: Sequence[Path]) -> Platform:
    for source in sources:
        implied = platforms.by_image_suffix(source.suffix)
        if source.suffix.lower() in OTHER_IMAGES:
            raise UsageError(f"{source}: {source.suffix} images are not supported")
        if implied and len(sources) > 1:
            raise UsageError(f"{source} is an image, and cannot be built with other files")
        if implied and name and not platforms.by_name(name).boots(source.suffix):
            raise UsageError(f"the machine '{name}' cannot load {source}")
    return platforms.by_name(name) if name else implied or platforms.by_dialect(dialect)


def _checked_dialect(name: str, platform: Platform) -> str:
    if (cpu := platforms.cpu_of_dialect(name)) != platforms.cpu_of_dialect(platform.dialect):
        raise UsageError(
            f"the dialect '{name}' is for the {cpu}, not the machine '{platform.name}'"
        )
    return name


def _checked_flags(merged: Mapping[str, Any], dialect: str) -> dict[str, str]:
    flags = {tool: merged[tool] for tool in TOOLS if tool in merged}
    for tool, text in flags.items():
        if TOOLS[tool] != dialect:
            raise UsageError(f"{tool}'s flags mean nothing to the dialect '{dialect}'")
        if not isinstance(text, str):
            raise UsageError(f'{tool}\'s flags are given as one string, such as "-p 0xFF"')
    return flags


def _checked_defines(defines: Mapping[str, Any]) -> dict[str, Define]:
    if not isinstance(defines, Mapping):
        raise UsageError('defines are given by name, as in {"T1": 14622}')
    plain = {name: settings.plain_define(value) for name, value in defines.items()}
    if not settings.is_table_of_defines(plain):
        raise UsageError("each define needs a valid name, and a number, a string or a boolean")
    return plain
