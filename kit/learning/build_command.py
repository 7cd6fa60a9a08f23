"""Finds the command that builds the current folder, when the user has named none."""

import os
import re
import shlex
from collections.abc import Iterator
from itertools import filterfalse
from pathlib import Path

from kit.errors import UsageError, reading
from kit.learning import batch_files
from kit.learning.tool_calls import tool_named

MAKEFILES = "GNUmakefile", "makefile", "Makefile"
_USUAL_SCRIPTS = "build.sh", "make.sh", "build.bat", "make.bat", "build.cmd", "make.cmd"
_PLACEHOLDER = "ARGUMENT"  # for what a script passes on to the assembler
_MOST_LISTED = 8
_BYTES_READ = 1 << 16  # of a file that may be a script
_SHELL_SCRIPT = re.compile(r"#!.*\b(?:ba|da)?sh\b")
_STARTS_PROGRAMS = re.compile(r"\bsubprocess\b|\bos\.system\b")
_ONLY_TEXT = re.compile(r"(?i)[\s@]*(?:#|::|rem\b|echo\b[^&|;]*$)")
_WORD = re.compile(r"""[^\s"'`=,;&|()\[\]@]+""")
_SOURCE = re.compile(r"(?i)[\w*]\.(?:asm|asx|a65|s|6502|z80)\b")
_ARGUMENT = re.compile(r"%(?:~[a-z]*)?[1-9]|\$[1-9]|\$\{[1-9]\}")


def usual() -> list[str]:
    present = {path.name.lower(): path.name for path in _files_in(Path())}
    if _has_makefile(Path()):
        return ["make"]
    if named := [present[name] for name in _USUAL_SCRIPTS if name in present]:
        return named[:1]
    scripts = list(_scripts_in(Path()))
    complete = [command for command in scripts if _PLACEHOLDER not in command]
    if len(complete) == 1:
        return complete[0]
    if choices := sorted(scripts, key=complete.__contains__, reverse=True) or list(
        _in_subfolders()
    ):
        lines = " or ".join(f"`kit init -- {shlex.join(each)}`" for each in choices[:_MOST_LISTED])
        raise UsageError(f"there is no Makefile here, so name the build's command: {lines}")
    raise UsageError(
        "there is no Makefile here, and no script that calls an assembler, so name the build's "
        "command, as in: kit init -- mads game.asm -o:game.xex"
    )


def _files_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*") if os.access(path, os.R_OK) and path.is_file())


def _has_makefile(folder: Path) -> bool:
    return any(path.name in MAKEFILES for path in _files_in(folder))


def _scripts_in(folder: Path) -> Iterator[list[str]]:
    """The command for each script that calls an assembler, as typed in that folder."""
    for path in _files_in(folder):
        command, text = _as_script(path)
        code = "\n".join(filterfalse(_ONLY_TEXT.match, text.splitlines()))
        if any(map(tool_named, _WORD.findall(code))):
            needs_argument = _ARGUMENT.search(code) and not _SOURCE.search(_ARGUMENT.sub(" ", code))
            yield [*command, _PLACEHOLDER] if needs_argument else command


def _in_subfolders() -> Iterator[list[str]]:
    """These are only suggested, since they may build a tool or a test."""
    for folder in sorted(Path().glob("[!.]*/")):
        if _has_makefile(folder):
            yield ["make", "-C", folder.name]
            continue
        for first, *others in _scripts_in(folder):
            if first.lower().endswith(batch_files.SUFFIXES):  # which is run in its own folder
                yield [f"{folder.name}/{first}", *others]
            else:
                command = ["bash"] * first.lower().endswith(".sh") + [first, *others]
                yield [f"cd {shlex.quote(folder.name)} && {shlex.join(command)}"]


def _as_script(path: Path) -> tuple[list[str], str]:
    """The command that runs a file, and its text. Both are empty if it is not a script."""
    suffix = path.suffix.lower()
    if suffix not in ("", ".py", ".sh", *batch_files.SUFFIXES):
        return [], ""
    with reading(), path.open("rb") as file:
        text = file.read(_BYTES_READ).removeprefix(b"\xef\xbb\xbf").decode("latin-1")
    if suffix == ".py":
        return (["python3", path.name], text) if _STARTS_PROGRAMS.search(text) else ([], "")
    if suffix:
        return [path.name], text
    return (["bash", path.name], text) if _SHELL_SCRIPT.match(text) else ([], "")
