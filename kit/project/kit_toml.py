"""Finds and reads `kit.toml`."""

import os
import re
import tomllib
from pathlib import Path
from typing import Any

from beamkit_asm.diagnostics import Diagnostic
from beamkit_asm.files import Files
from beamkit_asm.source import Origin, SourceFile
from kit.errors import SettingsError
from kit.paths import real_path
from kit.project.settings import fault_of

FILE_NAME = "kit.toml"


def nearest_project(path: Path) -> Path | None:
    folders = Path(os.path.normpath(path.absolute())).parents
    return next((each for each in folders if (each / FILE_NAME).is_file()), None)


def read(folder: Path, files: Files) -> dict[str, Any]:
    source = files.read_source(folder / FILE_NAME)
    try:
        settings = tomllib.loads("\n".join([*source.lines, ""]))
    except tomllib.TOMLDecodeError as error:
        message, _, place = str(error).rpartition(" (at ")
        line, column = map(int, re.findall(r"\d+", place) or (len(source.lines), 1))
        origin = Origin(source, min(line, len(source.lines)), column - 1)
        raise SettingsError([Diagnostic("error", message, origin)]) from None
    except (RecursionError, ValueError):  # Python's own limits
        message = "a value in this file is nested too deeply, or has too many digits"
        raise SettingsError([Diagnostic("error", message, Origin(source, 1, 0))]) from None
    faults = [
        Diagnostic("error", fault, _place_of(key, source))
        for key, value in settings.items()
        if (fault := fault_of(key, value))
    ]
    if not faults and not settings.get("sources"):
        message = 'name the source, as in: sources = ["main.asm"]'
        faults.append(Diagnostic("error", message, _place_of("sources", source)))
    if faults:
        raise SettingsError(faults)
    return settings


def lists(stored: dict[str, Any], folder: Path, source: Path) -> bool:
    return real_path(source) in [real_path(folder / name) for name in stored["sources"]]


def _place_of(key: str, source: SourceFile) -> Origin:
    pattern = re.compile(rf"""[\s\["']*{re.escape(key)}\b""")
    numbers = (number for number, line in enumerate(source.lines, 1) if pattern.match(line))
    return Origin(source, next(numbers, 1), 0)
