"""Replays for the page, on a thread of their own, so that the picture never waits for one."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress

from beamkit_asm.errors import Cancelled
from kit.firmware import run_loop
from kit.live.latest_messages import Json, LatestMessages

IDLE_RATIO = 6  # times as long as the work took


class ReplayWorker:
    """Answers the latest question on one topic, if there is a tab to tell."""

    def __init__(self, messages: LatestMessages, topic: str, delay: float = 0) -> None:
        self._messages, self._topic, self._delay = messages, topic, delay
        self._free_at = 0.0
        self._changed = threading.Condition()
        self._job: Callable[[], Json] | None = None
        threading.Thread(target=self._work, daemon=True).start()

    @property
    def is_busy(self) -> bool:
        """It counts as busy for a while after an answer, so that asking often costs little."""
        return self._job is not None or time.monotonic() < self._free_at

    def submit(self, job: Callable[[], Json] | None) -> None:
        with self._changed:
            self._job = job
            self._changed.notify()

    def wake(self) -> None:
        """A tab has connected."""
        with self._changed:
            self._changed.notify()

    def _work(self) -> None:
        while True:
            with self._changed:
                job = self._changed.wait_for(lambda: self._messages.has_readers and self._job)
            assert job
            time.sleep(self._delay)
            with suppress(Cancelled):
                self._run_job(job)

    def _run_job(self, job: Callable[[], Json]) -> None:
        def check() -> None:
            if self._job is not job:
                raise Cancelled

        started = time.thread_time()
        with run_loop.checking(check):
            result = job()
        self._free_at = time.monotonic() + IDLE_RATIO * (time.thread_time() - started)
        with self._changed:
            check()
            self._job = None
            self._messages.post(self._topic, result)
