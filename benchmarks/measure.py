"""What the benchmarks share: a result, and a way to time."""

import sys
import time
from collections.abc import Callable
from dataclasses import dataclass

KIT = [sys.executable, "-m", "kit"]


@dataclass(frozen=True)
class Result:
    name: str
    value: float | None  # None if a peer is missing
    unit: str
    at_least: float | None = None
    under: float | None = None
    detail: str = ""

    def __str__(self) -> str:
        if self.value is None:
            return f"{self.name:44} not measured: {self.detail}"
        if self.at_least is not None:
            target, met = f">= {self.at_least:g}", self.value >= self.at_least
        else:
            target, met = f"< {self.under:g}", self.value < (self.under or 0)
        verdict = f"{target:7} {'met' if met else 'MISSED':6}"
        return f"{self.name:44} {self.value:7.2f} {self.unit:3} {verdict} {self.detail}".rstrip()


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def best_seconds(action: Callable[[], object], runs: int = 5) -> float:
    return min(seconds(action) for _ in range(runs))
