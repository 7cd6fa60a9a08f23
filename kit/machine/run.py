"""Takes a machine through one run, and draws only the frames that it will be left showing."""

from contextlib import suppress
from typing import Any, NamedTuple

from beamkit_emu.clock import Stop
from beamkit_emu.model import Model
from beamkit_emu.model.video import FRAMES_TO_REDRAW
from beamkit_emu.state import NEVER
from kit.analysis.recording import LOOK_BACK_SECONDS, Recording
from kit.errors import RunError
from kit.firmware import run_loop
from kit.firmware.base import Firmware
from kit.firmware.run_loop import UNOBSERVED, Observer

SLOWEST_FRAME_RATE = 40  # but for a machine that makes none


class StopCondition(NamedTuple):
    """A run ends at whichever of these comes first."""

    end: int = NEVER
    last_frame: int = NEVER
    label: str | int | None = None


def run_until(
    model: Model[Any], firmware: Firmware, stop_at: StopCondition, observer: Observer = UNOBSERVED
) -> bool:
    """True if it has ended at the label or, with none, at a breakpoint."""
    end, last_frame, label = stop_at
    if label is None:
        return run_loop.run(model, firmware, end, last_frame, observer) is Stop.BREAKPOINT
    address = firmware.code.program.address_of(label)
    before, model.breakpoints[address] = model.breakpoints[address], 1
    try:
        while run_loop.run(model, firmware, end, last_frame, observer) is Stop.BREAKPOINT:
            if firmware.code.is_at(model, label):
                return True
    finally:
        model.breakpoints[address] = before
    return False


class Part(NamedTuple):
    """About a second of a run. All but the first begin as a frame does."""

    recording: Recording
    frame: int


class Run:
    """Runs without drawing.

    If it ends unexpectedly, it replays its last part or two to draw them.
    """

    def __init__(
        self,
        model: Model[Any],
        recording: Recording,
        stop_at: StopCondition,
        observer: Observer = UNOBSERVED,
    ) -> None:
        self._model, self._state, self._firmware = model, model.state, recording.firmware
        self._stop_at, self._observer = stop_at, observer
        self._first = Part(recording, self._state.frame)
        self._parts = [self._first]  # the last two
        self._has_arrived = False
        self._first_drawn = stop_at.last_frame - FRAMES_TO_REDRAW if observer is UNOBSERVED else 0
        self._last_skipped = -NEVER

    def finish(self) -> bool:
        """True if it ended at a breakpoint."""
        recording = self._first.recording
        try:
            self._draw_and_run()
        finally:
            if (tail := self._parts[0].recording) is not recording:
                recording.tail, tail.end = tail, self._state.clock
        return self._has_arrived

    def _draw_and_run(self) -> None:
        try:
            # Most runs to a label are too short to be worth running undrawn and then again.
            if self._stop_at.label is not None:
                self._advance(self._part_end)
            self._run_parts()
        except RunError:
            with suppress(RunError):
                self._complete_picture()
            raise
        self._complete_picture()

    def _complete_picture(self) -> None:
        self._first_drawn = self._state.frame - FRAMES_TO_REDRAW
        if self._first_drawn < self._last_skipped:
            early_enough = [each for each in self._parts if each.frame <= self._first_drawn]
            self._parts = early_enough or [self._first]
            self._go_back()
            self._run_parts()

    def _go_back(self) -> None:
        self._parts[-1].recording.rewind(self._model)
        self._has_arrived = False

    def _run_parts(self) -> None:
        while not self._is_over:
            if self._state.clock >= self._part_end:
                part = Part(
                    Recording.starting(self._firmware, self._model, self._model.save()),
                    self._state.frame,
                )
                self._parts = [self._parts[-1], part]
            self._run_undrawn()
            self._advance(self._part_end)

    def _run_undrawn(self) -> None:
        """Run through as much of the present part as need not be drawn."""
        model, start = self._model, self._state.clock
        if not model.video or self._state.frame >= self._first_drawn:
            return
        frame = model.clocks_per_second // SLOWEST_FRAME_RATE
        end = min(self._part_end, self._stop_at.end - (FRAMES_TO_REDRAW + 1) * frame)
        needed_at = model.video.pixels_needed_at
        if end <= start or needed_at > start - model.clocks_per_second:
            return
        try:
            with model.unseen():
                self._advance(end, self._first_drawn)
        finally:
            self._last_skipped = self._state.frame
        if model.video.pixels_needed_at != needed_at:
            self._go_back()

    def _advance(self, clock: int, frame: int = NEVER) -> None:
        """Run to a frame, or to the end of the frame in which a clock falls."""
        if self._state.clock < clock:
            self._run_to(clock, frame)
            if self._model.video:
                self._run_to(NEVER, min(frame, self._state.frame + 1))

    def _run_to(self, clock: int, frame: int) -> None:
        stop_at, state = self._stop_at, self._state
        clock, frame = min(clock, stop_at.end), min(frame, stop_at.last_frame)
        if not self._has_arrived and state.clock < clock and state.frame < frame:
            leg = StopCondition(clock, frame, stop_at.label)
            self._has_arrived = run_until(self._model, self._firmware, leg, self._observer)

    @property
    def _part_end(self) -> int:
        return self._parts[-1].recording.start + LOOK_BACK_SECONDS * self._model.clocks_per_second

    @property
    def _is_over(self) -> bool:
        stop_at, state = self._stop_at, self._state
        return self._has_arrived or state.clock >= stop_at.end or state.frame >= stop_at.last_frame
