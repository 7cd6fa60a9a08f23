"""Replays a run with something shifted, and watches for the first difference."""

import zlib
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from beamkit_asm.location import Location
from beamkit_emu.clock import Stop
from beamkit_emu.events import Kind, Logging
from beamkit_emu.model import Model
from beamkit_emu.state import NEVER, Bytes
from beamkit_emu.system import HOLD, STOP
from kit.analysis.hazards.collector import HazardCollector, Key
from kit.analysis.hazards.hazard import Hazard
from kit.analysis.profiling import Profile
from kit.analysis.recording import Recording
from kit.errors import RunError
from kit.firmware import run_loop

# A higher count of these fails a trial. Other kinds may just follow the number of a loop's turns.
_COUNTED = Kind.LOST_READ, Kind.LOST_WRITE, Kind.DMA_OVERRUN, Kind.TORN_LINE, Kind.OVERRUN


class Difference(NamedTuple):
    """The first frame in which a trial was not as the run was."""

    frame: int
    hazard: Hazard | None
    crash: RunError | None = None


class Baseline:
    """The pictures and hazards of the unshifted run, and the machine that trials use."""

    def __init__(self, recording: Recording) -> None:
        self.recording, self.firmware = recording, recording.firmware
        self.model = recording.rewind()
        self.profile = Profile(self.model, self.firmware, "handlers")
        self.opening, self.first_frame = self.profile.save(), int(self.model.state.frame)
        first = Trial(self, recording.end, (), None)
        first.run_to(NEVER)
        self.pictures, self.frame_ends = first.pictures, first.frame_ends
        self.hazards = first.hazards.counts()
        has_crashed = first.difference and self.frame_ends
        self.end = self.frame_ends[-1] if has_crashed else recording.end

    def trial(self, frames: int) -> "Trial":
        return Trial(self, self.end_of(frames), self.pictures, self.hazards)

    def end_of(self, frames: int) -> int:
        return self.frame_ends[frames - 1] if frames < len(self.frame_ends) else self.end


class Trial:
    """One replay. It is over at `end`, or at the end of the first frame that differs."""

    def __init__(
        self, baseline: Baseline, end: int, expected: Sequence[int], known: Mapping[Key, int] | None
    ) -> None:
        """`expected` has the pictures' checksums, and `known` the counts of the run's hazards."""
        self.baseline, self.end, self.expected, self.known = baseline, end, expected, known
        self.pictures: list[int] = []
        self.frame_ends: list[int] = []
        self.model: Model[Any] = baseline.recording.rewind(baseline.model)
        self.model.breakpoints[:] = 0
        self.model.state.trace.stalled = 0
        baseline.profile.resume(baseline.opening)
        self.hazards = HazardCollector(baseline.profile, baseline.firmware)
        self.is_profiled = True  # the profiler cannot follow skipped instructions
        self.difference: Difference | None = None

    @property
    def clock(self) -> int:
        return int(self.model.state.clock)

    @property
    def is_over(self) -> bool:
        return self.difference is not None or self.clock >= self.end

    def hold_at(self, location: Location, cycles: int) -> None:
        """From here on, make the CPU idle at a location as if NOPs of `cycles` stood there."""
        hold = self.model.state.limits.hold
        hold.location, hold.location_bits = location.packed, location.stated_bits
        hold.cycles, hold.fewest_clocks = cycles, NEVER
        np.asarray(hold.progress)[:] = 0
        self.model.breakpoints[location.address] = HOLD if cycles else 0

    def wait_until(self, clock: int) -> None:
        """Hold the CPU where it is. Interrupts still get in."""
        here = Location(self.model.cpu.get_register("pc"))
        self.hold_at(here, NEVER)
        self.run_to(clock)
        self.hold_at(here, 0)

    def run_to(self, clock: int) -> bool:
        """True if a breakpoint has stopped it."""
        state, stop = self.model.state, Stop.DEADLINE
        while not self.is_over and state.clock < clock and stop is not Stop.BREAKPOINT:
            frame, end = state.frame, min(clock, self.end)
            try:
                stop = run_loop.run(
                    self.model, self.baseline.firmware, end, frame + 1, self._observer()
                )
            except RunError as error:
                self.difference = Difference(frame, None, error)
                return False
            if state.frame > frame or state.clock >= self.end:
                self._judge(frame, has_picture=state.frame > frame)
        return stop is Stop.BREAKPOINT

    def _observer(self) -> run_loop.Observer:
        return run_loop.Observer(Logging.HANDLERS, self._read_log)

    def _read_log(self) -> None:
        profile = self.baseline.profile
        profile.state.ignores_cpu = not self.is_profiled
        profile.read_log()
        profile.state.finished_count = 0
        self.hazards.observe()

    def _judge(self, frame: int, has_picture: bool) -> None:
        new = [key for key, count in self.hazards.counts().items() if self._is_new(key, count)]
        if new:
            first = next(each for key, each in self.hazards.records().items() if key in new)
            self.difference = Difference(frame, first.hazard)
        elif has_picture:
            video, index = self.model.video, len(self.pictures)
            self.pictures.append(
                zlib.crc32(np.ascontiguousarray(video.pixels()).data) if video else 0
            )
            self.frame_ends.append(self.clock)
            if index < len(self.expected) and self.pictures[index] != self.expected[index]:
                self.difference = Difference(frame, None)

    def _is_new(self, key: Key, count: int) -> bool:
        """A broken annotation never counts, since the idle cycles would break any `@cycles`."""
        if self.known is None or key[0] == Kind.BROKEN_ANNOTATION:
            return False
        return key not in self.known or (key[0] in _COUNTED and count > self.known[key])


class FrameCapture(Trial):
    """A trial that judges nothing, and keeps one frame's picture and its writes to the display."""

    def __init__(self, baseline: Baseline, frame: int) -> None:
        super().__init__(baseline, baseline.end, (), None)
        self.frame = frame
        self.picture: Bytes | None = None
        self.writes: list[Any] = []
        self._is_chip = mask_of(self.model.interrupt_facts.picture)

    def _observer(self) -> run_loop.Observer:
        if self.model.state.frame < self.frame:
            return run_loop.UNOBSERVED
        return run_loop.Observer(Logging.BUS, self._read_log)

    def _read_log(self) -> None:
        events = self.model.events()
        writes = events.compress(events["kind"] == Kind.WRITE)
        self.writes += list(writes.compress(self._is_chip[writes["address"]]))

    def _judge(self, frame: int, has_picture: bool) -> None:
        if frame >= self.frame:
            self.picture = self.model.screen() if has_picture else None
            self.difference = Difference(frame, None)


def chip_addresses(recording: Recording) -> NDArray[np.bool_]:
    return mask_of(recording.program.memory_map.chips)


def mask_of(ranges: Sequence[range]) -> NDArray[np.bool_]:
    mask = np.zeros(0x10000, np.bool_)
    for addresses in ranges:
        mask[addresses.start : addresses.stop] = True
    return mask


def run_until(
    model: Model[Any], address: int, is_there: Callable[[], bool], run: Callable[[], bool]
) -> bool:
    """Call `run`, which stops at breakpoints, until `is_there`. False if that never happens."""
    before, model.breakpoints[address] = model.breakpoints[address], STOP
    try:
        with suppress(RunError):
            while run():
                if is_there():
                    return True
    finally:
        model.breakpoints[address] = before
    return False


def run_to_label(
    model: Model[Any], recording: Recording, location: Location, run: Callable[[], bool]
) -> bool:
    code, address = recording.firmware.code, location.address
    return run_until(model, address, lambda: location.covers(code.identify(model, address)), run)
