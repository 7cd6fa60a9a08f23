"""What the kit writes to disk, and the care that it takes not to lose anything there."""

import os
import stat
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from beamkit_asm.diagnostics import AssemblyError, Diagnostic
from beamkit_asm.errors import KitError
from beamkit_asm.formats import labels
from beamkit_asm.listing import listing
from beamkit_asm.program import SavedFile
from kit.errors import UsageError, reading
from kit.paths import real_path
from kit.project.atomic_write import AtomicWriter
from kit.project.build import Build
from kit.project.overwrite_protection import (
    IMAGE_SUFFIXES,
    OUTPUT_SUFFIXES,
    VERSION_CONTROL,
    is_protected,
    remember,
)

Contents = bytes | Iterable[bytes]  # a long file is made as it is written

_PROTECTED = "looks like source, a test or settings, and will not be overwritten"
_IF_OUTPUT = "If it is an old output, delete it"


class DiscImage(NamedTuple):
    suffix: str
    data: bytes


def of_build(
    build: Build, output: Path | None, listing_path: Path | None, symbols_path: Path | None
) -> dict[Path, bytes]:
    platform = build.project.platform
    output = output or build.project.output or _default_output(build)
    with reading():
        products = _linked_apart(build, output) + ([] if output else _saved_files(build))
    if output and (build.program.linked != b"" or not products):
        main = _product(build, output)
        products = [
            each for each in products if (real_path(each[0]), each[1]) != (real_path(output), main)
        ]
        products.insert(0, (output, main))
    if listing_path:
        text = listing(build.program, platform.clocks_per_m_cycle)
        products.append((listing_path, text.encode(errors="surrogateescape")))
    if symbols_path:
        text = labels.write(build.program, symbols_path.suffix, build.project.dialect.label_format)
        products.append((symbols_path, text.encode(errors="surrogateescape")))
    check_distinct([path for path, _ in products])
    return dict(products)


def check_distinct(paths: Sequence[Path | None]) -> None:
    named = [real_path(path) for path in paths if path]
    if len(set(named)) < len(named):
        raise UsageError("two outputs have the same name")


def _default_output(build: Build) -> Path | None:
    """Only BeebAsm has SAVE to name its output. Any other is named after the first source."""
    settings = build.project
    if settings.dialect.names_output or not settings.platform.image_suffix:
        return None
    return settings.output_folder / (settings.sources[0].stem + settings.platform.image_suffix)


def _product(build: Build, path: Path) -> bytes:
    suffix, image_suffix = path.suffix.lower(), build.project.platform.image_suffix
    conversions = build.project.platform.conversions
    if suffix == ".bin":
        return build.program.binary
    if suffix == image_suffix:
        return build.image()
    if suffix in conversions:
        return conversions[suffix](build.image())
    choices = " or ".join(filter(None, [image_suffix, *conversions, ".bin"]))
    raise UsageError(f"the extension of {path} picks its format, and must be {choices}")


def _saved_files(build: Build) -> list[tuple[Path, bytes]]:
    """With no disc to go on, each SAVE makes a plain file, as it does in BeebAsm."""
    files: dict[Path, tuple[Path, bytes]] = {}
    for file in filter(attrgetter("assembled"), build.program.files):
        path = _named_by_source(build, file.name, file)
        files[real_path(path)] = path, file.data
    return list(files.values())


def _linked_apart(build: Build, output: Path | None) -> list[tuple[Path, bytes]]:
    """The files that an ld65 configuration names, in which %O stands for the output's name."""
    products = []
    for file in build.program.linked_apart:
        if "%O" not in file.name:
            products.append((_named_by_source(build, file.name, file), file.data))
        elif output:
            name = file.name.replace("%O", output.name)
            products.append((_named_by_source(build, name, file, output.parent), file.data))
        else:
            raise UsageError(f"the configuration writes '{file.name}', so the build needs -o")
    return products


