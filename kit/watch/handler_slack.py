"""Each handler's slack. It takes a second or so, and so is found after the result of a save."""

import queue
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from beamkit_asm import checkpoints
from beamkit_asm.errors import Cancelled, KitError
from beamkit_asm.location import Location
from kit.analysis.proof.verdict import Verdict
from kit.analysis.provable_slack import ProvableSlack
from kit.errors import RunError
from kit.project.build import Build
from kit.reports import reporting, slack_report
from kit.reports.report import Report

DELAY = 0.2  # seconds, for the result to be drawn first


@dataclass(frozen=True)
class SlackFound:
    report: Report
    name: str  # of the handler's row
    slack: ProvableSlack | KitError
    verdict: Verdict | None = None  # the same slack is sent again with this, once it is proved


def of_handlers(report: Report) -> Iterator[SlackFound]:
    """Every handler's figure comes before any proof, since a proof may take much longer."""
    found = []
    for each in _figures(report):
        found.append(each)
        yield each
    for each in found:
        with suppress(KitError):
            if isinstance(each.slack, ProvableSlack) and each.slack.verdict:
                yield replace(each, verdict=each.slack.verdict)


def _figures(report: Report) -> Iterator[SlackFound]:
    """Handlers that run least often are the quickest to try, and come first."""
    found: dict[Location, ProvableSlack | KitError] = {}
    rows, runs = report.rows_by_name(), Counter[Location]()
    entries = {row.handler.location for row in report.rows if not row.handler.within}
    for row in rows.values():
        runs[row.handler.location] += row.handler.timing.count
    for name, row in sorted(rows.items(), key=lambda item: runs[item[1].handler.location]):
        location = row.handler.location
        if row.handler.within and location in entries:
            reason = f"it has no label of its own, so its slack is that of {row.handler.within}"
            yield SlackFound(report, name, KitError(reason))
            continue
        if location not in found:
            try:
                found[location] = report.trace.slack(location)
            except KitError as error:
                found[location] = error
        yield SlackFound(report, name, found[location])


def _past_opening(build: Build, report: Report) -> Report:
    """Run the frames that `kit slack` tries, so that the two agree, unless they crash."""
    with suppress(RunError):
        if not report.scene:
            machine, _ = slack_report.past_opening(build)
            trace = machine.run(report.frames, handlers=True)
            return reporting.of_run(build, machine, trace, trace.handlers)
    return report


class SlackSearch:
    """Searches on a thread of its own until it is closed. With no build, it finds nothing."""

    def __init__(
        self, build: Build | None, report: Report | None, give_way: Callable[[], None]
    ) -> None:
        self._give_way = give_way
        self._found: queue.SimpleQueue[SlackFound] = queue.SimpleQueue()
        self._is_closed = False
        self._thread = threading.Thread(target=self._search, args=[build, report], daemon=True)
        if build and report:
            self._thread.start()

    @property
    def is_busy(self) -> bool:
        return self._thread.is_alive() or not self._found.empty()

    def poll(self) -> SlackFound | None:
        return None if self._found.empty() else self._found.get()

    def close(self) -> None:
        self._is_closed = True

    def _search(self, build: Build, report: Report) -> None:
        def check() -> None:
            self._give_way()
            if self._is_closed:
                raise Cancelled

        time.sleep(DELAY)
        with suppress(Cancelled), checkpoints.checking(check):
            check()
            for each in of_handlers(_past_opening(build, report)):
                self._found.put(each)
