"""The settings that made a build what it is, as the options that would set them."""

import json
from collections.abc import Iterator
from pathlib import PurePath

from kit.project.build import Build
from kit.project.source_files import short_name


def as_options(build: Build) -> Iterator[str]:
    """Source can be read rightly only with these in mind, whether or not `kit.toml` gave them."""
    project, disc = build.project, build.project.disc
    targets = (short_name(str(path), build) for path in project.sources)
    yield from (name for name in targets if PurePath(name).name != project.title)
    if not project.is_image:
        yield f"--dialect {project.dialect}"
        yield from (f"-D {name}={_literal(value)}" for name, value in project.defines.items())
    files = {
        "-I": project.include,
        "--link-config": [project.link_config],
        "--labels": [project.labels],
        "--rom": project.roms,
    }
    for option, paths in files.items():
        yield from (f"{option} {short_name(str(path), build)}" for path in paths if path)
    values = {
        **project.flags,
        "boot": project.boot,
        "disc-title": disc.title,
        "disc-option": disc.option,
        "disc-cycle": disc.cycle,
    }
    yield from (f"--{key} {_literal(value)}" for key, value in values.items() if value is not None)
    if disc.base:
        yield "--disc-base \u2026"


def _literal(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
