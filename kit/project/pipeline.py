"""A whole build: the steps of `kit.toml` in order, and then the project's own sources."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Unpack

from beamkit_asm import processors, stages
from beamkit_asm.errors import KitError
from beamkit_asm.files import Files
from beamkit_asm.formats import dsd, ssd
from beamkit_asm.program import Program, SavedFile
from kit.errors import reading
from kit.project import game_boy_model, loading, outputs, steps
from kit.project.build import Build, of_project
from kit.project.project import Project
from kit.project.settings import FileName, Options
from kit.project.watched import Watched


def assemble(*targets: FileName, **options: Unpack[Options]) -> Program:
    """Assemble source files, a project's folder or a sample. Raises AssemblyError."""
    return build(targets, options).program


def build(
    targets: Sequence[FileName],
    options: Options,
    watched: Watched | None = None,
    is_cancelled: Callable[[], bool] = bool,
    *,
    is_trial: bool | None = None,
) -> Build:
    """A *trial* keeps its stages' files in memory. By default, a build with defines is a trial."""
    watched = watched or Watched()
    is_trial = bool(options.get("defines")) if is_trial is None else is_trial
    with reading():
        settings = loading.load(targets, options, Files(inputs=watched.files))
    return of_settings(settings, watched, is_cancelled, is_trial)


def of_settings(
    settings: Project, watched: Watched, is_cancelled: Callable[[], bool], is_trial: bool
) -> Build:
    with reading():
        built = game_boy_model.built_for_its_header(
            settings, lambda chosen: _build(chosen, watched, is_cancelled, is_trial)
        )
        for each in settings.accepted:
            each.check(built.program)
        return divided(built) if settings.platform.memory_map.has_two_processors else built


def divided(built: Build) -> Build:
    """Divides the program between two processors, by the files on its disc."""
    files: Sequence[SavedFile] = ()
    with suppress(KitError):  # whatever needs the disc will say what is wrong with it
        is_double = built.project.sources[0].suffix.lower() == dsd.SUFFIX
        files = ssd.read(dsd.sides(built.image())[0] if is_double else built.image()).files
    return replace(built, program=processors.divided(built.program, files))


def _build(
    settings: Project, watched: Watched, is_cancelled: Callable[[], bool], is_trial: bool
) -> Build:
    if not settings.steps:
        return of_project(settings, settings.files(watched.files), is_cancelled)
    try:
        return with_steps(settings, watched, is_cancelled, is_trial)
    except (KitError, OSError):
        _watch_sources(settings, watched)
        raise


def with_steps(
    settings: Project, watched: Watched, is_cancelled: Callable[[], bool], is_trial: bool
) -> Build:
    from kit.project.step_runner import StepRunner

    runner = StepRunner(settings, watched, is_trial, is_cancelled)
    watched.outputs.update(map(steps.normal, settings.products.values()))
    programs, commands = [], list[steps.Command]()
    for step in settings.steps:
        if isinstance(step, steps.Command):
            commands.append(step)
            continue
        runner.run(commands)
        commands.clear()
        stage = of_project(step, step.files(watched.files, runner.held), is_cancelled)
        runner.hold(outputs.of_build(stage))
        runner.printed.append("" if "printed" in step.products else stage.program.printed)
        programs.append(stage.program)
    runner.run(commands)
    built = of_project(settings, settings.files(watched.files, runner.held), is_cancelled)
    if not is_trial:
        runner.write_held(built)
    program = stages.joined(programs, built.program) if programs else built.program
    printed = "".join([*runner.printed, built.program.printed])
    return replace(built, program=replace(program, printed=printed))


def _watch_sources(settings: Project, watched: Watched) -> None:
    """A step may have failed for a reason that no file shows, so any save should try it again."""
    for stage in settings, *settings.stages:
        for path in stage.sources:
            if not stage.is_image and Path.cwd() / path not in watched.outputs:
                with suppress(OSError):
                    Files(inputs=watched.files).read_bytes(path)
