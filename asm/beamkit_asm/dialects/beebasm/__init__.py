"""The language of BeebAsm 1.11."""

from collections.abc import Mapping, Sequence
from typing import Any

from beamkit_asm.core.job import Job
from beamkit_asm.core.link import AbsoluteLinker as Linker
from beamkit_asm.core.unit import ObjectUnit
from beamkit_asm.dialects.beebasm import finalise
from beamkit_asm.dialects.beebasm.expander import Expander
from beamkit_asm.dialects.beebasm.state import State
from beamkit_asm.source import SourceFile

__all__ = ["Linker", "assemble"]


def assemble(sources: Sequence[SourceFile], job: Job) -> ObjectUnit[Mapping[str, Any]]:
    state = State(job)
    with state.until_fatal():
        try:
            Expander(state).run(sources)
            finalise.finish(state)
        finally:
            state.report_notes()
    return finalise.object_unit(state, sources)
