"""The ways to make a machine go: for a time, to a label, through a call, or by one step."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import SimpleNamespace
from typing import Any, Literal

from beamkit_asm.diagnostics import count
from beamkit_asm.program import Program
from beamkit_asm.source import Origin
from beamkit_emu.state import NEVER
from beamkit_emu.system import Kind, Logging, Stop
from kit import runner
from kit.errors import RunError, UsageError
from kit.firmware import Firmware
from kit.runner import UNOBSERVED, Observer
from kit.tracing.profiling import Profile
from kit.tracing.recording import Recording
from kit.tracing.survey import Survey
from kit.tracing.timing import Activation
from kit.tracing.trace import Trace
from kit.views import Registers, mapped_address

DEFAULT_LIMIT_SECONDS = 10
LEAD_UP_RUNS = 4

_BUS_KINDS: dict[int, Any] = {Kind.READ: "read", Kind.WRITE: "write", Kind.IDLE: "idle"}

BusCycle = tuple[int, int, Literal["read", "write", "idle"]]


class Call(SimpleNamespace):
    """A subroutine's `cycles`, `elapsed`, `os`, `approximate` and `trace`, and its registers."""


class Driver:
    def __init__(self, firmware: Firmware) -> None:
        self.firmware = firmware
        self.model = self.firmware.new_model()
        self.program = Program()
        # What a failing test was looking at.
        self.examined: deque[tuple[str, Activation, Trace]] = deque(maxlen=8)
        self.last_trace: Trace | None = None
        self._lead_up: deque[Recording] = deque(maxlen=LEAD_UP_RUNS)
        self._profile = Profile(self.model, self.firmware.roles)
        self._left_at: tuple[int, int, int] | None = None
        self.cpu = Registers(self.model)

    @property
    def clock(self) -> int:
        """Clocks since the machine was switched on."""
        return int(self.model.state.clock)

    @property
    def frame(self) -> int:
        """Frames that have ended since the program started."""
        return int(self.model.state.frame)

    def source_at(self, location: int) -> Origin | None:
        return self.firmware.source_at(self.program, self.model, location)

    def describe(self, location: int) -> str:
        if self.firmware.owns(location):
            return f"${location:04X}, {self.firmware.describe(location)}"
        return self.program.describe(self.program.identify(location, self.model.peek))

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
        with self._tracing() as trace, self._surveying(trace, handlers) as observer:
            if until is not None:
                self._run_until(until, limit, observer)
            else:
                end = NEVER if clocks is None else self.clock + int(clocks)
                last_frame = NEVER if frames is None else self.frame + int(frames)
                runner.run(
                    self.model, self.firmware, min(end, NEVER), min(last_frame, NEVER), observer
                )
        return trace

    def call(self, label: str | int, *, limit: int | None = None, **registers: int) -> Call:
        """Run one subroutine, through its return. The CPU's registers are then put back."""
        __tracebackhide__ = True
        address = mapped_address(label, self.program, self.model)
        if not self.program.is_loaded(label, self.model.peek):
            raise UsageError(f"{label!r} is in an overlay that is not in memory")
        with self._registers_kept():
            for name, value in registers.items():
                setattr(self.cpu, name, value)
            timed, trace = self._time_call(repr(label), address, limit)
            after = {name: getattr(self.cpu, name) for name in dir(self.cpu)}
        figures = {
            name: getattr(timed, name) for name in ("cycles", "elapsed", "os", "approximate")
        }
        return Call(**figures, **after, trace=trace)

    def step(self) -> list[BusCycle]:
        """Run one instruction, or one interrupt's entry, and give its bus cycles."""
        cycles: list[BusCycle] = []
        try:
            for _ in runner.slices(self.model, self.firmware, self.clock + 1, NEVER, Logging.BUS):
                state = self.model.state.probe
                for event in state.events[: state.event_count]:
                    if event.kind in _BUS_KINDS:
                        cycles.append((event.address, event.value, _BUS_KINDS[event.kind]))
        except RunError as error:
            raise RunError(error.message, self.source_at(self._location)) from None
        return cycles

    @property
    def _location(self) -> int:
        return self.model.locate(self.cpu.pc)

    @property
    def _position(self) -> tuple[int, int, int]:
        return self.clock, self.cpu.pc, self.model.stack_pointer

    @contextmanager
    def _registers_kept(self) -> Iterator[None]:
        before = {name: self.model.get_register(name) for name in self.model.cpu_registers}
        was_halted = self.model.is_halted
        try:
            yield
        finally:
            for name, value in before.items():
                self.model.set_register(name, value)
            if was_halted:
                self.model.halt()

    @contextmanager
    def _tracing(self) -> Iterator[Trace]:
        """Record what runs inside, and give any error the line of the program that caused it."""
        __tracebackhide__ = True
        if self._left_at != self._position:
            self._lead_up.clear()
        recording = Recording(self.firmware, self.model.save(), self.clock)
        first_frame, examined = self.frame, self.examined
        trace = self.last_trace = Trace(
            recording,
            tuple(self._lead_up),
            self.program,
            self.model.interrupt_sources,
            lambda *timed: examined.append(timed),
        )
        try:
            yield trace
        except RunError as error:
            recording.end = self.clock - 1  # short of a JAM that took one clock
            raise self._located(error, trace) from None
        recording.end, trace.frames = self.clock, self.frame - first_frame
        self._lead_up.append(recording)
        self._left_at = self._position

    @contextmanager
    def _surveying(self, trace: Trace, wanted: bool) -> Iterator[Observer]:
        if not wanted:
            yield UNOBSERVED
            return
        self.model.begin_log()
        survey = Survey(self._profile, self.firmware, self.program)
        yield Observer(Logging.HANDLERS, survey.observe)
        trace.surveyed = survey.results()

    def _located(self, error: RunError, trace: Trace) -> RunError:
        if source := self.source_at(self._location):
            return RunError(error.message, source)
        culprit = trace.last_program_instruction() if self.firmware.is_running(self.model) else None
        source = None if culprit is None else self.source_at(culprit)
        if culprit is None or source:
            return RunError(error.message, source)
        return RunError(
            f"{error.message}; the program's last instruction was at {self._place(culprit)}"
        )

    def _time_call(self, name: str, address: int, limit: int | None) -> tuple[Activation, Trace]:
        __tracebackhide__ = True
        _, home, stack = self._position
        self.model.enter_subroutine(address, home)
        profile = self._profile
        profile.start()
        profile.watch(address)

        def observe() -> None:
            if profile.digest() and profile.state.open_count:
                profile.drain()  # of a recursion's inner calls
            if (
                profile.state.guessed
                and self._position[1:] != (home, stack)
                and not profile.state.nesting
            ):
                raise RunError(f"{name} did not return to its caller; time a handler with run()")

        with self._tracing() as trace:
            self._run_to(
                home,
                lambda: self.model.stack_pointer == stack,
                f"{name} did not return",
                limit,
                Observer(Logging.INSTRUCTIONS, observe),
            )
        finished = profile.drain()
        if not len(finished) or finished[-1]["abandoned"]:
            raise RunError(f"{name} came back without returning, so it cannot be timed")
        timed = Activation.of(finished[-1], {})
        self.examined.append((name.strip("'"), timed, trace))
        return timed, trace

    def _run_until(self, label: str | int, limit: int | None, observer: Observer) -> None:
        __tracebackhide__ = True
        location = self.program.location_of(label)
        name = repr(label) if isinstance(label, str) else f"${location:04X}"

        def is_there() -> bool:
            in_bank = location in (self.cpu.pc, self._location)
            return in_bank and self.program.is_loaded(label, self.model.peek)

        self._run_to(location & 0xFFFF, is_there, f"{name} was not reached", limit, observer)

    def _run_to(
        self,
        address: int,
        is_there: Callable[[], bool],
        failure: str,
        limit: int | None,
        observer: Observer,
    ) -> None:
        __tracebackhide__ = True
        limit = (
            DEFAULT_LIMIT_SECONDS * self.model.clocks_per_second if limit is None else int(limit)
        )
        end = min(self.clock + limit, NEVER)
        self.model.breakpoints[address] = 1
        try:
            while runner.run(self.model, self.firmware, end, observer=observer) is Stop.BREAKPOINT:
                if is_there():
                    return
        finally:
            self.model.breakpoints[address] = 0
        if self.cpu.pc != address or self.model.is_halted or not is_there():
            place = (
                f"{'halted before' if self.model.is_halted else 'at'} {self._place(self._location)}"
            )
            raise RunError(f"{failure} in {count(limit, 'clock')}; the CPU is {place}")

    def _place(self, location: int) -> str:
        instruction = self.model.disassemble(location, self.model.code_at(location))
        return self.describe(location) + (
            "" if self.firmware.owns(location) else f": {instruction}"
        )
