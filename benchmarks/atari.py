"""The Atari 800XL with video and the default report, against the real machine's speed."""

from collections.abc import Iterator

import kit
from benchmarks.measure import Result, best_seconds

FRAMES = 500
SECONDS = FRAMES * 114 * 312 / 1_773_447


def results() -> Iterator[Result]:
    machine = kit.boot("atari-dli")
    taken = best_seconds(lambda: machine.run(FRAMES, handlers=True).handlers)
    yield Result("Atari against real time: atari-dli", SECONDS / taken, "x", at_least=60)
