"""Compares a machine's picture with one that was saved."""

import os
from contextlib import suppress
from pathlib import Path

import numpy as np
from PIL import Image

from beamkit_emu.state import Bytes
from kit import png
from kit.errors import UsageError
from kit.machine.machine import Machine
from kit.project import outputs
from kit.testing import stored

DIFFERENCE_SUFFIX = ".diff.png"
HOW_TO_UPDATE = "run `pytest --update-screens`, or pass update=True"


def assert_screen(
    machine: Machine | Bytes, file: str | os.PathLike[str], *, update: bool = False
) -> None:
    """Fail unless `machine.screen`, or an array like it, is the picture in a PNG file.

    Under pytest, a relative path starts from the test's file. With `update`, the file is written.
    """
    __tracebackhide__ = True
    policy = stored.policy("update_screens", update)
    path, actual = _checked_name(policy.folder / file), _picture_of(machine)
    if policy.update:
        _update(path, actual)
    if not path.exists():
        raise AssertionError(f"{path} does not exist. To create it, {HOW_TO_UPDATE}.")
    expected, difference_path = _read(path), path.with_suffix(DIFFERENCE_SUFFIX)
    policy.remove_differences(difference_path)
    if fault := _fault(expected, actual, path):
        difference = {difference_path: png.encode(png.comparison(expected, actual))}
        saved = policy.save_differences(
            difference, "Expected, actual and their difference, side by side"
        )
        raise AssertionError(f"{fault}\n{saved}If the new picture is right, {HOW_TO_UPDATE}.")


def _checked_name(path: Path) -> Path:
    if path.suffix.lower() != ".png":
        raise UsageError(f"the name of an expected picture must end in .png, unlike {path}")
    if path.name.lower().endswith(DIFFERENCE_SUFFIX):
        raise UsageError(f"names that end in {DIFFERENCE_SUFFIX} are kept for difference images")
    return path


def _picture_of(machine: Machine | Bytes) -> Bytes:
    picture = getattr(machine, "screen", machine)
    is_picture = isinstance(picture, np.ndarray) and picture.shape[2:] == (3,) and picture.size
    if not is_picture or np.asarray(picture).dtype != np.uint8:
        raise UsageError("assert_screen takes a machine, or a uint8 array of height, width and RGB")
    return np.asarray(picture)


def _read(path: Path) -> Bytes:
    __tracebackhide__ = True
    try:
        with Image.open(path) as image:
            return np.asarray(image.convert("RGB"))
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
        message = f"{path} cannot be read as a picture. To replace it, {HOW_TO_UPDATE}."
        raise AssertionError(message) from None


def _update(path: Path, actual: Bytes) -> None:
    """A file that is right already keeps its bytes, so that version control sees no change."""
    with suppress(AssertionError):
        if not _fault(_read(path), actual, path):
            return
    outputs.write({path: png.encode(actual)})


def _fault(expected: Bytes, actual: Bytes, path: Path) -> str | None:
    if expected.shape != actual.shape:
        sizes = [f"{each.shape[1]} wide and {each.shape[0]} high" for each in (actual, expected)]
        return f"the screen is {sizes[0]}, but {path.name} is {sizes[1]}"
    rows, columns = (expected != actual).any(axis=2).nonzero()
    if not len(rows):
        return None
    return (
        f"the screen differs from {path.name} in {len(rows):,} of {actual.size // 3:,} pixels, "
        f"in rows {rows.min()}-{rows.max()} and columns {columns.min()}-{columns.max()}"
    )
