"""Follows a project's build, writes `kit.toml`, and checks that the two make the same file."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from beamkit_asm.diagnostics import Diagnostic, count
from beamkit_asm.errors import KitError
from beamkit_asm.source import bytes_of
from kit.errors import diagnostics_of
from kit.learning.plan import NoProgramError, Plan, Planner
from kit.learning.recorder import OnCommand
from kit.learning.toml_text import text_of
from kit.learning.traced_build import TracedBuild, traced
from kit.paths import real_path
from kit.project import atomic_write, kit_toml, outputs, pipeline
from kit.project.overwrite_protection import remember

_NOT_WRITTEN = ", so kit.toml was not written"


@dataclass
class Outcome:
    plan: Plan
    stood_in_for: Sequence[str]
    log: str  # the end of what the project's build printed, if it failed
    errors: Sequence[Diagnostic] = ()  # of the kit's own build
    difference: str = ""

    @property
    def fault(self) -> str:
        for each in self.errors:
            if each.severity == "error":
                return f"the kit's own build failed at {each.origin}: {each.message}"
        return self.difference and f"the kit's own build differs: {self.difference}"


def learn(
    command: Sequence[str], output: str | None, machine: str | None, on_command: OnCommand = str
) -> Outcome:
    """Writes and tries `kit.toml` in the current folder."""
    with traced(command, on_command=on_command) as build:
        on_command("kit build")
        try:
            planner = Planner(build.recorder, output, machine)
        except NoProgramError as error:
            raise error if output and not build.status else build.failure(_NOT_WRITTEN) from None
        # What fails after the image is made may be only a check, or an emulator that is not here.
        if build.status and not (planner.has_stage and (output or planner.has_image)):
            raise build.failure(_NOT_WRITTEN)
        return _best_outcome(planner, build)


def _best_outcome(planner: Planner, build: TracedBuild) -> Outcome:
    """If stages and steps cannot do what the build does, one step runs all of it."""
    plan = planner.in_stages() if planner.has_stage else None
    if plan and (build.status or build.recorder.assemblies.errors):
        plan.remarks += [f"Not worked out: {each}." for each in plan.obstacles]
        if build.status:
            plan.remarks.append("The build failed after it made this, so may have had more to do.")
        return _write_and_build(plan, planner, build)
    if plan is None or plan.obstacles:
        reason = plan.obstacles[0] if plan else planner.why_no_stage
        return _write_and_build(planner.as_one_step(build.line, reason), planner, build)
    outcome = _write_and_build(plan, planner, build)
    if not outcome.fault:
        return outcome
    whole = _write_and_build(planner.as_one_step(build.line, outcome.fault), planner, build)
    return _write_and_build(plan, planner, build) if whole.fault else whole


def _write_and_build(plan: Plan, planner: Planner, build: TracedBuild) -> Outcome:
    remarks = [f"Learnt from `{build.line}` by kit init.", *plan.remarks]
    text = text_of(plan.settings, plan.steps, remarks)
    atomic_write.replace({Path(kit_toml.FILE_NAME): bytes_of(text)})
    missing = sorted(build.recorder.assemblies.stood_in_for)
    outcome = Outcome(plan, missing, build.last_lines if build.status else "")
    for path in filter(Path.is_file, map(Path, plan.assembled)):
        remember(real_path(path), path.read_bytes())  # the project's own build replaces these too
    try:
        built = pipeline.build([], {})
        made = {real_path(path): data for path, data in outputs.of_build(built).items()}
        if (ours := made.get(real_path(Path(plan.product)))) is not None:
            outcome.difference = _difference(ours, (planner.folder / plan.product).read_bytes())
        if not outcome.difference:
            outputs.write_build(outputs.differing(made), built)
    except KitError as error:
        outcome.errors = diagnostics_of(error)
    return outcome


def _difference(ours: bytes, theirs: bytes) -> str:
    if len(ours) != len(theirs):
        return f"it has {count(len(ours), 'byte')}, not {len(theirs):,}"
    places = [at for at, (one, other) in enumerate(zip(ours, theirs, strict=True)) if one != other]
    return f"{count(len(places), 'byte')}, from offset {places[0]:,}" if places else ""
