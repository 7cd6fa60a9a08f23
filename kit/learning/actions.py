"""The actions of a build, and the graph of which depend on which."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from operator import attrgetter

from kit.learning import shell_text
from kit.learning.scratch import Changes
from kit.learning.tool_calls import Table


@dataclass(eq=False)
class Action:
    text: str  # its command line
    folder: str = "."
    changes: Changes = field(default_factory=Changes)
    stage: Table | None = None  # its settings, if it assembles
    target: str = ""  # of the rule of `make` that it is for
    by_products: set[str] = field(default_factory=set)  # files that the kit would not write
    labels: list[str] = field(default_factory=list)  # files that name its addresses, the best last
    why_left_out: str = ""
    refusal: str = ""  # why this call of a tool cannot be a stage
    runs_assembler: bool = False  # a wrapper such as build.py, which starts one itself

    @property
    def outputs(self) -> set[str]:
        return self.changes.written

    def replaces(self, name: str) -> bool:
        """Whether it surely writes a file afresh, and does not append to it or patch it."""
        first_line = self.text.split("&&")[0]
        written, is_added_to = shell_text.redirection_of(first_line) or ("", True)
        return name not in self.changes.read and bool(
            self.stage is not None or (not is_added_to and name.endswith(written.lstrip("./")))
        )


def joined(actions: Iterable[Action]) -> list[Action]:
    """Joins commands in a row that are for one target and work on one file."""
    found: list[Action] = []
    for action in actions:
        if found and _belong_together(found[-1], action):
            found[-1].text = shell_text.in_sequence(found[-1].text, action.text)
            found[-1].changes.add(action.changes)
            found[-1].why_left_out = found[-1].why_left_out or action.why_left_out
        elif action.outputs or action.stage or action.runs_assembler:
            found.append(action)
    return found


def _belong_together(first: Action, second: Action) -> bool:
    if (
        first.stage
        or second.stage
        or first.runs_assembler
        or second.runs_assembler
        or second.refusal
    ):
        return False
    touched = second.outputs | second.changes.removed
    return (first.folder, first.target) == (second.folder, second.target) and bool(
        first.outputs & touched
    )


def with_wrappers_as_steps(actions: Sequence[Action], prefix: str) -> list[Action]:
    """A wrapper that only prepares files for its assemblers can be a step before them."""
    assembled = {name for each in actions if each.stage for name in each.outputs}
    parts: dict[tuple[str, str], list[Action]] = {}
    for action in filter(attrgetter("runs_assembler"), actions):
        parts.setdefault((action.text, action.folder), []).append(action)
    for first, *others in parts.values():
        touched = {name for each in (first, *others) for name in each.outputs | each.changes.read}
        if first.text and touched.isdisjoint(assembled):
            first.text, first.runs_assembler = prefix + first.text, False
            for other in others:
                first.changes.add(other.changes)
                other.changes = Changes()
    return [each for each in actions if each.outputs or each.stage]


def inputs_of(action: Action, earlier: Iterable[Action]) -> set[str]:
    """The files that it read, may have added to, or moved."""
    changes = action.changes
    changed = {
        name
        for other in earlier
        if not other.outputs.isdisjoint(changes.written) and other.text != action.text
        for name in other.outputs & changes.written
        if not action.replaces(name)
    }
    is_move = bool(re.search(r"\bmv\b", action.text))
    return (changes.read - changes.written) | changed | (changes.removed if is_move else set())


class Graph:
    def __init__(self, actions: Sequence[Action]) -> None:
        self.actions = actions
        self.inputs: dict[Action, set[str]] = {}
        self.needs: dict[Action, set[Action]] = {}  # those that made its inputs
        self.makers: dict[str, Action] = {}  # the last to write each file
        for action in actions:
            rivals = {self.makers[name] for name in action.outputs if name in self.makers}
            self.inputs[action] = inputs = inputs_of(action, rivals)
            self.needs[action] = {self.makers[name] for name in inputs if name in self.makers}
            self.makers |= dict.fromkeys(action.outputs, action)

    def leading_to(self, last: Iterable[Action]) -> list[Action]:
        """Some actions and all that they depend on, in the build's order."""
        needed = set(last)
        for action in reversed(self.actions):
            if action in needed:
                needed |= self.needs[action]
        return [action for action in self.actions if action in needed]

    def levels(self, actions: Sequence[Action]) -> dict[Action, int]:
        """A depth for each action.

        Sorting by it keeps every dependency, even on a rewritten file.
        """
        levels: dict[Action, int] = {}
        last_use: dict[str, int] = {}
        for action in actions:
            before = [levels[each] for each in self.needs[action]]
            before += [last_use[name] for name in action.outputs if name in last_use]
            levels[action] = max(before, default=-1) + 1
            for name in self.inputs[action] | action.outputs:
                last_use[name] = max(last_use.get(name, 0), levels[action])
        return levels
