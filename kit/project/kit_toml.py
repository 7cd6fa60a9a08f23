"""Finds and reads `kit.toml`."""

import os
import re
import tomllib
from collections.abc import Iterator, Mapping
from itertools import pairwise, repeat, starmap
from pathlib import Path
from typing import Any

from beamkit_asm.diagnostics import Diagnostic, describe_character
from beamkit_asm.files import Files
from beamkit_asm.source import Origin, SourceFile
from kit.errors import SettingsError
from kit.paths import real_path
from kit.project import accepted
from kit.project.settings import COMMAND, SETTINGS, SOURCE, STAGE, Setting, fault_of

FILE_NAME = "kit.toml"
ORIGIN = "origin"  # the key under which each step is given its place in the file

_HEADING = re.compile(r"\s*\[\[\s*(\w+)\s*\]\]")
_NO_SOURCE = 'name the source, as in: sources = ["main.asm"]'

Fault = tuple[str, str]  # a key, and what is wrong


def nearest_project(path: Path) -> Path | None:
    folders = Path(os.path.normpath(path.absolute())).parents
    return next((each for each in folders if (each / FILE_NAME).is_file()), None)


def read(folder: Path, files: Files) -> dict[str, Any]:
    source = files.read_text(folder / FILE_NAME)
    try:
        settings = tomllib.loads("\n".join([*source.lines, ""]))
    except tomllib.TOMLDecodeError as error:
        raise SettingsError([_syntax_error(error, source)]) from None
    except (RecursionError, ValueError):  # Python's own limits
        message = "a value in this file is nested too deeply, or has too many digits"
        raise SettingsError([Diagnostic("error", message, Origin(source, 1, 0))]) from None
    if faults := list(_faults(settings, source)):
        raise SettingsError(faults)
    for step, lines in zip(settings.get("step", ()), _lines_of("step", source), strict=False):
        step[ORIGIN] = _place_of("run" if "run" in step else "sources", source, lines)
    for table, lines in zip(settings.get("accept", ()), _lines_of("accept", source), strict=False):
        has_heading = _HEADING.match(source.lines[lines.start - 1])
        table[ORIGIN] = _place_of("at" if has_heading else "accept", source, lines)
    return settings


def _syntax_error(error: tomllib.TOMLDecodeError, source: SourceFile) -> Diagnostic:
    message, _, place = str(error).rpartition(" (at ")
    line, column = map(int, re.findall(r"\d+", place) or (len(source.lines), 1))
    line = min(line, len(source.lines))
    character = source.lines[line - 1][column - 1 : column]
    if not character.isascii():  # such as a curly quote or a no-break space, from a web page
        message = f"unexpected {describe_character(character)}"
    return Diagnostic("error", message, Origin(source, line, column - 1))


def place_of(key: str, folder: Path, files: Files) -> Origin:
    source = files.read_source(folder / FILE_NAME)
    return _place_of(key, source, _all_lines(source))


def lists(stored: dict[str, Any], folder: Path, source: Path) -> bool:
    """Whether a file is one of a project's sources."""
    return real_path(source) in [real_path(folder / each["file"]) for each in sources_in(stored)]


def sources_in(stored: Mapping[str, Any]) -> list[dict[str, Any]]:
    """Each source as a table. With no sources, the output of the steps stands for them."""
    entries = stored.get("sources") or [stored["output"]]
    return [each if isinstance(each, dict) else {"file": each} for each in entries]


def _faults(settings: dict[str, Any], source: SourceFile) -> Iterator[Diagnostic]:
    steps: list[dict[str, Any]]
    accepts: list[dict[str, Any]]
    steps, accepts = (
        [] if fault_of(key, settings.get(key)) else settings[key] for key in ("step", "accept")
    )
    for faults, lines in [
        (_in_project(settings), _all_lines(source)),
        *zip(_in_steps(steps), _lines_of("step", source), strict=False),
        *zip(map(accepted.faults_in, accepts), _lines_of("accept", source), strict=False),
    ]:
        yield from (Diagnostic("error", why, _place_of(key, source, lines)) for key, why in faults)


def _in_project(settings: dict[str, Any]) -> Iterator[Fault]:
    yield from (faults := list(_in_table(settings, SETTINGS)))
    if not (faults or settings.get("sources") or (settings.get("step") and "output" in settings)):
        yield "sources", _NO_SOURCE


def _in_steps(steps: list[dict[str, Any]]) -> Iterator[list[Fault]]:
    follows_stage = False
    for step in steps:
        if "run" in step and "sources" not in step:
            yield list(_in_table(step, COMMAND)) or list(_in_command(step, follows_stage))
        elif "run" not in step and step.get("sources"):
            follows_stage = True
            yield list(_in_table(step, STAGE))
        else:
            yield [("step", "a step needs either a command to `run`, or `sources` to assemble")]


def _in_command(step: dict[str, Any], follows_stage: bool) -> Iterator[Fault]:
    if follows_stage and "outputs" not in step:
        yield "run", "a step after a stage must list its `outputs`, or have `outputs = []`"


def _in_table(table: dict[str, Any], known: Mapping[str, Setting]) -> Iterator[Fault]:
    for key, value in table.items():
        if fault := fault_of(key, value, known):
            yield key, fault
        elif key == "sources":
            for entry in [each for each in value if isinstance(each, dict)]:
                yield from ((key, fault) for _, fault in _in_table(entry, SOURCE))
                if "file" not in entry:
                    yield key, 'a table among the sources needs a name, as in { file = "main.s" }'


def _all_lines(source: SourceFile) -> range:
    return range(1, len(source.lines) + 1)


def _lines_of(name: str, source: SourceFile) -> Iterator[range]:
    """The lines of each `[[name]]` table. An inline table may be anywhere in the file."""
    matches = enumerate(map(_HEADING.match, source.lines), 1)
    names = {number: match[1] for number, match in matches if match}
    spans = starmap(range, pairwise([*names, len(source.lines) + 1]))
    yield from (lines for lines in spans if names[lines.start] == name)
    yield from repeat(_all_lines(source))


def _place_of(key: str, source: SourceFile, lines: range) -> Origin:
    pattern = re.compile(rf"""[\s\["']*{re.escape(key)}\b""")
    numbers = (number for number in lines if pattern.match(source.lines[number - 1]))
    return Origin(source, next(numbers, lines.start), 0)
