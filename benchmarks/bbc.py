"""The BBC Micro with video and the default report, against the real machine's speed."""

import os
import subprocess
from collections.abc import Iterator
from pathlib import Path

import kit
from benchmarks.measure import KIT, Result, best_seconds

FRAMES = 2000
LONG_RUN = 100_000
TARGETS = {"elite-split": "elite-split", "busy mode 2": Path(__file__).with_name("busy_screen.asm")}


def results() -> Iterator[Result]:
    for name, target in TARGETS.items():
        machine = kit.boot(target)
        taken = best_seconds(lambda machine=machine: machine.run(FRAMES, handlers=True).handlers)
        yield Result(f"BBC against real time: {name}", FRAMES / 50 / taken, "x", at_least=50)
    short, long = peak_megabytes(50), peak_megabytes(LONG_RUN)
    detail = f"{short:.0f} MB after 50 frames"
    yield Result(f"peak memory after {LONG_RUN:,} frames", long, "MB", under=400, detail=detail)


def peak_megabytes(frames: int) -> float:
    command = [*KIT, "run", "elite-split", "--frames", str(frames)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return usage.ru_maxrss * 1024 / 1e6  # Linux counts in KiB
