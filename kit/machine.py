"""A machine to run, poke and question from Python."""

import warnings
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from types import SimpleNamespace
from typing import Any, Literal, Unpack

from asm.diagnostics import count, suggestion
from asm.program import Program
from asm.source import Origin
from emu.profiler import SYSTEM
from emu.state import NEVER, Bytes
from emu.system import Kind, Logging, Stop
from kit import platforms, runner
from kit.build import Build, build
from kit.errors import NotEmulatedWarning, RunError, UsageError
from kit.firmware import Firmware
from kit.handlers import HandlerSurvey
from kit.profiling import Profile
from kit.project import FileName, Options
from kit.timing import Activation
from kit.trace import Routine, Trace
from kit.views import Memory, Registers

DEFAULT_LIMIT_SECONDS = 10

BusCycle = tuple[int, int, Literal["read", "write", "idle"]]


def boot(*targets: FileName, **options: Unpack[Options]) -> "Machine":
    """Build a TARGET and boot it, as far as the program's first instruction."""
    return Machine.of(build(targets, options))


@dataclass(frozen=True)
class Snapshot:
    firmware: Firmware = field(repr=False)
    program: Program = field(repr=False)
    state: bytes = field(repr=False)
    clock: int


@dataclass(frozen=True)
class NotEmulated:
    feature: str
    source: Origin | None  # of its last use


class Call(SimpleNamespace):
    """A subroutine's `cycles`, `elapsed`, `os` and `approximate`, and its registers on return."""


