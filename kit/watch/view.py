"""Shows the events of `kit watch`, to a person or as lines of JSON."""

import json
import textwrap
import time
from functools import partial
from typing import Any

from beamkit_asm.diagnostics import count
from kit import console
from kit.reports import terminal
from kit.testing.results import Tested, Verdict
from kit.watch.changes import NO_CHANGE
from kit.watch.session import Assembled, Event, Rebuilt

MOST_IN_FULL = 2  # new failures whose whole report is shown; more would scroll the result away
VERDICTS: tuple[Verdict, ...] = "failed", "passed", "skipped"


class TerminalView:
    def show(self, event: Event) -> None:
        if isinstance(event, Assembled):
            console.show_build_messages(event.build.program)
        elif isinstance(event, Tested):
            self.show_tested(event)
        elif isinstance(event, Rebuilt):
            self.show_rebuilt(event)

    def show_rebuilt(self, rebuilt: Rebuilt) -> None:
        if rebuilt.errors or not rebuilt.report:
            _show_errors(rebuilt)
            return
        now = time.strftime("%H:%M:%S")
        console.say(f"\n{now} built and run in {rebuilt.seconds * 1000:.0f} ms", "green")
        terminal.show_report(rebuilt.report)
        if rebuilt.changes is not None:
            changes = "\n".join(rebuilt.changes)
            console.say(changes or NO_CHANGE, "bold")

    def show_tested(self, tested: Tested) -> None:
        _show_tests(tested, stderr=False)


class JsonView(TerminalView):
    """Programs read one line for each save, so tests get lines of their own only on request."""

    def __init__(self, with_test_lines: bool) -> None:
        self.with_test_lines = with_test_lines
        self.last_tests: dict[str, Any] | None = None

    def show_rebuilt(self, rebuilt: Rebuilt) -> None:
        if rebuilt.errors:
            _show_errors(rebuilt)
        print(json.dumps(rebuilt.as_json() | {"last_tests": self.last_tests}), flush=True)

    def show_tested(self, tested: Tested) -> None:
        self.last_tests = tested.as_json()
        if self.with_test_lines:
            print(json.dumps({"tests": self.last_tests}), flush=True)
        else:
            _show_tests(tested, stderr=True, most_in_full=0)


def _show_errors(rebuilt: Rebuilt) -> None:
    errors = count(sum(each.severity == "error" for each in rebuilt.errors), "error")
    kept = "; the last good result stands" if rebuilt.report else ""
    console.say(f"\n{time.strftime('%H:%M:%S')} {errors}{kept}", "red", stderr=True)
    console.show_diagnostics(rebuilt.errors)


def _show_tests(tested: Tested, stderr: bool, most_in_full: int = MOST_IN_FULL) -> None:
    say = partial(console.say, stderr=stderr)
    for number, result in enumerate(tested.newly_failing):
        say(f"newly fails: {result.name}: {result.reason}", "bold red")
        if number < most_in_full and result.details:
            say(textwrap.indent(result.details, "    "))
    for result in tested.having("failed"):
        if result.name in tested.failed_before:
            say(f"still fails: {result.name}: {result.reason}", "red")
    for result in tested.newly_passing:
        say(f"passes again: {result.name}", "green")
    for name in tested.gone:
        say(f"no longer runs: {name}")
    if tested.error:
        say(f"The tests could not all be run: {tested.error}", "red")
    if totals := [f"{len(found)} {each}" for each in VERDICTS if (found := tested.having(each))]:
        style = "red" if tested.error or tested.having("failed") else "green"
        say(f"tests: {', '.join(totals)} in {tested.seconds:.1f} s", style)
