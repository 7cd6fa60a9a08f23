"""The end of the last pass: makes the object unit from its symbols and its output."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from beamkit_asm.core.memory_image import MemoryImage, first_overlap
from beamkit_asm.core.symbols import Symbol
from beamkit_asm.core.unit import ObjectUnit
from beamkit_asm.dialects.mads.state import State
from beamkit_asm.formats import xex
from beamkit_asm.source import SourceFile

# In a macro that a .local calls, MADS has that block's name both before the macro's and after.
_REPEATED_LOCAL = re.compile(r"^([^#]+\.)(.*#\d+\.)\1")


def object_unit(state: State, sources: Sequence[SourceFile]) -> ObjectUnit[Mapping[str, Any]]:
    return state.object_unit(sources, _named(state), _image(state))


def _named(state: State) -> dict[str, Symbol]:
    """As in MADS, a name that only an earlier pass defined keeps its value, but is no label."""
    current = state.symbols.current
    return {
        _REPEATED_LOCAL.sub(r"\1\2", each.name) if "#" in each.name else each.name: each
        if key in current
        else Symbol("constant", each.value, each.origin)
        for key, each in {**state.symbols.earlier, **current}.items()
        if each.name and not each.is_guess and each.kind != "macro"
    }


def _image(state: State) -> dict[str, Any]:
    runs = [(run.load, bytes(run.data)) for run in state.output.runs]
    memory = MemoryImage.loaded_with(runs)
    file = b"" if state.has_error else bytes(state.output.file)
    has_headers = state.output.has_header
    return {
        "blocks": memory.blocks(),
        "executable" if has_headers else "linked": file,
        "linked_apart": state.saved,
        "overlap": None if has_headers else first_overlap(runs),
        "start": _run_address(memory) if state.start is None else state.start,
    }


def _run_address(memory: MemoryImage) -> int | None:
    """Many sources fill in the vector themselves, in place of `run`."""
    vector = slice(xex.RUNAD, xex.RUNAD + 2)
    return int.from_bytes(memory.data[vector], "little") if all(memory.used[vector]) else None
