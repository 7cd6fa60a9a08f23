"""Shows the events of `kit watch`, to a person or as lines of JSON."""

import json
import textwrap
import time
from functools import partial
from typing import Any

from beamkit_asm.diagnostics import count
from beamkit_asm.errors import KitError
from kit import console
from kit.reports import report_text
from kit.reports.report import Report
from kit.testing.results import SuiteResult, Verdict
from kit.watch.changes import NO_CHANGE
from kit.watch.handler_slack import SlackFound
from kit.watch.session import Assembled, Event, Rebuilt

MOST_FULL_FAILURES = 2  # new failures that are shown in full; more would scroll the result away
VERDICTS: tuple[Verdict, ...] = "failed", "passed", "skipped"


class TerminalView:
    slack_on_stderr = False

    def show(self, event: Event) -> None:
        if isinstance(event, Assembled):
            console.show_build_messages(event.build.program)
        elif isinstance(event, SuiteResult):
            self.show_tests(event)
        elif isinstance(event, Rebuilt):
            self.show_rebuilt(event)
        elif isinstance(event, SlackFound):
            _show_slack(event, self.slack_on_stderr)

    def show_rebuilt(self, rebuilt: Rebuilt) -> None:
        if rebuilt.errors or not rebuilt.report:
            _show_errors(rebuilt)
            return
        now = time.strftime("%H:%M:%S")
        console.echo(f"\n{now} built and run in {rebuilt.seconds * 1000:.0f} ms", "green")
        report_text.show_report(rebuilt.report)
        if rebuilt.changes is not None:
            changes = "\n".join(rebuilt.changes)
            console.echo(changes or NO_CHANGE, "bold")

    def show_tests(self, outcome: SuiteResult) -> None:
        _show_tests(outcome, stderr=False)


def show_changes_in_play(report: Report, changes: list[str]) -> None:
    """On standard error, since it may come at any time, even between lines of JSON."""
    heading = f"As played on the page, up to frame {report.first_frame + report.frames:,}:"
    console.echo("\n    ".join([heading, *(changes or [NO_CHANGE])]), "bold", stderr=True)


class JsonView(TerminalView):
    """Programs read one line for each save, so tests get lines of their own only on request."""

    slack_on_stderr = True

    def __init__(self, with_test_lines: bool) -> None:
        self.with_test_lines = with_test_lines
        self.last_tests: dict[str, Any] | None = None

    def show_rebuilt(self, rebuilt: Rebuilt) -> None:
        if rebuilt.errors:
            _show_errors(rebuilt)
        print(json.dumps(rebuilt.as_json() | {"last_tests": self.last_tests}), flush=True)

    def show_tests(self, outcome: SuiteResult) -> None:
        self.last_tests = outcome.as_json()
        if self.with_test_lines:
            print(json.dumps({"tests": self.last_tests}), flush=True)
        else:
            _show_tests(outcome, stderr=True, most_full_failures=0)


def _show_slack(found: SlackFound, stderr: bool) -> None:
    slack, echo = found.slack, partial(console.echo, stderr=stderr)
    if isinstance(slack, KitError):
        echo(f"slack: {found.name}: {slack}", "dim")
        return
    if found.verdict:
        hint = " by `kit slack`" * found.verdict.is_safe
        echo(f"proof: {found.name}: {found.verdict.summary}{hint}")
        return
    echo(f"slack: {found.name} {slack.summary}")
    for heading, margin in slack.margins.items():
        if margin.fault:
            echo(f"    {heading}: {margin.fault}", "dim")


def _show_errors(rebuilt: Rebuilt) -> None:
    errors = count(sum(each.severity == "error" for each in rebuilt.errors), "error")
    kept = "; the last good result stands" if rebuilt.report else ""
    console.echo(f"\n{time.strftime('%H:%M:%S')} {errors}{kept}", "red", stderr=True)
    console.show_diagnostics(rebuilt.errors)


def _show_tests(
    outcome: SuiteResult, stderr: bool, most_full_failures: int = MOST_FULL_FAILURES
) -> None:
    echo = partial(console.echo, stderr=stderr)
    for number, result in enumerate(outcome.newly_failing):
        echo(f"newly fails: {result.name}: {result.reason}", "bold red")
        if number < most_full_failures and result.details:
            echo(textwrap.indent(result.details, "    "))
    for result in outcome.having("failed"):
        if result.name in outcome.failed_before:
            echo(f"still fails: {result.name}: {result.reason}", "red")
    for result in outcome.newly_passing:
        echo(f"passes again: {result.name}", "green")
    for name in outcome.gone:
        echo(f"no longer runs: {name}")
    if outcome.error:
        echo(f"The tests could not all be run: {outcome.error}", "red")
    if totals := [f"{len(found)} {each}" for each in VERDICTS if (found := outcome.having(each))]:
        style = "red" if outcome.error or outcome.having("failed") else "green"
        echo(f"tests: {', '.join(totals)} in {outcome.seconds:.1f} s", style)
