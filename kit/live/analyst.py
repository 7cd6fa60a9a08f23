"""Replays for the page, on a thread of their own, so that the picture never waits for one."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress

from kit.firmware import run_loop
from kit.live.board import Board, Json

REST = 6  # times as long as the work took


class _Superseded(BaseException):
    """A newer question has made this one pointless."""


class Analyst:
    """Answers the latest question on one topic, if there is a tab to tell."""

    def __init__(self, board: Board, topic: str, delay: float = 0) -> None:
        self._board, self._topic, self._delay = board, topic, delay
        self._rested_at = 0.0
        self._changed = threading.Condition()
        self._question: Callable[[], Json] | None = None
        threading.Thread(target=self._work, daemon=True).start()

    @property
    def is_busy(self) -> bool:
        """It counts as busy for a while after an answer, so that asking often costs little."""
        return self._question is not None or time.monotonic() < self._rested_at

    def ask(self, question: Callable[[], Json] | None) -> None:
        with self._changed:
            self._question = question
            self._changed.notify()

    def wake(self) -> None:
        """A tab has connected."""
        with self._changed:
            self._changed.notify()

    def _work(self) -> None:
        while True:
            with self._changed:
                question = self._changed.wait_for(
                    lambda: self._board.has_readers and self._question
                )
            assert question
            time.sleep(self._delay)
            with suppress(_Superseded):
                self._answer(question)

    def _answer(self, question: Callable[[], Json]) -> None:
        def check() -> None:
            if self._question is not question:
                raise _Superseded

        started = time.thread_time()
        with run_loop.checking(check):
            answer = question()
        self._rested_at = time.monotonic() + REST * (time.thread_time() - started)
        with self._changed:
            check()
            self._question = None
            self._board.post(self._topic, answer)
