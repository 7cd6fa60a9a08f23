"""Finds the command that builds the current folder, when the user has named none."""

import re
import shlex
from pathlib import Path

from kit.errors import UsageError, reading
from kit.learning import batch_files
from kit.learning.tool_calls import tool_named

_MAKEFILES = "GNUmakefile", "makefile", "Makefile"
_USUAL_SCRIPTS = "build.sh", "make.sh", "build.bat", "make.bat", "build.cmd", "make.cmd"
_BYTES_READ = 1 << 16  # of a file that may be a script
_SHELL_SCRIPT = re.compile(r"#!.*\b(?:ba|da)?sh\b")
_STARTS_PROGRAMS = re.compile(r"\bsubprocess\b|\bos\.system\b")
_ONLY_TEXT = re.compile(r"(?i)[\s@]*(?:#|::|rem\b|echo\b[^&|;]*$)")
_WORD = re.compile(r"""[^\s"'`=,;&|()\[\]@]+""")
_ARGUMENT = re.compile(r"%(?:~[a-z]*)?[1-9]|\$[1-9]|\$\{[1-9]\}")


def usual() -> list[str]:
    with reading():
        files = sorted(filter(Path.is_file, Path().iterdir()))
    if any(path.name in _MAKEFILES for path in files):
        return ["make"]
    present = {path.name.lower(): path.name for path in files}
    if named := [present[name] for name in _USUAL_SCRIPTS if name in present]:
        return named[:1]
    return _only_script(files)


def _only_script(files: list[Path]) -> list[str]:
    """A script that passes an argument to the assembler cannot be run without the user's help."""
    complete, incomplete = [], []
    for path in files:
        command, text = _as_script(path)
        calls = list(filter(_names_assembler, text.splitlines()))
        if calls and all(map(_ARGUMENT.search, calls)):
            incomplete.append([*command, "ARGUMENT"])
        elif calls:
            complete.append(command)
    if len(complete) == 1:
        return complete[0]
    if choices := complete + incomplete:
        lines = "".join(f"\n  kit init -- {shlex.join(each)}" for each in choices)
        raise UsageError(f"there is no Makefile here, so name the script that builds:{lines}")
    raise UsageError(
        "there is no Makefile here, and no script that calls an assembler, so name the build's "
        "command, as in: kit init -- mads game.asm -o:game.xex"
    )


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


def _names_assembler(line: str) -> bool:
    return not _ONLY_TEXT.match(line) and any(map(tool_named, _WORD.findall(line)))