class Machine:
    def __init__(self, name: str) -> None:
        """A machine that is switched on, with no program."""
        self.name = name
        self.firmware = platforms.by_name(name).new_firmware()
        self.model = self.firmware.new_model()
        self.program = Program()
        self.cpu = Registers(self.model)
        self.examined: deque[Routine] = deque(maxlen=8)  # what a failing test was looking at

    @classmethod
    def of(cls, built: Build) -> "Machine":
        machine = cls(built.project.platform.name)
        machine.program = built.program
        machine.firmware.load(machine.model, built)
        state = machine.model.state
        state.frame = state.last_break = 0
        return machine

    def __repr__(self) -> str:
        return f"<{self.name} in frame {self.frame}: {self.cpu!r}>"

    def __getattr__(self, name: str) -> int:
        """The CPU's registers are also the machine's own attributes."""
        if "cpu" in vars(self) and name in self.model.cpu_registers:
            return self.model.get_register(name)
        raise AttributeError(f"'Machine' object has no attribute {name!r}")

    def __setattr__(self, name: str, value: Any) -> None:
        if "cpu" in vars(self) and name in self.model.cpu_registers:
            setattr(self.cpu, name, value)
        else:
            super().__setattr__(name, value)

    @property
    def memory(self) -> Memory:
        return Memory(self.model, self.program)

    @property
    def clock(self) -> int:
        """Clocks since the machine was switched on."""
        return int(self.model.state.clock)

    @property
    def frame(self) -> int:
        """Frames that have ended since the program started."""
        return int(self.model.state.frame)

    @property
    def beam(self) -> tuple[int, int]:
        """The line, and the clocks since it began."""
        return self.model.state.line, self.clock - self.model.state.line_start

    @property
    def screen(self) -> Bytes:
        """The last whole frame as a monitor shows it: height x width x RGB."""
        return self._checked(self.model.screen())

    @property
    def display(self) -> Bytes:
        """The same without borders, so that row n is line n."""
        return self._checked(self.model.display())

    def _checked(self, picture: Bytes | None) -> Bytes:
        if picture is None:
            raise UsageError(f"the machine '{self.name}' has no screen")
        if lack := self.model.picture_lacks():
            warnings.warn(f"{lack} is not emulated and shows as black", NotEmulatedWarning, 3)
        return picture

    @property
    def not_emulated(self) -> list[NotEmulated]:
        """Hardware that the program has used, but that is not there."""
        found = [NotEmulated(name, self.source_at(pc)) for name, pc in self.model.unemulated()]
        lack = self.model.picture_lacks()
        return [*found, NotEmulated(lack, None)] if lack else found

    def source_at(self, address: int) -> Origin | None:
        return self.firmware.source_at(self.program, self.model, address)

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

        With `handlers`, `trace.handlers` is gathered on the way, which saves a replay.
        """
        __tracebackhide__ = True
        if (frames, until, clocks).count(None) != 2 or min(frames or 0, clocks or 0) < 0:
            raise UsageError("say how far to run with one of frames=, clocks= and until=")
        survey = HandlerSurvey(self._profile, self.program) if handlers else None
        observe = survey.observe if survey else None
        with self._tracing() as trace:
            if until is not None:
                goal = f"'{until}' was not reached" if isinstance(until, str) else ""
                self._run_to(self.program.address_of(until), goal, limit, observe)
            else:
                end = NEVER if clocks is None else self.clock + int(clocks)
                last_frame = NEVER if frames is None else self.frame + int(frames)
                runner.run(
                    self.model, self.firmware, min(end, NEVER), min(last_frame, NEVER), observe
                )
        trace.surveyed = survey.handlers() if survey else None
        return trace

    def call(self, label: str | int, *, limit: int | None = None, **registers: int) -> Call:
        """Run one subroutine, through its return. The CPU's registers are then put back."""
        __tracebackhide__ = True
        address = self.program.address_of(label)
        before = self._register_values()
        for name, value in registers.items():
            setattr(self.cpu, name, value)
        stack, home = self.model.stack_pointer, self.cpu.pc
        self.model.enter_subroutine(address, home)
        profile = self._profile
        profile.start(watched=[address])

        def observe() -> None:
            if profile.digest() and profile.state.open_count:
                profile.drain()  # of a recursion's inner calls

        with self._tracing():
            self._run_to(home, f"{label!r} did not return", limit, observe, stack)
        finished = profile.drain()
        if not len(finished) or finished[-1]["abandoned"]:
            raise RunError(f"{label!r} came back without returning, so it cannot be timed")
        timed = Activation.of(finished[-1], {})
        after = self._register_values()
        for name, value in before.items():
            self.model.set_register(name, value)
        figures = {
            name: getattr(timed, name) for name in ("cycles", "elapsed", "os", "approximate")
        }
        return Call(**figures, **after)

    def step(self) -> list[BusCycle]:
        """Run one instruction, or one interrupt's entry, and give its bus cycles."""
        cycles: list[BusCycle] = []
        try:
            for _ in runner.slices(self.model, self.firmware, self.clock + 1, NEVER, Logging.BUS):
                state = self.model.state.probe
                for event in state.events[: state.event_count]:
                    if event.kind in (Kind.READ, Kind.WRITE):
                        kind: Any = "read" if event.kind == Kind.READ else "write"
                        cycles.append((event.address, event.value, kind))
        except RunError as error:
            raise RunError(error.message, self.source_at(self.cpu.pc)) from None
        return cycles

    def press(self, *keys: str, frames: int = 2) -> Trace:
        """Hold keys down while some frames run, then let them go."""
        __tracebackhide__ = True
        self.hold(*keys)
        try:
            return self.run(frames)
        finally:
            self.release(*keys)

    def hold(self, *keys: str) -> None:
        for key in [self._key(name) for name in keys]:
            self.model.set_key(key, True)

    def release(self, *keys: str) -> None:
        for key in [self._key(name) for name in keys]:
            self.model.set_key(key, False)

    def snapshot(self) -> Snapshot:
        return Snapshot(self.firmware, self.program, self.model.save(), self.clock)

    def restore(self, snapshot: Snapshot) -> None:
        if type(snapshot.firmware) is not type(self.firmware):
            raise UsageError("this snapshot is of another kind of machine")
        self.firmware, self.program = snapshot.firmware, snapshot.program  # with the disc
        self.model.load(snapshot.state)

    @cached_property
    def _profile(self) -> Profile:
        return Profile(self.model, self.firmware.roles)

    def _register_values(self) -> dict[str, int]:
        return {name: self.model.get_register(name) for name in self.model.cpu_registers}

    def _key(self, name: str) -> int:
        keys, plain = self.model.keys, name.upper()
        plain = plain if plain in keys else plain.replace("_", "").replace(" ", "")
        if plain not in keys:
            raise UsageError(f"'{self.name}' has no key called '{name}'{suggestion(name, keys)}")
        return keys[plain]

    @contextmanager
    def _tracing(self) -> Iterator[Trace]:
        """Record what runs inside, and give any error the line of the program that caused it."""
        __tracebackhide__ = True
        sources, first_frame = self.model.interrupt_sources, self.frame
        trace = Trace(
            self.firmware,
            self.program,
            self.model.save(),
            sources,
            self.examined.append,
            self.clock,
        )
        try:
            yield trace
        except RunError as error:
            trace.end = self.clock - 1  # short of the JAM, if there was one
            raise self._located(error, trace) from None
        trace.end, trace.frames = self.clock, self.frame - first_frame

    def _located(self, error: RunError, trace: Trace) -> RunError:
        if source := self.source_at(self.cpu.pc):
            return RunError(error.message, source)
        in_system = self.firmware.roles[self.cpu.pc] & SYSTEM
        culprit = trace.last_program_instruction() if in_system else None
        source = None if culprit is None else self.source_at(culprit)
        if culprit is None or source:
            return RunError(error.message, source)
        return RunError(
            f"{error.message}; the program's last instruction was at {self._place(culprit)}"
        )

    def _run_to(
        self,
        address: int,
        failure: str,
        limit: int | None,
        observe: Callable[[], None] | None,
        stack: int | None = None,
    ) -> None:
        __tracebackhide__ = True
        limit = (
            DEFAULT_LIMIT_SECONDS * self.model.clocks_per_second if limit is None else int(limit)
        )
        end = min(self.clock + limit, NEVER)
        self.model.breakpoints[address] = 1
        try:
            while runner.run(self.model, self.firmware, end, observe=observe) is Stop.BREAKPOINT:
                if stack is None or stack == self.model.stack_pointer:
                    return
        finally:
            self.model.breakpoints[address] = 0
        if self.cpu.pc != address or stack not in (None, self.model.stack_pointer):
            failure = failure or f"${address:04X} was not reached"
            place = self._place(self.cpu.pc)
            raise RunError(f"{failure} in {count(limit, 'clock')}; the CPU is at {place}")

    def _place(self, address: int) -> str:
        if self.firmware.roles[address] & SYSTEM:
            return f"${address:04X}, {self.firmware.describe(address)}"
        above = [at for at in self.program.labels.values() if 0 <= address - at < 256]
        near = ""
        if above:
            distance = address - max(above)
            near = f" ({self.program.label_at(max(above))}{f'+{distance}' if distance else ''})"
        return f"${address:04X}{near}: {self.model.disassemble(address)}"
