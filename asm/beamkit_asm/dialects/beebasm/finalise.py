"""The end of the pass: runs the deferred work, puts the pieces into memory, and makes the unit."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import compress
from typing import Any

from beamkit_asm.core.expressions import Value
from beamkit_asm.core.memory_image import OverlapError
from beamkit_asm.core.symbols import Symbol
from beamkit_asm.core.unit import ObjectUnit
from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.beebasm import label_file
from beamkit_asm.dialects.beebasm.state import State
from beamkit_asm.limits import MAX_ERRORS
from beamkit_asm.source import SourceFile, text_of


class _Loader:
    """Puts pieces into memory in order, with the changes that come between them."""

    def __init__(self, state: State, *, is_first_pass: bool) -> None:
        self.state, self.pieces, self.memory = state, state.pieces, state.memory
        self.changes = deque(state.changes)
        self.loaded = 0
        self.memory.start_pass(is_first=is_first_pass)

    def load(self, end: int, change_count: int) -> Iterator[tuple[int, StatementError]]:
        """Yield each error with its position, and leave `state.origin` at its cause."""
        while len(self.state.changes) - len(self.changes) < change_count:
            position, origin, change = self.changes.popleft()
            yield from self._load_run(position)
            try:
                change(self.memory)
            except StatementError as error:
                self.state.origin = origin
                yield position, error
        yield from self._load_run(end)

    def _load_run(self, end: int) -> Iterator[tuple[int, StatementError]]:
        start, self.loaded, run = self.loaded, end, self.pieces[self.loaded : end]
        with suppress(StatementError):
            if data := b"".join([piece.data for piece in run]):
                self.memory.put(run[0].address, data)
            return
        fitted = True
        for position, piece in enumerate(run, start):
            try:
                self.memory.put(piece.address, piece.data)
                fitted |= bool(piece.data)
            except StatementError as error:
                if fitted and piece.data:  # Of adjacent faults, only the first is reported.
                    fitted, self.state.origin = False, piece.origin
                    yield position, self._with_earlier_origin(error, position)

    def _with_earlier_origin(self, error: StatementError, position: int) -> StatementError:
        if isinstance(error, OverlapError) and len(self.state.notes) < MAX_ERRORS // 20:
            earlier = reversed(self.pieces[:position])
            covers = (
                each for each in earlier if 0 <= error.address - each.address < len(each.data)
            )
            error.message += next((f", by {each.origin}" for each in covers), "")
        return error


def finish(state: State) -> None:
    """A gap in a saved file shows what BeebAsm's first pass left there, so that is loaded first."""
    everything = len(state.pieces), len(state.changes)
    deque(_Loader(state, is_first_pass=True).load(*everything), maxlen=0)
    loader = _Loader(state, is_first_pass=False)
    needed = state.deferred if state.has_dropped_notes else compress(state.deferred, state.needed)
    for work in needed:
        if work.change_count is not None:
            _load(state, loader, work.position, work.change_count)
        state.rerun_position, state.origin, state.scope, state.address, state.settings = work[2:7]
        try:
            work.action(state, work.subject)
        except StatementError as error:
            state.report(error)
    _load(state, loader, *everything)


def _load(state: State, loader: _Loader, end: int, change_count: int) -> None:
    for state.rerun_position, error in loader.load(end, change_count):
        state.report(error)


def object_unit(state: State, sources: Sequence[SourceFile]) -> ObjectUnit[Mapping[str, Any]]:
    symbols: dict[str, Symbol] = {**state.root.symbols, **dict(state.root.inner_labels())}
    for symbol in symbols.values():
        if type(symbol.value) is not int:
            symbol.value = _for_python(symbol.value)
    blocks = state.memory.blocks()  # A block of zeros only reserves space for variables.
    image = {"files": state.saved, "blocks": [block for block in blocks if any(block[1])] or blocks}
    return state.object_unit(sources, symbols, {**image, "label_file": _label_text(state)})


def _label_text(state: State) -> str | None:
    if not state.flags.has("-d", "-dd"):
        return None
    outermost = state.root.symbols if state.flags.has("-d") else {}
    return label_file.contents(outermost, state.scoped_labels)


def _for_python(value: Value | None) -> int | float | str | None:
    if isinstance(value, float):
        return int(value) if value.is_integer() else value
    return text_of(value) if isinstance(value, bytes) else value
