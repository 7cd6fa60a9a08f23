"""The commands that a build ran, as a tree and in order, and the actions that they amount to."""

import re
import shlex
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

from kit.learning import actions, shell_text, tool_calls
from kit.learning.actions import Action
from kit.learning.scratch import Changes, Scratch
from kit.learning.tracer import TEMPORARY_FILES
from kit.project.step_process import search_path

FOR_MAKE = re.compile(r"(?i)makefile$|\.(d|dep|mk|o|obj)$")  # files that are no step's input
_SMALL_SCRIPT = 1 << 18  # bytes


@dataclass(eq=False)
class Node:
    """A line of a recipe, or one command in a shell."""

    text: str
    parent: "Node | None" = None
    folder: str = "."
    variables: Mapping[str, str] = field(default_factory=dict)  # that the build has exported
    target: str = ""
    written_as: str = ""  # the text before its variables were expanded
    script: str = ""  # the file that it is in
    prints_to: str = ""  # the file that its shell's output goes to
    redirection: str = ""  # to add to its text, so that it prints there when run alone
    depth: int = 0  # of subshells
    is_recipe: bool = False
    printed: bytes = b""  # by it and the commands within it
    has_failed: bool = False
    is_forgiven: bool = False  # it failed, but plain `make` would not have run it
    has_tool: bool = False  # an assembler ran within it
    has_emulator: bool = False  # it would have started one

    def with_ancestors(self) -> Iterator["Node"]:
        yield self
        if self.parent:
            yield from self.parent.with_ancestors()


# What changed while a command ran, or else a call of an assembler.
Entry = tuple[Node, Changes] | Action


def actions_in(
    timeline: list[Entry], scratch: Scratch, left_out: Mapping[str, str]
) -> list[Action]:
    """A command in which no assembler ran is one action, however many others it started.

    `left_out` says, by target, why a rule of `make` is not to be a step.
    """
    found: list[Action] = []
    for key, entries in groupby(timeline, _outermost):
        if isinstance(key, Action):
            found.append(key)
            continue
        changes = Changes()
        for entry in entries:
            changes.add(entry.changes if isinstance(entry, Action) else entry[1])
        if not (key.has_tool and tool_calls.tool_named(shell_text.program_of(key.text))):
            found.append(_action_of(key, changes, scratch, left_out.get(key.target, "")))
    return actions.joined(found)


def _outermost(entry: Entry) -> Node | Action:
    """The outermost command around an entry in which no assembler ran."""
    if isinstance(entry, Action):
        return entry
    plain = [node for node in entry[0].with_ancestors() if not node.has_tool]
    return plain[-1] if plain else entry[0]


def _action_of(node: Node, changes: Changes, scratch: Scratch, why: str) -> Action:
    """`why` is the reason that its rule is left out, if it is."""
    text = node.text + node.redirection + " || true" * node.has_failed
    # A shell reads its script, and `make` its own files, while the command runs.
    changes.read -= {node.script}
    if node.is_recipe and not re.search(r"make\b", node.text):
        changes.read -= {
            name for name in changes.read if FOR_MAKE.search(name) and name not in text
        }
    for names in changes.read, changes.written:  # leave out a compiler's temporary files
        names -= {name for name in names if TEMPORARY_FILES in name and name not in text}
    if changes.written or why:
        used = _variables_used(node, changes, scratch.folder)
        exports = "".join(f"export {name}={value}; " for name, value in used)
        text = scratch.without_own_path(exports + (node.text if why else text), node.folder)
        if node.has_emulator and not node.has_tool:
            text = shell_text.with_stand_in(text)
    if why and not node.has_tool:
        changes.written.add(node.target)
    action = Action(text, node.folder, changes, target=node.target, why_left_out=why)
    action.runs_assembler = node.has_tool
    return action


def _variables_used(node: Node, changes: Changes, folder: Path) -> Iterator[tuple[str, str]]:
    """`make` may export hundreds, so only those that the command or its scripts name count."""
    texts = [node.text]
    for path in map(folder.joinpath, changes.read if node.variables else ()):
        if path.is_file() and path.stat().st_size < _SMALL_SCRIPT:
            texts.append(path.read_text("latin-1"))
    for name, value in node.variables.items():
        is_named = any(re.search(rf"""[$"'{{]{re.escape(name)}\b""", text) for text in texts)
        if name == "PATH":
            yield name, shlex.quote(value).replace(search_path(), "'\"$PATH\"'")
        elif is_named or name.endswith("PATH"):
            yield name, shlex.quote(value)
