"""What the analysis finds."""

from dataclasses import dataclass, field
from typing import NamedTuple

from beamkit_asm.bounds.code import Instruction
from beamkit_asm.bounds.state import ExecutedPath, backwards
from beamkit_asm.source import Origin


class PathLine(NamedTuple):
    """A source line on the worst path. One in a macro has a row for each use of the macro."""

    source: Origin
    address: int
    times: int
    cycles: int  # in all


class Note(NamedTuple):
    source: Origin
    text: str


@dataclass(frozen=True)
class Bounds:
    label: str
    min: int
    max: int
    path: tuple[PathLine, ...] = field(repr=False)  # in the order in which lines first run
    not_included: tuple[Note, ...] = field(repr=False)  # calls and jumps into the system
    assumed: tuple[Note, ...] = field(repr=False)  # beyond what every bound assumes
    # The assumptions that are guesses at a loop's count. They come first in `assumed` too.
    supposed: tuple[Note, ...] = field(repr=False)
    cycles_per_m_cycle: int | None = field(repr=False)


def path_of(worst_path: ExecutedPath) -> tuple[PathLine, ...]:
    totals: dict[Instruction, tuple[int, int]] = {}
    for instruction, cycles in reversed(list(backwards(worst_path))):
        times, total = totals.get(instruction, (0, 0))
        totals[instruction] = times + 1, total + cycles
    lines: list[PathLine] = []
    for instruction, (times, total) in totals.items():
        source = instruction.origin._replace(column=0)
        if lines and (lines[-1].source, lines[-1].times) == (source, times):
            lines[-1] = lines[-1]._replace(cycles=lines[-1].cycles + total)
        else:
            lines.append(PathLine(source, instruction.location.address, times, total))
    return tuple(lines)
