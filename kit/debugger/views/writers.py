"""Finds the last write to each of some cells, by running the past again with the cells watched.

Each checkpoint is run in pieces. The last piece that wrote a cell is run again in smaller pieces,
and so on down to one instruction. Unlike the breakpoints of `reverse.py`, this answers for many
cells in one search, and sees memory that is behind a port, such as VERA's.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from beamkit_asm.location import ADDRESS_BITS, Location
from beamkit_asm.source import Origin
from beamkit_emu.clock import Stop
from beamkit_emu.events import Kind, Logging
from beamkit_emu.model import Model
from beamkit_emu.state import NEVER
from kit.debugger import accesses, source_lines
from kit.debugger.stepping import video_of
from kit.debugger.views.cells import Cell, ChipCell, MemoryCell
from kit.debugger.views.past import Past
from kit.errors import RunError
from kit.firmware import run_loop

PIECES = 32
Cause = Literal[accesses.Cause, "ROM", "nothing known"]


class Query(NamedTuple):
    cell: Cell
    clock: int  # the end of the last instruction whose writes count


@dataclass(frozen=True)
class Writer:
    cause: Cause
    frame: int  # for "nothing known", the one in which the debugger's history begins
    # The line that wrote, or that called the system. With no write, one that assembled the byte.
    source: Origin | None = None
    instruction: Location | None = None  # the same, for a program with no source
    clock: int | None = None  # as the instruction that wrote began
    beam: tuple[int, int] | None = None  # then, if the screen was on
    copied: tuple[str, "Writer"] | None = None  # the byte that DMA or the system copied, by name

    @property
    def wording(self) -> tuple[str, str]:
        """The text before its line or instruction, and the text after. The page links those."""
        if self.cause in ("ROM", "nothing known"):
            since = f"not written since frame {self.frame:,}, where the history begins"
            start = "in ROM" if self.cause == "ROM" else since
            return start + "; as assembled by " * bool(self.source), ""
        moment = f" in frame {self.frame:,}"
        moment += ", line {}, clock {}".format(*self.beam) if self.beam else ""
        if self.cause == "the program":
            return "written by ", moment
        return f"written by {self.cause}" + " for " * bool(self.instruction), moment

    def __str__(self) -> str:
        copied = ", from {}, {}".format(*self.copied) if self.copied else ""
        return str(self.source or self.instruction or "").join(self.wording) + copied


Answers = Iterator[tuple[Query, Writer]]


def find(past: Past, queries: Sequence[Query]) -> Answers:
    """Yields the latest writes first. A byte that was copied comes again, with its origin."""
    copies: dict[Query, tuple[Query, Writer]] = {}
    search = _Search(past)
    for query, writer in search.answers(queries):
        yield query, writer
        if query in search.copied:
            copies[search.copied[query]] = query, writer
    for origin, first in _Search(past).answers(list(copies)):
        query, writer = copies[origin]
        yield query, replace(writer, copied=(origin.cell.name, first))


class _Search:
    def __init__(self, past: Past) -> None:
        self._past, self._firmware = past, past.firmware
        self.copied: dict[Query, Query] = {}

    def answers(self, queries: Sequence[Query]) -> Answers:
        if not queries:
            return
        self._model: Model[Any] = self._past.restored(self._past.checkpoints[0].state)
        left, later = dict.fromkeys(queries), None
        for each in queries:
            if each in left and isinstance(each.cell, MemoryCell) and each.cell.is_rom:
                del left[each]
                yield each, Writer("ROM", 0, self._line_that_assembled(each.cell))
        for checkpoint in self._past.backwards():
            asked = [each for each in left if each.clock >= checkpoint.start]
            end = later.start if later else NEVER
            edited = later.state if later and not later.is_continuation else None
            found = self._search_from(checkpoint.state, end, asked, edited) if asked else iter(())
            for each, writer in found:
                del left[each]
                yield each, writer
            if not left:
                return
            later = checkpoint
        assert later
        self._past.restored(later.state, self._model)
        for each in left:
            yield each, Writer("nothing known", later.frame, self._line_that_assembled(each.cell))

    def _search_from(
        self, state: bytes, end: int, asked: list[Query], edited: bytes | None = None
    ) -> Answers:
        """Search from `state` to the clock `end`. `edited` is the state after a poke at `end`."""
        model = self._past.restored(state, self._model)
        start, stop = model.state.clock, min(end, max(each.clock for each in asked))
        size = max(1, (stop - start) // PIECES)
        cuts = {*range(start + size, stop, size), *(min(each.clock, stop) for each in asked)}
        pieces: dict[Query, tuple[int, int]] = {}
        writers: dict[Query, Writer] = {}
        for cut in sorted(cuts):
            if (begin := model.state.clock) >= cut:
                continue
            moment = _moment_of(model)
            written = self._run([each for each in asked if each.clock > begin], cut)
            for each, cause in written.items():
                if cut == begin + 1:
                    writers[each] = self._writer(each, cause, moment)
                    pieces.pop(each, None)
                else:
                    pieces[each] = begin, cut
                    writers.pop(each, None)
        if edited:
            writers |= self._edits([each for each in asked if each.clock >= end], edited)
        yield from writers.items()
        for piece in sorted({pieces[each] for each in pieces.keys() - writers.keys()}):
            self._past.restored(state, model)
            self._run([], piece[0])
            state = model.save()
            inside = [each for each in pieces.keys() - writers.keys() if pieces[each] == piece]
            yield from self._search_from(state, piece[1], inside)

    def _run(self, asked: list[Query], end: int) -> dict[Query, Cause | None]:
        """Run to `end`. Returns the cells that were written, each with its cause unless the CPU."""
        model, written = self._model, dict[Query, Cause | None]()
        is_one_instruction, stored = end == model.state.clock + 1, set[int]()
        values = {each: each.cell.read(model) for each in asked}
        for each in asked:
            each.cell.watch(model)

        def look(cause: Cause | None) -> None:
            for each in asked:
                cell = each.cell
                if each not in written and (
                    cell.was_written(model) or cell.read(model) != values[each]
                ):
                    is_cpus = isinstance(cell, ChipCell) or stored & {*model.mirrors(cell.address)}
                    written[each] = cause or (None if is_cpus else "DMA")

        logging = Logging.BUS if is_one_instruction else Logging.OFF
        service: Cause | None = None
        with model.unseen(), suppress(RunError):
            for stop in run_loop.slices(model, self._firmware, end, NEVER, logging):
                if is_one_instruction:
                    events = model.events()
                    stored.update(events["address"][events["kind"] == Kind.WRITE] & ADDRESS_BITS)
                look(service)
                service = "the operating system" if stop is Stop.JAMMED else None
        look(service)
        return written

    def _writer(self, query: Query, cause: Cause | None, moment: Writer) -> Writer:
        """Describe a write by the instruction that the machine has just run."""
        model, program = self._model, self._firmware.code.program
        own, trail = Location.unpack(model.state.instruction), model.state.trail
        cause = cause or ("the operating system" if self._firmware.owns(own) else "the program")
        location = own if cause == "the program" else None
        if cause == "the operating system" and trail.instruction and not trail.is_interrupted:
            location = Location.unpack(trail.instruction)
        self.copied.pop(query, None)
        copied_from = query.cell.copied_from
        origin = copied_from(model) if copied_from and cause != "the program" else None
        if origin and origin.read(model) == query.cell.read(model):
            self.copied[query] = Query(origin, moment.clock or 0)
        source = location and program.source_at(location)
        return replace(moment, cause=cause, source=source, instruction=location)

    def _edits(self, asked: list[Query], edited: bytes) -> dict[Query, Writer]:
        model = self._model
        values = {each: each.cell.read(model) for each in asked}
        self._past.restored(edited, model)
        edit = replace(_moment_of(model), cause="an edit")
        return {each: edit for each in asked if each.cell.read(model) != values[each]}

    def _line_that_assembled(self, cell: Cell) -> Origin | None:
        """The line of source that made a cell's byte, if it still has that value."""
        model, code = self._model, self._firmware.code
        if not isinstance(cell, MemoryCell) or model.locate(cell.address) != cell.location:
            return None
        piece = source_lines.piece_at(code.program, code.identify(model, cell.address))
        is_same = piece and piece.data[cell.address - piece.address] == cell.read(model)
        return piece.origin if piece and is_same else None


def _moment_of(model: Model[Any]) -> Writer:
    """A `Writer` with only the time. It has no beam while a Game Boy's LCD is off."""
    state = model.state
    across = state.clock - state.line_start
    beam = (state.line, across) if across < 2 * video_of(model).raster.line_clocks else None
    return Writer("the program", state.frame, clock=state.clock, beam=beam)
