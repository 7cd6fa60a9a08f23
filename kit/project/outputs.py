"""Which files a build writes, with their contents, and the functions that write them safely."""

import os
import stat
from collections.abc import Container, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from beamkit_asm.diagnostics import AssemblyError, Diagnostic
from beamkit_asm.errors import KitError
from beamkit_asm.formats import labels
from beamkit_asm.listing import listing
from beamkit_asm.program import SavedFile
from beamkit_asm.source import bytes_of
from kit import platforms
from kit.errors import UsageError, reading
from kit.paths import real_path
from kit.project import atomic_write
from kit.project.atomic_write import Contents
from kit.project.build import Build
from kit.project.overwrite_protection import (
    IMAGE_SUFFIXES,
    PROTECTED,
    check_not_input,
    check_replaceable,
    is_protected,
    remember,
)
from kit.project.project import Project


class DiscImage(NamedTuple):
    suffix: str
    data: bytes


def of_build(build: Build, **given: Path | None) -> dict[Path, bytes]:
    """The files to write. `given` may name any of `settings.PRODUCTS`, in place of `kit.toml`."""
    named = {**build.project.products, **{key: path for key, path in given.items() if path}}
    with reading():
        products = _of_program(build, named.get("output") or _default_output(build))
    for key, path in named.items():
        if key != "output":
            products.append((path, bytes_of(_text(build, key, path))))
    check_distinct([path for path, _ in products])
    return dict(products)


def _of_program(build: Build, output: Path | None) -> list[tuple[Path, bytes]]:
    program = build.last_stage
    if build.project.is_image:
        return [(output, _product(build, output))] if output else []
    is_beside = output is None or _is_nameless_save(build, output)
    saved = [file for file in program.files if file.assembled and (file.name or not output)]
    products = _linked_apart(build, output) + _saved_files(build, saved if is_beside else [])
    if output and (program.linked != b"" or not products):
        main = _product(build, output)
        others = [
            each for each in products if (real_path(each[0]), each[1]) != (real_path(output), main)
        ]
        return [(output, main), *others]
    return products


def _text(build: Build, key: str, path: Path) -> str:
    if key == "listing":
        return listing(build.program, build.project.platform.cycles_per_m_cycle)
    if key == "symbols":
        return labels.write(build.program, path.suffix, build.project.dialect.label_format)
    return printed_by(build)


def printed_by(build: Build, symbols: Path | None = None) -> str:
    """BeebAsm's -d and -dd print the labels if no file is named for them."""
    has_file = symbols or "symbols" in build.project.products
    return build.program.printed + ("" if has_file else build.program.label_file or "")


def check_distinct(paths: Sequence[Path | None]) -> None:
    named = [real_path(path) for path in paths if path]
    if len(set(named)) < len(named):
        raise UsageError("two outputs have the same name")


def _default_output(build: Build) -> Path | None:
    """Only BeebAsm has SAVE to name its output. Any other is named after the first source."""
    settings = build.project
    if settings.is_image or settings.dialect.names_output or not settings.platform.image_suffix:
        return None
    return settings.output_folder / (settings.sources[0].stem + settings.platform.image_suffix)


def _product(build: Build, path: Path) -> bytes:
    settings, program = build.project, build.last_stage
    suffix, platform = path.suffix.lower(), settings.platform
    if settings.is_basic and suffix != platform.basic_suffix:
        raise UsageError(
            f"on '{platform.name}', the image of BASIC is a {platform.basic_suffix} file"
        )
    if suffix in platform.conversions and suffix != settings.sources[0].suffix.lower():
        return platform.conversions[suffix](build.image())
    if settings.is_image or _is_image(settings, suffix):
        return build.image()
    if _is_nameless_save(build, path):
        return [file for file in program.files if not file.name][-1].data
    owner = platforms.by_image_suffix(suffix)
    if suffix == ".uef" or (owner and suffix != owner.native_suffix and not _is_native(settings)):
        choices = " or ".join(filter(None, [platform.image_suffix, *platform.conversions, ".bin"]))
        raise UsageError(f"the machine '{platform.name}' has no {suffix} output; try {choices}")
    is_bare = program.executable is None or (suffix == ".bin" and not _is_native(settings))
    return program.binary if is_bare else program.executable or b""


def _is_native(settings: Project) -> bool:
    """Whether the linker's flags are given. The output is then that tool's file, by any name."""
    return not settings.dialect.names_output and settings.dialect.tools[-1] in settings.flags


def _is_image(settings: Project, suffix: str) -> bool:
    is_disc = "option" in settings.disc and suffix not in (".bin", ".rom")
    return not _is_native(settings) and (is_disc or suffix == settings.platform.image_suffix)


