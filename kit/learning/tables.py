"""From the actions of a build to the tables of `kit.toml`, with as little repeated as may be."""

import glob
import os
import re
import shlex
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import Any

from kit.learning import shell_text
from kit.learning.actions import Action, Graph
from kit.learning.tool_calls import Table
from kit.project import kit_toml, steps
from kit.project.settings import PER_SOURCE

LEAST_FOR_PATTERN = 3  # files or commands, for which a pattern is worth having
WHY_LEFT_OUT = "why left out"  # a key that is not written


def of_stage(action: Action, needed: set[str]) -> Table:
    """`needed` are the files that later steps read."""
    table = dict(action.stage or {})
    for key in "symbols", "printed":
        if table.get(key) not in needed:
            table.pop(key, None)
    sources = list(map(dict, kit_toml.sources_in(table)))
    if isinstance(table["sources"][0], dict):
        linkers_folder = table.pop("folder", None)
        for key in PER_SOURCE:
            table |= _hoisted(sources, key)
        if linkers_folder != table.get("folder"):
            own = {"folder": table.pop("folder", ".")}
            sources = [own | each for each in sources]
            table |= {"folder": linkers_folder} if linkers_folder else {}
    if not table.get("rgbasm"):
        table.pop("rgbasm", None)
    if "symbols" not in table:
        table.pop("beebasm", None)  # whose flags are only about that file
    return table | {"sources": [each if len(each) > 1 else each["file"] for each in sources]}


def _hoisted(sources: Sequence[Table], key: str) -> Table:
    """Removes a setting that all the sources share, and gives it for their stage to hold."""
    values = [each.get(key) for each in sources]
    if values[0] is None or values.count(values[0]) < len(values):
        return {}
    for each in sources:
        del each[key]
    return {key: values[0]}


def without_leaks_to_stages(last: Table, stages: Sequence[Table]) -> Table:
    """Stages inherit the project's defines and includes, so any they lack move to its sources."""
    for key in "defines", "include":
        if key in last and all(stage.get(key) == last[key] for stage in stages):
            for stage in stages:
                del stage[key]
        elif key in last:
            value = last.pop(key)
            last["sources"] = [each | {key: value} for each in kit_toml.sources_in(last)]
    return last


class Steps:
    def __init__(self, graph: Graph, actions: Sequence[Action], folder: Path) -> None:
        """`actions` are all that the project keeps."""
        self.graph, self.actions, self.folder = graph, actions, folder
        self.needed = {name for action in actions for name in graph.inputs[action]}

    def tables(self, listed: Iterable[Action]) -> Iterator[Table]:
        levels = self.graph.levels(self.actions)
        groups: defaultdict[object, list[tuple[Table, Table | None, str]]] = defaultdict(list)
        for action in sorted(listed, key=levels.__getitem__):
            table = of_stage(action, self.needed) if action.stage else self._of_command(action)
            template, file = _template(table)
            groups[levels[action], repr(template) if template else action].append(
                (table, template, file)
            )
        for members in groups.values():
            if len(members) >= LEAST_FOR_PATTERN:
                yield {
                    "each": self.patterns(file for _, _, file in members),
                    **(members[0][1] or {}),
                }
            else:
                yield from (self._shortened(table) for table, _, _ in members)

    def _of_command(self, action: Action) -> Table:
        text = _as_copies(action) or action.text
        base = self.folder / action.folder
        named = {steps.relative(path, self.folder) for path in steps.files_named_in(text, base)}
        outside = {name for name in named if name.startswith("../") and not text.startswith("/")}
        inputs = self.graph.inputs[action] | {name for name in outside if name in text}
        table = {
            "run": ["bash", "-c", text] if shell_text.needs_bash(text) else text,
            "folder": action.folder,
            "inputs": sorted(map(glob.escape, inputs)),
            "outputs": sorted(map(glob.escape, action.outputs)),
            WHY_LEFT_OUT: action.why_left_out,
        }
        return {key: value for key, value in table.items() if value not in (".", "")}

    def _shortened(self, table: Table) -> Table:
        if "run" not in table:
            return table
        return table | {"inputs": self.patterns(map(steps.unescaped, table["inputs"]))}

    def patterns(self, names: Iterable[str]) -> list[str]:
        """A pattern stands for all the files of one kind in a folder, and any that are added."""
        kinds = defaultdict(set)
        for name in names:
            path = PurePosixPath(name)
            kinds[(path.parent.as_posix(), path.suffix)].add(name)
        found = []
        for (folder, suffix), members in kinds.items():
            pattern = PurePosixPath(glob.escape(folder), f"*{glob.escape(suffix)}").as_posix()
            is_enough = suffix and len(members) >= LEAST_FOR_PATTERN
            if is_enough and len(steps.on_disk(pattern, self.folder)) == len(members):
                found.append(pattern)
            else:
                found += map(glob.escape, members)
        return sorted(found)


def _as_copies(action: Action) -> str:
    """`cp` commands to replace an `mv`, since a step's inputs must be there at the next build."""
    old, new = (
        sorted(names, key=os.path.basename) for names in (action.changes.removed, action.outputs)
    )
    if not re.fullmatch(r"mv\b[^;&|]*", action.text) or len(old) != len(new):
        return ""
    pairs = (
        [steps.relative(Path(name), Path(action.folder)) for name in pair]
        for pair in zip(old, new, strict=True)
    )
    return " && ".join(shlex.join(["cp", *pair]) for pair in pairs)


def _template(table: Table) -> tuple[Table | None, str]:
    """A command with placeholders such as {file} in place of one input, and that input."""
    run = table.get("run")
    if not isinstance(run, str) or "folder" in table or re.search(r"""['"\\{`]""", run):
        return None, ""
    for file in sorted(table["inputs"], key=len):
        parts = steps.parts_of(file)
        is_source = any(re.search(_as_whole_word(parts["name"]), name) for name in table["outputs"])
        if (
            is_source
            and shlex.quote(file) == file
            and re.search(_as_whole_word(parts["stem"]), run)
        ):
            inputs = [name for name in table["inputs"] if name != file]
            template = {
                k: _with_placeholders(v, parts) for k, v in (table | {"inputs": inputs}).items()
            }
            return {key: value for key, value in template.items() if value}, file
    return None, ""


def _as_whole_word(name: str) -> str:
    return rf"(?<![\w.-]){re.escape(name)}(?![\w/-])"


def _with_placeholders(value: Any, parts: dict[str, str]) -> Any:
    if isinstance(value, list):
        return [_with_placeholders(each, parts) for each in value]
    for key, part in parts.items():
        # A name alone is a file's only between a folder and an extension.
        pattern = rf"(?<=/){re.escape(part)}(?=\.)" if key == "name" else _as_whole_word(part)
        value = re.sub(pattern + r"(?=\.)" * (key == "stem"), f"\0{key}\1", value)
    return value.replace("\0", "{").replace("\1", "}")
