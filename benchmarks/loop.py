"""How long a person waits: for the first compile, for `kit run`, and after a save."""

import json
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import KIT, Result, seconds

SAVES = 30


def results() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        environment = os.environ | {"NUMBA_CACHE_DIR": str(folder / "cache")}

        def kit(*arguments: str) -> None:
            command = [*KIT, *arguments]
            subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True)

        kit("new", ".")
        yield Result("first kit run, with its compile", seconds(lambda: kit("run")), "s", under=20)
        warm = [seconds(lambda: kit("run", "--screenshot", "out.png")) for _ in range(9)]
        yield Result("warm kit run, with a screenshot", statistics.median(warm), "s", under=1)
        waits = save_to_result(folder, environment)
        median, worst = statistics.median(waits), f"worst of {SAVES}: {max(waits):.0f} ms"
        yield Result(
            "save to result, 10 frames and a screenshot", median, "ms", under=100, detail=worst
        )


def save_to_result(folder: Path, environment: dict[str, str]) -> list[float]:
    command = [*KIT, "watch", "--frames", "10", "--json", "--screenshot", "out.png"]
    source = folder / "split.asm"
    original, waits = source.read_text(), []
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, cwd=folder, env=environment, **pipes) as watch:
        try:
            watch.stdout.readline()
            for save in range(SAVES):
                time.sleep(0.1)
                start = time.perf_counter()
                source.write_text(original.replace("T1 =? 14622", f"T1 =? {14000 + 64 * save}"))
                assert json.loads(watch.stdout.readline())["changes"]
                waits.append(1000 * (time.perf_counter() - start))
        finally:
            watch.terminate()
    return waits
