"""Names the chain of calls that each instruction of a log ran in."""

from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from beamkit_asm.errors import KitError
from beamkit_asm.location import Location
from beamkit_emu.events import LOG_CAPACITY
from beamkit_emu.profiler.call_paths import MAX_CHANGES, MAX_PATHS, Change
from beamkit_emu.profiler.numbering import Key
from beamkit_emu.profiler.queries import Topic
from beamkit_emu.profiler.state import NONE
from beamkit_emu.state import rows
from kit.analysis.handlers import routine_name
from kit.analysis.profiling import Profile
from kit.analysis.tally import Numbers
from kit.firmware.base import Firmware

Path = tuple[str, ...]  # names of routines, the outermost first

INTERRUPTS = "(interrupts)"


class CallStacks:
    def __init__(self, profile: Profile, firmware: Firmware) -> None:
        self.profile, self.firmware = profile, firmware
        self.paths: list[Path] = [()]  # by number. Places that have one name give equal paths.
        self._names = {NONE: INTERRUPTS}
        self._state = state = profile.ask(Topic.CALLS).paths
        state.clock, state.path = profile.state.clock, NONE
        state.base = state.depth = profile.state.depth

    def read_log(self) -> bool:
        """True if `take_changes` must be called before the next."""
        self.profile.read_log()
        state, known = self._state, len(self.paths) - 1
        if (count := state.numbering.count) > known:
            if count > MAX_PATHS - 2 * LOG_CAPACITY:
                raise KitError(f"this has over {count:,} chains of calls; try a shorter run")
            for outer, packed, *_ in rows(state.keys, Key, count)[known:].tolist():
                self.paths.append((*self.paths[outer], self._name(packed)))
        return state.change_count > MAX_CHANGES - LOG_CAPACITY

    def numbers(self) -> Numbers:
        """The number of each instruction's path, by its index in the last log."""
        return np.asarray(self._state.path_of)

    def take_changes(self) -> NDArray[Any]:
        """Each clock at which the path changed, with its number."""
        count, self._state.change_count = self._state.change_count, 0
        return rows(self._state.changes, Change, count).copy()

    def calls(self) -> Counter[Path]:
        calls = Counter[Path]()
        for number, path in enumerate(self.paths[1:]):
            calls[path] += self._state.calls[number]
        return calls

    def _name(self, packed: int) -> str:
        if packed not in self._names:
            location, program = Location.unpack(packed), self.firmware.code.program
            self._names[packed] = (
                f"(the system, at {location})"
                if self.firmware.owns(location)
                else routine_name(location, program, self.profile.model)
            )
        return self._names[packed]
