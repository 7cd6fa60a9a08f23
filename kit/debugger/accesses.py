"""Finds the reads and writes that breakpoints watch: the CPU's, DMA's and the system's."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from beamkit_asm.location import ADDRESS_BITS, Location
from beamkit_asm.source import Origin
from beamkit_emu.events import WAS_LOADED, Kind
from kit.debugger.breakpoints import AccessBreakpoint, ReadBreakpoint, WriteBreakpoint
from kit.machine.machine import Machine

Cause = Literal["the program", "DMA", "the operating system", "an edit"]


class Access(NamedTuple):
    address: int
    value: int
    cause: Cause
    source: Origin | None  # for the operating system's, the last line that ran before it
    clock: int  # as its instruction began
    frame: int


Found = list[tuple[AccessBreakpoint, Access]]


class AccessWatcher:
    """The emulator stops after a watched access, so only the last instruction is searched."""

    def __init__(self, machine: Machine, breakpoints: Sequence[AccessBreakpoint]) -> None:
        self.machine, self._model = machine, machine.model
        self._writes = [each for each in breakpoints if isinstance(each, WriteBreakpoint)]
        self._reads = [each for each in breakpoints if isinstance(each, ReadBreakpoint)]
        self._written = np.array([at for each in self._writes for at in each.addresses], np.intp)
        self._read = np.array([at for each in self._reads for at in each.addresses], np.intp)
        self._began = machine.clock, machine.frame
        self._kept: list[tuple[WriteBreakpoint, Location, bytes]] = []

    def arm(self, is_armed: bool = True) -> None:
        self._model.write_breaks[self._written] = self._model.read_breaks[self._read] = is_armed

    def in_log(self, start: int) -> Found:
        """The watched accesses of the last instruction. The log began at the clock `start`."""
        events = self._model.events()
        ends = np.flatnonzero(events["kind"] == Kind.INSTRUCTION)
        first, self._began = 0, (start, self.machine.frame)
        if len(ends) > 1:
            first, before = ends[-2] + 1, events[ends[-2]]
            self._began = int(before["clock"]), int(before["frame"])
        last = events[first:]
        # An instruction that modifies memory may first write the old byte back.
        writes = last[np.isin(last["kind"], (Kind.WRITE, Kind.DMA_WRITE))][::-1]
        found = list(self._matches(self._writes, writes, self._model.write_breaks))
        if self._reads and len(ends):
            reads = self._used_reads(last, int(events[ends[-1]]["opcode"]))
            found += self._matches(self._reads, reads, self._model.read_breaks)
        return found

    def keep_memory(self) -> None:
        """Copy the watched bytes before Python writes to memory, since that is not logged."""
        self._kept = [
            (each, location, self._model.read_at(location, len(each.place.addresses)))
            for each in self._writes
            if (location := each.place.locate(self.machine)) and not self._is_chip(location.address)
        ]

    def changes(self, cause: Cause) -> Found:
        """The writes since `keep_memory`. A file's load counts even if no byte changed."""
        found: dict[AccessBreakpoint, tuple[int, int]] = {}
        for each in self._writes:
            loaded = np.flatnonzero(self._model.write_breaks[each.addresses] == WAS_LOADED)
            if len(loaded) and each.is_reached(self.machine):
                address = each.addresses[loaded[0]]
                found[each] = address, self._model.peek(address)
        for each, location, old in self._kept:
            if (new := self._model.read_at(location, len(old))) != old:
                offset = next(index for index in range(len(old)) if old[index] != new[index])
                found[each] = location.address + offset, new[offset]
        self._kept = []
        self.arm()
        source = None if cause == "an edit" else self._caller()
        return [(each, Access(*found[each], cause, source, *self._began)) for each in found]

    def _used_reads(self, events: NDArray[Any], opcode: int) -> NDArray[Any]:
        """Leaves out dummy reads, except those of a chip, which may act on them."""
        reads = events[events["kind"] == Kind.READ]
        used = self._model.cpu.data_reads(opcode, len(reads))
        addresses = enumerate(reads["address"].tolist())
        return np.take(
            reads, [index for index, at in addresses if index in used or self._is_chip(at)]
        )

    def _matches(
        self, breakpoints: Sequence[AccessBreakpoint], events: NDArray[Any], breaks: NDArray[Any]
    ) -> Iterator[tuple[AccessBreakpoint, Access]]:
        watched = events[breaks[events["address"] & ADDRESS_BITS] != 0]
        for each in breakpoints if len(watched) else ():
            if own := [event for event in watched if each.covers(event["address"])]:
                last = {int(event["address"]): event for event in reversed(own)}
                if each.is_reached(self.machine):
                    yield from ((each, self._access(event)) for event in last.values())

    def _access(self, event: Any) -> Access:
        location = Location.unpack(event["instruction"])
        is_system = self.machine.firmware.owns(location)
        cause: Cause = "the operating system" if is_system else "the program"
        cause = "DMA" if event["kind"] == Kind.DMA_WRITE else cause
        source = self._caller() if is_system else self.machine.program.source_at(location)
        return Access(int(event["address"]), int(event["value"]), cause, source, *self._began)

    def _caller(self) -> Origin | None:
        """The program's line that called the system, or None during an interrupt."""
        trail = self._model.state.trail
        if trail.is_interrupted or not trail.with_source:
            return None
        return self.machine.program.source_at(Location.unpack(trail.with_source))

    def _is_chip(self, address: int) -> bool:
        return any(address in each for each in self.machine.program.memory_map.chips)
