"""One build of a project: its program, and the image that a machine boots."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from beamkit_asm import defines
from beamkit_asm.core.flags import flags_of
from beamkit_asm.core.job import FlagError, Target
from beamkit_asm.files import Files
from beamkit_asm.formats import ssd
from beamkit_asm.program import Program
from beamkit_asm.source import Origin
from beamkit_asm.workspace import Result, Workspace
from kit.errors import UsageError, errors_about
from kit.platforms.images import basic_listing
from kit.project.label_file import with_labels
from kit.project.project import Project

PROJECTS_KEPT = 4


@dataclass(frozen=True)
class Build:
    project: Project
    program: Program  # all stages joined. For a bare image, only its labels.
    last_stage: Program
    files: Files
    roms: Mapping[Path, bytes]
    disc: Mapping[str, Any]  # the keywords of `acorn_disc.make`, on a machine that has one
    saved_ram: bytes | None = None  # a cartridge's, from the setting `sav`

    def require_effect(self, names: Iterable[str] | None, result: str = "") -> None:
        """A test that sets a define must not pass because nothing read it."""
        for warning in filter(None, map(self.program.idle_defines.get, names or ())):
            parts = warning.origin, result, warning.message
            raise UsageError(": ".join(map(str, filter(None, parts))))

    @cached_property
    def basic(self) -> basic_listing.Listing | bytes:
        """A project that is a BASIC program: its lines, or its bytes if it is tokenised."""
        data = self.files.read_bytes(path := self.project.sources[0])
        return basic_listing.read(str(path), data) if basic_listing.is_text(data) else data

    @property
    def basic_lines(self) -> dict[int, Origin]:
        listing = self.basic if self.project.is_basic else b""
        return {} if isinstance(listing, bytes) else {n: listing[n].origin for n in listing}

    def image(self) -> bytes:
        settings = self.project
        if settings.is_basic and settings.platform.make_basic_image:
            is_tokenised = isinstance(self.basic, bytes)  # a listing's errors name their own lines
            with errors_about(settings.sources[0]) if is_tokenised else nullcontext():
                return settings.platform.make_basic_image(self.basic)
        if settings.is_image:
            image = self.files.read_bytes(settings.sources[0])
            return (
                _with_header(image, settings, self.files) if "rgbfix" in settings.flags else image
            )
        if settings.platform.make_image is None:
            raise UsageError(f"the machine '{settings.platform.name}' has no image format")
        return settings.platform.make_image(self.last_stage, **self.disc)


def of_project(settings: Project, files: Files, is_cancelled: Callable[[], bool] = bool) -> Build:
    """Builds a project or a stage, without running its steps."""
    if settings.is_image:
        program = _of_image(settings, files)
    else:
        program = result_of(settings, files, is_cancelled=is_cancelled).require_program()
    return of_program(settings, files, program)


def of_program(settings: Project, files: Files, program: Program) -> Build:
    if settings.labels:
        program = with_labels(program, settings.labels, files, settings)
    roms = {path: files.read_bytes(path) for path in settings.roms}
    saved_ram = files.read_bytes(path) if (path := settings.settings.get("sav")) else None
    disc = _disc_settings(settings, files)
    built = Build(settings, program, program, files, roms, disc, saved_ram)
    if settings.is_basic:
        built.image()  # for its errors
    return built


def _with_header(rom: bytes, settings: Project, files: Files) -> bytes:
    """A build may run rgbfix again, after a command has changed the ROM."""
    from beamkit_asm.dialects.rgbds import header

    flags = flags_of("rgbfix", settings.flags)
    logo = flags.last("-L")
    return header.fixed(rom, flags, files.read_bytes(files.find(logo)) if logo else None)


def _disc_settings(settings: Project, files: Files) -> dict[str, Any]:
    disc = dict(settings.disc)
    if path := disc.get("base"):
        disc["base"] = files.read_bytes(path)
        with errors_about(path):
            ssd.read(disc["base"])
    return disc


def result_of(
    settings: Project,
    files: Files,
    *,
    wants_index: bool = False,
    is_cancelled: Callable[[], bool] = bool,
) -> Result:
    """What the assembler makes of a project, whether or not its source has errors."""
    platform = settings.platform
    target = Target(
        platform.assembled_as or platform.name,
        platform.instructions,
        settings.link_config,
        settings.flags,
        platform.memory_map,
        settings.library,
    )
    named_by = [settings.folder] if settings.has_kit_toml else settings.sources
    workspace = _workspace(files.current_folder, *named_by)
    try:
        return workspace.build(
            settings.sources,
            settings.dialect,
            files,
            settings.defines,
            target,
            own_settings=settings.source_settings,
            wants_index=wants_index,
            is_cancelled=is_cancelled,
        )
    except FlagError as error:
        raise UsageError(str(error)) from None


@lru_cache(PROJECTS_KEPT)
def _workspace(current_folder: Path, *paths: Path) -> Workspace:
    """The builds of one project in this process share a workspace, and so reuse its work."""
    return Workspace()


def _of_image(settings: Project, files: Files) -> Program:
    files.read_bytes(settings.sources[0])
    idle = defines.idle(dict.fromkeys(settings.defines), settings.dialect, (), files)
    memory_map = settings.platform.memory_map
    return Program(warnings=list(idle.values()), idle_defines=idle, memory_map=memory_map)
