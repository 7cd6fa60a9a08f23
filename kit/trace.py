"""A stretch of a machine's life, kept as its starting state and questioned by running it again."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from asm.diagnostics import KitError, count, suggestion
from asm.program import Program
from asm.source import Origin
from emu.model import Model
from emu.state import NEVER
from emu.system import Kind, Logging
from kit import runner
from kit.errors import UsageError
from kit.firmware import Firmware
from kit.handlers import Handler, HandlerSurvey
from kit.profiling import Activations, Profile
from kit.timing import Activation, Timing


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
        batches = self.trace.activations_of(self.address)
        return [Activation.of(row, sources) for rows in batches for row in rows[~rows["abandoned"]]]

    def breakdown(self, activation: Activation | None = None) -> list[LineCost]:
        """An activation, by default the worst, instruction by instruction."""
        return self.trace.costs_in(activation or self.worst)


@dataclass(eq=False)
class Trace:
    """Nothing comes from outside during a run, so its start and its length are all there is."""

    firmware: Firmware = field(repr=False)
    program: Program = field(repr=False)
    start_state: bytes = field(repr=False)
    interrupt_sources: Mapping[int, str] = field(repr=False)
    on_routine: Callable[[Routine], None] = field(repr=False)
    start: int
    end: int = 0
    frames: int = 0
    surveyed: list[Handler] | None = field(default=None, repr=False)

    @property
    def clocks(self) -> int:
        return self.end - self.start

    def routine(self, label: str | int) -> Routine:
        """All the completed activations of a label or an address. Raises if there were none."""
        __tracebackhide__ = True
        address = self.program.address_of(label)
        name = label if isinstance(label, str) else f"${address:04X}"
        timing, abandoned = None, 0
        profile = self._profile(address)
        for rows in self._activations(profile):
            abandoned += int(rows["abandoned"].sum())
            if not rows["abandoned"].all():
                timing = Timing.of(rows[~rows["abandoned"]], self.interrupt_sources) | timing
        if timing is None:
            raise KitError(_why_untimed(name, abandoned, profile.state.open_count, self.clocks))
        routine = Routine(
            **vars(timing), name=name, address=address, abandoned=abandoned, trace=self
        )
        self.on_routine(routine)
        return routine

    @property
    def handlers(self) -> list[Handler]:
        """The program's interrupt handlers, each followed by its branch for each source."""
        if self.surveyed is None:
            model = self._rewind()
            survey = HandlerSurvey(Profile(model, self.firmware.roles), self.program)
            runner.run(model, self.firmware, self.end, observe=survey.observe)
            self.surveyed = survey.handlers()
        return self.surveyed

    def writes(self, target: str | int) -> list[Write]:
        """Every write by the CPU to an address, a symbol, or a register by its name."""
        model = self._rewind()
        address = self._address_of(target, model)
        writes = []
        for _ in runner.slices(model, self.firmware, self.end, NEVER, Logging.BUS):
            events = model.events()
            chosen = events[(events["kind"] == Kind.WRITE) & (events["address"] == address)]
            columns = "value", "frame", "line", "line_clock", "detail", "instruction"
            for value, frame, line, clock, in_blank, pc in chosen[list(columns)].tolist():
                source = self.firmware.source_at(self.program, model, pc)
                writes.append(Write(address, value, frame, line, clock, bool(in_blank), source, pc))
        return writes

    def activations_of(self, address: int) -> Iterator[Activations]:
        return self._activations(self._profile(address))

    def costs_in(self, activation: Activation) -> list[LineCost]:
        model = self._rewind()
        profile = Profile(model, self.firmware.roles)
        profile.start()
        totals: dict[int, tuple[int, int]] = {}
        end = activation.start + activation.elapsed
        for _ in runner.slices(model, self.firmware, end, NEVER, Logging.INSTRUCTIONS):
            profile.digest()
            if model.state.clock > activation.start:
                events, cycles, nesting = profile.last_instructions()
                own = (events["clock"] > activation.start) & (nesting == activation.nesting)
                own &= cycles > 0
                for pc, cost in zip(
                    events["instruction"][own].tolist(), cycles[own].tolist(), strict=True
                ):
                    times, total = totals.get(pc, (0, 0))
                    totals[pc] = times + 1, total + cost
        return [
            LineCost(
                pc,
                times,
                total,
                self.firmware.source_at(self.program, model, pc),
                model.disassemble(pc),
            )
            for pc, (times, total) in totals.items()
        ]

    def last_program_instruction(self) -> int | None:
        """The address of the instruction that led to where the CPU was at the end."""
        model = self._rewind()
        profile = Profile(model, self.firmware.roles)
        profile.start()
        by_nesting: dict[int, int] = {}  # an interrupt that came and went is not to blame
        for _ in runner.slices(model, self.firmware, self.end, NEVER, Logging.INSTRUCTIONS):
            profile.digest()
            events, cycles, nesting = profile.last_instructions()
            own = np.flatnonzero(cycles)
            by_nesting.update(
                zip(nesting[own].tolist(), events["instruction"][own].tolist(), strict=True)
            )
        return by_nesting.get(profile.state.nesting)

    def _address_of(self, target: str | int, model: Model[Any]) -> int:
        if isinstance(target, str) and target not in self.program.symbols:
            if target.upper() in model.registers:
                return model.registers[target.upper()]
            if not any(name.endswith(f".{target}") for name in self.program.labels):
                hint = suggestion(target, [*model.registers, *self.program.symbols])
                raise UsageError(f"no register or symbol is called '{target}'{hint}")
        return self.program.address_of(target)

    def _rewind(self) -> Model[Any]:
        model = self.firmware.new_model()
        model.load(self.start_state)
        return model

    def _profile(self, address: int) -> Profile:
        profile = Profile(self._rewind(), self.firmware.roles)
        profile.start(watched=[address])
        return profile

    def _activations(self, profile: Profile) -> Iterator[Activations]:
        for _ in runner.slices(profile.model, self.firmware, self.end, NEVER, Logging.INSTRUCTIONS):
            if profile.digest():
                yield profile.drain()
        yield profile.drain()


def _why_untimed(name: str, abandoned: int, unfinished: int, clocks: int) -> str:
    if abandoned:
        times = count(abandoned, "time")
        return f"'{name}' never returned: its stack frame was thrown away {times}"
    if unfinished:
        return f"'{name}' was reached, but had not returned when the run ended"
    return f"'{name}' was not reached in this run of {count(clocks, 'clock')}"
