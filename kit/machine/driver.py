"""The ways to make a machine go: for a time, to a label, through a call, or by one step."""

import weakref
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from types import SimpleNamespace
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
from kit.analysis.recording import Recording
from kit.analysis.run_analyser import RunAnalyser
from kit.analysis.timing import Activation
from kit.analysis.trace import Question, Trace
from kit.errors import RunError, UsageError
from kit.firmware import run_loop
from kit.firmware.base import Firmware
from kit.firmware.run_loop import UNOBSERVED, Observer
from kit.machine.registers import Registers
from kit.machine.run import Goal, Run
from kit.source_map import crash_line
from kit.source_map.labels import is_only_in, own_location, switched_out

DEFAULT_LIMIT_SECONDS = 10
RUNS_KEPT = 8  # for a question about one run to learn what led up to it

_BUS_KINDS: dict[int, Any] = {Kind.READ: "read", Kind.WRITE: "write", Kind.IDLE: "idle"}

BusCycle = tuple[int, int, Literal["read", "write", "idle"]]


class Call(SimpleNamespace):
    """The `cycles`, `elapsed`, `os`, `approximate`, `processor`, `trace` and registers of one."""


class Driver:
    def __init__(self, firmware: Firmware, model: Model[Any]) -> None:
        self.firmware, self.model = firmware, model
        self.other: Self | None = None  # the same machine by its other processor, if it has two
        # What a failing test was looking at.
        self.questions: deque[Question] = deque(maxlen=8)
        self.last_trace: Trace | None = None
        self._recordings: deque[Recording] = deque(maxlen=RUNS_KEPT)
        self._profile = Profile(self.model, self.firmware)
        self._left_at: tuple[int, int, int] | None = None
        self.cpu = Registers(self.model)

    @property
    def program(self) -> Program:
        return self.firmware.code.program

    @property
    def processor(self) -> str | None:
        """Which one `cpu`, `memory` and `clock` are of, in a machine with two."""
        return self.model.processor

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
        return int(self.model.state.clock)

    @property
    def frame(self) -> int:
        """Frames that have ended since the program started."""
        return int(self.model.state.frame)

    def identify(self, address: int) -> Location:
        """With the bank and the overlay that are now at an address."""
        return self.firmware.code.identify(self.model, address)

    def source_at(self, address: int) -> Origin | None:
        """The line of what is now at an address."""
        return self.program.source_at(self.identify(address))

    def describe(self, address: int) -> str:
        location = self.identify(address)
        if self.firmware.owns(location):
            return f"{location}, {self.firmware.describe(address)}"
        return self.program.describe(location)

    def instruction_at(self, address: int) -> str:
        return self.model.cpu.disassemble(address, self.model.code_at(self.model.locate(address)))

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
        with self._tracing() as trace, self._analysing(trace, handlers) as observer:
            if until is not None:
                self._run_until(until, limit, observer)
            else:
                end = NEVER if clocks is None else self.clock + int(clocks)
                last_frame = NEVER if frames is None else self.frame + int(frames)
                goal = Goal(min(end, NEVER), min(last_frame, NEVER))
                Run(self.model, trace.recording, goal, observer).finish()
        return trace

    def call(self, label: str | int, *, limit: int | None = None, **registers: int) -> Call:
        """Run one subroutine, through its return. The CPU's registers are then put back."""
        __tracebackhide__ = True
        if (owner := self.owner_of(label)) is not self:
            return owner.call(label, limit=limit, **registers)
        own = own_location(label, self.firmware.code, self.model)
        if own != self.model.locate(own.address):
            raise switched_out(label, own, self.model)
        with self._registers_kept():
            for name, value in registers.items():
                setattr(self.cpu, name, value)
            timed, trace = self._time_call(repr(label), own.address, limit)
            after = {name: getattr(self.cpu, name) for name in dir(self.cpu)}
        figures = {
            name: getattr(timed, name) for name in ("cycles", "elapsed", "os", "approximate")
        }
        return Call(**figures, **after, trace=trace, processor=self.processor)

    def step(self) -> list[BusCycle]:
        """Run one instruction, or one interrupt's entry, and give its bus cycles."""
        cycles: list[BusCycle] = []
        for _ in run_loop.slices(self.model, self.firmware, self.clock + 1, NEVER, Logging.BUS):
            state = self.model.state.trace
            for event in state.events[: state.event_count]:
                if event.kind in _BUS_KINDS:
                    cycles.append((event.address, event.value, _BUS_KINDS[event.kind]))
        return cycles

    def forget_runs(self) -> None:
        """So that nothing before this moment counts towards what is measured after it."""
        for each in self.processors:
            each._recordings.clear()
            each.questions.clear()
            each.last_trace = None

    @property
    def _position(self) -> tuple[int, int, int]:
        return self.clock, self.cpu.pc, self.model.cpu.stack_pointer

    @contextmanager
    def _registers_kept(self) -> Iterator[None]:
        before = {name: self.model.cpu.get_register(name) for name in self.model.cpu.registers}
        was_halted = self.model.cpu.is_halted
        try:
            yield
        finally:
            for name, value in before.items():
                self.model.cpu.set_register(name, value)
            if was_halted:
                self.model.cpu.halt()

    @contextmanager
    def _tracing(self) -> Iterator[Trace]:
        """Record what runs inside."""
        __tracebackhide__ = True
        state = self.model.save()
        with self._tracing_own(state) as trace, ExitStack() as others:
            if self.other:
                trace.other = others.enter_context(self.other._tracing_own(state))
                trace.other.other = trace
            yield trace

    @contextmanager
    def _tracing_own(self, state: bytes) -> Iterator[Trace]:
        __tracebackhide__ = True
        recording, earlier = (
            Recording.starting(self.firmware, self.model, state),
            tuple(self._recordings),
        )
        if earlier:
            recording.before = weakref.ref(earlier[-1])
            recording.is_continuation = self._left_at == self._position
        first_frame = self.frame
        trace = self.last_trace = Trace(
            recording,
            earlier,
            self.model.interrupt_sources,
            self.questions.append,
        )
        self._recordings.append(recording)
        self._left_at = None
        try:
            yield trace
            self._left_at = self._position
        finally:
            recording.end, trace.frames = self.clock, self.frame - first_frame

    @contextmanager
    def _analysing(self, trace: Trace, wanted: bool) -> Iterator[Observer]:
        if not wanted:
            yield UNOBSERVED
            return
        initial_state = trace.recording.initial_state("handlers")
        self._profile.start(self.firmware, "handlers")
        if initial_state:
            self._profile.resume(initial_state)
        analyser = RunAnalyser(trace.recording, self._profile)
        yield Observer(Logging.HANDLERS, analyser.observe)
        analyser.finish()

    def _time_call(self, name: str, address: int, limit: int | None) -> tuple[Activation, Trace]:
        __tracebackhide__ = True
        _, home, stack = self._position
        self.model.cpu.enter_subroutine(address, home)
        profile = self._profile
        profile.start(self.firmware, Location(address))

        def observe() -> None:
            if profile.read_log() and profile.state.open_count:
                profile.take_finished()  # of a recursion's inner calls
            has_ended = profile.state.guessed and not profile.state.nesting
            if has_ended and self._position[1:] != (home, stack):
                message = f"{name} did not return to its caller; time a handler with run()"
                raise RunError(message, self.source_at(address))

        with self._tracing() as trace:
            self._run_to(
                home,
                lambda: self.model.cpu.stack_pointer == stack,
                f"{name} did not return",
                limit,
                Observer(Logging.INSTRUCTIONS, observe),
            )
        finished = profile.take_finished()
        if not len(finished) or finished[-1]["abandoned"]:
            raise RunError(f"{name} came back without returning, so it cannot be timed")
        timed = Activation.of(finished[-1], {})
        name = name.strip("'")
        self.questions.append(
            Question(name, timed, trace, partial(trace.compare, name, timed, timed))
        )
        return timed, trace

    def _run_until(self, label: str | int, limit: int | None, observer: Observer) -> None:
        __tracebackhide__ = True
        address, code = self.program.address_of(label), self.firmware.code
        failure = f"{repr(label) if isinstance(label, str) else Location(address)} was not reached"
        self._run_to(address, lambda: code.is_at(self.model, label), failure, limit, observer)

    def _run_to(
        self,
        address: int,
        is_there: Callable[[], bool],
        failure: str,
        limit: int | None,
        observer: Observer,
    ) -> None:
        __tracebackhide__ = True
        default = DEFAULT_LIMIT_SECONDS * self.model.clocks_per_second
        limit = default if limit is None else int(limit)
        end = min(self.clock + limit, NEVER)
        self.model.breakpoints[address] = 1
        try:
            if Run(self.model, self._recordings[-1], Goal(end, NEVER, is_there), observer).finish():
                return
        finally:
            self.model.breakpoints[address] = 0
        if self.cpu.pc != address or self.model.cpu.is_halted or not is_there():
            raise self._timed_out(f"{failure} in {count(limit, 'clock')}")

    def _timed_out(self, failure: str) -> RunError:
        pc = self.cpu.pc
        where = f"{'halted before' if self.model.cpu.is_halted else 'at'} {self.describe(pc)}"
        message = f"{failure}; the {self.processor or 'CPU'} is {where}"
        if self.firmware.owns(self.identify(pc)):
            return crash_line.with_source_line(RunError(message), self.model, self.firmware.code)
        return RunError(f"{message}: {self.instruction_at(pc)}", self.source_at(pc))
