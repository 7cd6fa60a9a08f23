"""From a TARGET and options to the settings of one build."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from beamkit_asm.core.job import Define, SourceSettings
from beamkit_asm.diagnostics import suggestion
from beamkit_asm.dialects import DIALECTS, TOOLS, Dialect
from beamkit_asm.files import Files, Inputs
from kit import platforms
from kit.errors import UsageError
from kit.paths import real_path
from kit.platforms import Platform
from kit.platforms.images import basic_listing
from kit.project import kit_toml, samples, settings
from kit.project.accepted import Acceptance
from kit.project.settings import FileName, Options
from kit.project.steps import Command

UNSUPPORTED_IMAGES = (".uef",)
BASIC_SUFFIXES = ".bas", ".lst"
BASIC_FRAMES = 250  # since a listing may take seconds to poke in its machine code
_WAYS_TO_START = "name a source file, an image or a sample, or write one with `kit init`"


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
    source_settings: Mapping[int, SourceSettings]  # of those that have any of their own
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
    protects_files: bool = True  # which it need not in a copy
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
        """Such a program counts as an image, since nothing is assembled."""
        return _is_basic(self.sources[0])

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


def load(targets: Sequence[FileName], options: Options, files: Files) -> Project:
    """`files` notes the `kit.toml` that was read, so that it can be watched."""
    given = settings.checked(options)
    paths = [_locate(target, files) for target in targets or ["."]]
    folder, stored = _find_settings(paths, files)
    if _is_basic(paths[0]) and "machine" not in {**stored, **given}:
        machine = basic_listing.machine_for(str(paths[0]), files.read_bytes(paths[0]))
        given = {**given, "machine": machine}
    return from_table(folder, stored, given, [] if paths[0].is_dir() else paths)


def from_table(
    folder: Path, stored: Mapping[str, Any], given: Mapping[str, Any], named: Sequence[Path] = ()
) -> Project:
    """`stored` is as in `kit.toml`. Any sources that are `named` take the place of its own."""
    whole = _without_steps(folder, stored, given, named)
    shared = {"machine": whole.platform.name, "dialect": whole.dialect.name}
    for_stages = {key: value for key, value in given.items() if key in ("defines", "include")}
    steps = [
        _command(step)
        if "run" in step
        else _without_steps(folder, shared | _over(stored, step), for_stages, ())
        for step in stored.get("step", ())
    ]
    return replace(whole, steps=steps)


def _over(outer: Mapping[str, Any], inner: Mapping[str, Any]) -> dict[str, Any]:
    """A stage or a source has the defines and include folders of what it is in, after its own."""
    return {
        **inner,
        "defines": {**outer.get("defines", {}), **inner.get("defines", {})},
        "include": [*inner.get("include", ()), *outer.get("include", ())],
    }


def _command(step: Mapping[str, Any]) -> Command:
    inputs, outputs, each = (
        [value] if isinstance(value, str) else value
        for value in map(step.get, ("inputs", "outputs", "each"))
    )
    folder, origin = step.get("folder", "."), step.get(kit_toml.ORIGIN)
    return Command(step["run"], inputs, outputs or [], each, folder, origin)


def _merged(folder: Path, stored: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    located: Mapping[str, Any] = settings.with_paths_from(folder, stored)
    include = [*given.get("include", ()), *(located.get("include") or ())]
    return {**settings.combined(located, given), "include": include}


def _without_steps(
    folder: Path, stored: Mapping[str, Any], given: Mapping[str, Any], named: Sequence[Path]
) -> Project:
    merged = _merged(folder, stored, given)
    entries = _entries(folder, stored, named)
    sources = named or [folder / entry["file"] for entry in entries]
    is_fixed_again = "rgbfix" in stored and stored.get("sources") == [stored.get("output")]
    is_made = is_fixed_again or (bool(stored) and not stored.get("sources"))
    platform = _choose_platform(merged.get("machine"), merged.get("dialect"), sources, is_made)
    dialect = platforms.dialect_named(merged.get("dialect", platform.dialect))
    own = {n: _over(stored, entry) for n, entry in enumerate(entries) if entry.keys() - {"file"}}
    _check_against_machine(merged, platform)
    for table in merged, *own.values():
        _check_against_dialect(table, dialect, platform)
    if own and not dialect.has_linker and len(sources) > 1:
        raise UsageError(f"in '{dialect.name}' the sources are one text, and share their settings")
    # A sample lives among the installed files, which are no place for its output.
    output_folder = Path() if folder.absolute().is_relative_to(samples.FOLDER) else folder
    disc = {key.removeprefix("disc-"): merged[key] for key in merged if key.startswith("disc-")}
    return Project(
        folder=folder,
        has_kit_toml=bool(stored),
        sources=sources,
        is_image=is_made
        or _is_basic(sources[0])
        or bool(platforms.by_target_suffix(sources[0].suffix)),
        platform=platform.with_ram(merged.get("ram")),
        dialect=dialect,
        defines=merged["defines"],
        working_folder=folder / stored.get("folder", ""),
        include=merged["include"],
        source_settings={n: _of_source(folder, {**stored, **own[n]}, given) for n in own},
        library=frozenset(sources[n] for n in own if own[n].get("library")),
        labels=merged.get("labels"),
        link_config=merged.get("link-config"),
        flags=_flags_in(merged),
        boot=merged.get("boot"),
        disc={"command": merged.get("boot"), **disc} if platform.has_acorn_disc else {},
        roms=merged.get("rom") or [],
        products={key: output_folder / stored[key] for key in settings.PRODUCTS if key in stored},
        output_folder=output_folder,
        frames=stored.get(
            "frames", BASIC_FRAMES if _is_basic(sources[0]) else settings.DEFAULT_FRAMES
        ),
        settings=merged,
    )


def _entries(
    folder: Path, stored: Mapping[str, Any], named: Sequence[Path]
) -> list[dict[str, Any]]:
    entries = kit_toml.sources_in(stored) if stored else []
    if not named:
        return entries
    by_path = {real_path(folder / entry["file"]): entry for entry in entries}
    return [by_path.get(real_path(path), {}) for path in named]


def _of_source(folder: Path, table: Mapping[str, Any], given: Mapping[str, Any]) -> SourceSettings:
    merged = _merged(folder, table, given)
    folders = folder / table.get("folder", ""), *merged["include"]
    return SourceSettings(folders, merged["defines"], _flags_in(merged))


def _flags_in(merged: Mapping[str, Any]) -> dict[str, str]:
    return {tool: merged[tool] for tool in TOOLS if tool in merged}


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
        raise UsageError(f"{where} has no kit.toml; {_WAYS_TO_START}")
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


def _is_basic(source: Path) -> bool:
    return source.suffix.lower() in BASIC_SUFFIXES


def _choose_platform(
    name: str | None, dialect: str | None, sources: Sequence[Path], is_made: bool
) -> Platform:
    for source in sources:
        find = platforms.by_image_suffix if is_made else platforms.by_target_suffix
        implied = find(source.suffix)
        if source.suffix.lower() in UNSUPPORTED_IMAGES and not is_made:
            raise UsageError(f"{source}: {source.suffix} images are not supported")
        if implied and len(sources) > 1:
            raise UsageError(f"{source} is an image, and cannot be built with other files")
        if _is_basic(source) and len(sources) > 1:
            raise UsageError(f"{source} is BASIC, and cannot be built with other files")
        if _is_basic(source) and name and not platforms.by_name(name).make_basic_image:
            raise UsageError(f"the machine '{name}' has no BASIC to run {source}")
        if implied and name and not is_made and not platforms.by_name(name).loads(source.suffix):
            raise UsageError(f"the machine '{name}' cannot load {source}")
    return platforms.by_name(name) if name else implied or platforms.by_dialect(dialect)


def _check_against_machine(merged: Mapping[str, Any], platform: Platform) -> None:
    if merged.get("rom") and not platform.takes_own_roms:
        able = ", ".join(f"'{each.name}'" for each in platforms.PLATFORMS if each.takes_own_roms)
        raise UsageError(
            f"booting your own ROM images is not supported on the machine '{platform.name}', "
            f"only on {able}"
        )
    if "ram" in merged and merged["ram"] not in platform.ram_sizes:
        raise UsageError(_fault_of_ram(merged["ram"], platform))
    if "processor" in merged and not platform.memory_map.has_two_processors:
        raise UsageError(f"the machine '{platform.name}' has one processor; 'bbc-tube' has two")
    if merged.get("sav") and not platform.boots(".gb"):
        raise UsageError(f"'sav' is for Game Boy cartridges, not the machine '{platform.name}'")
    if merged.get("boot") and not platform.has_acorn_disc:
        raise UsageError(f"the machine '{platform.name}' takes no boot command")
    for key in merged:
        if key.startswith("disc-") and not platform.has_acorn_disc:
            raise UsageError(f"'{key}' is for Acorn discs, not the machine '{platform.name}'")


def _fault_of_ram(size: int, platform: Platform) -> str:
    if not platform.ram_sizes:
        return f"the machine '{platform.name}' has no choice of 'ram'"
    *smaller, largest = map(str, platform.ram_sizes)
    sizes = f"{', '.join(smaller)} or {largest}"
    return f"'ram' must be {sizes} on the machine '{platform.name}', in KiB, and not {size}"


def _check_against_dialect(merged: Mapping[str, Any], dialect: Dialect, platform: Platform) -> None:
    if dialect.cpu != DIALECTS[platform.dialect].cpu:
        machine = f"the machine '{platform.name}'"
        raise UsageError(f"the dialect '{dialect.name}' is for the {dialect.cpu}, not {machine}")
    if "link-config" in merged and not dialect.has_linker:
        raise UsageError(f"link configurations are not supported for the dialect '{dialect.name}'")
    for tool in TOOLS:
        if tool in merged and tool not in dialect.tools:
            raise UsageError(f"{tool}'s flags mean nothing to the dialect '{dialect.name}'")
