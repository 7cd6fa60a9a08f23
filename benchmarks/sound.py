"""The speed of a replay that makes sound, against the plain run that it replays.

For any other program: `python -m benchmarks.sound TARGET [MACHINE]`.
"""

import sys
from collections.abc import Iterator

import kit
from benchmarks.measure import Result, best_seconds

SETTLING, FRAMES = 300, 500


def of(target: str, machine_name: str | None = None) -> Result:
    machine = kit.boot(target, **({"machine": machine_name} if machine_name else {}))
    machine.run(SETTLING)
    start = machine.snapshot()

    def run() -> kit.Trace:
        machine.restore(start)
        return machine.run(FRAMES)

    trace = run()
    share = best_seconds(run) / best_seconds(trace.audio)
    detail = "" if trace.audio().any() else "it is silent"
    return Result(f"With sound against without: {target}", share, "x", detail=detail)


def results() -> Iterator[Result]:
    yield of("sampled-harp")


if __name__ == "__main__":
    print(of(*sys.argv[1:]))
