"""The pytest plugin that tells `kit watch` how each test went."""

from collections.abc import Generator
from multiprocessing.connection import Connection

import pytest

from beamkit_asm import checkpoints
from kit.machine.machine import Machine
from kit.project.settings import FileName, Options
from kit.testing import evidence, fixture
from kit.testing.fixture import BOOT
from kit.testing.in_process_pytest import reason_of
from kit.testing.messages import Request, Started
from kit.testing.results import Result, SourceLine

Evidence = tuple[list[SourceLine], bytes | None]


class ResultSender:
    def __init__(self, connection: Connection, request: Request) -> None:
        self.connection = connection
        self.request = request
        self.reports: list[pytest.TestReport] = []
        self.evidence: dict[pytest.TestReport | pytest.CollectReport, Evidence] = {}

    def pytest_configure(self, config: pytest.Config) -> None:
        config.stash[BOOT] = self.boot

    def boot(self, targets: list[FileName], options: Options) -> Machine:
        """Tests see the program that is being watched, unless their markers say otherwise.

        Each test chooses where it starts, so the scene of `kit watch` is left out.
        """
        is_watched = targets == [self.request.folder]
        watched: Options | None = {**self.request.options, "scene": None} if is_watched else None
        return fixture.boot(targets, options, watched)

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        items[:] = [item for item in items if item.nodeid not in self.request.done]

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if not report.passed and report.nodeid not in self.request.done:
            self.send(report)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, object, object]:
        self.stop_if_abandoned()
        self.connection.send(Started(item.nodeid))
        with checkpoints.checking(self.stop_if_abandoned):
            return (yield)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if report.failed and (failure := call.excinfo):
            found = evidence.lines(item, failure), evidence.screenshot(item, failure)
            self.evidence[report] = found
        return report

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self.reports.append(report)
        if report.when == "teardown":
            self.send(max(self.reports, key=lambda each: (each.failed, each.skipped)))
            self.connection.send(Started(""))
            self.reports.clear()
            self.evidence.clear()

    def send(self, report: pytest.TestReport | pytest.CollectReport) -> None:
        if report.failed:
            found = self.evidence.get(report, ([], None))
            result = Result(report.nodeid, "failed", reason_of(report), report.longreprtext, *found)
        else:
            result = Result(report.nodeid, "skipped" if report.skipped else "passed")
        self.connection.send(result)

    def stop_if_abandoned(self) -> None:
        if self.connection.poll():
            raise KeyboardInterrupt  # which ends pytest's session, and passes `except Exception`
