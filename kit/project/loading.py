"""Makes a `Project` from the TARGET and options that a user gives, and from `kit.toml`."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from beamkit_asm.core.job import SourceSettings
from beamkit_asm.diagnostics import suggestion
from beamkit_asm.dialects import TOOLS
from beamkit_asm.files import Files
from kit import platforms
from kit.errors import UsageError
from kit.paths import real_path
from kit.platforms.images import basic_listing
from kit.project import compatibility, kit_toml, samples, settings
from kit.project.project import Project, is_basic
from kit.project.settings import FileName, Options
from kit.project.steps import Command

BASIC_FRAMES = 250  # since a listing may take seconds to poke in its machine code
_WAYS_TO_START = "name a source file, an image or a sample, or write one with `kit init`"


def load(targets: Sequence[FileName], options: Options, files: Files) -> Project:
    """`files` notes the `kit.toml` that was read, so that it can be watched."""
    given = settings.checked(options)
    paths = [_locate(target, files) for target in targets or ["."]]
    folder, stored = _find_settings(paths, files)
    if is_basic(paths[0]) and "machine" not in {**stored, **given}:
        machine = basic_listing.machine_for(str(paths[0]), files.read_bytes(paths[0]))
        given = {**given, "machine": machine}
    return from_table(folder, stored, given, [] if paths[0].is_dir() else paths)


def from_table(
    folder: Path, stored: Mapping[str, Any], given: Mapping[str, Any], named: Sequence[Path] = ()
) -> Project:
    """`given` overrides `stored`, the table from `kit.toml`. `named` replaces its sources."""
    whole = _without_steps(folder, stored, given, named)
    shared = {"machine": whole.platform.name, "dialect": whole.dialect.name}
    for_stages = {key: value for key, value in given.items() if key in ("defines", "include")}
    steps = [
        _command(step)
        if "run" in step
        else _without_steps(folder, shared | _inheriting(stored, step), for_stages, ())
        for step in stored.get("step", ())
    ]
    return replace(whole, steps=steps)


def _inheriting(outer: Mapping[str, Any], inner: Mapping[str, Any]) -> dict[str, Any]:
    """A stage or a source inherits the defines and include folders of the table around it."""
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
    entries = _source_tables(folder, stored, named)
    sources = named or [folder / entry["file"] for entry in entries]
    # A stage whose source is its own output only runs rgbfix on a ROM that a step has changed.
    is_fixed_again = "rgbfix" in stored and stored.get("sources") == [stored.get("output")]
    is_step_output = is_fixed_again or (bool(stored) and not stored.get("sources"))
    platform = compatibility.choose_platform(
        merged.get("machine"), merged.get("dialect"), sources, is_step_output
    )
    dialect = platforms.dialect_named(merged.get("dialect", platform.dialect))
    own = {
        n: _inheriting(stored, entry) for n, entry in enumerate(entries) if entry.keys() - {"file"}
    }
    compatibility.check_machine(merged, platform)
    for table in merged, *own.values():
        compatibility.check_dialect(table, dialect, platform)
    if own and not dialect.has_linker and len(sources) > 1:
        raise UsageError(
            f"the dialect '{dialect.name}' assembles its sources as one text, "
            "so they must share their settings"
        )
    # A sample lives among the installed files, which are no place for its output.
    output_folder = Path() if folder.absolute().is_relative_to(samples.FOLDER) else folder
    disc = {key.removeprefix("disc-"): merged[key] for key in merged if key.startswith("disc-")}
    is_listing = is_basic(sources[0])
    is_image = is_step_output or is_listing or bool(platforms.by_target_suffix(sources[0].suffix))
    default_frames = BASIC_FRAMES if is_listing else settings.DEFAULT_FRAMES
    return Project(
        folder=folder,
        has_kit_toml=bool(stored),
        sources=sources,
        is_image=is_image,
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
        frames=stored.get("frames", default_frames),
        settings=merged,
    )


def _source_tables(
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
