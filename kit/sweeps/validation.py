"""Refuses a sweep whose ranges would look like an answer and mean nothing."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import islice

from beamkit_asm.core.job import Define
from beamkit_asm.diagnostics import Diagnostic
from beamkit_asm.errors import KitError
from kit.errors import UsageError
from kit.machine.machine import Machine
from kit.project import defines
from kit.sweeps.results import Point, Sweep
from kit.sweeps.trial import Trial

MOST_POINTS = 100_000

OnWarning = Callable[[Diagnostic], object]


def values_of(vary: Mapping[str, Iterable[Define]]) -> dict[str, list[Define]]:
    if not isinstance(vary, Mapping) or not vary:
        raise UsageError('say what to vary, as in vary={"T1": range(14500, 14721)}')
    values = {name: _listed(name, each) for name, each in vary.items()}
    if math.prod(map(len, values.values())) > MOST_POINTS:
        raise UsageError(f"a sweep tries at most {MOST_POINTS:,} values; narrow it, or take steps")
    return values


def _listed(name: str, given: Iterable[Define]) -> list[Define]:
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise UsageError(f"the values of '{name}' must be a range or a list")
    values = list(map(defines.from_numpy, islice(given, MOST_POINTS + 1)))
    if not values:
        raise UsageError(f"'{name}' has no values to try")
    if not all(defines.is_valid(name, value) for value in values):
        raise UsageError(f"'{name}' must be a valid name, with numbers, strings or booleans")
    return list(dict.fromkeys(values))


def check_before(trial: Trial, points: Sequence[Point], on_warning: OnWarning | None) -> None:
    """Catch a misspelt name now, before every value has been built to the same bytes."""
    builds = []
    for point in points[0], points[-1]:  # one name's value may decide whether another is read
        with suppress(KitError):
            builds.append(trial.build(point))
        if builds and not builds[-1].program.idle_defines:
            return
    if not builds:
        return
    idle = [
        name for name in builds[0].program.idle_defines if name in builds[-1].program.idle_defines
    ]
    given = {} if on_warning else trial.options.get("defines") or {}
    for name in filter(points[0].__contains__, idle):
        builds[0].require_effect([name], _same_bytes(name))
    builds[0].require_effect(name for name in idle if name in given)
    if on_warning:
        for name in idle:
            on_warning(builds[0].program.idle_defines[name])


def check_after(trial: Trial, sweep: Sweep) -> None:
    first = sweep.outcomes[0]
    judgements = {(outcome.verdict, outcome.reason) for outcome in sweep.outcomes}
    if judgements == {("build-error", first.reason)}:
        Machine.of(trial.build(first.defines))  # which raises the error, with all its diagnostics
        raise KitError(f"no value builds: {first.reason}")
    if all(verdict == "skipped" for verdict, _ in judgements):
        raise UsageError(f"{trial.test} was skipped for every value: {first.reason}")
    if all(verdict == "build-error" for verdict, _ in judgements):
        return
    for name in [name for name, values in sweep.vary.items() if len(values) > 1]:
        lines = sweep.lines_along(name)
        if all(len({(each.digest, each.verdict) for each in line}) == 1 for line in lines):
            raise UsageError(f"{_same_bytes(name)}: the source never uses it, or sets it itself")


def _same_bytes(name: str) -> str:
    return f"every value of '{name}' builds the same bytes"
