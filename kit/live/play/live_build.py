"""A build on the live page, and the reports that can be made of any play of it."""

from contextlib import suppress
from dataclasses import dataclass, field, replace

from kit.analysis.handlers import SETTLING_FRAMES, Handler
from kit.analysis.trace import Trace
from kit.errors import RunError
from kit.firmware.recorded_keys import RecordedKeys
from kit.live.play.hazard_follower import HazardFollower
from kit.live.play.playback import Playback
from kit.live.play.recorder import Play
from kit.machine.machine import Machine
from kit.project.build import Build
from kit.reports import reporting
from kit.reports.report import Report

GRAPHED_FRAMES = 250


@dataclass(eq=False)
class LiveBuild:
    """A build that the live machine runs, or has run."""

    number: int
    build: Build
    playback: Playback
    frames: int  # that a report covers
    follower: HazardFollower = field(init=False)
    is_being_compared: bool = False
    slack_place: Play | None = None  # where slack was last looked for
    handlers_with_slack: set[str] = field(default_factory=set)  # that were looked at

    def __post_init__(self) -> None:
        self.follower = HazardFollower(self.playback)

    def reported(self, play: Play) -> Play:
        """The play that a report covers. With no keys yet, it runs ahead to fill the report."""
        if play.keys.changes:
            return play
        least = self.playback.start + self.frames
        return Play(play.keys, max(play.frame, least), max(play.end, least))

    def report(self, play: Play) -> Report:
        """A report on the frames that led up to the present one, or to a crash before it."""
        machine, trace = self.run(play.keys, play.frame, self.frames)
        handlers, first_frame = trace.handlers, machine.frame - trace.frames
        if first_frame > self.playback.start:
            handlers = [_as_settled(each, first_frame) for each in handlers]
        return reporting.of_run(self.build, machine, trace, handlers)

    def run(self, keys: RecordedKeys, end: int, frames: int) -> tuple[Machine, Trace]:
        """Replay and trace some frames before the frame `end`."""
        machine = self.playback.machine_before(keys, end, frames)
        with suppress(RunError):
            machine.run(max(1, end - machine.frame), handlers=True)
        assert machine.last_trace
        return machine, machine.last_trace

    def graphed(self, play: Play) -> tuple[RecordedKeys, int, int]:
        """The arguments of `run` for the loop's graph. A click on a bar must not scroll it."""
        frames = max(self.frames, GRAPHED_FRAMES)
        end = play.end if play.frame >= play.end - frames else play.frame + frames // 2
        return play.keys.up_to(end), end, frames

    def with_all_findings(self, report: Report, play: Play) -> Report:
        """The report, with the hazards and warnings of the whole play."""
        self.follower.follow(play.keys, play.end)
        return replace(report, hazards=self.follower.hazards(), **self.follower.remarks())


def _as_settled(handler: Handler, first_frame: int) -> Handler:
    """A handler that was already running has no first frames to leave out."""
    is_old = handler.timing.first_frame < first_frame + SETTLING_FRAMES
    return replace(handler, settled=handler.timing) if is_old else handler
