"""Boots a build, and plays a scene on it."""

import inspect
from pathlib import Path
from typing import Unpack

from beamkit_pytest.sharing import session_folder
from kit.errors import UsageError
from kit.machine.machine import Machine
from kit.project import scene_files
from kit.project.build import Build
from kit.project.pipeline import build
from kit.project.settings import FileName, Options
from kit.scenes import failure
from kit.scenes.failure import SceneError
from kit.scenes.modules import Modules


def boot(*targets: FileName, **options: Unpack[Options]) -> Machine:
    """Build a TARGET and boot it, as far as its first instruction or the end of its scene."""
    __tracebackhide__ = True
    built = build(targets, options)
    built.require_effect(options.get("defines"))
    return start(built)


def start(built: Build) -> Machine:
    """A machine at the end of the build's own scene. If that fails, its picture is saved."""
    __tracebackhide__ = True
    machine = Machine.of(built)
    try:
        play_own(machine, built)
    except SceneError as error:
        error.save_picture()
        raise error.with_traceback(None) from None
    return machine


def play_own(machine: Machine, built: Build) -> None:
    """Play the build's own scene, if it has one, on a machine that has just booted."""
    machine = machine.processors[0]
    scene, shared_folder = built.project.scene, session_folder.get()
    if scene and shared_folder:
        from kit.scenes import sharing

        sharing.play_once(machine, built, shared_folder(), lambda: play(machine, built, scene))
    else:
        play(machine, built, scene)


def play(machine: Machine, built: Build, name: str | None) -> None:
    """Play a scene, and add its files to the build's inputs.

    `checkpoints.checking` can cancel it.
    """
    if not name:
        return
    path = scene_files.find(built.project, name, built.files)
    modules = Modules(built.files, [path.parent, built.project.folder])
    try:
        _call(modules, path, machine.processors[0])
    except (Exception, SystemExit) as error:
        raise failure.of(error, name, machine, modules.sources) from None
    machine.forget_runs()


def _call(modules: Modules, path: Path, machine: Machine) -> None:
    function = getattr(modules.load(path, f"{scene_files.FOLDER}.{path.stem}"), "play", None)
    if not callable(function):
        raise UsageError("it has no function play(machine)")
    if inspect.iscoroutinefunction(function) or inspect.isgeneratorfunction(function):
        raise UsageError("play must be a plain function, with no `async` or `yield`")
    function(machine)
