"""Decides when each report on the play is made. They replay it, and never use the live machine."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from beamkit_asm import checkpoints
from kit.analysis.hazards import Hazards
from kit.firmware.recorded_keys import RecordedKeys
from kit.live.latest_messages import Json, LatestMessages
from kit.live.messages.reports import (
    comparison_message,
    figures_message,
    findings_message,
    margins_message,
)
from kit.live.messages.slack import SlackMessage
from kit.live.messages.timing import TimedNames, loop_changes, timing_message
from kit.live.play.live_build import LiveBuild
from kit.live.play.recorder import Play
from kit.live.replay_worker import Answers, ReplayWorker
from kit.reports.report import Report
from kit.watch import changes, handler_slack

FIRST_DELAY = 0.1  # seconds, for the picture to get there first
SLACK_DELAY = 0.5  # seconds to wait, since another step would make the search useless

OnComparison = Callable[[Report, list[str]], None]


class PlayReporter:
    """Only the emulator's thread calls it, and it never waits."""

    def __init__(
        self,
        messages: LatestMessages,
        give_way: Callable[[], None],
        on_comparison: OnComparison,
        with_slack: bool,
    ) -> None:
        self._messages, self._on_comparison, self._with_slack = messages, on_comparison, with_slack
        self._figures = ReplayWorker(messages, give_way, rest=(0.5, 2))
        self._margins = ReplayWorker(messages, give_way, rest=(1, 5))
        self._findings = ReplayWorker(messages, give_way, rest=(0.1, 0.3))
        self._slack = ReplayWorker(messages, give_way, rest=(2, 30))
        self._timing = ReplayWorker(messages, give_way, rest=(0.5, 3))
        self.timed_names = TimedNames()
        self._timed: tuple[TimedNames, object] | None = None
        self._asked: tuple[LiveBuild, Play, bool] | None = None

    def begin(self, live: LiveBuild, play: Play, before: LiveBuild | None) -> None:
        """Start on a new build, and compare it with the one `before` over the same play."""
        play, delay = live.reported(play), 0 if before else FIRST_DELAY
        self._asked = live, play, False
        self._figures.submit(partial(self._measure, live, play, bool(before)), delay)
        if before:
            live.is_being_compared = True
            self._findings.submit(partial(self._compare, before, live, play))
        else:
            self._findings.submit(partial(self._find, live, play), delay)

    def follow(self, live: LiveBuild, play: Play, is_paused: bool) -> None:
        play = live.reported(play)
        self._follow_timing(live, play, is_paused)
        if (live, play, is_paused) != self._asked:
            self._asked = live, play, is_paused
            self._findings.queue(partial(self._find, live, play))
            ask = self._figures.submit if is_paused else self._figures.queue
            ask(partial(self._measure, live, play, is_paused))

    def _follow_timing(self, live: LiveBuild, play: Play, is_paused: bool) -> None:
        timed_names = self.timed_names
        graphed = live.graphed(play) if any(timed_names) else None
        is_new = self._timed is None or self._timed[0] != timed_names
        if (timed_names, graphed) != self._timed:
            self._timed = timed_names, graphed
            ask = self._timing.submit if is_paused or is_new else self._timing.queue
            ask(partial(_timing, live, timed_names, graphed))

    def stop(self) -> None:
        if self._asked:
            self._asked[0].is_being_compared = False
        self._asked = self._timed = None
        for each in self._figures, self._margins, self._findings, self._slack, self._timing:
            each.submit(None)

    def _measure(self, live: LiveBuild, play: Play, is_urgent: bool) -> Answers:
        report = live.report(play)
        yield "played", figures_message(report) | {"build": live.number}
        if live.build.program.pieces:  # an image has no lines to put them beside
            ask = self._margins.submit if is_urgent else self._margins.queue
            ask(partial(_margins, live.number, report))
        if self._with_slack:
            self._look_for_slack(live, play, report, is_urgent)

    def _look_for_slack(self, live: LiveBuild, play: Play, report: Report, is_urgent: bool) -> None:
        """The search is slow, so while the machine runs it is repeated only for new handlers."""
        place, names = play._replace(end=0), report.rows_by_name().keys()
        is_first = not play.keys.changes and report.first_frame == live.playback.start
        if is_first:  # `kit watch` finds the slack of these frames itself
            live.handlers_with_slack = set(names)
        elif place != live.slack_place and (is_urgent or names - live.handlers_with_slack):
            live.slack_place, live.handlers_with_slack = (
                place,
                live.handlers_with_slack | set(names),
            )
            job = partial(_slack, live, report)
            if is_urgent:
                self._slack.submit(job, SLACK_DELAY)
            else:
                self._slack.queue(job)

    def _find(self, live: LiveBuild, play: Play) -> Answers:
        def message() -> Json:
            found = findings_message(live.follower, live.playback.start)
            return found | {"build": live.number, "end": play.end}

        live.follower.follow(
            play.keys, play.end, lambda: self._messages.post("findings", message())
        )
        yield "findings", message()

    def _compare(self, before: LiveBuild, after: LiveBuild, play: Play) -> Answers:
        """Yields the comparison three times, so that what is quick to find is shown first."""

        def answer(found: list[str], is_whole: bool) -> tuple[str, Json]:
            message = comparison_message(old, new, found, is_whole)
            return "comparison", message | {"build": after.number}

        old_play = play.shifted(before.playback.start - after.playback.start)
        old, new = before.report(old_play), after.report(play)
        yield answer(
            changes.between(*(replace(each, hazards=Hazards()) for each in (old, new))), False
        )
        yield from self._find(after, play)
        old, new = before.with_all_findings(old, old_play), after.with_all_findings(new, play)
        found = [*_of_crashes(before, after), *changes.between(old, new)]
        yield answer(found, False)
        if loop := self.timed_names.loop:
            found += loop_changes(old.trace, new.trace, loop)
        found += changes.of_routines(old, new)
        yield answer(found, True)
        after.is_being_compared = False
        self._on_comparison(new, found)


def _timing(
    live: LiveBuild, timed_names: TimedNames, graphed: tuple[RecordedKeys, int, int] | None
) -> Answers:
    message: Json = {"loop": None, "others": []}
    if graphed:
        machine, trace = live.run(*graphed)
        frames = machine.frame - trace.frames, machine.frame - 1
        message = timing_message(trace, timed_names) | {"frames": frames}
    yield "timing", message | {"build": live.number}


def _margins(number: int, report: Report) -> Answers:
    yield "margins", margins_message(report) | {"build": number}


def _slack(live: LiveBuild, report: Report) -> Answers:
    while live.is_being_compared:  # which is more urgent, and would be slowed
        checkpoints.check()
        time.sleep(SLACK_DELAY / 10)
    message = SlackMessage(live.number, report)
    yield "slack", message.so_far
    for each in handler_slack.of_handlers(report):
        yield "slack", message.with_one_more(each)


def _of_crashes(before: LiveBuild, after: LiveBuild) -> Iterator[str]:
    old, new = before.follower.crash, after.follower.crash
    if new:
        yield f"it {'still ' if old else ''}crashes in frame {new.frame:,}"
    elif old:
        yield f"it no longer crashes in frame {old.frame:,}"
