"""How much of a sample's speed, with every frame drawn, the default report and the hazards take."""

from collections.abc import Iterator
from functools import partial

import kit
from benchmarks.measure import Result, seconds
from benchmarks.real_programs import run_drawn, run_traced
from kit.project import samples

FRAMES, RUNS = 200, 7


def results() -> Iterator[Result]:
    for sample in samples.folders():
        machine = kit.boot(sample)
        start, times = machine.snapshot(), {False: [], True: []}
        for is_watched in [False, True] * RUNS:
            machine.restore(start)
            run = run_traced if is_watched else run_drawn
            times[is_watched].append(seconds(partial(run, machine, FRAMES)))
        lost = 100 * (1 - min(times[False]) / min(times[True]))
        yield Result(f"{sample}: speed lost to the report", lost, "%")
