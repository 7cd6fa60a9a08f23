"""Replays for the page, on a thread of their own, so that the picture never waits for one."""

import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import suppress

from beamkit_asm import checkpoints
from beamkit_asm.errors import Cancelled
from kit.live.latest_messages import Json, LatestMessages

IDLE_RATIO = 6  # a worker rests for this many times as long as its job took

Answers = Iterator[tuple[str, Json]]  # each with its topic
Job = Callable[[], Answers]


class ReplayWorker:
    """Runs one job at a time, and rests after each, so that asking often costs little."""

    def __init__(
        self,
        messages: LatestMessages,
        give_way: Callable[[], None],
        rest: tuple[float, float] = (0, 5),
    ) -> None:
        """`give_way` waits for more urgent work. `rest` is the least and the most, in seconds."""
        self._messages, self._give_way, self._rest = messages, give_way, rest
        self._changed = threading.Condition()
        self._job: Job | None = None
        self._queued: Job | None = None
        self._free_at = 0.0
        threading.Thread(target=self._work, daemon=True).start()

    @property
    def is_busy(self) -> bool:
        return self._job is not None or time.monotonic() < self._free_at

    def submit(self, job: Job | None, delay: float = 0) -> None:
        """Cancel the present job and any that is queued, and run this one."""
        with self._changed:
            self._job, self._queued, self._free_at = job, None, time.monotonic() + delay
            self._changed.notify()

    def queue(self, job: Job) -> None:
        """Run a job after the present one and its rest. It replaces any that was queued."""
        with self._changed:
            self._queued = job
            self._changed.notify()

    def _work(self) -> None:
        while True:
            job = self._next_job()
            with suppress(Cancelled):
                self._run(job)

    def _next_job(self) -> Job:
        with self._changed:
            while (left := self._free_at - time.monotonic()) > 0 or not (self._job or self._queued):
                self._changed.wait(left if left > 0 else None)
            if not self._job:
                self._job, self._queued = self._queued, None
            assert self._job
            return self._job

    def _run(self, job: Job) -> None:
        def check() -> None:
            if self._job is not job:
                raise Cancelled

        def give_way() -> None:
            self._give_way()
            check()

        started, (least, most) = time.thread_time(), self._rest
        try:
            with checkpoints.checking(give_way):
                for topic, message in job():
                    with self._changed:
                        check()
                        self._messages.post(topic, message)
        except Exception:  # a fault of the kit's, which need not end every later report
            traceback.print_exc()
        rest = min(max(least, IDLE_RATIO * (time.thread_time() - started)), most)
        with self._changed:
            check()
            self._job, self._free_at = None, time.monotonic() + rest
