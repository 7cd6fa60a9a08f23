"""How long a sweep of a BBC Micro split screen takes, from the command to its answer."""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import KIT, Result

OPTIONS = "--machine bbc -D GUARD=2 --vary T1=14500..14720 --from idle --settle 4 --json".split()
TEST = """
def test_clean(machine):
    for _ in range(6):
        machine.run(frames=1)
        rows = machine.display
        assert (rows[:190] == rows[0]).all() and (rows[192:] == rows[-1]).all()
        assert not rows[190:192].any()
"""


def results() -> Iterator[Result]:
    if not os.environ.get("KIT_TEST_DATA"):
        yield Result("sweep of 221 values", None, "s", detail="KIT_TEST_DATA is not set")
        return
    source = Path(os.environ["KIT_TEST_DATA"], "probes/bbc/split.6502")
    subprocess.run([*KIT, "run", source], check=True, capture_output=True)  # which compiles
    with tempfile.TemporaryDirectory() as folder:
        test = Path(folder, "test_clean.py")
        test.write_text(TEST)
        yield timed("hazards", [str(source), "--frames", "6"])
        yield timed("a test", [str(source), "--test", str(test)])


def timed(judge: str, arguments: list[str]) -> Result:
    start = time.perf_counter()
    done = subprocess.run([*KIT, "sweep", *arguments, *OPTIONS], check=True, capture_output=True)
    seconds = time.perf_counter() - start
    found = ", ".join(
        "{first}..{last}".format(**each) for each in json.loads(done.stdout)["passing"]
    )
    return Result(f"sweep of 221 values, judged by {judge}", seconds, "s", detail=found)
