"""What the benchmarks share: a result, and a way to time."""

import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

KIT = [sys.executable, "-m", "kit"]


@dataclass(frozen=True)
class Result:
    name: str
    value: float | None  # None if a peer is missing
    unit: str
    detail: str = ""

    def __str__(self) -> str:
        if self.value is None:
            return f"{self.name:44} not measured: {self.detail}"
        figure = f"{self.value:7.2f} {self.unit:3}"
        return f"{self.name:44} {figure} {self.detail}".rstrip()


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def best_seconds(action: Callable[[], object], runs: int = 5) -> float:
    return min(seconds(action) for _ in range(runs))


def peak_megabytes(command: Sequence[str | Path]) -> float:
    """Through a small process, since a child starts with its parent's peak. Linux counts in KiB."""
    code = (
        "import resource, subprocess, sys\n"
        "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)\n"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    return int(subprocess.check_output([sys.executable, "-c", code, *command])) * 1024 / 1e6
