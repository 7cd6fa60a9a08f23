"""The language of Mad-Assembler 2.1.

The source is run in passes. A name that is not yet defined has the value that the last pass gave
it, or 0 in the first. Once a pass changes none of those values, it is the result. Only that pass
reports errors.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from beamkit_asm.core.job import Define, FlagError, Job
from beamkit_asm.core.link import AbsoluteLinker as Linker
from beamkit_asm.core.unit import ObjectUnit
from beamkit_asm.dialects.mads import finalise
from beamkit_asm.dialects.mads.expander import Expander
from beamkit_asm.dialects.mads.flags import settings_of
from beamkit_asm.dialects.mads.state import State
from beamkit_asm.dialects.mads.symbols import Symbol, Symbols
from beamkit_asm.errors import KitError
from beamkit_asm.source import SourceFile

__all__ = ["Linker", "assemble"]

MAX_PASSES = 30


def assemble(sources: Sequence[SourceFile], job: Job) -> ObjectUnit[Mapping[str, Any]]:
    settings = settings_of(job.target.flags)
    if settings.macro_file:  # MADS reads it last, and later passes know its macros.
        sources = [*sources, _macro_file(job, settings.macro_file)]
    earlier: dict[str, Symbol] = {}
    for name, value in job.defines.items():
        Symbols(earlier, settings.is_case_sensitive).assume(name, _integer(name, value))
    is_partial, last_move = True, 0
    for number in range(MAX_PASSES):
        state = State(job, settings, earlier, is_first=number == 0, is_partial=is_partial)
        with state.until_fatal():
            Expander(state).run(sources)
        unsettled = state.symbols.unsettled()
        is_settled = not unsettled and is_partial == state.lacks_include
        if is_settled or (state.has_stopped and not state.lacks_include):
            break
        if any(symbol.kind == "variable" for symbol in unsettled):
            last_move = number if state.symbols.has_moved() else last_move
            if number >= last_move + 2 and _is_last_for_mads(state, number, unsettled):
                break
        earlier, is_partial = earlier | state.symbols.current, state.lacks_include
        state.pieces.clear()  # Its labels would keep them in memory.
    else:
        _report_unsettled(state, unsettled)
    return finalise.object_unit(state, sources)


def _macro_file(job: Job, name: str) -> SourceFile:
    try:
        return job.read_code(job.files.find(name))
    except (OSError, ValueError):
        raise FlagError(f"mads's flag -m names '{name}', which cannot be read") from None


def _is_last_for_mads(state: State, number: int, unsettled: Sequence[Symbol]) -> bool:
    """Whether MADS would stop here, though a variable such as `?n = ?n+1` never settles.

    MADS makes three passes, or four if there is a macro or a procedure, and two more after any
    label moves.
    """
    has_blocks = any(symbol.meaning for symbol in state.symbols.current.values())
    if number < 2 + has_blocks or any(symbol.kind != "variable" for symbol in unsettled):
        return False
    state.origin = unsettled[0].origin
    name = unsettled[0].name.rpartition(".")[2]
    state.warn(f"as in MADS, '{name}' is read before it is set here, and changes in every pass")
    return True


def _integer(name: str, value: Define) -> int:
    if not isinstance(value, int):
        raise KitError(f"MADS has only whole numbers, so {name} cannot be {value!r}")
    return int(value)


def _report_unsettled(state: State, unsettled: Sequence[Symbol]) -> None:
    symbol = next((each for each in unsettled if each.name), unsettled[0])
    subject = f"'{symbol.name}'" if symbol.name else "an address here"
    state.fail(symbol.origin, f"{subject} is still changing after {MAX_PASSES} passes")
