"""Gives each run its `Trace`, and links it to the runs that led up to it."""

import weakref
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any

from beamkit_emu.model import Model
from kit.analysis.recording import Recording
from kit.analysis.trace import Measurement, Trace
from kit.firmware.base import Firmware

RUNS_KEPT = 8  # so that an analysis can find the calls that were open as its run began


def _keep(measurements: weakref.ref[deque[Any]], measurement: Measurement) -> None:
    """A measurement holds its trace, so a strong link back would keep megabytes as garbage."""
    if (kept := measurements()) is not None:
        kept.append(measurement)


class Tracer:
    def __init__(self, model: Model[Any], measurements: deque[Any]) -> None:
        self.last: Trace | None = None
        self.recordings: deque[Recording] = deque(maxlen=RUNS_KEPT)
        self._model, self._state = model, model.state
        self._on_timing = partial(_keep, weakref.ref(measurements))
        self._left_at: tuple[int, int, int] | None = None
        self._first_frame = 0

    def begin(self, firmware: Firmware, opening: Callable[[], bytes]) -> Trace:
        recording, earlier = Recording.starting(firmware, self._model, opening), (*self.recordings,)
        if earlier:
            recording.before = weakref.ref(earlier[-1])
            recording.is_continuation = self._left_at == self._position()
        self.recordings.append(recording)
        self.last = Trace(recording, earlier, self._on_timing)
        self._first_frame = self._state.frame
        return self.last

    def end(self, trace: Trace, has_failed: bool) -> None:
        trace.recording.end, trace.frames = self._state.clock, self._state.frame - self._first_frame
        self._left_at = None if has_failed else self._position()

    def _position(self) -> tuple[int, int, int]:
        cpu = self._model.cpu
        return self._state.clock, cpu.program_counter, cpu.stack_pointer
