"""`Trace`, which `Machine.run` returns. The code for each analysis is imported on first use."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from beamkit_asm.diagnostics import count
from beamkit_asm.errors import KitError
from beamkit_asm.location import Location
from beamkit_asm.processors import HOST, PARASITE
from beamkit_asm.program import Program
from kit.analysis import run_analyser, timed, writes
from kit.analysis.handlers import Handler, name_of
from kit.analysis.hazards import Hazards
from kit.analysis.recording import Recording
from kit.analysis.timed import Routine, Span
from kit.analysis.timing import Activation, Timing
from kit.analysis.writes import Write
from kit.errors import UsageError
from kit.project import outputs
from kit.project.settings import FileName
from kit.source_map.labels import is_only_in

if TYPE_CHECKING:
    from beamkit_emu.mixer import Samples
    from kit.analysis.audio import Channel
    from kit.analysis.breakdown import InstructionCost
    from kit.analysis.call_tree import Comparison
    from kit.analysis.costs import Costs
    from kit.analysis.loops.loop import Loop
    from kit.analysis.notes import Note
    from kit.analysis.provable_slack import ProvableSlack
    from kit.analysis.timeline import Timeline

AUDIO_RATE, TIMELINE_FRAMES = 48_000, 8


class Measurement(NamedTuple):
    """Something that was timed, kept so that a test which then fails can explain it."""

    name: str
    worst: Activation | Loop
    trace: Trace
    compare: Callable[[], Comparison]


@dataclass(eq=False, repr=False)
class Trace:
    """What happened in one run. Each method gets its answer by replaying the run."""

    recording: Recording
    lead_up: Sequence[Recording]  # earlier runs, which show what was under way as this one began
    on_timing: Callable[[Measurement], None]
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
        return self.recording.program

    @property
    def processor(self) -> str | None:
        """Whose clocks and cycles its figures are in, in a machine with two."""
        return self.recording.processor

    @property
    def _recordings(self) -> list[Recording]:
        return [*self.lead_up, self.recording]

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
        """The trace of the processor that defines a label. For any other name, this trace."""
        is_others = self.other and is_only_in(self.other.program, self.program, label)
        return self.other if self.other and is_others else self

    def routine(self, label: str | int) -> Routine:
        """All the activations of a label or an address.

        Outside a handler, it raises if none was completed: that is a loop, and not a routine.
        """
        __tracebackhide__ = True
        if (owner := self.owner_of(label)) is not self:
            return owner.routine(label)
        address, name = self.program.address_of(label), self._name(label)
        batches = partial(timed.activations_at, self.program.location_of(label), self.recording)
        timing, is_in_handler = timed.total_timing(batches(), self.recording)
        if timing is None or not (timing.count or is_in_handler):
            hint = self.program.namesakes_hint(name)
            raise KitError(_why_untimed(name, timing, self.clocks) + hint)
        routine = Routine(
            **vars(timing),
            name=name,
            recordings=self._recordings,
            batches=batches,
            label=label,
            address=address,
        )
        self.on_timing(Measurement(name, timing.worst, self, routine.compare))
        return routine

    def loop(self, label: str | int) -> Loop:
        """Each pass from a label to itself: its period, its busy time and its frames."""
        __tracebackhide__ = True
        if (owner := self.owner_of(label)) is not self:
            return owner.loop(label)
        from kit.analysis.loops import passes

        loop = passes.measure(self.recording, self._name(label), self.program.location_of(label))
        self.on_timing(Measurement(loop.name, loop, self, loop.compare))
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
        batches = partial(spans.between, self.recording, *places)
        timing, _ = timed.total_timing(batches(), self.recording)
        start, end = self._name(first), self._name(last)
        if timing is None:
            raise KitError(_why_untimed(start, None, self.clocks))
        if not timing.count:
            raise KitError(f"'{start}' was reached, but '{end}' was not after it in this run")
        name = f"{start}..{end}"
        span = Span(**vars(timing), name=name, recordings=self._recordings, batches=batches)
        self.on_timing(Measurement(span.name, timing.worst, self, span.compare))
        return span

    def _name(self, label: str | int) -> str:
        return label if isinstance(label, str) else f"${self.program.address_of(label):04X}"

    @property
    def handlers(self) -> list[Handler]:
        """The program's interrupt handlers, each followed by its branch for each source."""
        handlers = run_analyser.analysis_of(self.recording).handlers
        for handler in handlers:
            compare = partial(self._compare_handler, handler)
            self.on_timing(Measurement(handler.name, handler.timing.worst, self, compare))
        return handlers

    def _compare_handler(self, handler: Handler) -> Comparison:
        batches = timed.activations_at(handler.location, self.recording)
        usual = timed.usual_of(handler.timing, batches, self.recording)
        return self.compare(handler.name, handler.timing.worst, usual)

    @property
    def hazards(self) -> Hazards:
        """One for each kind and line of source, in the order in which they first happened."""
        both = filter(None, (self, self.other))
        return Hazards.of([each for one in both for each in run_analyser.hazards_of(one.recording)])

    def slack(self, label: str | int | Location, *, thorough: bool = False) -> ProvableSlack:
        """By how many clocks the code at a label could come sooner or later, and break nothing.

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
        return writes.writes_to(target, self.recording)

    def costs_in(self, activation: Activation) -> list[InstructionCost]:
        from kit.analysis import breakdown

        return breakdown.of(activation, self._recordings)

    def compare(self, name: str, worst: Activation, usual: Activation) -> Comparison:
        return timed.compare(self._recordings, name, worst, usual)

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
