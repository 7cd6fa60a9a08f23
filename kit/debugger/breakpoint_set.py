"""A debugger's breakpoints: adding them, and what happens when one is met."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, Unpack

from beamkit_asm.errors import KitError
from beamkit_asm.source import Origin
from beamkit_emu.state import NEVER
from kit.debugger import expressions, source_lines
from kit.debugger.breakpoint_runner import Hit
from kit.debugger.breakpoints import (
    AccessBreakpoint,
    BeamBreakpoint,
    Breakpoint,
    LabelBreakpoint,
    LineBreakpoint,
    ReadBreakpoint,
    WriteBreakpoint,
)
from kit.debugger.triggers import Trigger, TriggerOptions
from kit.errors import UsageError
from kit.machine.machine import Machine

MESSAGES_KEPT = 1000


class Message(NamedTuple):
    """One message from a breakpoint that logs."""

    text: str
    number: int  # from 1
    frame: int
    source: Origin | None


class BreakpointSet:
    machine: Machine

    def __init__(self, machine: Machine) -> None:
        self.breakpoints: list[Breakpoint] = []
        self.log: deque[Message] = deque(maxlen=MESSAGES_KEPT)
        self.processor = machine.processor  # of two, the one to step: that of the last hit

    @property
    def focus(self) -> Machine:
        """The machine as `processor` sees it."""
        return self.machine.seen_by(self.processor)

    def break_at(self, place: str | int, **options: Unpack[TriggerOptions]) -> Breakpoint:
        """Stop before a line such as "main.asm:12", a label or an address."""
        name, _, line = place.rpartition(":") if isinstance(place, str) else ("", "", "")
        if not (name and line.isdecimal()):
            return self._add(LabelBreakpoint(place), self._owner_of(place), options)
        source = source_lines.find_file([each.program for each in self.machine.processors], name)
        owner = min(
            filter(None, (self.focus, self.focus.other)),
            key=lambda each: source_lines.first_from(each.program, source.name, int(line)) or NEVER,
        )
        return self._add(LineBreakpoint(source, int(line)), owner, options)

    def break_on_write(self, target: str | int, **options: Unpack[TriggerOptions]) -> Breakpoint:
        """Stop after whatever writes to an address, a variable, a named register or a range."""
        return self._add_access(WriteBreakpoint(target), options)

    def break_on_read(self, target: str | int, **options: Unpack[TriggerOptions]) -> Breakpoint:
        """Stop after an instruction that reads it as data."""
        return self._add_access(ReadBreakpoint(target), options)

    def break_on_beam(
        self, line: int, clock: int = 0, **options: Unpack[TriggerOptions]
    ) -> Breakpoint:
        """Stop after the instruction during which the beam gets there, in every frame."""
        return self._add(BeamBreakpoint(line, clock), self.machine, options)

    def remove(self, breakpoint: Breakpoint) -> None:
        if breakpoint not in self.breakpoints:
            raise UsageError(f"{breakpoint} is not one of this debugger's breakpoints")
        self.breakpoints.remove(breakpoint)

    def _add_access(self, breakpoint: AccessBreakpoint, options: TriggerOptions) -> Breakpoint:
        owner = self._owner_of(breakpoint.target)
        for each in self.breakpoints:
            if isinstance(each, AccessBreakpoint) and each.processor != owner.processor:
                raise UsageError(
                    f"reads and writes can be watched on one processor at a time; remove '{each}'"
                )
        return self._add(breakpoint, owner, options)

    def _add(self, breakpoint: Breakpoint, owner: Machine, options: TriggerOptions) -> Breakpoint:
        breakpoint.trigger = Trigger(**options)
        self.breakpoints.append(self._bound(breakpoint, owner))
        return breakpoint

    def _bound(self, breakpoint: Breakpoint, owner: Machine) -> Breakpoint:
        breakpoint.processor = owner.processor
        breakpoint.bind(owner)
        return breakpoint

    def _owner_of(self, target: str | int) -> Machine:
        return expressions.place(target, self.focus).owner(self.focus)

    def _act_on(self, hits: Sequence[Hit]) -> Hit | None:
        """Count each hit, log those that have a message, and return the first that stops."""
        stops = []
        for hit in hits:
            trigger, now = hit.breakpoint.trigger, hit.moment(self.machine)
            is_due = hit.fault or trigger.count_hit(now.machine.clock)
            if hit.fault or (is_due and not trigger.log):
                stops.append(hit)
            elif is_due:
                try:
                    self._add_to_log(trigger.message(now), hit.source)
                except KitError as error:
                    stops.append(replace(hit, fault=str(error)))
        return stops[0] if stops else None

    def _add_to_log(self, text: str, source: Origin | None) -> None:
        number = self.log[-1].number + 1 if self.log else 1
        self.log.append(Message(text, number, self.machine.frame, source))
