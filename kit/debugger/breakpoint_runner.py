"""Runs a machine forwards, and pauses at each moment that a breakpoint is met."""

from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass

from beamkit_asm.errors import KitError
from beamkit_asm.source import Origin
from beamkit_emu.clock import Stop
from beamkit_emu.events import Logging
from beamkit_emu.model import converted
from beamkit_emu.state import NEVER
from kit.debugger import stepping
from kit.debugger.accesses import Access, AccessWatcher, Found
from kit.debugger.breakpoints import AccessBreakpoint, BeamBreakpoint, Breakpoint, CodeBreakpoint
from kit.debugger.stepping import StepTarget
from kit.debugger.terms import Moment
from kit.firmware import run_loop
from kit.machine.machine import Machine


@dataclass(frozen=True)
class Hit:
    """A breakpoint that was met. For a read or a write, `source` is the line that made it."""

    breakpoint: Breakpoint
    source: Origin | None
    access: Access | None = None
    fault: str | None = None  # why its condition or its message could not be worked out

    @property
    def value(self) -> int | None:
        return self.access.value if self.access else None

    @property
    def processor(self) -> str | None:
        return self.breakpoint.processor

    def moment(self, machine: Machine) -> Moment:
        owner, access = machine.seen_by(self.processor), self.access
        return Moment(owner, access.address, access.value) if access else Moment(owner)

    def __str__(self) -> str:
        text, access = str(self.breakpoint), self.access
        if access and isinstance(self.breakpoint, AccessBreakpoint):
            text += f" of ${access.value:02X}"
            text += f" at ${access.address:04X}" * (len(self.breakpoint.place.addresses) > 1)
            text += f", by {access.cause}" * (access.cause != "the program")
        text += f", on the {self.processor}" if self.processor else ""
        return f"{text}: {self.fault}" if self.fault else text


class BreakpointRunner:
    def __init__(self, machine: Machine, breakpoints: Sequence[Breakpoint]) -> None:
        """With two processors, targets and beam positions use the clocks of `machine`."""
        usable = [each for each in breakpoints if not each.fault]
        self.machine = machine
        self._code = [each for each in usable if isinstance(each, CodeBreakpoint)]
        self._beams = [each for each in usable if isinstance(each, BeamBreakpoint)]
        # Only the processor that leads a run has a log, so it is the one with accesses to watch.
        watched = [each for each in usable if isinstance(each, AccessBreakpoint)]
        self._leader = self._owner(watched[0]) if watched else machine
        self.watcher = AccessWatcher(self._leader, watched) if watched else None

    def hits(
        self, target: StepTarget, on_pause: Callable[[], None] = lambda: None
    ) -> Generator[list[Hit], None, None]:
        """Run to `target`, and yield the hits of each moment while the machine is at it."""
        machine = self.machine
        self._arm(True)
        try:
            while machine.clock < target.clock and machine.frame < target.frame:
                if hits := self.met(self._run_part(target.clock)):
                    yield hits
                on_pause()
        finally:
            self._arm(False)

    def here(self, machine: Machine) -> list[Hit]:
        """The code breakpoints on the instruction that a processor is about to run."""
        pc, now = machine.model.cpu.get_register("pc"), Moment(machine)
        return [
            Hit(each, machine.source_at(pc))
            for each in self._code
            if pc in each.addresses
            and each.processor == machine.processor
            and each.trigger.may_be_met(now)  # first, since it is quick and mostly false
            and each.is_reached(machine)
        ]

    def met(self, reached: Sequence[Hit]) -> list[Hit]:
        """One hit for each breakpoint whose condition is true, or cannot be evaluated."""
        found: dict[Breakpoint, Hit] = {}
        for hit in reached:
            try:
                if hit.breakpoint.trigger.is_met(hit.moment(self.machine)):
                    found.setdefault(hit.breakpoint, hit)
            except KitError as error:
                found[hit.breakpoint] = Hit(hit.breakpoint, hit.source, hit.access, str(error))
        return list(found.values())

    def _arm(self, is_armed: bool) -> None:
        for each in self._code:
            self._owner(each).model.breakpoints[list(each.addresses)] = is_armed
        if self.watcher:
            self.watcher.arm(is_armed)

    def _run_part(self, end: int) -> list[Hit]:
        """Run to the end of the frame at most, or of the line if a beam breakpoint is set."""
        machine, start = self.machine, self.machine.clock
        ahead = {each: self._distance(each) or self._frame_clocks for each in self._beams}
        if ahead:
            end = min(end, start + min(ahead.values()), stepping.end_of("line", machine).clock)
        hits = self._run_to(end)
        elapsed = machine.clock - start
        # A frame may be shorter than the standard, so it is measured from both sides.
        return hits + [
            Hit(each, machine.source_at(machine.cpu.pc))
            for each, distance in ahead.items()
            if distance <= elapsed or -self._distance(each) % self._frame_clocks < elapsed
        ]

    def _run_to(self, end: int) -> list[Hit]:
        leader = self._leader
        own_end = converted(end, self.machine.model, leader.model)
        end = min(max(own_end, leader.clock + 1), NEVER)
        logging = Logging.BUS if self.watcher else Logging.OFF
        stops = run_loop.slices(
            leader.model, leader.firmware, end, leader.frame + 1, logging, bool(self.watcher)
        )
        stop, found = self._watch(self.watcher, stops) if self.watcher else ([*stops][-1], [])
        hits = [Hit(each, access.source, access) for each, access in found]
        for each in self.machine.processors if stop is Stop.BREAKPOINT else ():
            if each.model.state.limits.stop == Stop.BREAKPOINT:
                hits += self.here(each)
        return hits

    def _watch(self, watcher: AccessWatcher, stops: Iterator[Stop]) -> tuple[Stop, Found]:
        stop, start, found = Stop.DEADLINE, self._leader.clock, []
        for stop in stops:
            found, start = watcher.in_log(start), self._leader.clock
            if stop is Stop.JAMMED:
                watcher.keep_memory()
            elif found:
                break
        if stop is Stop.JAMMED:
            found += watcher.changes("the operating system")
        return stop, found

    def _distance(self, beam: BeamBreakpoint) -> int:
        """The clocks until the beam is there, in a frame of the standard length."""
        line, clock = self.machine.beam
        line_clocks = stepping.video_of(self.machine.model).raster.line_clocks
        return ((beam.line - line) * line_clocks + beam.clock - clock) % self._frame_clocks

    @property
    def _frame_clocks(self) -> int:
        raster = stepping.video_of(self.machine.model).raster
        return raster.lines * raster.line_clocks

    def _owner(self, breakpoint: Breakpoint) -> Machine:
        return self.machine.seen_by(breakpoint.processor)
