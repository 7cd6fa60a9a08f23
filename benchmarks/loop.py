"""How long a person waits: for the first compile, for `kit run`, and after a save."""

import json
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.measure import KIT, Result, best_seconds, seconds

SAVES = 30


# For each sample, an edit that changes its bytes: the file, the old text and the new.
EDITS = {
    "elite-split": ("split.asm", "T1 =? 14622", lambda save: f"T1 =? {14000 + 64 * save}"),
    "gb-framebuffer": ("main.asm", "EQU 9 * 8", lambda save: f"EQU {56 + save}"),
    "x16-parallax": ("parallax.s", "8, 12 ;", lambda save: f"8, {14 + 2 * save} ;"),
    "elite-colour-split": ("split.asm", "T1 =? 14650", lambda save: f"T1 =? {14000 + 64 * save}"),
    "electron-split": ("split.asm", "TURNS =? 1165", lambda save: f"TURNS =? {700 + 13 * save}"),
    "elite-overlays": ("resident.asm", "14622", lambda save: str(14000 + 16 * save)),
    "atari-dli": ("dli.asm", "dta $82,", lambda save: f"dta {2 * save},"),
}


def results() -> Iterator[Result]:
    for sample in EDITS:
        yield from results_of(sample)


def results_of(sample: str) -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        environment = os.environ | {"NUMBA_CACHE_DIR": str(folder / "cache")}

        def kit(*arguments: str) -> None:
            command = [*KIT, *arguments]
            subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True)

        kit("new", ".", "--from", sample)
        yield Result(f"{sample}: first run, with its compile", seconds(lambda: kit("run")), "s")
        plain = statistics.median(seconds(lambda: kit("run")) for _ in range(9))
        yield Result(f"{sample}: warm run", plain, "s")
        long = ["run", "--frames", "500"]
        plain = best_seconds(lambda: kit(*long), 3)
        for options in ["--profile"], ["--html", "out.html"]:
            taken = best_seconds(partial(kit, *long, *options), 3)
            yield Result(f"{sample}: 500 frames with {options[0]}", taken / plain, "x")
        warm = [seconds(lambda: kit("run", "--screenshot", "out.png")) for _ in range(9)]
        yield Result(f"{sample}: warm run, with a screenshot", statistics.median(warm), "s")
        waits = save_to_result(sample, folder, environment)
        median, worst = statistics.median(waits), f"worst of {SAVES}: {max(waits):.0f} ms"
        yield Result(f"{sample}: save to result, 10 frames", median, "ms", detail=worst)


def save_to_result(sample: str, folder: Path, environment: dict[str, str]) -> list[float]:
    command = [*KIT, "watch", "--frames", "10", "--json", "--no-browser", "--screenshot", "out.png"]
    name, old, new = EDITS[sample]
    source = folder / name
    original, waits = source.read_text(), []
    assert old in original
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, cwd=folder, env=environment, **pipes) as watch:
        try:
            watch.stdout.readline()
            for save in range(SAVES):
                time.sleep(0.1)
                start = time.perf_counter()
                source.write_text(original.replace(old, new(save)))
                assert json.loads(watch.stdout.readline())["ok"]
                waits.append(1000 * (time.perf_counter() - start))
        finally:
            watch.terminate()
    return waits
