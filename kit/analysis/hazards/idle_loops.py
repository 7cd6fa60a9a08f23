"""Tells whether a handler went back to a loop that does nothing, and so needs no registers."""

import re
from typing import Any

from beamkit_asm.location import Location
from beamkit_emu.model import Model
from kit.analysis.code_reader import code_from

LONGEST_LOOP = 8  # instructions
_IDLE = re.compile(r"(?i)NOP|HALT|WAI|EI|CLI|(?:JMP|BRA|JP|JR) \$(?P<target>\w{4})")


class IdleLoops:
    def __init__(self, model: Model[Any]) -> None:
        self.model = model
        self._code: dict[Location, bytes] = {}  # of those that have been found

    def have_changed(self) -> bool:
        """Whether the code of any known idle loop has changed since the last call."""
        if all(self.model.code_at(place) == code for place, code in self._code.items()):
            return False
        self._code.clear()
        return True

    def is_at(self, location: Location) -> bool:
        model, seen = self.model, set[Location]()
        code = code_from(location, model)
        while len(seen) < LONGEST_LOOP and location not in self._code:
            place, text = next(code, (location, ""))
            if not (match := _IDLE.fullmatch(text)):
                return False
            if place in seen:
                self._code |= {each: model.code_at(each) for each in seen}
            seen.add(place)
            if match["target"]:
                code = code_from(model.locate(int(match["target"], 16)), model)
        return location in self._code
