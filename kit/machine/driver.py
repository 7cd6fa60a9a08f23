"""The ways to make a machine go: for a time, to a label, through a call, or by one step."""

from collections import deque
from typing import Any, Literal, Self

from beamkit_asm.diagnostics import count
from beamkit_asm.location import Location
from beamkit_asm.processors import PARASITE
from beamkit_asm.program import Program
from beamkit_asm.source import Origin
from beamkit_emu.events import Kind, Logging
from beamkit_emu.model import Model
from beamkit_emu.state import NEVER
from kit.analysis.profiling import Profile
from kit.analysis.run_analyser import RunAnalyser
from kit.analysis.trace import Measurement, Trace
from kit.errors import RunError, UsageError
from kit.firmware import run_loop
from kit.firmware.base import Firmware
from kit.firmware.run_loop import UNOBSERVED, Observer
from kit.machine import calls
from kit.machine.calls import Call, Caller, TimedCall
from kit.machine.journal import Journal
from kit.machine.registers import Registers, checked_register
from kit.machine.run import Run, StopCondition, run_until
from kit.machine.tracer import Tracer
from kit.source_map import crash_line
from kit.source_map.labels import is_only_in

DEFAULT_LIMIT_SECONDS = 10

_BUS_KINDS: dict[int, Any] = {Kind.READ: "read", Kind.WRITE: "write", Kind.IDLE: "idle"}

BusCycle = tuple[int, int, Literal["read", "write", "idle"]]


