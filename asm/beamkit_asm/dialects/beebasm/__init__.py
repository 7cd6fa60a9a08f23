"""The language of BeebAsm 1.11."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from beamkit_asm.diagnostics import LimitError
from beamkit_asm.dialects import Define, Target
from beamkit_asm.dialects.beebasm import ending
from beamkit_asm.dialects.beebasm.expander import Expander
from beamkit_asm.dialects.beebasm.functions import truth
from beamkit_asm.dialects.beebasm.state import State
from beamkit_asm.dialects.beebasm.statements import script_of
from beamkit_asm.expressions import Value
from beamkit_asm.program import Program
from beamkit_asm.source import Files, Library


def assemble(
    paths: Sequence[Path], files: Files, defines: Mapping[str, Define], target: Target
) -> Program:
    state = State(files, {name: _value(define) for name, define in defines.items()})
    library = Library(files, script_of)
    scripts = [library.load(path) for path in paths]
    try:
        Expander(state, library).run(scripts)
        ending.finish(state)
    except LimitError as error:
        state.is_unsure, state.notes = False, []
        state.report(error)
    return ending.program_of(state, [script.source for script in scripts])


def _value(define: Define) -> Value:
    if isinstance(define, str):
        return define.encode(errors="surrogateescape")
    return truth(define) if isinstance(define, bool) else define
