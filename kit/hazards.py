"""What a program tried that the hardware did not let it do, gathered by line of source."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from asm.diagnostics import count
from asm.program import Program
from asm.source import Origin
from emu.model import Model
from emu.system import Kind
from kit.firmware import Firmware
from kit.timing import Spread

KINDS = {Kind.LOST_WRITE: "lost-write", Kind.LOST_READ: "lost-read"}


@dataclass(frozen=True)
class Hazard:
    """`address`, `frame`, `line` and `clock` tell of the first time that it happened."""

    kind: str
    source: Origin | None  # None for an image's code
    late: Spread  # how many clocks sooner the access had to be
    lines: frozenset[int]
    place: str  # the source line, or else the instruction's address and the label before it
    address: int
    frame: int
    line: int
    clock: int

    @property
    def count(self) -> int:
        return self.late.count

    def __str__(self) -> str:
        return (
            f"{self.place}: {self.kind}: {count(self.count, 'time')}, {self.late} clocks late; "
            f"first at ${self.address:04X} in frame {self.frame}, "
            f"line {self.line}, clock {self.clock}"
        )


class HazardSurvey:
    def __init__(self, model: Model[Any], firmware: Firmware, program: Program) -> None:
        self.model = model
        self.firmware = firmware
        self.program = program
        self.seen = model.state.probe.hazard_count
        self.found: dict[tuple[str, str], Hazard] = {}

    def observe(self) -> None:
        if self.seen == self.model.state.probe.hazard_count:
            return
        self.seen, events = self.model.state.probe.hazard_count, self.model.events()
        lost = events[np.isin(events["kind"], list(KINDS))]
        for kind, pc in dict.fromkeys(lost[["kind", "instruction"]].tolist()):
            self._add(KINDS[kind], pc, lost[(lost["kind"] == kind) & (lost["instruction"] == pc)])

    def hazards(self) -> list[Hazard]:
        return list(self.found.values())

    def _add(self, kind: str, pc: int, events: NDArray[Any]) -> None:
        source = self.firmware.source_at(self.program, self.model, pc)
        late, lines = Spread.of(events["detail"]), frozenset(events["line"].tolist())
        place = str(source or self.program.describe(pc))
        key = kind, place
        if earlier := self.found.get(key):
            self.found[key] = replace(
                earlier, late=late | earlier.late, lines=lines | earlier.lines
            )
        else:
            first = events[["address", "frame", "line", "line_clock"]][0].tolist()
            self.found[key] = Hazard(kind, source, late, lines, place, *first)
