"""The language of cc65: assembles each file as ca65 does, and links them as ld65 does."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from beamkit_asm.core.job import Job
from beamkit_asm.core.unit import ObjectUnit
from beamkit_asm.dialects import DIALECTS
from beamkit_asm.dialects.ca65.assembly import Layout
from beamkit_asm.dialects.ca65.expander import run_source
from beamkit_asm.dialects.ca65.flags import Settings, settings_of
from beamkit_asm.dialects.ca65.lexer import LATER
from beamkit_asm.dialects.ca65.linker import Linker
from beamkit_asm.dialects.ca65.object_files import prebuilt_unit
from beamkit_asm.dialects.ca65.state import LaterVersionError, State
from beamkit_asm.source import SourceFile

__all__ = ["Linker", "assemble"]


def assemble(sources: Sequence[SourceFile], job: Job) -> ObjectUnit[Layout]:
    if Path(sources[0].name).suffix in DIALECTS["ca65"].object_suffixes:
        return prebuilt_unit(job, Path(sources[0].name))
    settings, here = settings_of(job.target), job.files.current_folder
    try:
        unit = _run(sources, job, settings)
    except LaterVersionError:
        unit = _run(sources, job, settings._replace(features=settings.features | {LATER}))
    is_library_member = here / sources[0].name in {here / path for path in job.target.library}
    return replace(unit, layout=unit.layout._replace(is_library_member=is_library_member))


def _run(sources: Sequence[SourceFile], job: Job, settings: Settings) -> ObjectUnit[Layout]:
    state = State(job, settings)
    for name, value in {**dict.fromkeys(settings.system.symbols, 1), **job.defines}.items():
        state.predefine(name, value)
    return run_source(state, *sources)
