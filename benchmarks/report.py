"""How much of a sample's speed the default report and the hazards take."""

from collections.abc import Iterator

import kit
from benchmarks.measure import Result, seconds
from kit.project import samples

FRAMES, RUNS = 200, 7


def results() -> Iterator[Result]:
    for sample in samples.folders():
        machine = kit.boot(sample)
        start, times = machine.snapshot(), {False: [], True: []}
        for is_watched in [False, True] * RUNS:
            machine.restore(start)
            times[is_watched].append(seconds(lambda: machine.run(FRAMES, handlers=is_watched)))  # noqa: B023
        lost = 100 * (1 - min(times[False]) / min(times[True]))
        yield Result(f"{sample}: speed lost to the report", lost, "%", under=35)
