"""The Electron with video and the default report, against the real machine's speed."""

from collections.abc import Iterator

import kit
from benchmarks.measure import Result, best_seconds

FRAMES = 500
SECONDS = FRAMES / 50


def results() -> Iterator[Result]:
    machine = kit.boot("electron-split")
    taken = best_seconds(lambda: machine.run(FRAMES, handlers=True).handlers)
    yield Result("Electron against real time: electron-split", SECONDS / taken, "x", at_least=50)
