"""Keeps what has been played as a new scene."""

import keyword
import os
import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from beamkit_asm.errors import KitError
from kit.errors import UsageError
from kit.firmware.recorded_keys import KeyChange
from kit.live.play.recorder import Play
from kit.paths import real_path
from kit.project import scene_files
from kit.project.project import Project

USUAL_NAME = "played"
_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]{0,59}")  # so that Python can import it, and name a test


def keep(project: Project, text: str, play: Play, start: int) -> Path:
    """Write a scene, under the name `text` if there is one. The play began in frame `start`."""
    if project.output_folder != project.folder:
        raise UsageError("a sample cannot be given scenes; make your own copy of it with `kit new`")
    path = scene_files.path_of(project, _checked(text) or _unused_name(project))
    if real_path(path.parent) != real_path(project.folder) / scene_files.FOLDER:
        raise UsageError(f"{path.parent} is a link to another folder, so nothing is written there")
    source = source_of(play, start, project.scene)
    try:
        path.parent.mkdir(exist_ok=True)
        with path.open("x", encoding="utf-8") as file:  # which follows no link either
            file.write(source)
    except FileExistsError as error:
        raise UsageError(f"{error.filename} is there already, and is left as it is") from None
    except OSError as error:
        raise KitError(f"cannot write {path}: {error.strerror}") from None
    return path


def source_of(play: Play, start: int, first_scene: str | None) -> str:
    keys = play.keys.up_to(play.frame - 1)
    letting_go = [KeyChange(play.frame, key, False) for key in sorted(keys.held)]
    calls = list(_calls([*keys.changes, *letting_go], start, play.frame))
    lines = [f'"""Recorded on the live page, up to frame {play.frame:,}."""', ""]
    if first_scene:
        lines += [_import_of(first_scene), ""]
        calls.insert(0, "play_opening(machine)")
    body = [f"    {each}" for each in calls or ["pass"]]
    return "\n".join([*lines, "", "def play(machine):", *body, ""])


def _checked(text: str) -> str:
    name = re.sub(r"[ -]+", "_", text.strip().removesuffix(".py"))
    if name and not _NAME.fullmatch(name):
        raise UsageError("a scene's name is a letter, and then up to 59 letters, digits and _")
    return name


def _unused_name(project: Project) -> str:
    number = 1
    while os.path.lexists(scene_files.path_of(project, f"{USUAL_NAME}_{number}")):
        number += 1
    return f"{USUAL_NAME}_{number}"


def _import_of(scene: str) -> str:
    module = f"{scene_files.FOLDER}.{scene}"
    if scene.isidentifier() and not keyword.iskeyword(scene):
        return f"from {module} import play as play_opening"
    return f'play_opening = __import__({_quoted(module)}, fromlist=["play"]).play'


def _calls(changes: Sequence[KeyChange], frame: int, end: int) -> Iterator[str]:
    """Keys that go down together, and are the next to come up, are one `press`."""
    groups = [
        (when, is_down, ", ".join(_quoted(each.key) for each in group))
        for (when, is_down), group in groupby(changes, lambda each: (each.frame, each.is_down))
    ][::-1]
    while groups:
        when, is_down, keys = groups.pop()
        if when > frame:
            yield f"machine.run(frames={when - frame})"
        frame = when
        if is_down and groups and groups[-1][1:] == (False, keys):
            frame = groups.pop()[0]
            yield f"machine.press({keys}, frames={frame - when})"
        else:
            yield f"machine.{'hold' if is_down else 'release'}({keys})"
    if end > frame:
        yield f"machine.run(frames={end - frame})"


def _quoted(text: str) -> str:
    literal = repr(text)
    return literal if '"' in text or "'" in text else f'"{literal[1:-1]}"'