class Driver:
    def __init__(self, firmware: Firmware, model: Model[Any], host: Self | None = None) -> None:
        self.firmware, self._model = firmware, model
        self.other = host  # the same machine by its other processor, if it has two
        self._journal: Journal = host._journal if host else Journal(model)
        self._measurements: deque[Measurement | TimedCall] = (
            host._measurements if host else deque(maxlen=8)
        )
        self._tracer = Tracer(model, self._measurements)
        self._profile, self._caller = Profile(model, firmware), Caller(model, firmware)
        self.cpu = Registers(model, self._journal)

    @property
    def model(self) -> Model[Any]:
        """The caller may change it unrecorded, so from here on each run begins with a snapshot."""
        self._journal.is_complete = False
        return self._model

    @property
    def last_trace(self) -> Trace | None:
        return self._tracer.last

    @property
    def measurements(self) -> list[Measurement]:
        """The last things that were timed, for a failing test to explain."""
        return [
            each.measurement() if isinstance(each, TimedCall) else each
            for each in self._measurements
        ]

    @property
    def program(self) -> Program:
        return self.firmware.code.program

    @property
    def processor(self) -> str | None:
        """Which one `cpu`, `memory` and `clock` are of, in a machine with two."""
        return self._model.processor

    @property
    def processors(self) -> list[Self]:
        """The machine as each of its CPUs sees it. The first has the screen and the keys."""
        if self.other is None:
            return [self]
        return [self.other, self] if self.processor == PARASITE else [self, self.other]

    def owner_of(self, label: object) -> Self:
        """The processor whose code or data has a label. Any other name is this one's."""
        is_others = self.other and is_only_in(self.other.program, self.program, label)
        return self.other if self.other and is_others else self

    @property
    def clock(self) -> int:
        """Clocks since the machine was switched on."""
        return int(self._model.state.clock)

    @property
    def frame(self) -> int:
        """Frames that have ended since the program started."""
        return int(self._model.state.frame)

    def identify(self, address: int) -> Location:
        """With the bank and the overlay that are now at an address."""
        return self.firmware.code.identify(self._model, address)

    def source_at(self, address: int) -> Origin | None:
        """The line of what is now at an address."""
        return self.program.source_at(self.identify(address))

    def describe(self, address: int) -> str:
        location = self.identify(address)
        if self.firmware.owns(location):
            return f"{location}, {self.firmware.describe(address)}"
        return self.program.describe(location)

    def instruction_at(self, address: int) -> str:
        return self._model.cpu.disassemble(
            address, self._model.code_at(self._model.locate(address))
        )

    def run(
        self,
        frames: int | None = None,
        *,
        until: str | int | None = None,
        clocks: int | None = None,
        limit: int | None = None,
        handlers: bool = False,
    ) -> Trace:
        """Run for a number of frames or clocks, or until a label is reached within `limit` clocks.

        With `handlers`, `trace.handlers` and `hazards` are gathered on the way, not by a replay.
        """
        __tracebackhide__ = True
        length = frames or clocks or 0
        if (frames, until, clocks).count(None) != 2 or isinstance(length, str) or length < 0:
            raise UsageError("say how far to run with one of frames=, clocks= and until=")
        if (owner := self.owner_of(until)) is not self:
            return owner.run(until=until, limit=limit).of(self.processor)
        if until is None:
            end = NEVER if clocks is None else self.clock + int(clocks)
            last_frame = NEVER if frames is None else self.frame + int(frames)
            stop_at = StopCondition(min(end, NEVER), min(last_frame, NEVER))
        else:
            self.program.address_of(until)
            stop_at = StopCondition(self._end_after(limit), NEVER, until)
        trace, has_failed = self._begin_trace(), True
        try:
            analyser = self._analyser(trace) if handlers else None
            observer = Observer(Logging.HANDLERS, analyser.observe) if analyser else UNOBSERVED
            if (
                not Run(self._model, trace.recording, stop_at, observer).finish()
                and until is not None
            ):
                self._require_arrival(until, stop_at.end - trace.start)
            if analyser:
                analyser.finish()
            self._journal.record(self.processor, run_until, stop_at)
            has_failed = False
        finally:
            self._end_trace(trace, has_failed)
        return trace

    def call(self, label: str | int, *, limit: int | None = None, **registers: int) -> Call:
        """Run one subroutine, through its return. The CPU's registers are then put back."""
        __tracebackhide__ = True
        if self.other and (owner := self.owner_of(label)) is not self:
            return owner.call(label, limit=limit, **registers)
        model, firmware, journal, caller = self._model, self.firmware, self._journal, self._caller
        address, end = caller.address_of(label, firmware.code), self._end_after(limit)
        for name, value in registers.items():
            registers[name] = checked_register(model.cpu, name, value)
        kept = model.cpu.save_registers()
        return_address, stack = calls.enter(model, firmware, address, registers)
        journal.record(model.processor, calls.enter, address, registers)
        trace, has_failed = self._begin_trace(), True
        try:
            if not caller.run(firmware, label, return_address, stack, end):
                raise self._timed_out(f"{label!r} did not return", end - trace.start)
            call, timed = caller.result(label, trace)
            has_failed = False
        finally:
            self._end_trace(trace, has_failed)
            model.cpu.load_registers(kept)
        journal.record(model.processor, calls.finish, return_address, trace.recording.end, kept)
        self._measurements.append(timed)
        return call

    def step(self) -> list[BusCycle]:
        """Run one instruction, or one interrupt's entry, and give its bus cycles."""
        cycles: list[BusCycle] = []
        self._journal.invalidate()
        for _ in run_loop.slices(self._model, self.firmware, self.clock + 1, NEVER, Logging.BUS):
            state = self._model.state.trace
            for event in state.events[: state.event_count]:
                if event.kind in _BUS_KINDS:
                    cycles.append((event.address, event.value, _BUS_KINDS[event.kind]))
        return cycles

    def forget_runs(self) -> None:
        """Forget earlier runs, so that they do not count towards later measurements."""
        self._measurements.clear()
        for each in self.processors:
            each._tracer.recordings.clear()
            each._tracer.last = None

    def _end_after(self, limit: int | None) -> int:
        model = self._model
        clocks = DEFAULT_LIMIT_SECONDS * model.clocks_per_second if limit is None else int(limit)
        return min(int(model.state.clock) + clocks, NEVER)

    def _begin_trace(self) -> Trace:
        other = self.other
        opening = self._journal.lazy_state((self.processors[0] if other else self).firmware)
        trace = self._tracer.begin(self.firmware, opening)
        if other:
            trace.other = other._tracer.begin(other.firmware, opening)
            trace.other.other = trace
        return trace

    def _end_trace(self, trace: Trace, has_failed: bool) -> None:
        self._tracer.end(trace, has_failed)
        if self.other and trace.other:
            self.other._tracer.end(trace.other, has_failed)
        if has_failed:
            self._journal.invalidate()

    def _analyser(self, trace: Trace) -> RunAnalyser:
        initial_state = trace.recording.initial_state("handlers")
        self._profile.start(self.firmware, "handlers")
        if initial_state:
            self._profile.resume(initial_state)
        return RunAnalyser(trace.recording, self._profile)

    def _require_arrival(self, label: str | int, limit: int) -> None:
        """A run may get there just as its time is up."""
        __tracebackhide__ = True
        if self._model.cpu.is_halted or not self.firmware.code.is_at(self._model, label):
            name = repr(label) if isinstance(label, str) else Location(label)
            raise self._timed_out(f"{name} was not reached", limit)

    def _timed_out(self, failure: str, limit: int) -> RunError:
        pc = self.cpu.pc
        where = f"{'halted before' if self._model.cpu.is_halted else 'at'} {self.describe(pc)}"
        message = f"{failure} in {count(limit, 'clock')}; the {self.processor or 'CPU'} is {where}"
        if self.firmware.owns(self.identify(pc)):
            return crash_line.with_source_line(RunError(message), self._model, self.firmware.code)
        return RunError(f"{message}: {self.instruction_at(pc)}", self.source_at(pc))
