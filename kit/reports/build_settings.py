"""A build's settings as command-line options, for the heading of a report."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from kit.project.build import Build
from kit.project.settings import OPTIONS, flag_of
from kit.project.source_files import short_name


def as_options(build: Build) -> Iterator[str]:
    """All that affect how the source is read, whether `kit.toml` or the command line gave them."""
    project = build.project
    targets = (short_name(str(path), project.folder) for path in project.sources)
    yield from (name for name in targets if Path(name).name != project.title)
    shown = {**project.settings, "machine": None, "dialect": None}
    if not project.has_source:
        shown["defines"] = None
    else:
        yield f"--dialect {project.dialect.name}"
    for key in OPTIONS:
        if shown.get(key) is not None:
            yield from (
                f"{flag_of(key)} {each}" for each in _arguments(key, shown[key], project.folder)
            )


def _arguments(key: str, value: Any, folder: Path) -> list[str]:
    kind = OPTIONS[key].kind
    if key == "defines":
        return [f"{name}={_literal(each)}" for name, each in value.items()]
    if kind.is_path:
        return [short_name(str(path), folder) for path in (value if kind.is_repeated else [value])]
    return [_literal(value)]


def _literal(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
