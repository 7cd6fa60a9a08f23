"""The commands that a `[[step]]` stands for, and the files that its patterns match."""

import glob
import os
import re
import shlex
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from pathlib import Path

from beamkit_asm.diagnostics import AssemblyError, Diagnostic
from beamkit_asm.source import Origin

PLACEHOLDER = re.compile(r"\{(file|stem|name)\}")
_ESCAPE = re.compile(r"\[([*?[])\]")
# The shell gets a file's name from its environment, where no character of it is code.
_VARIABLE = '"%{}%"' if os.name == "nt" else '"${{{}}}"'


@dataclass(frozen=True)
class Command:
    """Its patterns start from the project's folder, wherever it runs."""

    run: str | Sequence[str]  # a line for the shell, or a program and its arguments
    inputs: Sequence[str] | None  # if None, the files that it names and the stages' outputs
    outputs: Sequence[str]
    each: Sequence[str] | None = None
    folder: str = "."
    origin: Origin | None = None
    variables: Mapping[str, str] = field(default_factory=dict)

    def __str__(self) -> str:
        text = self.run if isinstance(self.run, str) else shlex.join(self.run)
        for name, value in self.variables.items():
            text = text.replace(_VARIABLE.format(name), shlex.quote(value))
        return " ".join(text.split())

    def for_file(self, file: str) -> "Command":
        in_patterns = {key: glob.escape(value) for key, value in parts_of(file).items()}
        parts = parts_of(relative(Path(file), Path(self.folder)))
        # To a command, a name that starts with a dash would be an option.
        parts |= {key: f"./{parts[key]}" for key in ("file", "stem") if parts[key][0] == "-"}
        names = {key: f"KIT_{key.upper()}" for key in parts}
        if isinstance(self.run, str):
            run: str | list[str] = _filled(self.run, {k: _VARIABLE.format(names[k]) for k in parts})
        else:
            run = [_filled(word, parts) for word in self.run]
        return replace(
            self,
            run=run,
            inputs=[_filled(each, in_patterns) for each in ("{file}", *(self.inputs or ()))],
            outputs=[_filled(each, in_patterns) for each in self.outputs],
            each=None,
            variables={names[key]: value for key, value in parts.items()},
        )

    def error(self, fault: str, output: str = "") -> AssemblyError:
        return AssemblyError(
            [Diagnostic("error", f"the step `{self}` {fault}", self.origin, output)]
        )


def parts_of(file: str) -> dict[str, str]:
    stem = os.path.splitext(file)[0]  # noqa: PTH122, as there may be thousands
    return {"file": file, "stem": stem, "name": stem.rpartition("/")[2]}


def _filled(text: str, parts: Mapping[str, str]) -> str:
    return PLACEHOLDER.sub(lambda found: parts[found[1]], text)


def files_named_in(run: str | Sequence[str], folder: Path) -> Iterator[Path]:
    with suppress(ValueError):  # an unclosed quote is for the shell to complain of
        # On Windows a backslash is between folders, and `shlex` would take it for an escape.
        for word in shlex.split(run.replace(os.sep, "/")) if isinstance(run, str) else run:
            if os.path.isfile(folder / word):  # noqa: PTH113, which no word makes raise
                yield folder / word


def on_disk(pattern: str, folder: Path) -> list[Path]:
    """A name such as `tiles[1].png` is taken as it is, if there is such a file."""
    if os.path.isfile(path := normal(folder / pattern)):  # noqa: PTH113
        return [path]
    pattern += "/**" * os.path.isdir(path)  # noqa: PTH112
    found = glob.glob(pattern, root_dir=folder, recursive=True)  # noqa: PTH207
    return sorted(filter(Path.is_file, (normal(folder / name) for name in found)))


def among(paths: Collection[Path], pattern: str, folder: Path) -> list[Path]:
    """As `on_disk`, for files that need not be there."""
    if not paths:
        return []
    if (whole := normal(folder / pattern)) in paths:
        return [whole]
    if not glob.has_magic(pattern):
        return [path for path in paths if str(path).startswith(f"{whole}{os.sep}")]
    parts = normal(glob.escape(str(folder)) / Path(pattern)).parts
    return [path for path in paths if _matches(path.parts, parts)]


def _matches(names: Sequence[str], parts: Sequence[str]) -> bool:
    if not names or not parts:
        return not names and parts in ((), ("**",))
    if parts[0] == "**":
        return _matches(names, parts[1:]) or _matches(names[1:], parts)
    return fnmatchcase(names[0], parts[0]) and _matches(names[1:], parts[1:])


def is_plain(pattern: str) -> bool:
    """Whether it can match only one name."""
    return not glob.has_magic(_ESCAPE.sub("", pattern))


def unescaped(pattern: str) -> str:
    return _ESCAPE.sub(r"\1", pattern)


def relative(path: Path, folder: Path) -> str:
    return Path(os.path.relpath(path, folder)).as_posix()


def normal(path: Path) -> Path:
    return Path(os.path.abspath(path))  # noqa: PTH100, which unlike `resolve` needs no disk
