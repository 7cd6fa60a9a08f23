"""Finds one label's slack in each direction."""

from abc import ABC, abstractmethod
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from beamkit_asm.location import Location
from beamkit_emu.model import Model
from beamkit_emu.stack_levels import is_inside
from beamkit_emu.state import NEVER
from kit.analysis.recording import Recording
from kit.analysis.slack import blame
from kit.analysis.slack.advance import Advancer, Gain
from kit.analysis.slack.arrivals import Arrivals, reaches
from kit.analysis.slack.replay import Baseline, Difference, Trial, run_to_label, run_until
from kit.analysis.slack.result import Fault, Margin, Slack
from kit.analysis.slack.search import Budget, Search

FIRST_FRAMES = 3  # both fields of an interlaced picture, after any that the run began in
FRAMES_A_SECOND = 50  # for a machine with no picture
# The work that a search may do beyond finding the edge, in clocks that are replayed.
SPARE_CLOCKS = 12_000_000
LEAST_COST = 100_000  # of a trial, however short
ARRIVAL_CLOCKS = 200_000  # moving one arrival sooner takes as long as replaying this many
FIRST_ARRIVALS, MOST_ARRIVALS = 6, 50  # so with many arrivals, fewer frames are tried
LOOP_ARRIVALS = 320  # the most that are moved, which allows for one on every line


def slack_of(
    settled: Recording, name: str, location: Location, arrivals: Arrivals, is_thorough: bool
) -> Slack:
    baseline = Baseline(settled)
    arrivals = arrivals._replace(clocks=arrivals.clocks[arrivals.clocks >= settled.start])
    return Slack(
        name,
        settled.firmware.code.program.source_at(arrivals.location),
        len(arrivals.clocks),
        Sooner(baseline, location, arrivals).margin(is_thorough),
        *later_margins(baseline, location, arrivals.is_in_handler, is_thorough),
    )


def later_margins(
    baseline: Baseline, location: Location, is_in_handler: bool, is_thorough: bool
) -> tuple[Margin, Margin | None]:
    """The margin later, and `alone` if the first ends only for the main program's sake."""
    later, alone = Later(baseline, location).margin(is_thorough), LaterAlone(baseline, location)
    if not (is_in_handler and later.fault and later.fault.kind == "picture"):
        return later, None
    frames = later.fault.frame + 1 - baseline.first_frame
    return later, None if alone.attempt(later.shifts + 1, frames) else alone.margin(is_thorough)


def _bus_cycle_at(location: Location, baseline: Baseline) -> int:
    """The clocks in a bus cycle at a label. The CPU may have another speed elsewhere in the run."""
    model = baseline.recording.rewind(baseline.model)
    model.breakpoints[:] = 0
    reaches(model, baseline.recording, location)
    return model.cpu.clocks_per_bus_cycle


