"""The Model B and the Master with video and the default report, against real time."""

from collections.abc import Iterator
from pathlib import Path

import kit
from benchmarks.measure import KIT, Result, best_seconds, peak_megabytes
from kit.project.settings import Options

FRAMES = 2000
LONG_RUN = 100_000
BUSY = Path(__file__).with_name("busy_screen.asm")
CASES: dict[str, tuple[str | Path, Options]] = {
    "BBC against real time: elite-split": ("elite-split", {}),
    "BBC against real time: busy mode 2": (BUSY, {}),
    "BBC against real time: busy mode 7": (BUSY, {"defines": {"MODE": 7}}),
    "Master against real time: elite-colour-split": ("elite-colour-split", {}),
    "Master against real time: busy mode 2": (BUSY, {"machine": "master"}),
    "Master against real time: busy mode 130": (
        BUSY,
        {"machine": "master", "defines": {"MODE": 130}},
    ),
}


def results() -> Iterator[Result]:
    for name, (target, options) in CASES.items():
        machine = kit.boot(target, **options)
        taken = best_seconds(lambda machine=machine: machine.run(FRAMES, handlers=True).handlers)
        yield Result(name, FRAMES / 50 / taken, "x", at_least=50)
    run = [*KIT, "run", "elite-split", "--frames"]
    short, long = (peak_megabytes([*run, str(frames)]) for frames in (50, LONG_RUN))
    detail = f"{short:.0f} MB after 50 frames"
    yield Result(f"peak memory after {LONG_RUN:,} frames", long, "MB", under=400, detail=detail)
