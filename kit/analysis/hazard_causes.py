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
from beamkit_emu.tracing.trail import LONGEST_INSTRUCTION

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
        """The return or jump that code runs on to. An image has nothing else to tell one by."""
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


def code_from(location: Location, model: Model[Any]) -> Iterator[tuple[Location, str]]:
    for address, code in instructions_from(location, model):
        yield location.at(address), model.cpu.disassemble(address, code)


def instructions_from(location: Location, model: Model[Any]) -> Iterator[tuple[int, bytes]]:
    """The address of each from a place to the end of its bank, and enough bytes for it."""
    addresses, data, _ = model.region_at(location)
    address, stored = location.address, data.data
    while address < addresses.stop:
        code = bytes(stored[address - addresses.start :][:LONGEST_INSTRUCTION])
        if len(code) < LONGEST_INSTRUCTION:
            code = model.code_at(location.at(address))
        yield address, code
        address += model.cpu.instruction_size(code[0])
