"""Runs a project's tests in a warm worker process, and replaces it if a test hangs or kills it."""

import multiprocessing
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from kit.project.settings import Options, with_paths_from
from kit.testing import worker
from kit.testing.messages import Finished, Request, Started
from kit.testing.results import Result, SuiteResult

TEST_TIMEOUT = 60.0  # seconds for one test
STOP_TIMEOUT = 2.0  # for an abandoned run to stop before its process is killed
RUNS_PER_PROCESS = 25  # pytest and tests leak a little with each


class _Process:
    def __init__(self) -> None:
        # A fork would copy the watcher's threads' locks, in whatever state they were.
        context = multiprocessing.get_context("spawn")
        self.connection, theirs = context.Pipe()
        self.process = context.Process(target=worker.serve, args=(theirs,))
        self.process.start()
        theirs.close()
        self.runs = 0
        self.is_busy = False
        self.test: str | None = None  # None until it has taken up a request
        self.heard_at = time.monotonic()

    def send(self, request: Request | None) -> None:
        self.heard_at = time.monotonic()
        if request:
            self.runs, self.is_busy, self.test = self.runs + 1, True, None
        with suppress(OSError):  # reading from it will tell that it has died
            self.connection.send(request)

    def end(self) -> int | None:
        self.process.kill()
        self.process.join()
        status = self.process.exitcode
        self.process.close()
        self.connection.close()
        return status


@dataclass
class _Run:
    build: int
    request: Request
    is_sent: bool = False
    started: float = field(default_factory=time.monotonic)
    results: list[Result] = field(default_factory=list)


class SuiteRunner:
    """Nothing here waits for a test: `start` a run, and `poll` for as long as it `is_busy`."""

    def __init__(self) -> None:
        self.timeout = TEST_TIMEOUT
        self.has_results = False
        self._process: _Process | None = None
        self._run: _Run | None = None
        self._failures: frozenset[str] = frozenset()

    @property
    def is_busy(self) -> bool:
        return bool(self._run or (self._process and self._process.is_busy))

    def start(self, build: int, folder: Path, options: Options) -> None:
        self.abandon()
        # Tests run in the project's folder, which need not be the current one.
        self._run = _Run(build, Request(folder, with_paths_from(Path.cwd(), options)))

    def abandon(self) -> None:
        if self._process and self._run and self._run.is_sent:
            self._process.send(None)
        self._run = None

    def close(self) -> int | None:
        """Gives the process's exit status."""
        process, self._process = self._process, None
        return process.end() if process else None

    def poll(self) -> SuiteResult | None:
        finished = self._listen(self._process) if self._process else None
        if self._process and not self._process.is_busy and self._process.runs >= RUNS_PER_PROCESS:
            self.close()
            self._process = _Process()
        if not self._run:
            return None
        if finished and self._run.is_sent:
            return self._conclude(self._run, finished.error)
        if not self._run.is_sent:
            self._send(self._run)
        return None

    def _send(self, run: _Run) -> None:
        self._process = self._process or _Process()
        if not self._process.is_busy:
            done = frozenset(result.name for result in run.results)
            self._process.send(run.request._replace(done=done))
            run.is_sent = True

    def _listen(self, process: _Process) -> Finished | None:
        """Take the worker's messages. Results of a run that was abandoned are dropped."""
        wanted = self._run if self._run and self._run.is_sent else None
        try:
            while process.connection.poll():
                message, process.heard_at = process.connection.recv(), time.monotonic()
                if isinstance(message, Finished):
                    process.is_busy = False
                    return message
                if isinstance(message, Started):
                    process.test = message.test
                elif wanted:
                    wanted.results.append(message)
        except (EOFError, OSError):
            process.process.join(STOP_TIMEOUT)
            what = f"ended its process, with status {self.close()}"
            return _after_losing_worker(wanted, process.test, what)
        limit = TEST_TIMEOUT if process.test is None else self.timeout if wanted else STOP_TIMEOUT
        if process.is_busy and time.monotonic() - process.heard_at > limit:
            self.close()
            return _after_losing_worker(wanted, process.test, f"did not finish in {limit:g} s")
        return None

    def _conclude(self, run: _Run, error: str | None) -> SuiteResult:
        seconds = time.monotonic() - run.started
        tested = SuiteResult(run.build, run.results, error, seconds, self._failures)
        self._run, self._failures = None, tested.known_failures
        self.has_results = bool(tested.results or error)
        return tested


def _after_losing_worker(run: _Run | None, test: str | None, what: str) -> Finished | None:
    """The test that was running fails, and the rest go to a new process."""
    if not run or not test:
        return Finished(f"pytest {what}")
    run.results.append(Result(test, "failed", f"it {what}"))
    run.is_sent = False
    return None
