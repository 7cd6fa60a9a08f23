"""What a hazard may have in common with others of its kind, so that a report can fold them."""

import re
from collections.abc import Hashable, Iterator
from functools import cache, partial
from itertools import islice
from typing import Any

from beamkit_asm.location import Location
from beamkit_emu.events import Event, Kind
from beamkit_emu.model import Model
from beamkit_emu.model.cpu import Processor

LONGEST_ROUTINE = 0x4000  # instructions, as in a picture whose every line has its own code
_LEAVES = re.compile(r"(?i)RT[SI]|RETI?|(JMP|BRA) .*|J[PR] [^,]*|BRK")  # with no condition

# Wherever these are, each is one fault for each handler or register that it tells of.
_BY_SUBJECT = Kind.CLOBBER, Kind.BANK_CHANGED, Kind.UNACKNOWLEDGED, Kind.OVERRUN, Kind.TORN_LINE
# These come of one thing that the program as a whole takes for granted.
_OF_THE_PROGRAM = (
    Kind.UNWRITTEN_READ,
    Kind.UNWRITTEN_PALETTE,
    Kind.STACK_WRAP,
    Kind.ODD_FRAME,
    Kind.SOUND_OFF,
)


class Causes:
    def __init__(self, model: Model[Any]) -> None:
        self.model = model
        self._ends: dict[Location, Location] = {}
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
        """The return or jump that code runs on to. An image has nothing else to tell one by."""
        passed = []
        for place, code in islice(_instructions_from(location, self.model), LONGEST_ROUTINE):
            passed.append(place)
            if place in self._ends or self._leaves(code[0]):
                break
        end = self._ends.get(passed[-1], passed[-1])
        self._ends |= dict.fromkeys(passed, end)
        return end


def _leaves(cpu: Processor[Any], opcode: int) -> bool:
    return bool(_LEAVES.fullmatch(cpu.disassemble(0, bytes([opcode, 0, 0]))))


def code_from(location: Location, model: Model[Any]) -> Iterator[tuple[Location, str]]:
    """Each instruction from a place to the end of its bank."""
    for place, code in _instructions_from(location, model):
        yield place, model.cpu.disassemble(place.address, code)


def _instructions_from(location: Location, model: Model[Any]) -> Iterator[tuple[Location, bytes]]:
    address, end = location.address, model.region_at(location).addresses.stop
    while address < end:
        code = model.code_at(place := location.at(address))
        yield place, code
        address += model.cpu.instruction_size(code[0])
