"""One build of a project, as its files are in the editor. It writes and runs nothing."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from beamkit_asm import stages
from beamkit_asm.diagnostics import Diagnostic
from beamkit_asm.dialects import Dialect
from beamkit_asm.errors import KitError
from beamkit_asm.files import Files, Inputs
from beamkit_asm.program import Program
from beamkit_asm.source import SourceFile
from beamkit_asm.workspace import Result
from kit.errors import diagnostics_of, reading
from kit.lsp.cycles import FileCycles
from kit.lsp.documents import path_of
from kit.lsp.recipes import Recipe
from kit.project import build, game_boy_model, outputs, pipeline, steps
from kit.project.build import Build
from kit.project.project import Project


@dataclass
class Stage:
    """One stage's build. A project with no stages has a single one of these."""

    settings: Project
    result: Result
    made: Mapping[Path, bytes] = field(default_factory=dict)  # for the stages that follow

    @property
    def program(self) -> Program | None:
        return self.result.program or self.result.draft


@dataclass(eq=False)
class Snapshot:
    recipe: Recipe
    inputs: Inputs = field(default_factory=dict)
    settings: Project | None = None  # if they could be read
    stages: list[Stage] = field(default_factory=list)
    other_faults: Sequence[Diagnostic] = ()  # those that are not the assembler's
    last: Build | None = None  # of the last stage, if it has no errors
    held: Mapping[Path, bytes] = field(default_factory=dict)  # what the stages have made
    cycles: dict[Path, dict[str, FileCycles]] = field(default_factory=dict)  # as they are asked for

    @cached_property
    def whole(self) -> Build | None:
        """The build that `kit run` would run, if the files that its steps make are on the disk."""
        if not self.settings or not self.is_valid:
            return None
        earlier = [
            it.result.require_program() for it in self.stages if it.settings is not self.settings
        ]
        with suppress(KitError), reading():
            built = self.last or build.of_project(
                self.settings, self.settings.files(made=self.held)
            )
            if earlier:
                built = replace(built, program=stages.joined(earlier, built.program))
            return pipeline.divided(built) if self.has_two_processors else built
        return None

    @property
    def has_two_processors(self) -> bool:
        return bool(self.settings and self.settings.platform.memory_map.has_two_processors)

    @property
    def diagnostics(self) -> list[Diagnostic]:
        """A define that one stage does not read may be for another."""
        found = list(self.other_faults)
        for stage in self.stages:
            program, is_only_stage = stage.result.program, len(self.stages) == 1
            idle = program.idle_defines.values() if program and not is_only_stage else ()
            found += [each for each in stage.result.diagnostics if each not in idle]
        return found

    @property
    def is_valid(self) -> bool:
        return all(each.severity != "error" for each in self.diagnostics)

    @property
    def is_complete(self) -> bool:
        return bool(self.settings) and all(stage.result.is_complete for stage in self.stages)

    @property
    def has_index(self) -> bool:
        return all(stage.result.index or not stage.result.code for stage in self.stages)

    @cached_property
    def sources(self) -> dict[Path, SourceFile]:
        return {path_of(each.name): each for stage in self.stages for each in stage.result.code}

    @cached_property
    def paths(self) -> set[Path]:
        """Every file that the build read, or looked for."""
        return set(map(path_of, self.inputs))

    @property
    def commands(self) -> list[steps.Command]:
        listed = self.settings.steps if self.settings else ()
        return [each for each in listed if isinstance(each, steps.Command)]

    def maker_of(self, path: Path) -> str | None:
        """The step or stage that writes a file, in words, if one does."""
        if any(path == path_of(each) for stage in self.stages for each in stage.made):
            return "a stage"
        for command in self.commands:
            patterns = [steps.PLACEHOLDER.sub("**/*", each) for each in command.outputs]
            if any(steps.among([path], each, path_of(self.recipe.folder)) for each in patterns):
                return f"the step `{command}`"
        return None

    @cached_property
    def fingerprint(self) -> bytes:
        """A hash of all the bytes that the build makes, and of their addresses."""
        digest = hashlib.sha1()
        for program in filter(None, (stage.program for stage in self.stages)):
            saved = [(each.name, each.load, each.execute, each.data) for each in program.files]
            whole = program.blocks, program.linked, program.executable, program.start, saved
            digest.update(repr(whole).encode("utf-8", "replace"))
            digest.update(b"".join([piece.data for piece in program.pieces]))
        return digest.digest()


def always(dialect: Dialect) -> bool:
    return True


def never(dialect: Dialect) -> bool:
    return False


def if_cheap(dialect: Dialect) -> bool:
    """Index only with a linker, since units are cached and only changed ones are indexed."""
    return dialect.has_linker


def take(
    recipe: Recipe,
    buffers: Mapping[Path, str],
    is_cancelled: Callable[[], bool],
    *,
    wants_index: Callable[[Dialect], bool],
    earlier: Snapshot | None = None,
) -> Snapshot:
    """Build a project. Raises only Cancelled.

    If a stage fails, later stages get the files that it made in the `earlier` snapshot.
    """
    snapshot = Snapshot(recipe)
    made_before = [stage.made for stage in earlier.stages] if earlier else []

    def attempt(settings: Project) -> Build:
        snapshot.settings, snapshot.stages, snapshot.last = settings, [], None
        _add_stages(snapshot, settings, wants_index, is_cancelled, made_before)
        if not snapshot.last:
            raise _NotBuiltError
        return snapshot.last

    try:
        with reading(), suppress(_NotBuiltError):
            settings = recipe.settings(Files(inputs=snapshot.inputs, buffers=buffers))
            game_boy_model.built_for_its_header(settings.with_stages(buffers=buffers), attempt)
        for each in settings.accepted:
            if snapshot.whole:
                each.check(snapshot.whole.program)
    except KitError as error:
        snapshot.other_faults = diagnostics_of(error)
    return snapshot


class _NotBuiltError(Exception):
    pass


def _add_stages(
    snapshot: Snapshot,
    whole: Project,
    wants_index: Callable[[Dialect], bool],
    is_cancelled: Callable[[], bool],
    made_before: Sequence[Mapping[Path, bytes]],
) -> None:
    """What a command would make is taken from the disk, as it was last made."""
    held: dict[Path, bytes] = {}
    for step in *whole.steps, whole:
        if isinstance(step, steps.Command):
            for pattern in step.outputs:
                for path in filter(Path.is_file, steps.among(held, pattern, whole.folder)):
                    del held[path]
        elif not step.is_image:
            files, number = step.files(snapshot.inputs, held), len(snapshot.stages)
            result = _result(step, files, wants_index(step.dialect), is_cancelled)
            stage = Stage(step, result, made_before[number] if made_before[number:] else {})
            snapshot.stages.append(stage)
            if result.program and step is whole:
                snapshot.last = build.of_program(step, files, result.program)
            elif result.program:
                _make_products(stage, files)
            held |= stage.made
    snapshot.held = held


def _result(
    settings: Project, files: Files, wants_index: bool, is_cancelled: Callable[[], bool]
) -> Result:
    try:
        with reading():
            return build.result_of(
                settings, files, wants_index=wants_index, is_cancelled=is_cancelled
            )
    except KitError as error:
        return Result(diagnostics_of(error))


def _make_products(stage: Stage, files: Files) -> None:
    try:
        with reading():
            built = build.of_program(stage.settings, files, stage.result.require_program())
        stage.made = {steps.normal(path): data for path, data in outputs.of_build(built).items()}
    except KitError as error:
        faults = [*stage.result.diagnostics, *diagnostics_of(error)]
        stage.result = replace(stage.result, diagnostics=faults)
