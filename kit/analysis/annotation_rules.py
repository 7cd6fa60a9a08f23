"""Turns a program's annotations into the profiler's rules, and describes a broken one."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from beamkit_asm.annotations import Annotations, CycleLimit, JumpTargets, LoopCount, Opcodes
from beamkit_asm.diagnostics import count
from beamkit_asm.location import ADDRESS_BITS, Location
from beamkit_asm.program import Program
from beamkit_emu.events import Event
from beamkit_emu.profiler.rules import Part, Rule
from beamkit_emu.profiler.state import NONE
from beamkit_emu.state import dtype_of

Annotation = CycleLimit | LoopCount | JumpTargets | Opcodes
_Row = tuple[Location, Part, Location | int | None, Annotation]  # the third is a target or opcode


class Rules:
    def __init__(self, annotations: Annotations) -> None:
        rows = sorted(_rows(annotations), key=lambda row: row[0].address)
        self.annotations = [annotation for *_, annotation in rows]
        self.table = np.zeros(len(rows) + 1, dtype_of(Rule))
        owners: dict[int, int] = {}
        for index, (location, part, choice, annotation) in enumerate(rows):
            rule, (least, most) = self.table[index], _limits(annotation)
            rule["part"], rule["owner"] = part, owners.setdefault(id(annotation), index)
            rule["location"], rule["bits"] = location.packed, location.stated_bits
            target = choice if isinstance(choice, Location) else None
            rule["opcode"] = choice if isinstance(choice, int) else NONE
            rule["target"] = target.packed if target else NONE
            rule["target_bits"] = target.stated_bits if target else 0
            rule["least"], rule["lowest"], rule["most"], rule["call"] = least, least, most, NONE
        addresses = self.table["location"][:-1] & ADDRESS_BITS
        self.addresses, self.firsts = np.unique(addresses, return_index=True)

    def resume(self, saved: NDArray[Any]) -> None:
        """Loops go on being counted, but the figures to report are each run's own."""
        self.table[:] = saved
        self.table["highest"], self.table["lowest"] = 0, self.table["least"]

    def fault(self, event: Event, program: Program) -> str:
        """The event's address is where the CPU went, or where an activation began."""
        index, place = event.value, Location.unpack(event.address)
        annotation, rule = self.annotations[index], self.table[index]
        if isinstance(annotation, Opcodes):
            return f"this ran as ${event.opcode & 0xFF:02X}, which @opcodes does not list"
        if isinstance(annotation, JumpTargets):
            return f"this went to {program.describe(place)}, which @targets does not list"
        if isinstance(annotation, CycleLimit):
            name = program.label_at(place) or program.describe(place)
            took = count(int(rule["highest"]), "cycle")
            return f"{name} took {took}, but @cycles allows {annotation.most:,}"
        if rule["highest"]:
            ran = count(int(rule["highest"]), "time")
            return f"the loop ran {ran}, but @loop allows {annotation.runs[-1]:,}"
        ran = count(int(rule["lowest"]), "time")
        return f"the loop ran {ran}, but @loop promises {annotation.runs[0]:,}"


def _rows(annotations: Annotations) -> Iterator[_Row]:
    for limit in annotations.cycles:
        yield limit.location, Part.BUDGETED, None, limit
    for jump in annotations.targets:
        yield from ((jump.location, Part.JUMP, target, jump) for target in jump.targets)
    for patch in annotations.opcodes:
        yield from ((patch.location, Part.PATCHED, value, patch) for value in patch.values)
    for loop in annotations.loops:
        for member in loop.members:
            yield member, Part.COUNTED if member == loop.location else Part.IN_LOOP, None, loop


def _limits(annotation: Annotation) -> tuple[int, int]:
    if isinstance(annotation, LoopCount):
        return annotation.runs[0], annotation.runs[-1]
    return 0, annotation.most if isinstance(annotation, CycleLimit) else 0
