"""Each interrupt of a run, cycle by cycle, and the code that ran between them.

Cycles here are the CPU's own with any stretching by slow chips, but without what the display takes.
A static path is counted in the same way, so the two can be compared.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain, groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from beamkit_asm.isa.flow import Flow
from beamkit_asm.location import ADDRESS_BITS, BANK_BITS, Location
from beamkit_emu.events import Event, Kind, Logging, StallCause
from beamkit_emu.profiler.state import APPROXIMATE, SYSTEM
from beamkit_emu.stack_levels import height_above
from beamkit_emu.state import dtype_of
from kit.analysis.proof.interrupt import Access, Interrupt, Request
from kit.analysis.recording import Recording
from kit.analysis.slack.replay import chip_addresses

Events = NDArray[Any]
POLL_CYCLES = 32  # a chip that one instruction reads again this soon is being waited for


@dataclass
class _OpenInterrupt:
    stack: int
    requests: dict[int, Request]  # that were pending as it began
    cycles: int
    logs: list[bytes] = field(default_factory=list)


class InterruptLog:
    def __init__(self, recording: Recording, copies: Mapping[Location, Location]) -> None:
        """`copies` says where the bounds have code that the program copied to high RAM."""
        self._copies = copies
        self.recording, self.model = recording, recording.rewind()
        self.interrupts: list[Interrupt] = []  # in the order of their requests
        # What the main program did in the run's second half, when any setting up should be over.
        self.main_code: set[int] = set()
        self.main_writes: dict[int, Location] = {}  # to chips
        # The RAM that the system's handlers copy to chips, by the register that it goes to.
        self.shadows: dict[int, set[int]] = defaultdict(set)
        self._is_chip, self._unit = chip_addresses(recording), self.model.cpu.cycles_per_bus_cycle
        self.display = self.model.display_memory({})
        # A handler's writes to these are kept, as those to chips are.
        watched = [*self.display.shown, *self.display.program]
        self._is_watched = np.isin(np.arange(len(self._is_chip)), watched)
        self._is_watched[recording.program.memory_map.vectors] = True
        self._open: list[_OpenInterrupt] = []
        self._requests: dict[int, Request] = {}
        self._cycles = 0
        for _ in recording.play(self.model, Logging.BUS):
            self._read(self.model.events())
        self.interrupts.sort(key=lambda each: each.request.clock)
        self.by_source: dict[int, list[Interrupt]] = {}
        for each in self.interrupts:
            self.by_source.setdefault(each.source, []).append(each)
        self.polls = self._find_polls()
        for each in self.interrupts:
            each.accesses = list(self._joined(each.accesses))
        self.written: dict[int, set[int]] = {at: set() for at in self.main_writes}
        for write in chain(*(each.accesses for each in self.interrupts)):
            if write.value is not None:
                self.written.setdefault(write.address, set()).add(write.value)
        program = self.display.program | self.model.display_memory(self.written).program
        self.display = self.display._replace(program=program)
        packed = {at for each in self.interrupts for at in set(each.locations.tolist())}
        self.handler_code = set(map(Location.unpack, packed))

    def name(self, source: int) -> str:
        return self.model.interrupt_sources[source]

    def _cycles_of(self, events: Events) -> NDArray[np.int64]:
        kinds = events["kind"]
        is_cycle = (kinds == Kind.READ) | (kinds == Kind.WRITE) | (kinds == Kind.IDLE)
        cycles: NDArray[np.int64] = is_cycle * self._unit
        for index in np.flatnonzero(kinds == Kind.STALL):
            event = events[index]
            is_stretch = event["address"] == StallCause.STRETCH and not event["detail"]
            cycles[index] = event["value"] * is_stretch
        return cycles

    def _read(self, events: Events) -> None:
        kinds, totals = events["kind"].copy(), self._cycles + self._cycles_of(events).cumsum()
        is_transfer = (kinds == Kind.INSTRUCTION) & (events["value"] >= Flow.RETURN)
        indexes = np.flatnonzero(is_transfer | (kinds == Kind.REQUEST) | (kinds == Kind.RELEASE))
        columns = events[["kind", "value", "detail", "clock", "line", "line_clock"]][indexes]
        start = 0
        for index, (kind, value, detail, clock, *beam) in zip(
            indexes.tolist(), columns.tolist(), strict=True
        ):
            if kind == Kind.REQUEST:
                place = beam[0], beam[1] - detail
                self._requests[value] = Request(clock - detail, int(totals[index]), place)
            elif kind == Kind.RELEASE:
                self._requests.pop(value, None)
            elif value == Flow.INTERRUPT:
                start = self._add_events(events, start, index + 1)
                self._open.append(_OpenInterrupt(detail, self._requests.copy(), int(totals[index])))
            while kind == Kind.INSTRUCTION and self._has_left(value, detail):
                start = self._add_events(events, start, index + 1)
                self._close(self._open.pop(), clock)
        self._add_events(events, start, len(events))
        self._cycles = int(totals[-1]) if len(totals) else self._cycles

    def _has_left(self, flow: int, stack: int) -> bool:
        if flow != Flow.RETURN or not self._open:
            return False
        return height_above(self._open[-1].stack, stack) > 0

    def _add_events(self, events: Events, start: int, end: int) -> int:
        events = events[start:end]
        if self._open:
            self._open[-1].logs.append(events.tobytes())
        elif 2 * self.model.state.clock >= self.recording.start + self.recording.end:
            self.main_code.update(np.unique(events["instruction"]).tolist())
            writes = events.compress(events["kind"] == Kind.WRITE)
            for address, at in writes[["address", "instruction"]][self._is_chip[writes["address"]]]:
                self.main_writes[int(address)] = Location.unpack(at)
        return end

    def _close(self, opened: _OpenInterrupt, end: int) -> None:
        events = np.frombuffer(bytearray().join(opened.logs), dtype_of(Event))
        for ran, copy in self._copies.items():
            events["instruction"][events["instruction"] == ran.packed] = copy.packed
        if not opened.requests or not len(events):
            return  # it was requested before the run began
        released = events["value"][events["kind"] == Kind.RELEASE].tolist()
        source = next((each for each in released if each in opened.requests), None)
        source = min(opened.requests, key=opened.requests.__getitem__) if source is None else source
        request, is_last = opened.requests[source], events["kind"] == Kind.INSTRUCTION
        waited = opened.cycles - request.cycles
        starts = waited + np.concatenate([[0], self._cycles_of(events).cumsum()[is_last]])
        locations = events["instruction"][is_last]
        roles = self.recording.firmware.roles[locations & ADDRESS_BITS] * (
            locations & BANK_BITS == 0
        )
        is_system, is_approximate = roles & SYSTEM != 0, bool((roles & APPROXIMATE).any())
        self._find_shadows(events[is_system[is_last.cumsum() - is_last]])
        accesses = list(self._accesses(events, starts[is_last.cumsum() - is_last]))
        self.interrupts.append(
            Interrupt(
                source, request, end, waited, locations, starts, is_system, is_approximate, accesses
            )
        )

    def _find_shadows(self, events: Events) -> None:
        """A shadow is the last variable that the system read before it wrote to a chip."""
        addresses, kinds = events["address"] & ADDRESS_BITS, events["kind"]
        is_variable = self.recording.firmware.roles[addresses] & SYSTEM == 0
        reads = np.flatnonzero((kinds == Kind.READ) & is_variable & ~self._is_chip[addresses])
        for write in np.flatnonzero((kinds == Kind.WRITE) & self._is_chip[addresses]):
            for read in reads[reads < write][-1:]:
                if events["value"][read] == events["value"][write]:
                    self.shadows[int(addresses[write])].add(int(addresses[read]))

    def _accesses(self, events: Events, starts: NDArray[np.int64]) -> Iterator[Access]:
        kinds, line_waits = events["kind"], self.model.interrupt_facts.line_waits
        is_access = (kinds == Kind.READ) | (kinds == Kind.WRITE)
        is_halt = (kinds == Kind.INSTRUCTION) & (events["value"] == Flow.HALT)
        addresses = events["address"] & ADDRESS_BITS
        chosen = is_access & self._is_chip[addresses] | is_halt
        chosen |= (kinds == Kind.WRITE) & self._is_watched[addresses]
        rows = events[["kind", "instruction", "address", "value", "line", "line_clock"]][
            chosen
        ].tolist()
        for (kind, at, address, value, line, clock), start in zip(
            rows, starts[chosen].tolist(), strict=True
        ):
            is_write = kind == Kind.WRITE
            is_wait = kind == Kind.INSTRUCTION or (is_write and address in line_waits)
            yield Access(
                Location.unpack(at),
                start,
                start,
                address,
                value if is_write else None,
                (line, clock),
                is_wait,
            )

    def _find_polls(self) -> dict[Location, int]:
        """The reads that a handler repeated with nothing between, and the cycles in a turn."""
        polls: dict[Location, int] = {}
        for interrupt in self.interrupts:
            for first, second in zip(interrupt.accesses, interrupt.accesses[1:], strict=False):
                period = second.first - first.first
                is_repeat = first.location == second.location and first.address == second.address
                is_read = first.value is None and not first.is_wait
                if is_repeat and is_read and 0 < period <= POLL_CYCLES * self._unit:
                    polls[first.location] = max(period, polls.get(first.location, 0))
        return polls

    def _joined(self, accesses: list[Access]) -> Iterator[Access]:
        """The turns of a poll are one wait."""
        for location, group in groupby(accesses, key=lambda each: each.location):
            if location in self.polls:
                first, *others = group
                yield first._replace(last=(others or [first])[-1].first, is_wait=True)
            else:
                yield from group
