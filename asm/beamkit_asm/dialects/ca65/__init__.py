"""The language of cc65 2.19: what ca65 makes of each file, joined as ld65 joins them."""

from collections.abc import Sequence

from beamkit_asm.core.job import Job
from beamkit_asm.core.unit import ObjectUnit
from beamkit_asm.dialects.ca65.expander import run_source
from beamkit_asm.dialects.ca65.layouts import platform_of
from beamkit_asm.dialects.ca65.linker import Linker
from beamkit_asm.dialects.ca65.output import Layout
from beamkit_asm.dialects.ca65.state import State
from beamkit_asm.source import SourceFile

__all__ = ["Linker", "assemble"]


def assemble(sources: Sequence[SourceFile], job: Job) -> ObjectUnit[Layout]:
    platform = platform_of(job.target.machine)
    state = State(job, platform.charmap)
    for name, value in {**dict.fromkeys(platform.symbols, 1), **job.defines}.items():
        state.predefine(name, value)
    return run_source(state, *sources)
