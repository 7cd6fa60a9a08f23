"""Keeps outside source and absolute paths out of a page that will be shared."""

import re
from collections.abc import Iterator
from pathlib import Path

from kit.paths import real_path
from kit.project import find_tests, source_files
from kit.project.build import Build

_SEPARATOR = r"[/\\]+"
_NAME = r"""[^/\\\s"']+"""
_ABSOLUTE = re.compile(r"""/[^\s\0"']+""")
_PATH_START = r"(?:(?<!\w)|(?<=-[A-Z]))"  # which may be joined to a flag, as in -I/opt


class Redactor:
    def __init__(self, build: Build) -> None:
        project = build.project
        self._folder = real_path(project.folder)
        # A `kit.toml` may come from anyone, but a source on the command line was asked for.
        named = () if find_tests.folder_of(project) else project.sources
        self._named = set(map(real_path, named))
        folders = sorted(set(_folders_of(build)), key=lambda folder: -len(folder.parts))
        known = "|".join(_pattern_of(each) for each in folders if each != each.parent) or "(?!)"
        further = f"(?:{_SEPARATOR}{_NAME}(?={_SEPARATOR}))*"
        self._folders = re.compile(f"{_PATH_START}(?:{known}){further}", re.IGNORECASE)

    def may_show(self, file: str) -> bool:
        """A link that leads out of the project is outside it."""
        path = real_path(Path(file))
        return (
            source_files.is_made_up(file)
            or path.is_relative_to(self._folder)
            or path in self._named
        )

    def without_folders(self, text: str) -> str:
        """Source, messages and settings may all spell out where a file is."""
        return self._folders.sub("\u2026", text) if "/" in text or "\\" in text else text


def _folders_of(build: Build) -> Iterator[Path]:
    """Every folder that the build looked in or was told of, and all their parents."""
    project = build.project
    values = *project.flags.values(), *project.defines.values()
    told = _ABSOLUTE.findall(" ".join(map(str, values)))
    files = *build.files.inputs, *map(Path, told)
    for folder in {Path.cwd(), project.folder, *project.include, *(each.parent for each in files)}:
        for spelling in folder.absolute(), real_path(folder):
            yield from (spelling, *spelling.parents)


def _pattern_of(folder: Path) -> str:
    """A folder at the root must have more after it, or `(a + b) /tmp` would count."""
    parts = [folder.drive, *folder.parts[1:]]
    end = rf"(?={_SEPARATOR}\w)" if len(parts) == 2 else r"(?![\w.-])"
    return _SEPARATOR.join(map(re.escape, parts)) + end
