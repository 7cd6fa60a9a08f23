"""What `Machine.run` gives. The code for each question loads when it is first asked."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from beamkit_asm.diagnostics import count
from beamkit_asm.errors import KitError
from beamkit_asm.location import Location
from beamkit_asm.processors import HOST, PARASITE
from beamkit_asm.program import Program
from beamkit_asm.source import Origin
from beamkit_emu.events import Kind, Logging
from beamkit_emu.profiler.state import NONE
from kit.analysis import run_analyser
from kit.analysis.handlers import Handler, name_of
from kit.analysis.hazards import Hazards
from kit.analysis.profiling import Activations
from kit.analysis.recording import Recording
from kit.analysis.timing import Activation, Timing, are_whole
from kit.errors import UsageError
from kit.project import outputs
from kit.project.settings import FileName
from kit.source_map.labels import address_of, is_only_in, may_share_its_address

if TYPE_CHECKING:
    from beamkit_emu.mixer import Samples
    from kit.analysis.audio import Channel
    from kit.analysis.breakdown import InstructionCost
    from kit.analysis.call_tree import Callee, Comparison
    from kit.analysis.costs import Costs
    from kit.analysis.loops.loop import Loop
    from kit.analysis.notes import Note
    from kit.analysis.provable_slack import ProvableSlack
    from kit.analysis.timeline import Timeline

AUDIO_RATE, TIMELINE_FRAMES = 48_000, 8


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
    time: int  # as `Machine.clock` counts it


class Question(NamedTuple):
    """Something that was timed, kept so that a test which then fails can explain it."""

    name: str
    worst: Activation | Loop
    trace: Trace
    compare: Callable[[], Comparison]


@dataclass(frozen=True, repr=False)
class Timed(Timing):
    """What a routine and a span have in common."""

    name: str
    trace: Trace
    batches: Callable[[], Iterator[Activations]] = field(compare=False)

    def __repr__(self) -> str:
        times = count(self.count, "time")
        return f"<{self.name}: {times}, {self.cycles} cycles, {self.elapsed} elapsed>"

    @property
    def processor(self) -> str | None:
        return self.trace.processor

    @cached_property
    def activations(self) -> list[Activation]:
        """Each that `count` counts, in the order in which they ended."""
        trace = self.trace
        batches = (rows[are_whole(rows, trace.start)] for rows in self.batches())
        return [Activation.of(row, trace.interrupt_sources) for rows in batches for row in rows]

    @cached_property
    def usual(self) -> Activation:
        """The median by `cycles`, of those that served the same interrupt as the worst."""
        return self.trace.usual_of(self, self.batches())

    def breakdown(self, activation: Activation | None = None) -> list[InstructionCost]:
        """An activation, by default the worst, instruction by instruction."""
        return self.trace.costs_in(activation or self.worst)

    def calls(self, activation: Activation | None = None) -> Callee:
        """An activation, by default the worst, as a tree of what it called."""
        chosen = activation or self.worst
        return self.trace.compare(self.name, chosen, chosen).worst.root

    def compare(self, activation: Activation | None = None) -> Comparison:
        """An activation, by default the worst, beside a usual one."""
        return self.trace.compare(self.name, activation or self.worst, self.usual)


class Span(Timed):
    """Each of its activations is from one label to the next arrival at another."""


@dataclass(frozen=True, repr=False)
class Routine(Timed):
    label: str | int
    address: int

    def costs(self) -> Costs:
        """Every clock of all the activations, by line of source and cause."""
        from kit.analysis import costs

        trace = self.trace
        rows = np.concatenate(list(trace.activations_of(self.label)))
        is_whole = are_whole(rows, trace.start)
        rows = np.sort(rows[is_whole] if is_whole.any() else rows, order="start")
        spans = np.column_stack([rows["start"], rows["end"], rows["nesting"]])
        return costs.measure(trace.recording, trace.program.location_of(self.label), spans)


@dataclass(eq=False, repr=False)
class Trace:
    """What happened in one run. Each question is answered by running it again."""

    recording: Recording
    lead_up: Sequence[Recording]  # kept, for what was under way as this began
    interrupt_sources: Mapping[int, str]
    on_timing: Callable[[Question], None]
    frames: int = 0
    other: Trace | None = None  # the same run on the other processor, in a machine with two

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

    @property
    def program(self) -> Program:
        return self.recording.firmware.code.program

    @property
    def processor(self) -> str | None:
        """Whose clocks and cycles its figures are in, in a machine with two."""
        return self.recording.firmware.machine.processor

    @property
    def host(self) -> Trace:
        return self.of(HOST)

    @property
    def parasite(self) -> Trace:
        return self.of(PARASITE)

    def of(self, processor: str | None) -> Trace:
        if self.other is None:
            raise UsageError("the machine has one processor; 'bbc-tube' has two")
        return self if processor == self.processor else self.other

    def owner_of(self, label: object) -> Trace:
        """That of the processor whose code or data has a label. Any other name is this one's."""
        is_others = self.other and is_only_in(self.other.program, self.program, label)
        return self.other if self.other and is_others else self

    def routine(self, label: str | int) -> Routine:
        """All the activations of a label or an address.

        Outside a handler, it raises if none was completed: that is a loop, and not a routine.
        """
        __tracebackhide__ = True
        if (owner := self.owner_of(label)) is not self:
            return owner.routine(label)
        address = self.program.address_of(label)
        name = self._name(label)
        timing, is_in_handler = None, False
        for rows in self.activations_of(label):
            timing = Timing.of(rows, self.interrupt_sources, self.start) | timing
            is_in_handler |= bool(rows["nesting"].any())
        if timing is None or not (timing.count or is_in_handler):
            raise KitError(_why_untimed(name, timing, self.clocks))
        batches = partial(self.activations_of, label)
        routine = Routine(
            **vars(timing), name=name, trace=self, batches=batches, label=label, address=address
        )
        self.on_timing(Question(name, timing.worst, self, routine.compare))
        return routine

    def loop(self, label: str | int) -> Loop:
        """Each pass from a label to itself: its period, its busy time and its frames."""
        __tracebackhide__ = True
        if (owner := self.owner_of(label)) is not self:
            return owner.loop(label)
        from kit.analysis.loops import passes

        loop = passes.measure(self.recording, self._name(label), self.program.location_of(label))
        self.on_timing(Question(loop.name, loop, self, loop.compare))
        return loop

    def span(self, first: str | int, last: str | int) -> Span:
        """From each arrival at one label to the next at another."""
        __tracebackhide__ = True
        if (owner := self.owner_of(first)) is not self.owner_of(last):
            raise UsageError(f"a span is on one processor, but {first!r} and {last!r} are on two")
        if owner is not self:
            return owner.span(first, last)
        from kit.analysis.loops import spans

        places = map(self.program.location_of, (first, last))
        batches, timing = partial(spans.between, self.recording, *places), None
        for rows in batches():
            timing = Timing.of(rows, self.interrupt_sources, self.start) | timing
        start, end = self._name(first), self._name(last)
        if timing is None:
            raise KitError(_why_untimed(start, None, self.clocks))
        if not timing.count:
            raise KitError(f"'{start}' was reached, but '{end}' was not after it in this run")
        span = Span(**vars(timing), name=f"{start}..{end}", trace=self, batches=batches)
        self.on_timing(Question(span.name, timing.worst, self, span.compare))
        return span

    def _name(self, label: str | int) -> str:
        return label if isinstance(label, str) else f"${self.program.address_of(label):04X}"

    @property
    def handlers(self) -> list[Handler]:
        """The program's interrupt handlers, each followed by its branch for each source."""
        handlers = run_analyser.analysis_of(self.recording).handlers
        for handler in handlers:
            compare = partial(self._compare_handler, handler)
            self.on_timing(Question(handler.name, handler.timing.worst, self, compare))
        return handlers

    def _compare_handler(self, handler: Handler) -> Comparison:
        usual = self.usual_of(handler.timing, self.activations_of(handler.location))
        return self.compare(handler.name, handler.timing.worst, usual)

    @property
    def hazards(self) -> Hazards:
        """One for each kind and line of source, in the order in which they first happened."""
        both = filter(None, (self, self.other))
        return Hazards.of([each for one in both for each in run_analyser.hazards_of(one.recording)])

    def slack(self, label: str | int | Location, *, thorough: bool = False) -> ProvableSlack:
        """By how many clocks the code at a label could always come sooner or later, unnoticed.

        With `thorough`, every shift is tried on every frame, however long that takes.
        """
        __tracebackhide__ = True
        if self.owner_of(label).processor == PARASITE:
            raise UsageError("slack and its proof are not supported on the parasite")
        if (owner := self.owner_of(label)) is not self:
            return owner.slack(label, thorough=thorough)
        from kit.analysis import provable_slack
        from kit.analysis.slack.arrivals import arrivals_at

        location = label if isinstance(label, Location) else self.program.location_of(label)
        name = label if isinstance(label, str) else self.name_of(location)
        if not (arrivals := arrivals_at(location, self.recording)):
            raise KitError(_why_untimed(name, None, self.clocks))
        return provable_slack.measure(self.recording, name, location, arrivals, thorough)

    def name_of(self, location: Location) -> str:
        return name_of(location, self.program, self.recording.rewind())

    def costs(self) -> Costs:
        """Every clock of the run, by line of source and cause, and by routine."""
        from kit.analysis import costs

        return costs.measure(self.recording)

    def timeline(self, frames: int = TIMELINE_FRAMES) -> Timeline:
        """The last frames of the run as the beam saw them. `.save("file.png")` draws them."""
        from kit.analysis import timeline

        return timeline.gather(self.recording, frames, self.frames)

    def audio(
        self, rate: int = AUDIO_RATE, *, channels: Sequence[Channel] | None = None
    ) -> Samples:
        """The run's sound, as rows of left and right from -1 to 1. By default, all its channels."""
        __tracebackhide__ = True
        from kit.analysis import audio

        return audio.samples(self.recording, rate, channels)

    def notes(self, channel: Channel) -> list[Note]:
        """Each stretch in which a channel holds one pitch, in order. Noise has none."""
        __tracebackhide__ = True
        from kit.analysis.notes import notes_of

        return notes_of(self.recording, channel)

    def writes(self, target: str | int) -> list[Write]:
        """Every write by the CPU to an address, a symbol, or a register by its name."""
        if (owner := self.owner_of(target)) is not self:
            return owner.writes(target)
        model, code = self.recording.rewind(), self.recording.firmware.code
        addresses = model.mirrors(address_of(target, self.program, model))
        is_ambiguous = may_share_its_address(target, code, model)
        model.write_breaks[addresses] = is_ambiguous  # so that each is seen as it is made
        writes: list[Write] = []
        is_wanted = np.isin(np.arange(0x10000), addresses)
        for _ in self.recording.play(model, Logging.BUS):
            events = model.events()
            chosen = np.flatnonzero(events["kind"] == Kind.WRITE.value)
            chosen = chosen[is_wanted[events["address"][chosen]]]
            if len(chosen) and (not is_ambiguous or code.is_switched_in(model, target)):
                writes += self._writes_in(events.take(chosen))
        return writes

    def _writes_in(self, events: NDArray[Any]) -> Iterator[Write]:
        columns = "address value frame line line_clock detail instruction clock".split()
        for address, value, frame, line, clock, in_blank, packed, time in events[columns].tolist():
            at = Location.unpack(packed)
            source = self.program.source_at(at)
            yield Write(
                address, value, frame, line, clock, bool(in_blank), source, at.address, time
            )

    def activations_of(self, label: str | int | Location) -> Iterator[Activations]:
        """In batches, none of them empty. The last has those that were still open."""
        location = label if isinstance(label, Location) else self.program.location_of(label)
        profile = self.recording.profile(location)
        for _ in self.recording.play(profile.model, profile.logging):
            if profile.read_log():
                yield profile.take_finished()
        self.recording.final_states[location] = profile.save()
        profile.cut_short()
        if profile.state.finished_count:
            yield profile.take_finished()

    def costs_in(self, activation: Activation) -> list[InstructionCost]:
        from kit.analysis import breakdown

        return breakdown.of(activation, [*self.lead_up, self.recording])

    def usual_of(self, timing: Timing, batches: Iterable[Activations]) -> Activation:
        worst = timing.worst
        if timing.cycles.min == worst.cycles:
            return worst
        sources = [code for code, name in self.interrupt_sources.items() if name == worst.interrupt]
        alike = [
            rows.compress(are_whole(rows, self.start) & np.isin(rows["source"], sources or NONE))
            for rows in batches
        ]
        if not sum(map(len, alike)):
            return worst
        rows = np.concatenate(alike)
        median = np.argsort(rows["cycles"], kind="stable")[(len(rows) - 1) // 2]
        usual = Activation.of(rows[median], self.interrupt_sources)
        return worst if usual.cycles == worst.cycles else usual

    def compare(self, name: str, worst: Activation, usual: Activation) -> Comparison:
        from kit.analysis import call_tree

        windows = (
            call_tree.Window(name, each.frame, each.start, each.start + each.elapsed, each.deeper)
            for each in (worst, usual)
        )
        return call_tree.compare([*self.lead_up, self.recording], *windows)

    def save_profile(self, path: FileName) -> None:
        """Every call of the run, in order, as a file that speedscope opens."""
        from kit.analysis import speedscope

        outputs.write({Path(path): speedscope.profile(self.recording, Path(path).stem)})


def _why_untimed(name: str, timing: Timing | None, clocks: int) -> str:
    if timing is None:
        return f"'{name}' was not reached in this run of {count(clocks, 'clock')}"
    if timing.abandoned:
        times = count(timing.abandoned, "time")
        return f"'{name}' never returned: its return address was thrown away {times}"
    if timing.unfinished:
        return f"'{name}' was reached, but had not returned when the run ended"
    return f"'{name}' returned in this run, but was reached in an earlier one"
