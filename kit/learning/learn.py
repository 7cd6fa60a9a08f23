"""Follows a project's build, writes `kit.toml`, and checks that the two make the same file."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from beamkit_asm.diagnostics import AssemblyError, Diagnostic, count, first_few
from beamkit_asm.errors import KitError
from beamkit_asm.source import bytes_of
from kit.errors import diagnostics_of
from kit.learning import causes, shell_text
from kit.learning.plan import NoProgramError, Plan, Planner
from kit.learning.recorder import OnCommand
from kit.learning.toml_text import text_of
from kit.learning.traced_build import TracedBuild, traced
from kit.paths import real_path
from kit.project import atomic_write, kit_toml, outputs, pipeline
from kit.project.overwrite_protection import remember

_MOST_NAMED = 3
_MOST_ERRORS = 10


@dataclass
class Outcome:
    plan: Plan
    stood_in_for: Sequence[str]
    errors: Sequence[Diagnostic] = ()  # of the kit's own build
    difference: str = ""
    doubt: str = ""  # why the product may not be the whole program, or the right one
    warnings: int = 0
    report: Sequence[Diagnostic] = ()  # all that went wrong, with the causes first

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
            is_sound = not (build.status or build.recorder.assemblies.failures)
            raise error if output and is_sound else _not_written(build) from None
        # What fails beside an image may be only a check, or another program. But if there is no
        # image, what is left is likely to be a loader or some other part.
        has_failed = build.status or planner.has_other_failures
        if has_failed and not (planner.has_stage and (output or planner.has_image)):
            raise _not_written(build)
        outcome = _best_outcome(planner, build)
        if outcome.errors or outcome.doubt:
            outcome.report = build.explained(_first_errors(outcome.errors))
        else:
            _remark_on_failed_commands(outcome, build)
        return outcome


def _not_written(build: TracedBuild) -> AssemblyError:
    errors = build.recorder.assemblies.errors
    found = build.explained(errors, "had an error" if errors else "made no program")
    ending = "kit.toml was not written, so mend the build and run `kit init` again"
    return AssemblyError([*found, Diagnostic("error", ending, None)])


def _first_errors(diagnostics: Sequence[Diagnostic]) -> list[Diagnostic]:
    """Warnings can wait until the project builds."""
    errors = [each for each in dict.fromkeys(diagnostics) if each.severity != "warning"]
    if rest := sum(each.severity == "error" for each in errors[_MOST_ERRORS:]):
        more = f"`kit build` shows {count(rest, 'more error')}"
        errors[_MOST_ERRORS:] = [Diagnostic("note", more, None)]
    return errors


def _remark_on_failed_commands(outcome: Outcome, build: TracedBuild) -> None:
    """The program built all the same, perhaps from old files. A missing tool has its own remark."""
    failed = [
        f"`{build.recorder.scratch.for_user(node.text)}`"
        for node in causes.failed_commands(build.recorder)
        if node.printed and shell_text.program_of(node.text) not in build.not_installed
    ]
    if failed:
        names = first_few(list(dict.fromkeys(failed)), _MOST_NAMED)
        outcome.plan.remarks.append(f"The build went on after {names} failed.")
        _write(outcome, build)


def _best_outcome(planner: Planner, build: TracedBuild) -> Outcome:
    """If stages and steps cannot do what the build does, one step runs all of it."""
    plan = planner.in_stages() if planner.has_stage else None
    if plan and (build.status or build.recorder.assemblies.failures):
        if plan.obstacles:
            plan.remarks.append(f"Not worked out: {first_few(plan.obstacles, _MOST_NAMED)}.")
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
    assemblies = build.recorder.assemblies
    plan = replace(plan, remarks=[*plan.remarks, *_about_tools(build)])
    outcome = Outcome(plan, sorted(assemblies.stood_in_for), doubt=_doubt(planner, build))
    _write(outcome, build)
    for path in filter(Path.is_file, map(Path, plan.assembled)):
        remember(real_path(path), path.read_bytes())  # the project's own build replaces these too
    try:
        built = pipeline.build([], {})
        outcome.warnings = len(built.program.warnings)
        if remark := _about_old_rgbds(built.program.warnings):
            plan.remarks.append(remark)
            _write(outcome, build)
        made = {real_path(path): data for path, data in outputs.of_build(built).items()}
        if (ours := made.get(real_path(Path(plan.product)))) is not None:
            outcome.difference = _difference(ours, (planner.folder / plan.product).read_bytes())
        if not outcome.difference:
            outputs.write_build(outputs.differing(made), built)
    except KitError as error:
        outcome.errors = diagnostics_of(error)
    if planner.has_other_failures or (assemblies.failures and not outcome.errors):
        shown = "\n".join(each.details for each in assemblies.errors)
        others = [each for each in outcome.errors if each.message not in shown]
        outcome.errors = [*assemblies.errors, *others]
    return outcome


def _write(outcome: Outcome, build: TracedBuild) -> None:
    plan = outcome.plan
    remarks = [f"Learnt from `{build.line}` by kit init.", *plan.remarks]
    remarks += [f"Check this file: {outcome.doubt}."] if outcome.doubt else []
    text = text_of(plan.settings, plan.steps, remarks)
    atomic_write.replace({Path(kit_toml.FILE_NAME): bytes_of(text)})


def _doubt(planner: Planner, build: TracedBuild) -> str:
    if planner.has_other_failures:
        calls = count(len(build.recorder.assemblies.failures), "assembler call")
        return f"{calls} failed, so {planner.product} may be out of date or the wrong program"
    if build.status and not build.recorder.assemblies.failures:
        return f"`{build.line}` failed after it made {planner.product}, which may be unfinished"
    return ""


def _about_tools(build: TracedBuild) -> Iterator[str]:
    for tool, error in build.recorder.assemblies.native_errors.items():
        yield f"The installed {tool} failed, so the kit took its place. It said: {error}"
    if missing := build.not_installed:
        names = first_few(missing, _MOST_NAMED)
        remedy = "If the program needs what that makes, install it and run `kit init --force`."
        yield f"The build could not find {names}. {remedy}"


def _about_old_rgbds(warnings: Sequence[Diagnostic]) -> str:
    """The build does not say which RGBDS it was for. The dialect's warning gives the setting."""
    for each in warnings:
        if "rgbasm = " in each.message:
            return f"A choice that changes cycle counts, first at {each.origin}: {each.message}."
    return ""


def _difference(ours: bytes, theirs: bytes) -> str:
    if len(ours) != len(theirs):
        return f"it has {count(len(ours), 'byte')}, not {len(theirs):,}"
    places = [at for at, (one, other) in enumerate(zip(ours, theirs, strict=True)) if one != other]
    return f"{count(len(places), 'byte')}, from offset {places[0]:,}" if places else ""
