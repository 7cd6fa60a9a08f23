"""What `Machine.run` gives."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from beamkit_asm.diagnostics import count
from beamkit_asm.errors import KitError
from beamkit_asm.overlays import plain
from beamkit_asm.program import Program
from beamkit_asm.source import Origin
from beamkit_emu.model import Model
from beamkit_emu.system import Kind, Logging, Stop
from kit import timeline
from kit.timeline import Timeline
from kit.tracing import costs
from kit.tracing.costs import Costs
from kit.tracing.handlers import Handler
from kit.tracing.hazards import Hazard
from kit.tracing.profiling import Activations, Profile
from kit.tracing.recording import Recording
from kit.tracing.survey import Survey
from kit.tracing.timing import Activation, Timing
from kit.views import address_of


@dataclass(frozen=True, slots=True)
class Write:
    """`line` and `clock` are where the beam was as the write took effect."""

    address: int
    value: int
    frame: int
    line: int
    clock: int
    in_blank: bool
    source: Origin | None  # None for the operating system, or an image's code
    pc: int


@dataclass(frozen=True)
class LineCost:
    """What one instruction cost an activation, over all the times that it ran."""

    address: int
    count: int
    cycles: int
    source: Origin | None
    text: str


@dataclass(frozen=True, repr=False)
class Routine(Timing):
    name: str
    label: str | int
    address: int
    abandoned: int
    trace: "Trace"

    def __repr__(self) -> str:
        times = count(self.count, "time")
        return f"<{self.name}: {times}, {self.cycles} cycles, {self.elapsed} elapsed>"

    @cached_property
    def activations(self) -> list[Activation]:
        """Each one, in the order in which they ended."""
        sources = self.trace.interrupt_sources
        batches = self.trace.activations_of(self.label)
        return [Activation.of(row, sources) for rows in batches for row in rows[~rows["abandoned"]]]

    def breakdown(self, activation: Activation | None = None) -> list[LineCost]:
        """An activation, by default the worst, instruction by instruction."""
        return self.trace.costs_in(activation or self.worst)

    def costs(self) -> Costs:
        """Every clock of all the activations, by line of source and cause."""
        return self.trace.costs_of(self.label)


@dataclass(eq=False, repr=False)
class Trace:
    """What happened in one run. Each question is answered by running it again."""

    recording: Recording
    lead_up: Sequence[Recording]
    program: Program
    interrupt_sources: Mapping[int, str]
    on_timing: Callable[[str, Activation, "Trace"], None]
    frames: int = 0
    surveyed: tuple[list[Handler], list[Hazard]] | None = None
    needs_lead_up: bool = False

    def __repr__(self) -> str:
        return f"<Trace of {count(self.frames, 'frame')}, {count(self.clocks, 'clock')}>"

    @property
    def start(self) -> int:
        return self.recording.start

    @property
    def end(self) -> int:
        return self.recording.end

    @property
    def clocks(self) -> int:
        return self.end - self.start

    def routine(self, label: str | int) -> Routine:
        """All the completed activations of a label or an address. Raises if there were none."""
        __tracebackhide__ = True
        address = self.program.address_of(label)
        name = label if isinstance(label, str) else f"${address:04X}"
        timing, abandoned = None, 0
        profile = self._profile()
        for rows in self.activations_of(label, profile):
            abandoned += int(rows["abandoned"].sum())
            if not rows["abandoned"].all():
                timing = Timing.of(rows[~rows["abandoned"]], self.interrupt_sources) | timing
        if profile.state.guessed and self.lead_up and not self.needs_lead_up:
            self.needs_lead_up = True
            return self.routine(label)
        if timing is None:
            starts = {each.start for each in profile.state.open[: profile.state.open_count]}
            unfinished = len(starts.difference(self._visits_to_other_overlays(label)))
            raise KitError(_why_untimed(name, abandoned, unfinished, self.clocks))
        self.on_timing(name, timing.worst, self)
        return Routine(
            **vars(timing), name=name, label=label, address=address, abandoned=abandoned, trace=self
        )

    @property
    def handlers(self) -> list[Handler]:
        """The program's interrupt handlers, each followed by its branch for each source."""
        handlers = self._survey()[0]
        for handler in handlers:
            self.on_timing(handler.name, handler.timing.worst, self)
        return handlers

    @property
    def hazards(self) -> list[Hazard]:
        """One for each kind and line of source, in the order in which they first happened."""
        return self._survey()[1]

    def costs(self) -> Costs:
        """Every clock of the run, by line of source and cause, and by routine."""
        return costs.measure(self.recording, self.recording.profile(self.lead_up), self.program)

    def costs_of(self, label: str | int) -> Costs:
        rows = np.concatenate(list(self.activations_of(label)))
        rows = np.sort(rows[~rows["abandoned"]], order="start")
        spans = np.column_stack([rows["start"], rows["end"], rows["nesting"]])
        return costs.measure(self.recording, self._profile(), self.program, spans)

    def timeline(self, frames: int = timeline.FRAMES) -> Timeline:
        """The last frames of the run as the beam saw them. `.save("file.png")` draws them."""
        return timeline.gather(self.recording, self.program, frames, self.frames)

    def writes(self, target: str | int) -> list[Write]:
        """Every write by the CPU to an address, a symbol, or a register by its name."""
        model = self.recording.rewind()
        addresses = model.mirrors(address_of(target, self.program, model))
        writes = []
        for _ in self.recording.play(model, Logging.BUS):
            events = model.events()
            chosen = events[(events["kind"] == Kind.WRITE) & np.isin(events["address"], addresses)]
            columns = "address", "value", "frame", "line", "line_clock", "detail", "instruction"
            for address, value, frame, line, clock, in_blank, pc in chosen[list(columns)].tolist():
                source = self._source_at(model, pc)
                writes.append(
                    Write(address, value, frame, line, clock, bool(in_blank), source, pc & 0xFFFF)
                )
        return writes

    def activations_of(
        self, label: str | int, profile: Profile | None = None
    ) -> Iterator[Activations]:
        profile = profile or self._profile()
        profile.watch(self.program.location_of(label))
        foreign = self._visits_to_other_overlays(label)
        for _ in self.recording.play(profile.model, Logging.INSTRUCTIONS):
            if profile.digest() or profile.model.state.clock >= self.end:
                rows = profile.drain()
                yield rows[~np.isin(rows["start"], foreign)]

    def costs_in(self, activation: Activation) -> list[LineCost]:
        profile = self._profile()
        model = profile.model
        for _ in self.recording.play(model, Logging.INSTRUCTIONS, activation.start):
            profile.digest()
        times: Counter[int] = Counter()
        totals: Counter[int] = Counter()
        code: dict[int, bytes] = {}
        for _ in self.recording.play(model, Logging.BUS, activation.start + activation.elapsed):
            profile.digest()
            fetched = _fetches(model.events())
            events, cycles, nesting = profile.last_instructions()
            own = (nesting == activation.nesting) & (cycles > 0)
            ran = events["instruction"][own].tolist()
            known = {pc: self.program.identify(pc, model.peek) for pc in set(ran)}
            for pc, cost in zip(ran, cycles[own].tolist(), strict=True):
                times[known[pc]] += 1
                totals[known[pc]] += cost
            for pc, place in known.items():
                code.setdefault(place, bytes(fetched.get((pc, at), 0) for at in range(3)))
        return [
            LineCost(
                pc & 0xFFFF,
                times[pc],
                total,
                self._source_at(model, pc),
                model.disassemble(plain(pc), code[pc]),
            )
            for pc, total in totals.items()
        ]

    def last_program_instruction(self) -> int | None:
        """The location of the instruction that led to where the CPU was at the end."""
        profile = self._profile()
        by_nesting: dict[int, int] = {}  # an interrupt that came and went is not to blame
        for _ in self.recording.play(profile.model, Logging.INSTRUCTIONS):
            profile.digest()
            events, cycles, nesting = profile.last_instructions()
            own = np.flatnonzero(cycles)
            by_nesting.update(
                zip(nesting[own].tolist(), events["instruction"][own].tolist(), strict=True)
            )
        return by_nesting.get(profile.state.nesting)

    def _survey(self) -> tuple[list[Handler], list[Hazard]]:
        if self.surveyed is None:
            survey = Survey(self.recording.profile(), self.recording.firmware, self.program)
            for _ in self.recording.play(survey.profile.model, Logging.HANDLERS):
                survey.observe()
            self.surveyed = survey.results()
        return self.surveyed

    def _source_at(self, model: Model[Any], location: int) -> Origin | None:
        return self.recording.firmware.source_at(self.program, model, location)

    def _profile(self) -> Profile:
        return self.recording.profile(self.lead_up if self.needs_lead_up else ())

    def _visits_to_other_overlays(self, label: str | int) -> list[int]:
        """The clocks at which the CPU came to a label's address and found other code there."""
        if not self.program.is_overlaid(label):
            return []
        model = self.recording.rewind()
        model.breakpoints[self.program.address_of(label)], model.state.last_break = 1, 0
        return [
            model.state.clock
            for stop in self.recording.play(model, Logging.OFF)
            if stop is Stop.BREAKPOINT and not self.program.is_loaded(label, model.peek)
        ]


def _fetches(events: NDArray[Any]) -> dict[tuple[int, int], int]:
    """Each instruction's bytes as they first ran, which code that modifies itself may not leave."""
    offsets = (events["address"] - events["instruction"]) & 0xFFFF
    chosen = np.flatnonzero((events["kind"] == Kind.READ) & (offsets < 3))[::-1]
    places = zip(events["instruction"][chosen].tolist(), offsets[chosen].tolist(), strict=True)
    return dict(zip(places, events["value"][chosen].tolist(), strict=True))


def _why_untimed(name: str, abandoned: int, unfinished: int, clocks: int) -> str:
    if abandoned:
        times = count(abandoned, "time")
        return f"'{name}' never returned: its stack frame was thrown away {times}"
    if unfinished:
        return f"'{name}' was reached, but had not returned when the run ended"
    return f"'{name}' was not reached in this run of {count(clocks, 'clock')}"
