"""The end of a build: the second visits, putting the pieces into memory, and the result."""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import compress

from beamkit_asm.diagnostics import LimitError, StatementError
from beamkit_asm.dialects.beebasm.state import State
from beamkit_asm.expressions import Value
from beamkit_asm.layout import OverlapError
from beamkit_asm.limits import MAX_ERRORS
from beamkit_asm.program import Program
from beamkit_asm.source import SourceFile


class _Loader:
    """Puts pieces into memory in order, with the changes that come between them."""

    def __init__(self, state: State, *, is_first_pass: bool) -> None:
        self.state, self.pieces, self.canvas = state, state.pieces, state.canvas
        self.changes = deque(state.changes)
        self.loaded = 0
        self.canvas.start_pass(is_first=is_first_pass)

    def load(self, end: int, change_count: int) -> Iterator[tuple[int, StatementError]]:
        """Gives each fault with its position, and leaves `state.origin` at its cause."""
        while len(self.state.changes) - len(self.changes) < change_count:
            position, origin, change = self.changes.popleft()
            yield from self._load_run(position)
            try:
                change(self.canvas)
            except StatementError as error:
                self.state.origin = origin
                yield position, error
        yield from self._load_run(end)

    def _load_run(self, end: int) -> Iterator[tuple[int, StatementError]]:
        start, self.loaded, run = self.loaded, end, self.pieces[self.loaded : end]
        with suppress(StatementError):
            if data := b"".join([piece.data for piece in run]):
                self.canvas.put(run[0].address, data)
            return
        fitted = True
        for position, piece in enumerate(run, start):
            try:
                self.canvas.put(piece.address, piece.data)
                fitted |= bool(piece.data)
            except StatementError as error:
                if fitted and piece.data:  # of a run of misfits, only the first is reported
                    fitted, self.state.origin = False, piece.origin
                    yield position, self._with_culprit(error, position)

    def _with_culprit(self, error: StatementError, position: int) -> StatementError:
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
    for visit in state.visits if state.holds_back_notes else compress(state.visits, state.needed):
        if visit.changes_seen is not None:
            _load(state, loader, visit.position, visit.changes_seen)
        state.revisiting, state.origin, state.scope, state.address, state.settings = visit[2:7]
        try:
            visit.action(state, visit.subject)
        except LimitError:
            raise
        except StatementError as error:
            state.report(error)
    _load(state, loader, *everything)


def _load(state: State, loader: _Loader, end: int, change_count: int) -> None:
    for state.revisiting, error in loader.load(end, change_count):
        state.report(error)


def program_of(state: State, sources: Sequence[SourceFile]) -> Program:
    state.pass_on_notes()
    warnings = state.conclude()
    found = dict(state.root.labels())
    labels = {name: int(each.value or 0) for name, each in found.items()}
    own = state.root.symbols.items()
    symbols = {name: _for_python(each.value) for name, each in own if each.value is not None}
    blocks = state.canvas.blocks()  # one that is all zeros only reserves space for variables
    return Program(
        symbols=symbols | labels,
        labels=labels,
        positions={name: each.position or 0 for name, each in found.items()},
        files=state.saved,
        pieces=state.pieces,
        blocks=[block for block in blocks if any(block[1])] or blocks,
        sources=sources,
        warnings=warnings,
        unread_defines=state.unread_defines,
        printed="".join(state.printed),
    )


def _for_python(value: Value) -> int | float | str:
    if isinstance(value, float):
        return int(value) if value.is_integer() else value
    return value.decode(errors="surrogateescape") if isinstance(value, bytes) else value
