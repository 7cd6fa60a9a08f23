"""The language of Mad-Assembler 2.1.

The source is run again and again. A name that is not yet defined has the value that the last pass
gave it, or 0 in the first. The pass that was right in all such values is the result, and only it
reports errors.
"""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from beamkit_asm.diagnostics import LimitError
from beamkit_asm.dialects import Define, Target
from beamkit_asm.dialects.mads.directives import VECTORS
from beamkit_asm.dialects.mads.expander import Expander
from beamkit_asm.dialects.mads.lines import Script, script_of
from beamkit_asm.dialects.mads.macros import Macro
from beamkit_asm.dialects.mads.state import State
from beamkit_asm.dialects.mads.symbols import Symbol
from beamkit_asm.errors import KitError
from beamkit_asm.layout import Canvas, first_overlap
from beamkit_asm.program import Program
from beamkit_asm.source import Files, Library

MAX_PASSES = 30


def assemble(
    paths: Sequence[Path], files: Files, defines: Mapping[str, Define], target: Target
) -> Program:
    library = Library(files, script_of)
    scripts = [library.load(path) for path in paths]
    earlier: dict[str, Symbol] = {}
    for number in range(MAX_PASSES):
        state = State(files, defines, earlier, is_first=number == 0)
        for name, value in defines.items():
            state.define(name, _whole(name, value))
        try:
            Expander(state, library).run(scripts)
        except LimitError as error:
            raise state.fatal(error) from None
        unsettled = state.symbols.unsettled()
        if number and not unsettled:
            break
        earlier = earlier | state.symbols.current
    else:
        _blame(state, unsettled)
    return _program(state, scripts, defines)


def _whole(name: str, value: Define) -> int:
    if not isinstance(value, int):
        raise KitError(f"MADS has only whole numbers, so {name} cannot be {value!r}")
    return int(value)


def _blame(state: State, unsettled: Sequence[Symbol]) -> None:
    symbol = next((each for each in unsettled if each.name), unsettled[0])
    state.origin = symbol.origin
    subject = f"'{symbol.name}'" if symbol.name else "an address here"
    state.note("error", f"{subject} is still changing after {MAX_PASSES} passes", 0)


def _run_address(memory: Canvas) -> int | None:
    """Many sources fill in the vector themselves, in place of `run`."""
    vector = slice(VECTORS["run"], VECTORS["run"] + 2)
    return int.from_bytes(memory.data[vector], "little") if all(memory.used[vector]) else None


def _program(state: State, scripts: Sequence[Script], defines: Iterable[str]) -> Program:
    warnings = state.conclude()
    current = state.symbols.current
    named = [
        symbol
        for symbol in {**state.symbols.earlier, **current}.values()
        if symbol.name and not symbol.is_guess and not isinstance(symbol.meaning, Macro)
    ]
    positions = {
        symbol.name: symbol.position
        for symbol in named
        if symbol.position is not None and symbol.name.upper() in current
    }
    symbols = {symbol.name: symbol.value for symbol in named}
    unread = state.unread_defines
    memory = state.output.memory()
    runs = ((run.load, bytes(run.data)) for run in state.output.runs)
    has_headers = any(segment.has_header for segment in state.output.segments)
    return Program(
        symbols=symbols,
        labels={name: symbols[name] for name in positions},
        positions=positions,
        pieces=state.pieces,
        blocks=memory.blocks(),
        linked=None if has_headers else state.output.file(),
        executable=state.output.file() if has_headers else None,
        overlap=None if has_headers else first_overlap(runs),
        start=_run_address(memory) if state.start is None else state.start,
        sources=[script.source for script in scripts],
        warnings=warnings,
        unread_defines={name: unread[name.upper()] for name in defines if name.upper() in unread},
        printed="".join(state.printed),
    )
