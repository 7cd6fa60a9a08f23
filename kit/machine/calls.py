"""Runs one subroutine, and times it. A test may do so very many times."""

from collections.abc import Mapping
from functools import partial
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from beamkit_asm.location import Location
from beamkit_emu.clock import Stop
from beamkit_emu.events import Logging
from beamkit_emu.model import Model
from beamkit_emu.profiler import state as profiler
from beamkit_emu.state import NEVER, dtype_of
from beamkit_emu.tracing.marks import FIRST_STAMP
from kit.analysis.profiling import Profile
from kit.analysis.timing import Activation
from kit.analysis.trace import Measurement, Trace
from kit.errors import RunError
from kit.firmware import run_loop
from kit.firmware.base import Firmware
from kit.machine.run import StopCondition, run_until
from kit.source_map.code_map import CodeMap
from kit.source_map.labels import own_location, switched_out


class Call(SimpleNamespace):
    """One call's `cycles`, `elapsed`, `os`, `approximate`, `processor`, `trace` and registers."""


class TimedCall(NamedTuple):
    """A call's raw figures. They are made into a `Measurement` only if a test fails."""

    label: str | int
    activation: bytes
    trace: Trace

    def measurement(self) -> Measurement:
        row = np.frombuffer(self.activation, dtype_of(profiler.Activation))[0]
        name, timed = str(self.label), Activation.of(row, {})
        return Measurement(name, timed, self.trace, partial(self.trace.compare, name, timed, timed))


class Caller:
    def __init__(self, model: Model[Any], firmware: Firmware) -> None:
        self._model, self._profile = model, Profile(model, firmware)
        self._watched: tuple[Firmware, int] | None = None
        self._known: dict[tuple[CodeMap, str | int], tuple[Location, memoryview, int]] = {}

    def address_of(self, label: str | int, code: CodeMap) -> int:
        """Raises unless the label's own code is in memory.

        An unchanged mark shows that it still is.
        """
        __tracebackhide__ = True
        model = self._model
        if known := self._known.get((code, label)):
            own, marks, mark = known
            if marks[0] == mark >= FIRST_STAMP and model.locate(own.address) == own:
                return own.address
        own = own_location(label, code, model)
        if own != model.locate(own.address):
            raise switched_out(label, own, model)
        region = model.region_at(own)
        marks = region.marks.data[own.address - region.addresses.start :]
        self._known[code, label] = own, marks, marks[0]
        return own.address

    def run(
        self, firmware: Firmware, label: str | int, return_address: int, stack: int, end: int
    ) -> bool:
        """Run from a routine's first instruction.

        False if it has not returned by the clock `end`.
        """
        __tracebackhide__ = True
        model, profile, cpu = self._model, self._profile, self._model.cpu
        address, state = cpu.program_counter, profile.state
        if self._watched == (firmware, address):
            profile.restart()
        else:
            profile.start(firmware, Location(address))
            self._watched = firmware, address
        before, model.breakpoints[return_address] = model.breakpoints[return_address], 1
        try:
            while model.state.clock < end:
                for stop in run_loop.slices(model, firmware, end, NEVER, Logging.INSTRUCTIONS):
                    if profile.read_log() and state.open_count:
                        profile.take_finished()  # of a recursion's inner calls
                    has_returned = (
                        cpu.program_counter == return_address and cpu.stack_pointer == stack
                    )
                    if has_returned and stop is Stop.BREAKPOINT:
                        return True
                    if state.guessed and not state.nesting and not has_returned:
                        raise _returned_elsewhere(label, address, model, firmware.code)
        finally:
            model.breakpoints[return_address] = before
        return (
            cpu.program_counter == return_address
            and cpu.stack_pointer == stack
            and not cpu.is_halted
        )

    def result(self, label: str | int, trace: Trace) -> tuple[Call, TimedCall]:
        __tracebackhide__ = True
        model, count = self._model, self._profile.state.finished_count
        timed: Any = self._profile.state.finished[count - 1]
        if not count or timed.abandoned:
            raise RunError(f"{label!r} threw its return address away, so it cannot be timed")
        call, elapsed = Call(**model.cpu.get_registers()), timed.end - timed.start
        call.cycles, call.elapsed, call.os = timed.cycles, elapsed, timed.system
        call.approximate, call.trace = bool(timed.approximate), trace
        call.processor = model.processor
        return call, TimedCall(label, bytes(timed), trace)


def _returned_elsewhere(
    label: str | int, address: int, model: Model[Any], code: CodeMap
) -> RunError:
    message = f"{label!r} did not return to its caller; time a handler with run()"
    return RunError(message, code.program.source_at(code.identify(model, address)))


def enter(
    model: Model[Any], _: Firmware, address: int, registers: Mapping[str, int]
) -> tuple[int, int]:
    """Set a call up, and give the address and the stack pointer with which it will return."""
    cpu = model.cpu
    for name, value in registers.items():
        cpu.set_register(name, value)
    return_address, stack = cpu.program_counter, cpu.stack_pointer
    cpu.enter_subroutine(address, return_address)
    return return_address, stack


def finish(
    model: Model[Any], firmware: Firmware, return_address: int, end: int, registers: bytes
) -> None:
    """Replay the rest of a call from the journal. It is known to return at the clock `end`."""
    while model.state.clock < end:
        run_until(model, firmware, StopCondition(end + 1, NEVER, return_address))
    model.cpu.load_registers(registers)
