"""Shows on a terminal how far a compile has got."""

import sys
from collections.abc import Sequence
from concurrent.futures import Future, wait
from typing import Self

WIDTH = 50


class Progress:
    """One line that is written over, and is wiped at the end."""

    def __init__(self) -> None:
        self.functions = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._show("")

    def count_function(self) -> None:
        self.functions += 1
        if self.functions % 10 == 0:
            self._show(f"  {self.functions} functions translated")

    def results_of(self, jobs: Sequence[Future[bytes]]) -> list[bytes]:
        while waiting := [job for job in jobs if not job.done()]:
            self._show(f"  {len(jobs) - len(waiting)} of {len(jobs)} parts optimised")
            wait(waiting, return_when="FIRST_COMPLETED")
        return [job.result() for job in jobs]

    def _show(self, text: str) -> None:
        if sys.stderr and sys.stderr.isatty():
            print(text.ljust(WIDTH), end="\r", file=sys.stderr, flush=True)
