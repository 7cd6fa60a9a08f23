"""`kit.sweep`: shares the values out among workers, and gathers their verdicts."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future, as_completed
from contextlib import contextmanager, suppress
from itertools import product
from typing import Unpack

from beamkit_asm.core.job import Define
from beamkit_asm.diagnostics import count
from beamkit_asm.errors import KitError
from beamkit_asm.files import Files
from kit import processes
from kit.errors import UsageError, reading
from kit.machine.machine import Machine
from kit.project import loading, scene_files
from kit.project.pipeline import build
from kit.project.project import Project
from kit.project.settings import FileName, Options
from kit.sweeps import validation
from kit.sweeps.results import Outcome, Point, Sweep
from kit.sweeps.trial import Trial

DEFAULT_SETTLE = 2  # frames
BATCHES_PER_CORE = 4  # enough to share the work evenly
LARGEST_BATCH = 16  # enough to spread the cost of starting pytest

Progress = Callable[[int, int], object]


def sweep(
    *targets: FileName,
    vary: Mapping[str, Iterable[Define]],
    test: FileName | None = None,
    start: str | int | None = None,
    settle: int | None = None,
    frames: int | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
    on_warning: validation.OnWarning | None = None,
    **options: Unpack[Options],
) -> Sweep:
    """Try a TARGET with every combination of the defines in `vary`.

    Each is booted, and run through its scene, to the label `start` and for `settle` frames. It
    passes if the pytest node id `test` does or, with none, if the next `frames` hold no hazard.
    `executor` defaults to a process for each core. `progress` is told how many are done, and of how
    many. `on_warning` is told of each fixed define that has no effect, which without it is an
    error.
    """
    values = validation.values_of(vary)
    points = [dict(zip(values, each, strict=True)) for each in product(*values.values())]
    settings = _project(targets, options)
    if test is not None and not (test and isinstance(test, str | os.PathLike)):
        raise UsageError('a test is a pytest node id, as in "test_split.py::test_is_clean"')
    node = None if test is None else os.fspath(test)
    settle = _frames("settle", settle, default=0 if node else DEFAULT_SETTLE, least=0)
    frames = _frames("frames", frames, default=settings.frames, least=1)
    trial = Trial(targets, options, start, settle, frames, node)
    if settings.steps:
        with suppress(KitError):  # so that no worker need run what the values do not change
            build(targets, options)
    validation.check_before(trial, points, on_warning)
    _compile(settings)
    outcomes = _judge_all(trial, points, executor, progress or (lambda done, total: None))
    result = Sweep(values, outcomes, _judge_of(trial, settings.scene))
    validation.check_after(trial, result)
    return result


def _project(targets: Sequence[FileName], options: Options) -> Project:
    with reading():
        settings = loading.load(targets, options, Files())
    if not settings.has_source:
        raise UsageError(f"{settings.sources[0]} is an image, and only source has defines to vary")
    if settings.scene:
        scene_files.find(settings, settings.scene, Files())
    return settings


def _frames(name: str, given: int | None, default: int, least: int) -> int:
    if given is not None and (not isinstance(given, int) or given < least):
        raise UsageError(f"{name} must be a whole number of frames, at least {least}")
    return default if given is None else given


def _compile(settings: Project) -> None:
    """Fills the cache of machine code, which each worker would otherwise do for itself."""
    machine = Machine(settings.platform.name, own_roms=bool(settings.roms))
    with suppress(KitError):  # a machine with no program may well jam
        machine.run(frames=1, handlers=True)


def _judge_all(
    trial: Trial, points: Sequence[Point], executor: Executor | None, progress: Progress
) -> list[Outcome]:
    size = max(1, min(len(points) // (BATCHES_PER_CORE * processes.cores()), LARGEST_BATCH))
    batches = [points[first : first + size] for first in range(0, len(points), size)]
    done = 0
    progress(done, len(points))
    try:
        with _submitted(trial, batches, executor) as futures:
            for future in as_completed(futures):
                done += len(future.result())
                progress(done, len(points))
    except BrokenExecutor:
        cause = f"{trial.test} may have exited or crashed it" if trial.test else "it was killed"
        raise KitError(f"a worker process ended before its work was done: {cause}") from None
    return [outcome for future in futures for outcome in future.result()]


def _judge_batch(trial: Trial, points: Sequence[Point]) -> list[Outcome]:
    if trial.test is None:
        return [trial.judge(point, trial.look_for_hazards) for point in points]
    from kit.sweeps import pytest_judge

    return pytest_judge.judge_all(trial, trial.test, points)


@contextmanager
def _submitted(
    trial: Trial, batches: Sequence[Sequence[Point]], executor: Executor | None
) -> Iterator[list[Future[list[Outcome]]]]:
    if executor is None:
        with processes.pool(min(processes.cores(), len(batches))) as pool:
            yield [pool.submit(_judge_batch, trial, batch) for batch in batches]
        return
    futures = [executor.submit(_judge_batch, trial, batch) for batch in batches]
    try:
        yield futures
    finally:
        for future in futures:  # the caller's executor lives on, but need not do these
            future.cancel()


def _judge_of(trial: Trial, scene: str | None) -> str:
    lead_up = [f"the scene '{scene}'"] if scene else []
    lead_up += [] if trial.start is None else [f"reaching {trial.start}"]
    lead_up += [f"{count(trial.settle, 'frame')} to settle"] if trial.settle else []
    judge = trial.test or f"no hazard in {count(trial.frames, 'frame')}"
    return f"{judge}, after {' and '.join(lead_up)}" if lead_up else judge
