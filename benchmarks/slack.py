"""How long it takes to find the slack of each sample's handler, in a run of 50 frames."""

import time
from collections.abc import Iterator

import kit
from benchmarks.measure import Result

HANDLERS = {
    "elite-split": "timer",
    "electron-split": "real_time",
    "atari-dli": "dli",
    "gb-framebuffer": "UpperTiles",
    "x16-parallax": "LINE_handler",
}


def results() -> Iterator[Result]:
    for sample, label in HANDLERS.items():
        machine = kit.boot(sample)
        machine.run(frames=50, handlers=True)  # which compiles
        trace, start = machine.run(frames=50), time.process_time()
        slack = trace.slack(label)
        seconds = time.process_time() - start
        detail = f"{slack.early} early, {slack.late} late"
        yield Result(f"slack of {label} in {sample}", seconds, "s", detail=detail)
