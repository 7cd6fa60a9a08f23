"""Finds files whatever the case of their names, as Windows and macOS do.

A search is one of a build's inputs, so that caches and watchers notice a new match. It is listed as
a file that no disk has, whose contents are the paths that match.
"""

import os
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote, unquote

_SEARCH = "<any case>"


def search_for(folder: Path, name: str) -> Path:
    return folder / (_SEARCH + quote(name, safe="", errors="surrogateescape"))


def is_search(path: Path) -> bool:
    return path.name.startswith(_SEARCH)


def result_of(search: Path) -> bytes:
    name = unquote(search.name.removeprefix(_SEARCH), errors="surrogateescape")
    return b"\0".join(map(bytes, matches(search.parent.absolute(), name)))


def matches(folder: Path, name: str) -> list[Path]:
    """The files that `folder / name` could be, if `name` were in another case."""
    found = [folder]
    for part in Path(name).parts:
        found = [each / entry for each in found for entry in _entries_like(part, each)]
        found = list({os.path.realpath(each): each for each in found}.values())
    return list(filter(os.path.isfile, found))


def _entries_like(part: str, folder: Path) -> list[str]:
    if part in ("..", Path(part).anchor):
        return [part]
    with suppress(OSError):
        return sorted(each for each in os.listdir(folder) if each.lower() == part.lower())  # noqa: PTH208
    return []
