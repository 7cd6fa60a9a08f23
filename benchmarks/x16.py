"""The Commander X16 with video and the default report, against the real machine's speed."""

from collections.abc import Iterator

import kit
from benchmarks.measure import Result, best_seconds

FRAMES = 600
SECONDS = FRAMES * 134_400 / 8_000_000
NOP = 0xEA


def results() -> Iterator[Result]:
    for name in "x16-parallax", "the same, never waiting":
        machine = kit.boot("x16-parallax")
        if name != "x16-parallax":
            machine.memory["idle"] = NOP
        taken = best_seconds(lambda machine=machine: machine.run(FRAMES, handlers=True).handlers)
        yield Result(f"X16 against real time: {name}", SECONDS / taken, "x", at_least=12)
