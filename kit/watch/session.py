"""`kit watch`: build, run and test on every save. It yields events for a view to show."""

import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from beamkit_asm import checkpoints
from beamkit_asm.diagnostics import Diagnostic
from beamkit_asm.errors import Cancelled, KitError
from beamkit_asm.files import Inputs
from beamkit_asm.garbage import garbage_collection_paused
from beamkit_emu.state import Bytes
from kit.errors import SettingsError, UsageError, diagnostics_of
from kit.project import find_tests, outputs
from kit.project.build import Build
from kit.project.pipeline import build
from kit.project.settings import Options
from kit.project.watched import Watched
from kit.reports import report_json, reporting
from kit.reports.report import Report
from kit.scenes.failure import SceneError
from kit.testing.results import SuiteResult
from kit.testing.suite_runner import SuiteRunner
from kit.watch import changes
from kit.watch.file_watcher import POLL, Watcher
from kit.watch.handler_slack import SlackFound, SlackSearch

TEST_POLL = 0.02  # seconds between looks at a test run


@dataclass(frozen=True)
class Saved:
    """A file has changed, and a build is about to start."""


@dataclass(frozen=True)
class Assembled:
    """The source has built, and is about to run."""

    build: Build


@dataclass(frozen=True)
class Rebuilt:
    number: int
    report: Report | None  # after errors, the last good one
    errors: Sequence[Diagnostic]
    changes: Sequence[str] | None  # None if there is nothing to compare
    seconds: float
    stopped_at: Bytes | None = None  # the picture, if the errors are a scene's

    def as_json(self) -> dict[str, Any]:
        own = {"changes": self.changes or [], "build": self.number}
        return report_json.as_json(self.report, self.errors) | own


@dataclass(frozen=True)
class TestsStarted:
    """The tests are running again, so their results are out of date until a `SuiteResult`."""


Event = Saved | Assembled | Rebuilt | TestsStarted | SuiteResult | SlackFound


@dataclass
class Session:
    targets: Sequence[str]
    options: Options
    frames: int | None = None
    screenshot: Path | None = None
    with_tests: bool = True
    with_slack: bool = True
    give_way: Callable[[], None] = lambda: None  # the search for slack calls this, and may block
    last_good: Report | None = field(default=None, init=False)
    builds: int = field(default=0, init=False)
    _page_options: Options = field(default_factory=Options, init=False)  # tests do not get these
    _watcher: Watcher = field(default_factory=Watcher, init=False)

    def choose_scene(self, name: str) -> None:
        """Rebuild with this scene, or with none if `name` is empty. Any thread may call it."""
        self._page_options = {"scene": name}
        self.wake()

    def wake(self) -> None:
        """Rebuild as after a save, so that `events` soon yields. Any thread may call it."""
        self._watcher.declare_changed()

    def events(self) -> Generator[Event, None, None]:
        """Goes on until it is closed. Tests start only once the `Rebuilt` has been dealt with."""
        with self._watcher as watcher, closing(SuiteRunner()) as runner:
            while True:
                watched = Watched()
                try:
                    with garbage_collection_paused():
                        built = yield from self._rebuild(watcher, watched)
                except Cancelled:
                    continue
                folder = find_tests.folder_of(built.project) if built and self.with_tests else None
                report = self.last_good if self.with_slack else None
                with closing(SlackSearch(built, report, self.give_way)) as search:
                    yield from self._test_until_saved(watcher, watched, runner, search, folder)
                runner.abandon()

    def _rebuild(self, watcher: Watcher, watched: Watched) -> Generator[Event, None, Build | None]:
        if self.builds:
            yield Saved()
        started, built, differences = time.perf_counter(), None, None
        errors: Sequence[Diagnostic] = ()
        stopped_at = None

        def is_outdated() -> bool:
            return watcher.is_due() and watcher.has_changed(watched.files)

        try:
            options = self.options | self._page_options
            built = build(self.targets, options, watched, is_outdated, is_trial=False)
            _write_output(built)
            yield Assembled(built)
            if not self.builds:
                watcher.follow(watched.files)
            result = self._run(built, is_outdated)
        except KitError as error:
            # No save can mend a wrong command line.
            wrong_usage = isinstance(error, UsageError) and not isinstance(error, SettingsError)
            if wrong_usage and not self.builds:
                raise
            errors = diagnostics_of(error)
            stopped_at = error.picture if isinstance(error, SceneError) else None
        else:
            differences = changes.between(self.last_good, result) if self.last_good else None
            self.last_good = result
        self.builds += 1
        seconds = time.perf_counter() - started
        yield Rebuilt(self.builds, self.last_good, errors, differences, seconds, stopped_at)
        return None if errors else built

    def _run(self, built: Build, is_outdated: Callable[[], bool]) -> Report:
        def stop_if_saved() -> None:
            if is_outdated():
                raise Cancelled

        with checkpoints.checking(stop_if_saved):
            return reporting.run(built, self.frames, self.screenshot)

    def _test_until_saved(
        self,
        watcher: Watcher,
        watched: Watched,
        runner: SuiteRunner,
        search: SlackSearch,
        folder: Path | None,
    ) -> Iterator[Event]:
        """Returns at once if the files have changed since the build read them."""
        inputs = watched.files
        tests: Inputs = {}
        # The times of expected pictures and sounds after the last run, which may have written some.
        stored: dict[Path, int] | None = None
        should_run = runner.has_results  # even if every file of tests has been deleted
        watcher.follow(inputs)
        while not (watcher.has_changed(inputs) or watched.has_new_matches()):
            if folder:
                earlier, tests = tests, watcher.settled(tests, list(find_tests.files_in(folder)))
                should_run |= stored is not None and stored != find_tests.stored_in(folder)
                if should_run or tests != earlier:
                    should_run, stored = False, None
                    watcher.follow(inputs, tests)
                    runner.start(self.builds, folder, self.options)
                    yield TestsStarted()
            if outcome := _wait(watcher, runner, search):
                if folder and isinstance(outcome, SuiteResult):
                    stored = find_tests.stored_in(folder)
                yield outcome


def _write_output(built: Build) -> None:
    """Only if it has changed, since another emulator may reload it whenever it is written."""
    settings = built.project
    is_sample = settings.output_folder != settings.folder
    if "output" in settings.products and not is_sample:
        outputs.write_build(outputs.differing(outputs.of_build(built)), built)


def _wait(
    watcher: Watcher, runner: SuiteRunner, search: SlackSearch
) -> SuiteResult | SlackFound | None:
    """Until the tests finish, a slack is found, or there is reason to look at the files again."""
    while not (outcome := runner.poll() or search.poll()):
        if watcher.wait(TEST_POLL if runner.is_busy or search.is_busy else POLL):
            break
    return outcome
