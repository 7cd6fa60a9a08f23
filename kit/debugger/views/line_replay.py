"""Replays the scan lines that lead up to one row of the picture, and can stop at any clock."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Container
from typing import Any

from beamkit_emu.events import Kind, Logging
from beamkit_emu.model import Model
from kit.debugger.stepping import video_of
from kit.debugger.views.cells import Cell
from kit.debugger.views.past import Past
from kit.debugger.views.readings import Reading
from kit.firmware.run_loop import Observer

RowOf = Callable[[Any], int]  # given a machine's state. It is negative above the picture.


class UnexplainedError(Exception):
    """Why the pixel cannot be explained."""


class LineReplay:
    """It has one spare machine, so each state that it returns lasts only until the next call."""

    def __init__(self, past: Past, model: Model[Any], row_of: RowOf, rows: range) -> None:
        """`model` is at the start of the frame."""
        self.past, self.model, self._row_of = past, model, row_of
        self._frame, self._is_modified = model.state.frame, False
        if row_of(model.state) >= rows[-1]:
            raise UnexplainedError("it was drawn before the debugger's history begins")
        self._start = self._approach(rows.start)
        past.restored(self._start, model)
        # The end of each instruction, and the row that the beam was then in.
        self._clocks, self._rows = [int(model.state.clock)], [row_of(model.state)]
        while self._rows[-1] < rows.stop and model.state.frame == self._frame and self._step():
            pass

    def _approach(self, row: int) -> bytes:
        """Gives a state from just before a row."""
        model, state = self.model, self.model.state
        saved, line_clocks = model.save(), video_of(model).raster.line_clocks
        while (left := row - self._row_of(state)) > 0 and state.frame == self._frame:
            saved = model.save()
            if not self.past.run(model, state.clock + max(1, left * 3 // 4) * line_clocks):
                break
        return saved

    def _step(self) -> bool:
        state = self.model.state
        is_running = self.past.run(self.model, state.clock + 1)
        self._clocks.append(state.clock)
        self._rows.append(self._row_of(state))
        return is_running

    def in_row(self, row: int) -> Any:
        """The state after the first instruction that ends with the beam in a row."""
        if row not in self._rows:
            raise UnexplainedError("no instruction ended while its line was drawn")
        return self.at(self._clocks[self._rows.index(row)])

    def before_row(self, row: int) -> Any:
        """The state after the last instruction that ends with the beam above a row."""
        first = next((index for index, each in enumerate(self._rows) if each >= row), 0)
        if not first:
            raise UnexplainedError("the beam did not come to its line from above")
        return self.at(self._clocks[first - 1])

    def at(self, clock: int) -> Any:
        """The state after the last instruction that ends by a clock. A 6502 writes as it ends."""
        if clock < self._clocks[0]:
            raise UnexplainedError("it was fetched before the debugger's history begins")
        end, state = self._clocks[bisect_right(self._clocks, clock) - 1], self.model.state
        if state.clock > end or self._is_modified:
            self.past.restored(self._start, self.model)
            self._is_modified = False
        if state.clock < end:
            self.past.run(self.model, end)
        return state

    def after(self, clock: int) -> int:
        """The first end of an instruction at or after a clock."""
        return self._clocks[min(bisect_left(self._clocks, clock), len(self._clocks) - 1)]

    def to_modify(self, clock: int) -> Any:
        """As `at`, for a caller that will change the state, such as by running one chip on."""
        state = self.at(clock)
        self._is_modified = True
        return state

    def read(self, role: str, cell: Cell, clock: int) -> Reading:
        state = self.at(clock)
        return Reading(role, cell, cell.read(self.model), state.clock, self.past)

    def writes(self, addresses: Container[int], start: int, end: int) -> list[tuple[int, int, int]]:
        """The (clock, address, value) of each write, from the instruction that `start` is in."""
        found: list[tuple[int, int, int]] = []

        def read_log() -> None:
            events = self.model.events()
            stores = events[events["kind"] == Kind.WRITE][["clock", "address", "value"]]
            found.extend(each for each in stores.tolist() if each[1] in addresses)

        self.to_modify(start)
        self.past.run(self.model, end, observer=Observer(Logging.BUS, read_log))
        return found
