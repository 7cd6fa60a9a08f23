"""Where the clocks went: by line of source and by cause, and by routine."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from beamkit_asm.location import Location
from beamkit_asm.source import Origin
from beamkit_emu.events import Logging
from beamkit_emu.profiler import cost_totals, numbering
from beamkit_emu.profiler.cost_totals import CYCLES_SHIFT, OF_INTERRUPTS, OF_THE_SYSTEM, SPEED_SHIFT
from beamkit_emu.profiler.queries import Topic
from beamkit_emu.profiler.state import MAIN, NONE
from beamkit_emu.state import NEVER, rows
from kit.analysis.code_reader import instructions_from
from kit.analysis.handlers import routine_name
from kit.analysis.profiling import Profile
from kit.analysis.recording import Recording
from kit.analysis.tally import Numbers, Tally

SYSTEM_NAME, MAIN_NAME = "(interrupt entry and the system)", "(main program)"


@dataclass(frozen=True)
class Causes:
    """Clocks by cause. All of them add up to `elapsed`, and the first three to `cycles`."""

    instruction: int = 0
    branch: int = 0
    page: int = 0
    stretch: int = 0  # these four are in the order of `StallCause`
    dma: int = 0
    wsync: int = 0
    halt: int = 0
    interrupts: int = 0
    os: int = 0
    double_speed: int = 0  # not a cause: those of the first three that were two cycles each

    @property
    def cycles(self) -> int:
        return self.instruction + self.branch + self.page + self.double_speed

    @property
    def elapsed(self) -> int:
        return sum(getattr(self, cause) for cause in CAUSES)


FIGURES = [each.name for each in fields(Causes)]
*CAUSES, _ = FIGURES
_STALLS, _INTERRUPTS, _OS = (CAUSES.index(name) for name in ("stretch", "interrupts", "os"))
_DOUBLE_SPEED, _RUNS = len(CAUSES), len(FIGURES)  # the last column counts instructions


@dataclass(frozen=True, kw_only=True)
class LineCosts(Causes):
    source: Origin | None
    place: str  # the source line, or else an address
    text: str
    count: int  # how many times a statement on it ran


@dataclass(frozen=True)
class RoutineShare:
    """A routine's own clocks, with its stalls and calls to the system but not its other callees."""

    name: str
    elapsed: int
    fraction: float


@dataclass(frozen=True, kw_only=True)
class Costs(Causes):
    lines: Sequence[LineCosts]  # in the order in which they first ran
    routines: Sequence[RoutineShare]  # the costliest first
    never_ran: Sequence[Origin]  # lines with instructions
    approximate: bool
    # By index in the program: how many times a piece ran, and what that cost.
    pieces: Mapping[int, tuple[int, Causes]]


def measure(
    recording: Recording, target: Location | None = None, spans: Numbers | None = None
) -> Costs:
    """`spans` has the start, end and nesting of each activation to count, in order of start."""
    profile = recording.profile(target)
    accumulator = CostAccumulator(recording, profile, spans)
    for _ in recording.play(profile.model, Logging.INSTRUCTIONS):
        accumulator.read_log()
    return accumulator.costs()


