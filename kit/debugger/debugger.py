"""What a person, or the live page, asks of a machine that is being debugged."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Unpack

from beamkit_asm.source import Origin
from beamkit_emu.model.memory import ChipRegisters
from beamkit_emu.state import NEVER, Bytes
from kit.analysis.recording import Recording
from kit.debugger import picture, source_lines, stepping
from kit.debugger.breakpoint_runner import BreakpointRunner, Hit
from kit.debugger.breakpoints import (
    BeamBreakpoint,
    Breakpoint,
    LabelBreakpoint,
    LineBreakpoint,
    WriteBreakpoint,
)
from kit.debugger.history import History
from kit.debugger.stepping import StepTarget, Unit
from kit.errors import UsageError
from kit.machine.driver import DEFAULT_LIMIT_SECONDS
from kit.machine.machine import Machine
from kit.project.settings import FileName, Options
from kit.scenes.playing import boot


def debug(*targets: FileName, **options: Unpack[Options]) -> "Debugger":
    """Boot a TARGET, and stop before its first instruction, or at the end of its scene."""
    return Debugger(boot(*targets, **options))


class Debugger:
    """Keys, pokes and registers are the `machine`'s own, and may be changed between moves."""

    def __init__(self, machine: Machine) -> None:
        self.breakpoints: list[Breakpoint] = []
        self.processor = machine.processor  # of two, the one to step: that of the last hit
        self.restart(machine)

    def __repr__(self) -> str:
        return f"<Debugger at {self.source or self.instruction}: {self.machine!r}>"

    def restart(self, machine: Machine) -> None:
        """Go over to another machine, such as a new build's, and take the breakpoints along."""
        self.machine = machine
        self._histories = [History(each) for each in filter(None, (machine, machine.other))]
        for each in self.breakpoints:
            each.rebind(machine)

    @property
    def focus(self) -> Machine:
        """The machine as `processor` sees it."""
        return self.machine.seen_by(self.processor)

    def break_at(self, place: str | int) -> Breakpoint:
        """Stop before a line such as "main.asm:12", a label or an address."""
        name, _, line = place.rpartition(":") if isinstance(place, str) else ("", "", "")
        if not (name and line.isdecimal()):
            return self._add(LabelBreakpoint(place), self.focus.owner_of(place))
        source = source_lines.find_file([each.program for each in self.machine.processors], name)
        owner = min(
            filter(None, (self.focus, self.focus.other)),
            key=lambda each: source_lines.first_from(each.program, source.name, int(line)) or NEVER,
        )
        return self._add(LineBreakpoint(source, int(line)), owner)

    def break_on_write(self, target: str | int) -> Breakpoint:
        """Stop after an instruction that writes to an address, a symbol or a named register."""
        owner = self.focus.owner_of(target)
        for each in self.breakpoints:
            if isinstance(each, WriteBreakpoint) and each.processor != owner.processor:
                raise UsageError(
                    f"writes can be watched on one processor at a time; remove '{each}'"
                )
        return self._add(WriteBreakpoint(target), owner)

    def break_on_beam(self, line: int, clock: int = 0) -> Breakpoint:
        """Stop after the instruction during which the beam gets there, in every frame."""
        return self._add(BeamBreakpoint(line, clock), self.machine)

    def remove(self, breakpoint: Breakpoint) -> None:
        if breakpoint not in self.breakpoints:
            raise UsageError(f"{breakpoint} is not one of this debugger's breakpoints")
        self.breakpoints.remove(breakpoint)

    def run(self, frames: int | None = None) -> Hit | None:
        """Run to a breakpoint, for at most some frames or else ten emulated seconds."""
        if frames is not None and (not isinstance(frames, int) or frames < 0):
            raise UsageError(f"frames must be a whole number from 0 up, not {frames!r}")
        target = StepTarget(clock=_limit_of(self.machine))
        if frames is not None:
            target = StepTarget(frame=self.machine.frame + frames)
        with self.moving():
            return self._run(target)

    def skip_to(self, target: StepTarget) -> None:
        """Run to a clock or a frame, past any breakpoints."""
        with self.moving():
            BreakpointRunner(self._histories, ()).run(target)

    def step(self, unit: Unit = "instruction") -> Hit | None:
        """To the next "instruction", line of "source", scan "line" or "frame".

        The last two stop at a breakpoint that comes first.
        """
        hit = None
        with self.moving():
            if stepping.checked_unit(unit) == "instruction":
                stepping.next_instruction(self.focus, _limit_of(self.focus))
            elif unit == "source":
                stepping.next_source_line(self.focus, _limit_of(self.focus))
            else:
                hit = self._run(stepping.end_of(unit, self.machine))
            stepping.ignore_breakpoint_here(self.focus)
        return hit

    def back(self, unit: Unit = "instruction") -> None:
        """To the last place where such a step ends, exactly as it was."""
        with self.moving():
            is_others = self.focus is not self.machine and unit in ("instruction", "source")
            moved = stepping.go_back(stepping.checked_unit(unit), self._histories[is_others])
            stepping.ignore_breakpoint_here(self.focus)
        if not moved:
            raise UsageError("the debugger remembers nothing before this")

    @property
    def source(self) -> Origin | None:
        """The line that the CPU is at. None in the operating system, or in code with no source."""
        return self.focus.source_at(self.focus.cpu.pc)

    @property
    def instruction(self) -> str:
        return self.focus.instruction_at(self.focus.cpu.pc)

    @property
    def chips(self) -> ChipRegisters:
        """What each chip's registers hold, by name, even where the CPU cannot read them."""
        return self.focus.model.chip_registers()

    @property
    def screen(self) -> Bytes:
        """The frame as far as the beam has drawn it, over the last one, which is dimmed."""
        return picture.partial_frame(self.machine)

    @property
    def earliest_frame(self) -> int:
        """In which what it remembers begins."""
        checkpoints = self._histories[0].checkpoints
        return checkpoints[0].frame if checkpoints else self.machine.frame

    def lead_up(self) -> tuple[Recording, int]:
        """A recording up to now from before the last frame, and the frame in which it starts."""
        with self.moving():
            return self._histories[0].lead_up(self.machine.frame - 1)

    def _add(self, breakpoint: Breakpoint, owner: Machine) -> Breakpoint:
        breakpoint.processor = owner.processor
        breakpoint.bind(owner)
        self.breakpoints.append(breakpoint)
        return breakpoint

    def _run(self, target: StepTarget) -> Hit | None:
        if hit := BreakpointRunner(self._histories, self.breakpoints).run(target):
            self.processor = hit.processor
        return hit

    @contextmanager
    def moving(self) -> Iterator[None]:
        """Moves inside are quicker, since the machine is given no keys or pokes between them."""
        for history in self._histories:
            history.begin_move()
        try:
            yield
        finally:
            for history in self._histories:
                history.end_move()


def _limit_of(machine: Machine) -> int:
    return machine.clock + DEFAULT_LIMIT_SECONDS * machine.model.clocks_per_second
