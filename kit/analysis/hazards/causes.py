"""What a hazard may have in common with others of its kind, so that a report can fold them."""

import re
from collections.abc import Hashable
from functools import cache, partial
from itertools import islice
from typing import Any

from beamkit_asm.location import Location
from beamkit_emu.events import Event, Kind
from beamkit_emu.model import Model
from beamkit_emu.model.cpu import Processor
from kit.analysis.code_reader import instructions_from

LONGEST_ROUTINE = 0x4000  # instructions, as in a picture whose every line has its own code
_LEAVES = re.compile(r"(?i)RT[SI]|RETI?|(JMP|BRA) .*|J[PR] [^,]*|BRK")  # with no condition

# These are folded by the handler or register that they name, wherever they happen.
_BY_SUBJECT = Kind.CLOBBER, Kind.BANK_CHANGED, Kind.UNACKNOWLEDGED, Kind.OVERRUN, Kind.TORN_LINE
# These come from one wrong assumption of the whole program, so each kind is folded into one.
_OF_THE_PROGRAM = (
    Kind.UNWRITTEN_READ,
    Kind.UNWRITTEN_PALETTE,
    Kind.STACK_WRAP,
    Kind.ODD_FRAME,
    Kind.SOUND_OFF,
)


class CauseFinder:
    def __init__(self, model: Model[Any]) -> None:
        self.model = model
        self._ends: dict[Location, dict[int, int]] = {}  # by bank and overlay, then by address
        self._leaves = cache(partial(_leaves, model.cpu))

    def of(self, event: Event) -> frozenset[Hashable]:
        """Call this as the event is logged, while its code is still in memory."""
        kind = Kind(event.kind)
        if kind == Kind.BROKEN_ANNOTATION:
            return frozenset()
        if kind in _OF_THE_PROGRAM:
            return frozenset(["program"])
        routine = self._end_of_routine(Location.unpack(event.instruction))
        return frozenset([routine, event.address] if kind in _BY_SUBJECT else [routine])

    def _end_of_routine(self, location: Location) -> Location:
        """The first return or jump after an instruction. It identifies a routine without labels."""
        passed, ends = [], self._ends.setdefault(location.at(0), {})
        for address, code in islice(instructions_from(location, self.model), LONGEST_ROUTINE):
            passed.append(address)
            if address in ends or self._leaves(code[0]):
                break
        end = ends.get(passed[-1], passed[-1])
        ends |= dict.fromkeys(passed, end)
        return location.at(end)


def _leaves(cpu: Processor[Any], opcode: int) -> bool:
    return bool(_LEAVES.fullmatch(cpu.disassemble(0, bytes([opcode, 0, 0]))))