class CostAccumulator:
    """Collects the compiled profiler's totals, and names their lines and routines."""

    def __init__(self, recording: Recording, profile: Profile, spans: Numbers | None) -> None:
        self.firmware, self.profile = recording.firmware, profile
        self.program = self.firmware.code.program
        self.totals = profile.ask(Topic.COSTS).costs
        self.totals.clock, self.totals.charged_to = recording.start, NONE
        self.spans = np.array([[0, NEVER, NEVER]]) if spans is None else _outermost(spans)
        self._give_spans()
        self.described = 0  # of the entries of `totals`
        # These are by packed location.
        self.descriptions: dict[int, tuple[Origin | None, str, str]] = {}
        self.routines, self.tally = Tally(1), Tally(_RUNS + 1)
        self.instructions: dict[int, list[int]] = {}  # the tally's, once it is complete
        self.split_cycles = cache(profile.model.cpu.split_cycles)

    def read_log(self) -> None:
        """New instructions are described at once, since their code may later be overwritten."""
        if self.profile.read_log():
            self.profile.take_finished()
        if self.totals.spans_ended:
            self._give_spans()
        if (count := self.totals.numbering.count) > self.described:
            keys = rows(self.totals.keys, numbering.Key, count)[self.described :]
            for charged_to in keys["first"].tolist():
                if charged_to not in self.descriptions:
                    self.descriptions[charged_to] = self._describe(charged_to)
            self.described = count
            if cost_totals.is_nearly_full(self.totals):
                self._drain_totals()

    def _give_spans(self) -> None:
        """Hand the profiler as many spans as one log could reach."""
        self.spans, self.totals.spans_ended = self.spans[self.totals.spans_ended :], 0
        next_ones = self.spans[: len(self.totals.spans)]
        rows(self.totals.spans, int, next_ones.size)[:] = next_ones.ravel()

    def _drain_totals(self) -> None:
        keys = rows(self.totals.keys, numbering.Key, self.described)
        entries = rows(self.totals.entries, cost_totals.Entry, self.described)
        self.routines.add(keys["second"], entries["clocks"][:, None])
        self.tally.add(keys["first"], self._by_cause(keys["third"], entries))
        numbering.clear(self.totals.numbering)
        entries[:] = self.described = 0

    def _by_cause(self, variants: Numbers, entries: NDArray[Any]) -> Numbers:
        distinct, variant_of = np.unique(variants, return_inverse=True)
        once = np.array([self._figures_of(variant) for variant in distinct.tolist()], np.int64)
        table: Numbers = once.reshape(-1, _RUNS + 1)[variant_of] * entries["count"][:, None]
        table[:, _STALLS:_INTERRUPTS] = entries["stalls"]
        for column, variant in (_OS, OF_THE_SYSTEM), (_INTERRUPTS, OF_INTERRUPTS):
            table[:, column] = entries["clocks"] * (variants == variant)
        return table

    def _figures_of(self, variant: int) -> list[int]:
        """For one run of an instruction, without its stalls."""
        figures = [0] * (_RUNS + 1)
        if variant >= 0:
            cycles, speed = variant >> CYCLES_SHIFT, variant >> SPEED_SHIFT & 1
            figures[:_STALLS] = (
                each >> speed for each in self.split_cycles(variant & 0xFFFF, cycles)
            )
            figures[_DOUBLE_SPEED], figures[_RUNS] = cycles - (cycles >> speed), int(cycles > 0)
        return figures

    def _describe(self, charged_to: int) -> tuple[Origin | None, str, str]:
        """An instruction's source line, the name of its place, and its text."""
        if charged_to == NONE:
            return None, SYSTEM_NAME, ""
        location, model = Location.unpack(charged_to), self.profile.model
        if source := self.program.source_at(location):
            return source, str(source), source.text.strip()
        text = model.cpu.disassemble(*next(instructions_from(location, model)))
        return None, self.program.describe(location), text

    def _lines(self) -> list[LineCosts]:
        charged: dict[str, list[int]] = {}
        for charged_to, (_, place, _) in self.descriptions.items():
            charged.setdefault(place, []).append(charged_to)
        lines = []
        for own in charged.values():
            *causes, runs = self._total(own)
            runs = self._statements_run(own) if own[1:] else runs
            source, place, text = self.descriptions[own[0]]
            lines.append(LineCosts(*causes, source=source, place=place, text=text, count=runs))
        return lines

    def _total(self, instructions: list[int]) -> list[int]:
        figures = [self.instructions[each] for each in instructions]
        return list(map(sum, zip(*figures, strict=True))) if figures[1:] else figures[0]

    def _statements_run(self, instructions: list[int]) -> int:
        """A statement of several instructions, as in C, ran as often as the busiest of them."""
        runs: Counter[Origin | int] = Counter()
        for each in instructions:
            statement = self.descriptions[each][0] or each
            runs[statement] = max(runs[statement], self.instructions[each][_RUNS])
        return runs.total()

    def _by_piece(self) -> dict[int, tuple[int, Causes]]:
        pieces: dict[int, list[int]] = {}
        for charged_to, (source, _, _) in self.descriptions.items():
            if source and (run := self.program.run_at(location := Location.unpack(charged_to))):
                index = self.program.overlays.index_in(run, location.address)
                pieces.setdefault(index, []).append(charged_to)
        totals = zip(pieces, map(self._total, pieces.values()), strict=True)
        return {index: (runs, Causes(*causes)) for index, (*causes, runs) in totals}

    def costs(self) -> Costs:
        self._drain_totals()
        self.instructions = {key: row.tolist() for key, row in self.tally.by_key().items()}
        lines = self._lines()
        *totals, _ = self._total(list(self.instructions)) if lines else [0] * (_RUNS + 1)
        elapsed = Causes(*totals).elapsed
        named: Counter[str] = Counter()
        for routine, (clocks,) in self.routines.by_key().items():
            named[self._name_of(routine)] += int(clocks)
        shares = [
            RoutineShare(name, clocks, clocks / elapsed) for name, clocks in named.most_common()
        ]
        ran = {line.place for line in lines}
        code = {str(piece.origin): piece.origin for piece in self.program.pieces if piece.opcode}
        never_ran = [origin for place, origin in code.items() if place not in ran]
        return Costs(
            *totals,
            lines=lines,
            routines=shares,
            never_ran=never_ran,
            approximate=self.totals.is_approximate,
            pieces=self._by_piece(),
        )

    def _name_of(self, routine: int) -> str:
        if routine in (NONE, MAIN):
            return SYSTEM_NAME if routine == NONE else MAIN_NAME
        return routine_name(Location.unpack(routine), self.program, self.profile.model)


def _outermost(spans: Numbers) -> Numbers:
    """Drop the spans that lie inside others, and add a sentinel that no clock reaches."""
    ends_before = np.maximum.accumulate(np.append(0, spans[:-1, 1]))
    return np.vstack([spans[spans[:, 0] >= ends_before], [NEVER, NEVER, 0]])
