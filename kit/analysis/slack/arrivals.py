"""When a run reached a label, and which part of the run is worth trying again."""

from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from beamkit_asm.isa.flow import Flow
from beamkit_asm.location import Location
from beamkit_emu.clock import Stop
from beamkit_emu.events import Kind
from beamkit_emu.model import Model
from beamkit_emu.profiler.state import NONE
from beamkit_emu.state import NEVER
from kit.analysis.handlers import SETTLING_FRAMES
from kit.analysis.recording import Recording
from kit.analysis.slack.replay import run_to_label
from kit.errors import RunError
from kit.firmware import run_loop


class Arrivals(NamedTuple):
    location: Location  # with the bank and the overlay that it was in
    clocks: NDArray[np.int64]
    frames: NDArray[np.int64]
    sources: set[int]  # of the interrupts that reached it
    is_in_handler: bool


def arrivals_at(location: Location, recording: Recording) -> Arrivals | None:
    """A loop's label has arrivals that start no activation, so they are taken from the log."""
    profile = recording.profile(location)
    found, activations = [], []
    for _ in recording.play(profile.model, profile.logging):
        events = profile.model.events()
        is_own = events["instruction"] & location.stated_bits == location.packed
        is_own &= (events["kind"] == Kind.INSTRUCTION) & (events["value"] != Flow.INTERRUPT)
        if is_own.any():
            found.append([events[name][is_own] for name in ("instruction", "clock", "frame")])
        if profile.read_log():
            activations.append(profile.take_finished())
    if not found:
        return None
    profile.cut_short()
    rows = np.concatenate([*activations, profile.take_finished()])
    places, clocks, frames = map(np.concatenate, zip(*found, strict=True))
    sources, is_in_handler = set(rows["source"].tolist()) - {NONE}, bool(rows["nesting"].any())
    return Arrivals(Location.unpack(places[-1]), clocks, frames, sources, is_in_handler)


def settled_part(recording: Recording, location: Location, arrivals: Arrivals) -> Recording:
    """The part of a run to try shifts on.

    It starts in the frame of the first arrival, but leaves out a handler's first frames, as reports
    do.
    """
    frames = arrivals.frames
    first = int(frames.min())
    if arrivals.is_in_handler and (frames >= first + 2 * SETTLING_FRAMES).any():
        settled = min(first, _first_frame_at(location, recording.previous)) + SETTLING_FRAMES
        first = int(frames[frames >= settled].min())
    model = recording.at_frame(first)
    part = Recording(recording.firmware, model.save(), model.state.clock, recording.end)
    if model.video:  # an arrival can only be judged when its frame is whole
        limit = recording.end + model.clocks_per_second
        with suppress(RunError):
            run_loop.run(model, recording.firmware, limit, int(frames.max()) + 1)
            part.end = max(part.end, model.state.clock)
    return part


def _first_frame_at(location: Location, recording: Recording | None) -> int:
    if recording is None:
        return NEVER
    model = recording.rewind()
    with model.unseen():
        return int(model.state.frame) if reaches(model, recording, location) else NEVER


def reaches(model: Model[Any], recording: Recording, location: Location) -> bool:
    def run() -> bool:
        return run_loop.run(model, recording.firmware, recording.end) is Stop.BREAKPOINT

    return run_to_label(model, recording, location, run)
