"""Replays a run, and hands back in batches what `beamkit_emu.profiler.arrivals` finds in it."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from beamkit_asm.location import Location
from beamkit_emu.events import Logging
from beamkit_emu.profiler import arrivals
from beamkit_emu.profiler.arrivals import LABELS, LONGEST_TURN, Moment, Streak
from beamkit_emu.profiler.queries import Topic
from beamkit_emu.profiler.state import NONE
from beamkit_emu.state import dtype_of, rows
from kit.analysis.recording import Recording

Moments = NDArray[Any]  # of `Moment`
Streaks = NDArray[Any]  # of `Streak`

FASTEST_FRAME_RATE = 60


class Batch(NamedTuple):
    moments: Moments
    streaks: Streaks
    frame_starts: list[int]


class Follower:
    def __init__(self, recording: Recording, labels: Sequence[Location], finds_waits: bool) -> None:
        self.recording, self.profile = recording, recording.profile()
        self.state = state = self.profile.ask(Topic.ARRIVALS).arrivals
        for index in range(LABELS):
            label = labels[index] if labels[index:] else None
            state.labels[index] = label.packed if label else NONE
            state.label_bits[index] = label.stated_bits if label else 0
        state.frame_clocks = self.profile.model.clocks_per_second // FASTEST_FRAME_RATE
        state.finds_waits, state.stack = finds_waits, self.profile.state.stack
        for name in "clock", "frame", "line", "line_clock":
            setattr(state.now, name, getattr(self.profile.state, name))

    def batches(self) -> Iterator[Batch]:
        profile = self.profile
        for _ in self.recording.play(profile.model, Logging.INSTRUCTIONS):
            profile.read_log()
            if arrivals.is_nearly_full(self.state):
                yield self._take()
        yield self._take()

    @property
    def now(self) -> Moments:
        """The present moment, as an array of one."""
        return np.frombuffer(bytes(self.state.now), dtype_of(Moment)).copy()  # type: ignore[call-overload]

    def open_streaks(self) -> Streaks:
        """The streaks that were still going when the run ended."""
        state = self.state
        streaks = rows(state.open, Streak, len(state.open))
        streaks = streaks.compress(streaks["turns"] > 0)
        since = np.asarray(state.steps)[streaks["level"]] - streaks["steps"]
        streaks = streaks.compress(since < LONGEST_TURN)
        streaks["end"] = state.now.clock
        streaks["own_end"] = np.asarray(state.now.clocks)[streaks["level"]]
        return streaks

    def _take(self) -> Batch:
        """The streaks are a view, which the next log overwrites."""
        state = self.state
        batch = Batch(
            rows(state.moments, Moment, state.moment_count).copy(),
            rows(state.streaks, Streak, state.streak_count),
            state.frame_starts[: state.frame_count],
        )
        state.moment_count = state.streak_count = state.frame_count = 0
        return batch
