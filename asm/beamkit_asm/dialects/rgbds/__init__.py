"""The language of RGBDS 1.0: assembles each file as rgbasm does, and links them as rgblink does."""

from collections.abc import Sequence

from beamkit_asm.core.flags import flags_of
from beamkit_asm.core.job import FlagError, Job
from beamkit_asm.core.unit import ObjectUnit
from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.rgbds import directives, finalise, section_directives
from beamkit_asm.dialects.rgbds.expander import Expander
from beamkit_asm.dialects.rgbds.linker import Layout, Linker
from beamkit_asm.dialects.rgbds.state import State
from beamkit_asm.source import SourceFile

__all__ = ["Linker", "assemble"]

_OPTIONS = "-b -g -p -Q -l -L -H -h".split()  # the flags that OPT can change


def assemble(sources: Sequence[SourceFile], job: Job) -> ObjectUnit[Layout]:
    flags = flags_of("rgbasm", job.target.flags)
    state = State(job, flags)
    try:
        options = [each for each in flags.given if each.name in _OPTIONS]
        directives.set_options(state, [each.name[1] + each.value for each in options])
    except StatementError as error:
        raise FlagError(f"in rgbasm's flags, {error.message}") from None
    preludes = [job.read_code(job.files.find(name)) for name in flags.values("-P")]
    expander = Expander(state)
    with state.until_fatal():
        for source in *preludes, *sources:
            expander.run(source)
        expander.literals.finish()
        section_directives.end_section(state)
    return finalise.object_unit(state, sources)
