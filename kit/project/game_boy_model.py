"""Which Game Boy a project is for, if it does not say: the one that its ROM's header asks for."""

from collections.abc import Callable
from pathlib import Path

from beamkit_asm.formats import gb
from kit.platforms import GAME_BOY, GAME_BOY_COLOR, Platform
from kit.project.build import Build
from kit.project.project import Project

_last_chosen: dict[Path, Platform] = {}  # by the first source, so that a rebuild is done only once


def built_for_its_header(settings: Project, build: Callable[[Project], Build]) -> Build:
    """Builds for the console chosen last time, and again if the header asks for the other.

    The two have different banks of RAM, so the link differs.
    """
    if settings.platform != GAME_BOY or settings.settings.get("machine"):
        return build(settings)
    source = settings.sources[0].absolute()
    built = build(settings.with_stages(platform=_last_chosen.get(source, GAME_BOY)))
    wanted = _last_chosen[source] = GAME_BOY_COLOR if _uses_color(built) else GAME_BOY
    return (
        built if wanted == built.project.platform else build(settings.with_stages(platform=wanted))
    )


def _uses_color(built: Build) -> bool:
    program = built.last_stage
    is_image = built.project.is_image
    return gb.uses_color(built.image() if is_image else program.executable or program.binary)