class _Direction(ABC):
    """The search in one direction. A shift is counted in bus cycles."""

    def __init__(self, baseline: Baseline, location: Location) -> None:
        self.baseline, self.location = baseline, location
        self.unit = _bus_cycle_at(location, baseline)
        self.frames = len(baseline.frame_ends)
        self.first_frames = min(FIRST_FRAMES, self.frames)
        self.search = Search(self._attempt, frame_clocks(baseline.model) // self.unit)
        self.gains = {0: Gain(0, 0)}  # what each shift that passed came to

    @abstractmethod
    def play(self, trial: Trial, shift: int) -> Gain:
        """Take a trial to its end."""

    def cost(self, frames: int) -> int:
        return max(LEAST_COST, self.baseline.end_of(frames) - self.baseline.recording.start)

    def margin(self, is_thorough: bool = False) -> Margin:
        search, brief, greatest = self.search, self.first_frames, self.search.edge
        spare = (SPARE_CLOCKS // self.cost(frames) for frames in (brief, self.frames))
        search.run(Budget(greatest, greatest) if is_thorough else Budget(*spare))
        fault, limit = None, None
        if isinstance(search.failure, Difference):
            fault = self.fault_of(search.failure, search.edge + 1)
        else:
            limit = search.failure or "the search stops at a shift of one frame"
        clocks, cycles, _ = self.gains[search.edge]
        tried = search.edge, len(search.passed), sum(search.passed.values())
        cycles *= self.baseline.model.cpu.cycles_per_bus_cycle
        return Margin(clocks, cycles, fault, limit, *tried, brief, self.frames)

    def fault_of(self, difference: Difference, shift: int) -> Fault:
        plays = (partial(self.play, shift=each) for each in (shift, shift - 1))
        return blame.fault_of(self.baseline, difference, *plays)

    def _attempt(self, shift: int, is_whole: bool) -> Difference | str | None:
        return self.attempt(shift, self.frames if is_whole else self.first_frames)

    def attempt(self, shift: int, frames: int) -> Difference | str | None:
        """What differed, or why the shift cannot be made."""
        trial = self.baseline.trial(frames)
        gain = self.gains[shift] = self.play(trial, shift)
        if gain.limit and not trial.difference:
            self.search.edge = min(self.search.edge, gain.clocks // self.unit)
        return trial.difference or gain.limit


class Later(_Direction):
    def play(self, trial: Trial, shift: int) -> Gain:
        trial.hold_at(self.location, shift)
        self.run(trial)
        clocks = trial.model.state.limits.hold.fewest_clocks
        return Gain(shift * self.unit if clocks == NEVER else clocks + self.unit, shift)

    def run(self, trial: Trial) -> None:
        trial.run_to(NEVER)


class _Return(NamedTuple):
    """Where and when the program went on after an interrupt that was held."""

    address: int
    stack: int
    entered: int
    clock: int = NEVER


class LaterAlone(Later):
    """The search for a handler's own deadline, apart from its effect on the main program.

    A longer handler makes the main program draw later. So each trial is compared with one that
    loses the same time after the handler has returned.
    """

    returns: list[_Return]  # in the last trial that was held

    def run(self, trial: Trial) -> None:
        model, self.returns = trial.model, []
        while run_to_label(
            model, self.baseline.recording, self.location, partial(trial.run_to, NEVER)
        ):
            stack, entered = model.state.interrupted_stack, model.state.interrupted_at
            if not model.cpu.is_in_interrupt:
                trial.run_to(trial.clock + model.state.limits.hold.cycles * self.unit + 1)
                continue
            place = _Return(model.state.interrupted_trails[stack & 0xFF].returns_to, stack, entered)
            self.returns.append(
                place._replace(clock=trial.clock) if _resumes(trial, place) else place
            )

    def play_good(self, trial: Trial) -> None:
        for place in self.returns:
            trial.run_to(place.entered + 1)
            if _resumes(trial, place):
                trial.wait_until(place.clock)
        trial.run_to(NEVER)

    def attempt(self, shift: int, frames: int) -> Difference | None:
        baseline, end = self.baseline, self.baseline.end_of(frames)
        held = Trial(baseline, end, (), baseline.hazards)
        self.gains[shift] = self.play(held, shift)
        good = Trial(baseline, min(held.clock, end), held.pictures, None)
        self.play_good(good)
        return good.difference or held.difference

    def fault_of(self, difference: Difference, shift: int) -> Fault:
        failing = partial(self.play, shift=shift)
        return blame.fault_of(self.baseline, difference, failing, self.play_good)


def _resumes(trial: Trial, place: _Return) -> bool:
    cpu, run = trial.model.cpu, partial(trial.run_to, NEVER)
    return run_until(
        trial.model, place.address, lambda: not is_inside(place.stack, cpu.stack_pointer), run
    )


class Sooner(_Direction):
    def __init__(self, baseline: Baseline, location: Location, arrivals: Arrivals) -> None:
        super().__init__(baseline, location)
        self.advancer = Advancer(baseline.recording, location, arrivals.sources)
        self.starts, self.most = arrivals.clocks, LOOP_ARRIVALS

    def margin(self, is_thorough: bool = False) -> Margin:
        if is_thorough:
            self.most = NEVER
        elif len(self.starts) > MOST_ARRIVALS:
            self.frames = min(self.frames, max(self._frames_with(MOST_ARRIVALS), 2))
            self.first_frames = min(self.first_frames, max(self._frames_with(FIRST_ARRIVALS), 1))
        return super().margin(is_thorough)

    def _frames_with(self, arrivals: int) -> int:
        return int(np.searchsorted(self.baseline.frame_ends, self.starts[arrivals]))

    def cost(self, frames: int) -> int:
        arrivals = int(np.searchsorted(self.starts, self.baseline.end_of(frames)))
        return super().cost(frames) + min(arrivals, self.most) * ARRIVAL_CLOCKS

    def play(self, trial: Trial, shift: int) -> Gain:
        """The median arrival's gain, since an interrupt may get in the way of any single one."""
        gains = self.advancer.play(trial, shift * self.unit, self.most) if shift else []
        trial.run_to(NEVER)
        gains.sort(key=lambda gain: (gain.clocks, -gain.cycles))
        if not gains:
            return Gain(0, 0)
        middle = gains[len(gains) // 2]
        return middle._replace(cycles=min(each.cycles for each in gains[len(gains) // 2 :]))


def frame_clocks(model: Model[Any]) -> int:
    if model.video:
        return model.video.raster.lines * model.video.raster.line_clocks
    return model.clocks_per_second // FRAMES_A_SECOND