def _named_by_source(build: Build, name: str, file: SavedFile, folder: Path | None = None) -> Path:
    """Source may be someone else's, so what it names is held to more than what the user does."""
    folder = folder or build.project.output_folder
    path = folder / name
    if not name:
        fault = "this SAVE has no name, so the build needs -o"
    elif "\0" in name or not real_path(path).is_relative_to(real_path(folder)):
        fault = f"'{name}' is outside the project's folder"
    elif any(part.startswith(".") for part in real_path(path).relative_to(real_path(folder)).parts):
        fault = f"'{name}' is a dot file or is in a dot folder, where source may not write"
    elif path.is_file() and is_protected(real_path(path), file.data, IMAGE_SUFFIXES):
        _check_not_input(path, _inputs_of(build))
        fault = f"'{name}' {_PROTECTED}. {_IF_OUTPUT}"
    else:
        return path
    raise AssemblyError([Diagnostic("error", fault, file.origin)])


def save_disc(image: DiscImage | None, path: Path, build: Build | None) -> None:
    """The one input that may be replaced is the image that the disc came from."""
    if image is None:
        raise UsageError("there is no disc to save: that takes the built-in Acorn filing system")
    if path.suffix.lower() != image.suffix:
        raise UsageError(f"{path} must end in {image.suffix}, as the disc's image does")
    if os.access(path, os.F_OK) and not path.stat().st_mode & stat.S_IWUSR:
        raise UsageError(f"{path} is read-only, and will not be replaced")
    origin = build.project.sources[0].absolute() if build and build.project.is_image else None
    _replace({path: image.data}, [each for each in _inputs_of(build) if each != origin])


def write(products: Mapping[Path, Contents], build: Build | None = None) -> None:
    """Replace the files only once all are whole on disk, and never one that `build` read."""
    _replace(products, _inputs_of(build))


def write_build(products: Mapping[Path, bytes], build: Build) -> None:
    """As `write`, and notes what the source named, so that the next build may replace it."""
    write(products, build)
    named = {file.data for file in (*build.program.files, *build.program.linked_apart)}
    for path, data in products.items():
        if data in named:
            remember(real_path(path), data)


def _inputs_of(build: Build | None) -> list[Path]:
    read = build.files.inputs.items() if build else ()
    return [path for path, data in read if data is not None]


def _check_not_input(path: Path, inputs: Sequence[Path]) -> None:
    """Names are not compared, since some file systems take MAIN.ASM for main.asm."""
    status = path.stat()
    for each in inputs:
        with suppress(OSError):  # it may have gone since the build
            if os.path.samestat(status, each.stat()):
                raise UsageError(f"{path} is an input to the build, and will not be overwritten")


def _check_replaceable(path: Path, data: Contents, inputs: Sequence[Path]) -> None:
    target = real_path(path)
    if VERSION_CONTROL.intersection(map(str.lower, target.parts)):
        raise UsageError(f"{path} belongs to version control, and will not be written")
    if not target.exists():
        return
    if not target.is_file():
        raise UsageError(f"{path} is not a plain file, and will not be replaced")
    _check_not_input(path, inputs)
    # A link's name says nothing of what it leads to.
    suffixes = OUTPUT_SUFFIXES & {path.suffix.lower()}
    if is_protected(target, data if isinstance(data, bytes) else b"", suffixes):
        raise UsageError(f"{path} {_PROTECTED}. {_IF_OUTPUT}")


def _replace(products: Mapping[Path, Contents], inputs: Sequence[Path]) -> None:
    try:
        with AtomicWriter() as writer:
            for path, data in products.items():
                _check_replaceable(path, data, inputs)
            for path, data in products.items():
                writer.add(real_path(path), [data] if isinstance(data, bytes) else data)
            for path in products:
                writer.commit(real_path(path))
    except OSError as error:
        raise KitError(f"cannot write {path}: {error.strerror}") from None
