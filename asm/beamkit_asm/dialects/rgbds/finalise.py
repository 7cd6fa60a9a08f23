"""The end of a file: makes the object unit from its symbols and sections."""

from collections.abc import Sequence

from beamkit_asm.core.unit import Export, ObjectUnit
from beamkit_asm.dialects.rgbds.linker import Layout
from beamkit_asm.dialects.rgbds.state import State
from beamkit_asm.source import SourceFile


def object_unit(state: State, sources: Sequence[SourceFile]) -> ObjectUnit[Layout]:
    table = state.symbols.all
    symbols = {
        name: symbol
        for name, symbol in table.items()
        if symbol
        and symbol.origin
        and symbol.kind not in ("string", "macro")
        and name[0] not in "!@"
    }
    state.exports += [
        Export(name, symbols[name], at) for name, at in state.exported if name in symbols
    ]
    sections = [*state.sections.values(), *state.literal_parts]
    return state.object_unit(
        sources, symbols, Layout(sections, state.runs_at, state.stored_at, table, state.purged)
    )
