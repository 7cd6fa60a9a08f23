"""Runs a machine forwards, looking out for breakpoints."""

from collections.abc import Sequence
from dataclasses import dataclass

from beamkit_asm.location import Location
from beamkit_asm.source import Origin
from beamkit_emu.clock import Stop
from beamkit_emu.events import Kind, Logging
from kit.debugger import stepping
from kit.debugger.breakpoints import BeamBreakpoint, Breakpoint, CodeBreakpoint, WriteBreakpoint
from kit.debugger.history import History
from kit.debugger.stepping import StepTarget
from kit.firmware import run_loop


@dataclass(frozen=True)
class Hit:
    """For a write, `source` is the line that made it, and the machine is just past that."""

    breakpoint: Breakpoint
    source: Origin | None
    value: int | None = None  # what was written

    def __str__(self) -> str:
        return str(self.breakpoint) + ("" if self.value is None else f" of ${self.value:02X}")


class BreakpointRunner:
    def __init__(self, history: History, breakpoints: Sequence[Breakpoint]) -> None:
        usable = [each for each in breakpoints if not each.fault]
        self.history, self.machine = history, history.machine
        self.code = [each for each in usable if isinstance(each, CodeBreakpoint)]
        self.beams = [each for each in usable if isinstance(each, BeamBreakpoint)]
        self.writes = [each for each in usable if isinstance(each, WriteBreakpoint)]

    def run(self, target: StepTarget) -> Hit | None:
        machine = self.machine
        while machine.clock < target.clock and machine.frame < target.frame:
            if hit := self._run_part(target.clock):
                return hit
            self.history.checkpoint_if_due()
        return None

    def _run_part(self, end: int) -> Hit | None:
        """No further than the frame's end. With a beam to look for, than the line's."""
        machine, start = self.machine, self.machine.clock
        ahead = {each: self._distance(each) or self._frame_clocks for each in self.beams}
        if ahead:
            end = min(end, start + min(ahead.values()), stepping.end_of("line", machine).clock)
        if hit := self._run_to(end):
            return hit
        elapsed = machine.clock - start
        for each, distance in ahead.items():
            # A frame may be shorter than the standard, so it is measured from both sides.
            if distance <= elapsed or -self._distance(each) % self._frame_clocks < elapsed:
                return Hit(each, self._source)
        return None

    def _run_to(self, end: int) -> Hit | None:
        machine, model = self.machine, self.machine.model
        logging = Logging.BUS if self.writes else Logging.OFF
        stop = Stop.DEADLINE
        model.breakpoints[[address for each in self.code for address in each.addresses]] = 1
        model.write_breaks[[address for each in self.writes for address in each.addresses]] = 1
        try:
            for stop in run_loop.slices(model, machine.firmware, end, machine.frame + 1, logging):  # noqa: B007
                if self.writes and (hit := self._written()):
                    return hit
        finally:
            model.breakpoints[:] = model.write_breaks[:] = 0
        return self._reached() if stop is Stop.BREAKPOINT else None

    def _reached(self) -> Hit | None:
        for each in self.code:
            if self.machine.cpu.pc in each.addresses and each.is_reached(self.machine):
                return Hit(each, self._source)
        return None

    def _written(self) -> Hit | None:
        machine, events = self.machine, self.machine.model.events()
        writes = events.compress(events["kind"] == Kind.WRITE)
        watched = writes.compress(machine.model.write_breaks[writes["address"]])
        for packed, address, value in watched[["instruction", "address", "value"]].tolist():
            for each in self.writes:
                if address in each.addresses and each.is_reached(machine):
                    return Hit(each, machine.program.source_at(Location.unpack(packed)), value)
        return None

    def _distance(self, beam: BeamBreakpoint) -> int:
        """The clocks until the beam is there, in a frame of the standard length."""
        line, clock = self.machine.beam
        line_clocks = stepping.video_of(self.machine.model).raster.line_clocks
        return ((beam.line - line) * line_clocks + beam.clock - clock) % self._frame_clocks

    @property
    def _frame_clocks(self) -> int:
        raster = stepping.video_of(self.machine.model).raster
        return raster.lines * raster.line_clocks

    @property
    def _source(self) -> Origin | None:
        return self.machine.source_at(self.machine.cpu.pc)
