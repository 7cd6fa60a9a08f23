"""An editor's breakpoints. When one changes, the editor sends the whole of its group again."""

import itertools
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from pathlib import Path

from beamkit_asm.errors import KitError
from kit.dap.connection import Json
from kit.dap.sources import Sources, as_built
from kit.debugger import Breakpoint, Debugger, expressions
from kit.debugger.breakpoints import LineBreakpoint
from kit.debugger.triggers import TriggerOptions
from kit.live.play import breakpoint_requests

Setter = Callable[[Json, TriggerOptions], list[Breakpoint]]
ACCESS_KINDS = {"write": ["write"], "read": ["read"], "readWrite": ["read", "write"]}


@dataclass(eq=False)
class EditorBreakpoint:
    """One breakpoint as the editor knows it. For read and write, the debugger has two."""

    number: int
    asked: Json
    setter: Setter
    made: list[Breakpoint]
    fault: str = ""  # why it could not be set. Each new build tries again.
    reported: Json | None = None


class Breakpoints:
    def __init__(self, debugger: Debugger, sources: Sources) -> None:
        self._debugger, self._sources = debugger, sources
        self._groups: dict[Hashable, list[EditorBreakpoint]] = {}
        self._numbers = itertools.count(1)

    def set_breakpoints(self, arguments: Json) -> Json:
        path = Path(arguments["source"].get("path", ""))

        def on_line(asked: Json, options: TriggerOptions) -> list[Breakpoint]:
            name = as_built(path, self._debugger.machine).name
            line = self._sources.line_from_editor(asked["line"])
            return [self._debugger.break_at(f"{name}:{line}", **options)]

        return self._replace(path, arguments, on_line)

    def set_function_breakpoints(self, arguments: Json) -> Json:
        """A name may also be a place of the beam, such as "beam 100, 20"."""

        def on_name(asked: Json, options: TriggerOptions) -> list[Breakpoint]:
            word, _, rest = asked["name"].strip().partition(" ")
            kind, text = (word, rest) if word == "beam" and rest else ("code", asked["name"])
            return [breakpoint_requests.add(self._debugger, kind, text.strip(), options)]

        return self._replace("function", arguments, on_name)

    def set_instruction_breakpoints(self, arguments: Json) -> Json:
        def on_address(asked: Json, options: TriggerOptions) -> list[Breakpoint]:
            address = self._debugger.evaluate(asked["instructionReference"])
            return [self._debugger.break_at(address + asked.get("offset", 0), **options)]

        return self._replace("instruction", arguments, on_address)

    def data_breakpoint_info(self, arguments: Json) -> Json:
        name, length = arguments["name"], arguments.get("bytes") or 1
        text = f"{name}..{name}+{length - 1}" if length > 1 else name
        try:
            if not expressions.ends(text, self._debugger.focus)[0].is_fixed:
                return {"dataId": None, "description": f"'{name}' is not a fixed place in memory"}
            expressions.place(text, self._debugger.focus)
        except KitError as error:
            return {"dataId": None, "description": str(error)}
        return {
            "dataId": text,
            "description": text,
            "accessTypes": [*ACCESS_KINDS],
            "canPersist": True,
        }

    def set_data_breakpoints(self, arguments: Json) -> Json:
        def on_access(asked: Json, options: TriggerOptions) -> list[Breakpoint]:
            return [
                breakpoint_requests.add(self._debugger, kind, asked["dataId"], options)
                for kind in ACCESS_KINDS[asked.get("accessType", "write")]
            ]

        return self._replace("data", arguments, on_access)

    def numbers_of(self, breakpoint: Breakpoint) -> list[int]:
        return [each.number for each in self._all() if breakpoint in each.made]

    def changes(self, is_new_build: bool) -> Iterator[Json]:
        """The breakpoints that an edit has moved or lost, or that were removed on the page."""
        for each in self._all():
            if is_new_build and each.fault:
                self._try(each)
            if each.reported != (now := self._described(each)):
                each.reported = now
                yield now

    def _all(self) -> Iterator[EditorBreakpoint]:
        return itertools.chain.from_iterable(self._groups.values())

    def _replace(self, group: Hashable, arguments: Json, setter: Setter) -> Json:
        """Set a whole group. A breakpoint that has not changed keeps its count of hits."""
        old, new = self._groups.get(group, []), []
        for asked in arguments.get("breakpoints", []):
            kept = next((each for each in old if self._is_same(each, asked)), None)
            old = [each for each in old if each is not kept]
            new.append(kept or self._try(EditorBreakpoint(next(self._numbers), asked, setter, [])))
        for breakpoint in (made for each in old for made in each.made):
            if breakpoint in self._debugger.breakpoints:
                self._debugger.remove(breakpoint)
        for each in new:
            each.reported = self._described(each)
        self._groups[group] = new
        return {"breakpoints": [each.reported for each in new]}

    def _is_same(self, entry: EditorBreakpoint, asked: Json) -> bool:
        now = self._described(entry)
        return entry.asked == asked and now["verified"] and now.get("line") == asked.get("line")

    def _try(self, entry: EditorBreakpoint) -> EditorBreakpoint:
        when, hits, log = (
            entry.asked.get(key) or "" for key in ("condition", "hitCondition", "logMessage")
        )
        try:
            entry.made = entry.setter(entry.asked, {"when": when, "hits": hits, "log": log})
            entry.fault = ""
        except KitError as error:
            entry.fault = str(error)
        return entry

    def _described(self, entry: EditorBreakpoint) -> Json:
        made = next((each for each in entry.made if each in self._debugger.breakpoints), None)
        fault = made.fault if made else entry.fault or "it was removed on the live page"
        found: Json = {"id": entry.number, "verified": not fault}
        if message := fault or (made and made.note):
            found["message"] = message
        if isinstance(made, LineBreakpoint):
            found["line"] = self._sources.line_for_editor(made.line)
        return found
