"""Handles the rules that `make` ran only because it was told to run them all.

Their files were up to date, and may have been edited since, or made by a tool that is not here. If
such a rule fails or makes something else, the project's own file is kept, as it is by plain `make`.
"""

import re
from pathlib import Path

from kit.learning.build_command import MAKEFILES
from kit.learning.scratch import Changes, Scratch

_CATCH_ALL = re.compile(rb"(?m)^%:[ \t]*(?:;|\r?$)")


def against_catch_all(folder: Path) -> str:
    """Rules for `make` that keep a catch-all, such as `%: ; @false`, off the files that exist.

    If it were forced on a file that `make` finds through VPATH, `make` would lose that file and
    skip the rules that need it. A catch-all is not tried for a name that another pattern matches.
    """
    makefiles = filter(Path.is_file, map(folder.joinpath, MAKEFILES))
    if not any(_CATCH_ALL.search(path.read_bytes()) for path in makefiles):
        return ""
    names = {path.name for path in folder.rglob("*.*") if re.fullmatch(r"[\w.+-]+", path.name)}
    return "".join(f"{name[:-1]}%:\n" for name in sorted(names))


class ForcedRules:
    def __init__(self, scratch: Scratch) -> None:
        self.scratch = scratch
        self.left_out: dict[str, str] = {}  # why, by target
        self._target = ""  # of the forced rule that is running
        self._has_prerequisites = False
        self._changes = Changes()
        self._outdated: set[str] = set()
        self._written: set[str] = set()  # by the build so far
        self._by_products: dict[str, bool] = {}

    def is_by_product(self, target: str, prerequisites: list[str]) -> bool:
        """Whether another rule has made a target already, so that plain `make` would skip its own.

        The answer for a recipe's first line holds for the rest.
        """
        if target not in self._by_products:
            path, *sources = map(self.scratch.folder.joinpath, [target, *prerequisites])
            self._by_products[target] = (
                target in self._written
                and bool(sources)
                and self._written.isdisjoint(prerequisites)
                and all(map(Path.is_file, [path, *sources]))
                and all(each.stat().st_mtime_ns <= path.stat().st_mtime_ns for each in sources)
            )
        return self._by_products[target]

    def start(self, target: str, prerequisites: list[str]) -> None:
        """Call before each line of a recipe."""
        if target and target == self._target:
            return
        self.finish()
        if not target or target in self._outdated:
            return
        if self._was_up_to_date(target, prerequisites):
            self._target, self._has_prerequisites = target, bool(prerequisites)
        else:
            self._outdated.add(target)

    def _was_up_to_date(self, target: str, prerequisites: list[str]) -> bool:
        path = self.scratch.project / target
        if path.is_dir():
            return not prerequisites
        return path.is_file() and all(
            name not in self._outdated
            and self.scratch.is_as_in_project(name)
            and (self.scratch.project / name).stat().st_mtime_ns <= path.stat().st_mtime_ns
            for name in prerequisites
        )

    def note(self, changes: Changes) -> None:
        self._written |= changes.written
        if self._target:
            self._changes.add(changes)

    def note_tool(self, target: str) -> None:
        """A rule that runs an assembler is always kept, since nobody edits its output by hand."""
        self._outdated.add(target)
        self._target = ""

    def may_fail(self, target: str) -> bool:
        """Whether a failed rule was a forced one. If so, it is left out and the build goes on."""
        if target and target == self._target:
            self.left_out[target] = "it fails on this computer"
        return bool(target) and target == self._target

    def finish(self) -> None:
        target, changes = self._target, self._changes
        self._target, self._changes = "", Changes()
        touched = changes.written | changes.removed
        if not (touched or self._has_prerequisites):
            self.left_out.pop(target, None)  # a catch-all, such as `%: ; @false`, is no rule
        if target in touched and not self.scratch.is_as_in_project(target):
            self.left_out.setdefault(target, "what it makes differs from your file")
        if target in self.left_out:
            for name in touched:
                self.scratch.put_back(name)
            self.scratch.changes()
