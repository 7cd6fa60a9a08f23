"""Judges values by a pytest test, which is collected once and run for each of them."""

from collections.abc import Sequence
from itertools import zip_longest

import pytest

from beamkit_pytest.context import VERDICTS_ONLY
from kit.errors import UsageError
from kit.machine.machine import Machine
from kit.project.settings import Options
from kit.sweeps.results import Outcome, Point
from kit.sweeps.trial import Boot, Judgement, Trial
from kit.testing import in_process_pytest
from kit.testing.fixture import BOOT


def judge_all(trial: Trial, test: str, points: Sequence[Point]) -> list[Outcome]:
    loop = _Loop(trial, points)
    if error := in_process_pytest.run([test], loop):
        raise UsageError(f"pytest cannot run {test}: {error}")
    if not loop.collected:
        raise UsageError(f"{test} holds no test, or is skipped whole")
    if not loop.items or loop.has_own_machine:
        raise UsageError(f"{test} does not use the kit's `machine` fixture, so sees no value")
    return loop.outcomes


class _Loop:
    def __init__(self, trial: Trial, points: Sequence[Point]) -> None:
        self.trial = trial
        self.points = points
        self.collected = 0
        self.has_own_machine = False
        self.items: list[pytest.Item] = []
        self.reports: list[pytest.TestReport] = []
        self.outcomes: list[Outcome] = []

    def pytest_configure(self, config: pytest.Config) -> None:
        config.stash[VERDICTS_ONLY] = True

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        if session.testsfailed:
            raise session.Interrupted("it could not be collected")
        self.collected = len(session.items)
        self.items = [
            item for item in session.items if "machine" in getattr(item, "fixturenames", ())
        ]
        if self.items:
            self.outcomes = [self.trial.judge(point, self._examine) for point in self.points]
        return True

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self.reports.append(report)

    def _examine(self, boot: Boot) -> Judgement:
        boots = 0

        def boot_for_test(targets: object, options: Options) -> Machine:
            nonlocal boots
            boots += 1
            return boot(options)

        self.reports.clear()
        # With no next item, even a session's fixtures are made afresh for the next value.
        for item, following in zip_longest(self.items, self.items[1:]):
            item.config.stash[BOOT] = boot_for_test
            item.ihook.pytest_runtest_protocol(item=item, nextitem=following)
        judgement = self._judgement()
        self.has_own_machine |= judgement[0] == "passed" and not boots
        return judgement

    def _judgement(self) -> Judgement:
        for report in self.reports:
            if report.failed:
                return "test-failed", f"{report.head_line}: {in_process_pytest.reason_of(report)}"
        if any(report.when == "call" and report.passed for report in self.reports):
            return "passed", ""
        skipped = next((report for report in self.reports if report.skipped), None)
        if skipped is None or hasattr(skipped, "wasxfail"):
            return "skipped", "it is expected to fail" if skipped else "pytest did not call it"
        return "skipped", in_process_pytest.reason_of(skipped)
