"""What the kit writes to disk, and the care that it takes not to lose anything there."""

import io
import os
import stat
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from beamkit_asm.diagnostics import AssemblyError, Diagnostic
from beamkit_asm.errors import KitError
from beamkit_asm.formats import labels
from beamkit_asm.listing import listing
from kit.build import Build
from kit.errors import UsageError
from kit.paths import real

if TYPE_CHECKING:
    from beamkit_emu.state import Bytes
    from kit.firmware import DiscImage

Contents = bytes | Iterable[bytes]  # a long file is made as it is written

SOURCE_SUFFIXES = ".asm", ".s", ".6502", ".inc", ".z80", ".sm83", ".py", ".toml"


def of_build(
    build: Build, output: Path | None, listing_path: Path | None, symbols_path: Path | None
) -> dict[Path, bytes]:
    platform = build.project.platform
    output = output or build.project.output or _default_output(build)
    products = [(output, _product(build, output))] if output else _saved_files(build)
    if listing_path:
        text = listing(build.program, platform.clocks_per_m_cycle)
        products.append((listing_path, text.encode(errors="surrogateescape")))
    if symbols_path:
        text = labels.write(build.program, symbols_path.suffix, build.project.dialect)
        products.append((symbols_path, text.encode(errors="surrogateescape")))
    for path in filter(None, [listing_path, symbols_path]):
        if real(path).suffix.lower() in SOURCE_SUFFIXES and os.path.lexists(path):
            raise UsageError(f"{path} looks like source, and will not be overwritten")
    if len({real(path) for path, _ in products}) < len(products):
        raise UsageError("two outputs have the same name")
    return dict(products)


def _default_output(build: Build) -> Path | None:
    """Only BeebAsm has SAVE to name its output. Any other is named after the first source."""
    settings = build.project
    if settings.dialect == "beebasm" or not settings.platform.image_suffix:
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
    folder = build.project.output_folder
    files: dict[Path, bytes] = {}
    for file in build.program.files:
        path = folder / file.name
        if not file.name:
            fault = "this SAVE has no name, so the build needs -o"
        elif "\0" in file.name or not real(path).is_relative_to(real(folder)):
            fault = f"'{file.name}' is outside the project's folder"
        else:
            files |= {path: file.data} if file.assembled else {}
            continue
        raise AssemblyError([Diagnostic("error", fault, file.origin)])
    return list(files.items())


def save_disc(image: "DiscImage | None", path: Path, build: Build | None) -> None:
    """The one input that may be replaced is the image that the disc came from."""
    if image is None:
        raise UsageError("there is no disc to save: that takes the built-in Acorn filing system")
    if path.suffix.lower() != image.suffix:
        raise UsageError(f"{path} must end in {image.suffix}, as the disc's image does")
    if os.access(path, os.F_OK) and not path.stat().st_mode & stat.S_IWUSR:
        raise UsageError(f"{path} is read-only, and will not be replaced")
    origin = build.project.sources[0].absolute() if build and build.project.is_image else None
    _replace({path: image.data}, [each for each in _inputs_of(build) if each != origin])


def png(picture: "Bytes") -> bytes:
    from PIL import Image

    buffer = io.BytesIO()
    Image.fromarray(picture).save(buffer, "PNG", compress_level=1)
    return buffer.getvalue()


def write(products: Mapping[Path, Contents], build: Build | None = None) -> None:
    """Replace the files only once all are whole on disk, and never one that `build` read."""
    _replace(products, _inputs_of(build))


def _inputs_of(build: Build | None) -> list[Path]:
    read = build.files.inputs.items() if build else ()
    return [path for path, data in read if data is not None and path.exists()]


def _check_replaceable(path: Path, target: Path, inputs: Sequence[Path]) -> None:
    """Names are not compared, since some file systems take MAIN.ASM for main.asm."""
    if not target.is_file():
        raise UsageError(f"{path} is not a plain file, and will not be replaced")
    if any(map(target.samefile, inputs)):
        raise UsageError(f"{path} is an input to the build, and will not be overwritten")


def _replace(products: Mapping[Path, Contents], inputs: Sequence[Path]) -> None:
    staged: dict[Path, Path] = {}
    try:
        for path, data in products.items():
            target = real(path)
            if target.exists():
                _check_replaceable(path, target, inputs)
            target.parent.mkdir(parents=True, exist_ok=True)
            staged[target] = target.with_name(f".kit-{os.getpid()}-{len(staged)}.tmp")
            with staged[target].open("wb") as file:
                file.writelines([data] if isinstance(data, bytes) else data)
        for path, temporary in staged.items():
            temporary.replace(path)
    except OSError as error:
        raise KitError(f"cannot write {path}: {error.strerror}") from None
    finally:
        for temporary in staged.values():
            with suppress(OSError):
                temporary.unlink()