def _is_nameless_save(build: Build, output: Path) -> bool:
    """Whether the output is the file of a SAVE with no name, as with BeebAsm's -o."""
    suffix, settings = output.suffix.lower(), build.project
    is_image = _is_image(settings, suffix) or suffix in settings.platform.conversions
    return not is_image and any(not file.name for file in build.last_stage.files)


def _saved_files(build: Build, saved: Iterable[SavedFile]) -> list[tuple[Path, bytes]]:
    """With no disc to go on, each SAVE makes a plain file, as it does in BeebAsm."""
    files: dict[Path, tuple[Path, bytes]] = {}
    for file in saved:
        path = _named_by_source(build, file.name, file)
        files[real_path(path)] = path, file.data
    return list(files.values())


def _linked_apart(build: Build, output: Path | None) -> list[tuple[Path, bytes]]:
    """The files that an ld65 configuration names, in which %O stands for the output's name."""
    products = []
    for file in build.last_stage.linked_apart:
        if "%O" not in file.name:
            products.append((_named_by_source(build, file.name, file), file.data))
        elif output:
            name = file.name.replace("%O", output.name)
            products.append((_named_by_source(build, name, file, output.parent), file.data))
        else:
            raise UsageError(f"the configuration writes '{file.name}', so the build needs -o")
    return products


def _named_by_source(build: Build, name: str, file: SavedFile, folder: Path | None = None) -> Path:
    """Checks a file name from the source. Source may be a stranger's, so the rules are strict."""
    path = (folder or build.project.output_folder / build.project.settings.get("folder", "")) / name
    folder = folder or build.project.output_folder
    if not name:
        fault = "this SAVE has no name, so the build needs -o"
    elif "\0" in name or not real_path(path).is_relative_to(real_path(folder)):
        fault = f"'{name}' is outside the project's folder"
    elif any(part.startswith(".") for part in real_path(path).relative_to(real_path(folder)).parts):
        fault = f"'{name}' is a dot file or is in a dot folder, where source may not write"
    elif (
        build.project.protects_files
        and path.is_file()
        and is_protected(real_path(path), file.data, IMAGE_SUFFIXES)
    ):
        check_not_input(path, _inputs_of(build))
        fault = f"'{name}' {PROTECTED}"
    else:
        return path
    raise AssemblyError([Diagnostic("error", fault, file.origin)])


def save_disc(image: DiscImage | None, path: Path, build: Build | None) -> None:
    """The one input that may be replaced is the image that the disc came from."""
    if image is None:
        raise UsageError("there is no disc to save: this needs the built-in Acorn filing system")
    if path.suffix.lower() != image.suffix:
        raise UsageError(f"{path} must end in {image.suffix}, as the disc's image does")
    origin = build.project.sources[0] if build and build.project.is_image else None
    _save(image.data, path, build, origin)


def save_ram(data: bytes, path: Path, build: Build | None) -> None:
    """The one input that may be replaced is the .sav that the RAM was loaded from."""
    if not data:
        raise UsageError("there is nothing to save: this needs a Game Boy cartridge with RAM")
    if path.suffix.lower() != ".sav":
        raise UsageError(f"{path} must end in .sav")
    _save(data, path, build, build.project.settings.get("sav") if build else None)


def _save(data: bytes, path: Path, build: Build | None, origin: Path | None) -> None:
    if os.access(path, os.F_OK) and not path.stat().st_mode & stat.S_IWUSR:
        raise UsageError(f"{path} is read-only, and will not be replaced")
    own = origin and origin.absolute()
    _replace({path: data}, [each for each in _inputs_of(build) if each != own])


def write(
    products: Mapping[Path, Contents], build: Build | None = None, trusted: Container[Path] = ()
) -> None:
    """Replace the files only once all are whole on disk, and never one that `build` read.

    Those that are `trusted` are a step's outputs, which may look like source.
    """
    _replace(products, _inputs_of(build), trusted)


def write_build(products: Mapping[Path, bytes], build: Build) -> None:
    """As `write`, and notes what was written, so that the next build may replace it."""
    write(products, build)
    for path, data in products.items():
        remember(real_path(path), data)


def differing(products: Mapping[Path, bytes]) -> dict[Path, bytes]:
    """The products that are not already on disk with the same bytes."""
    with reading():
        return {
            path: data
            for path, data in products.items()
            if not path.is_file() or path.read_bytes() != data
        }


def _inputs_of(build: Build | None) -> list[Path]:
    read = build.files.inputs.items() if build else ()
    return [path for path, data in read if data is not None]


def _replace(
    products: Mapping[Path, Contents], inputs: Sequence[Path], trusted: Container[Path] = ()
) -> None:
    for path, data in products.items():
        try:
            if path not in trusted:
                check_replaceable(path, data, inputs)
        except OSError as error:
            raise KitError(f"cannot write {path}: {error.strerror}") from None
    atomic_write.replace(products)
