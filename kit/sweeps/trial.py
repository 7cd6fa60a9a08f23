"""Builds, runs and judges one value of a sweep. A `Trial` can be pickled, to send to a worker."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from beamkit_asm.errors import KitError
from kit.errors import diagnostics_of
from kit.machine.machine import Machine
from kit.project.build import Build
from kit.project.pipeline import build
from kit.project.settings import FileName, Options, combined
from kit.scenes import playing
from kit.sweeps.results import Outcome, Point, Verdict

Judgement = tuple[Verdict, str]
Boot = Callable[[Options], Machine]  # from settings that the sweep's own override


@dataclass(frozen=True)
class Trial:
    targets: Sequence[FileName]
    options: Options
    start: str | int | None
    settle: int
    frames: int
    test: str | None

    def build(self, point: Point, defaults: Options | None = None) -> Build:
        defaults = defaults or {}
        given = {name: value for name, value in self.options.items() if value or value == ""}
        built = build(self.targets, combined(defaults, given, {"defines": point}))
        built.require_effect(defaults.get("defines"))
        if self.start is not None:
            built.program.location_of(self.start)  # a label that is missing is the build's fault
        return built

    def judge(self, point: Point, examine: Callable[[Boot], Judgement]) -> Outcome:
        attempt = _Attempt(self, point)
        try:
            judgement = examine(attempt.boot)
        except KitError as error:
            judgement = "run-error", _reason(error)
        return Outcome(point, *(attempt.failure or judgement), attempt.digest.hexdigest())

    def look_for_hazards(self, boot: Boot) -> Judgement:
        hazards = boot({}).run(frames=self.frames).hazards
        if not hazards:
            return "passed", ""
        more = f" (and {len(hazards) - 1} more)" if hazards[1:] else ""
        return "hazard", str(hazards[0]).split("\n")[0] + more


class _Attempt:
    """Boots one point.

    It keeps any failure, which pytest would report only as a fixture's error.
    """

    def __init__(self, trial: Trial, point: Point) -> None:
        self.trial = trial
        self.point = point
        self.digest = hashlib.sha1()
        self.failure: Judgement | None = None

    def boot(self, defaults: Options) -> Machine:
        stage: Verdict = "build-error"
        try:
            built = self.trial.build(self.point, defaults)
            self.digest.update(contents_of(built))
            machine, stage = Machine.of(built), "run-error"
            playing.play_own(machine, built)
            if self.trial.start is not None:
                machine.run(until=self.trial.start)
            if self.trial.settle:
                machine.run(frames=self.trial.settle)
        except KitError as error:
            self.failure = stage, _reason(error)
            raise
        return machine


def contents_of(built: Build) -> bytes:
    """Equal for two builds only if a machine could not tell them apart."""
    program = built.program
    files = [(file.name, file.load, file.execute, file.data) for file in program.files]
    pieces = [(piece.bank, piece.address, piece.data) for piece in program.pieces]
    image = built.image() if built.project.is_image else None
    return repr(
        (files, pieces, program.blocks, program.linked, program.executable, program.start, image)
    ).encode()


def _reason(error: KitError) -> str:
    first = min(diagnostics_of(error), key=lambda each: each.severity != "error")
    return f"{first.origin}: {first.message}" if first.origin else first.message
