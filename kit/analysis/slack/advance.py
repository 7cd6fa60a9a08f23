"""Makes the CPU reach a label sooner, in one of the two ways that a programmer could.

If a timer starts the handler, and nothing on the way to the label waits or writes to a chip, the
timer is made to run out sooner. Otherwise cycles are removed: first those just before the label,
and then those between it and its first write. A spare machine runs the removed instructions, and
the trial's machine takes its registers and its writes to RAM with no time passing.
"""

from collections.abc import Collection
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from beamkit_asm.isa.flow import Flow
from beamkit_asm.location import ADDRESS_BITS, Location
from beamkit_emu.clock import Stop
from beamkit_emu.events import Event, Kind, Logging, StallCause
from beamkit_emu.model.timers import MovableTimer
from beamkit_emu.state import NEVER, dtype_of
from kit.analysis.recording import Recording
from kit.analysis.slack.replay import Trial, chip_addresses, run_to_label
from kit.errors import RunError
from kit.firmware import run_loop

POLL_CYCLES = 64  # a loop that polls a chip reads it twice in this long
LONGEST_LOG = 1024  # clocks that the spare logs at a time
MOST_REMOVED = 1024  # bus cycles. The time taken grows with it.
LEAD = 24  # clocks: longer than an instruction, so a run that is to end this much sooner is in time
TIMER_READ_WITHIN = 256  # clocks after the label, by a handler that makes up for its jitter


class Steps(NamedTuple):
    """Part of the spare machine's log. The other arrays have a row for each instruction in it."""

    events: NDArray[Any]
    rows: NDArray[Any]  # the INSTRUCTION events
    starts: NDArray[np.int64]
    is_kept: NDArray[np.bool_]  # it cannot be removed
    is_fixed: NDArray[np.bool_]  # nor can it be moved: it waits, or its time is what counts


class Gain(NamedTuple):
    """By how much an arrival was really moved."""

    clocks: int
    cycles: int  # of the bus
    limit: str | None = None  # why it is less than was wanted


class Advancer:
    def __init__(self, recording: Recording, location: Location, sources: Collection[int]) -> None:
        """`sources` are those of the interrupts in which the run reached the label."""
        self.recording, self.location, self.sources = recording, location, sources
        self.spare = recording.rewind()
        self._is_chip = chip_addresses(recording)
        self._cartridge = recording.program.memory_map.cartridge
        self._poll_clocks = POLL_CYCLES * self.spare.cpu.clocks_per_bus_cycle
        self._is_moved_by_timer: dict[int, bool] = {}

    def play(self, trial: Trial, clocks: int, most: int) -> list[Gain]:
        """Move the first `most` arrivals sooner by `clocks`, and give what each gained."""
        self.trial, self.model, trial.is_profiled = trial, trial.model, False
        gains: list[Gain] = []
        while len(gains) < most and not trial.is_over and self._spare_to_label():
            self._has_arrived = False
            arrival, stack = self.spare.state.clock, self.spare.cpu.stack_pointer
            if timer := self._timer(arrival):
                gains.append(self._move(*timer, clocks))
            elif clocks > (longest := MOST_REMOVED * self.spare.cpu.clocks_per_bus_cycle):
                return [Gain(longest, 0, f"at most {MOST_REMOVED:,} bus cycles are removed")]
            else:
                trial.run_to(self._first_removed(arrival, clocks))
                gains.append(self._remove(clocks, stack))
            self._pass_label()
        return gains

    def _spare_to_label(self) -> bool:
        spare, firmware, end = self.spare, self.recording.firmware, self.trial.end
        spare.copy_from(self.model)
        return run_to_label(
            spare,
            self.recording,
            self.location,
            lambda: run_loop.run(spare, firmware, end) is Stop.BREAKPOINT,
        )

    def _pass_label(self) -> None:
        trial = self.trial
        if not self._has_arrived:
            run_to_label(self.model, self.recording, self.location, lambda: trial.run_to(NEVER))
            trial.run_to(trial.clock + 1)
            self._has_arrived = True

    def _entered(self) -> int:
        """The clock at which the spare machine entered its present interrupt, or 0."""
        state = self.spare.state
        return state.interrupted_at if self.spare.cpu.is_in_interrupt else 0

    def _timer(self, arrival: int) -> tuple[MovableTimer, int] | None:
        """The timer that decides when the label is reached, if one does, and when it ran out."""
        state, entered = self.spare.state, self._entered()
        if not self.sources or not entered:
            return None
        raised = {each: state.requested_at[each] for each in self.sources}
        source = max(raised, key=lambda each: raised[each] * (raised[each] <= entered))
        timer = self.model.movable_timer(source)
        if timer and source not in self._is_moved_by_timer:
            steps = self._log_ahead(entered, arrival)
            self._is_moved_by_timer[source] = not steps.is_fixed[1:].any()
        return (timer, raised[source]) if timer and self._is_moved_by_timer[source] else None

    def _move(self, timer: MovableTimer, raised: int, clocks: int) -> Gain:
        trial = self.trial
        trial.run_to(raised - clocks - LEAD)
        if trial.clock >= raised - clocks or abs(timer.due - raised) > 1:
            return Gain(0, 0, "its timer would have to run out before it is started")
        moved = -timer.move(-clocks)
        self._pass_label()
        due = timer.due
        trial.run_to(min(trial.clock + TIMER_READ_WITHIN, due - moved - 2 * LEAD))
        if timer.due == due and due > trial.clock:  # it runs free, so it must not gain each time
            timer.move(moved)
        return Gain(clocks, clocks)

    def _first_removed(self, arrival: int, clocks: int) -> int:
        """The clock from which to remove cycles."""
        self.trial.run_to(max(arrival - clocks - self._poll_clocks, self._entered()))
        steps = self._log_ahead(self.trial.clock, arrival)
        first = int(np.flatnonzero(steps.is_fixed).max(initial=-1)) + 1
        lengths = ((steps.rows["clock"] - steps.starts) * ~steps.is_kept)[first:]
        first += max(0, int((lengths[::-1].cumsum() >= clocks).sum()) - 1)
        return int(steps.starts[first]) if first < len(steps.starts) else arrival

    def _remove(self, clocks: int, stack: int) -> Gain:
        trial, owed, cycles = self.trial, clocks, 0
        while not trial.is_over:
            now = trial.clock
            wanted = now + min(owed, LONGEST_LOG)
            steps = self._log_ahead(now, wanted + self._poll_clocks)
            rows = steps.rows
            is_at_label = rows["instruction"] & self.location.stated_bits == self.location.packed
            arrivals = self._has_arrived + is_at_label.cumsum()
            has_returned = (rows["value"] == Flow.RETURN) & (rows["detail"] > stack)
            has_left = (arrivals > 1) | (arrivals > 0) & has_returned
            ends = np.flatnonzero(steps.is_kept | has_left | (steps.starts >= wanted))
            if not len(ends):
                break
            count = int(ends[0])
            self._has_arrived |= bool(is_at_label[:count].any())
            cycles += self._skip_to(steps, int(steps.starts[count]), now + owed)
            owed -= int(steps.starts[count]) - now
            if owed <= 0:
                trial.wait_until(now - owed)  # whole instructions went, which may be too much
                return Gain(clocks, cycles)
            if steps.is_fixed[count] or has_left[count]:
                return Gain(clocks - owed, cycles, self._limit_at(rows["instruction"][count]))
            if steps.is_kept[count]:
                self._has_arrived |= bool(is_at_label[count])
                trial.run_to(now + 1)
        return Gain(clocks - owed, cycles, "the run ends there")

    def _limit_at(self, instruction: int) -> str:
        location, program = Location.unpack(instruction), self.recording.program
        place = program.source_at(location) or program.describe(location)
        return f"no more cycles can be removed between the last wait or write and {place}"

    def _skip_to(self, steps: Steps, end: int, wanted: int) -> int:
        """Apply the spare's work up to `end` in no time. Gives its bus cycles up to `wanted`."""
        model, events = self.model, steps.events
        if end == model.state.clock:
            return 0
        self._spare_to(end)
        model.cpu.copy_from(self.spare.cpu)
        model.state.last_break = 0
        rows = np.flatnonzero(events["kind"] == Kind.INSTRUCTION)
        events = events[: rows[np.searchsorted(steps.rows["clock"], end)]]
        writes = events.compress(events["kind"] == Kind.WRITE)
        for address, value in dict(writes[["address", "value"]].tolist()).items():
            with suppress(ValueError):  # it is ROM
                model.write_block(address, bytes([value]))
        is_cycle = _is_among(events["kind"], Kind.READ, Kind.WRITE, Kind.IDLE)
        # A 6502's cycle is logged as it ends, and an SM83's as it starts.
        ends = events["clock"] + model.cpu.clocks_per_bus_cycle - 1
        return int((is_cycle & (ends <= wanted)).sum())

    def _spare_to(self, clock: int) -> None:
        self.spare.copy_from(self.model)
        with suppress(RunError):
            run_loop.run(self.spare, self.recording.firmware, clock)

    def _log_ahead(self, start: int, end: int) -> Steps:
        self._spare_to(start)
        spare, start = self.spare, self.spare.state.clock
        logs = [spare.events().tobytes() for _ in self.recording.play(spare, Logging.BUS, end)]
        return self._steps(np.frombuffer(b"".join(logs), dtype_of(Event)), start)

    def _steps(self, events: NDArray[Any], start: int) -> Steps:
        kinds, addresses = events["kind"].copy(), events["address"] & ADDRESS_BITS
        is_last = kinds == Kind.INSTRUCTION
        rows, owners = events.compress(is_last), is_last.cumsum()

        def having(is_chosen: NDArray[np.bool_]) -> NDArray[np.bool_]:
            found = np.zeros(len(rows) + 1, np.bool_)
            found[owners[is_chosen]] = True
            return found[:-1]

        is_chip, is_write = self._is_chip[addresses], kinds == Kind.WRITE
        reads, writes = having(is_chip & (kinds == Kind.READ)), having(is_chip & is_write)
        readers = rows["instruction"][reads].tolist()
        polls = reads.copy()
        polls[reads] = [readers.count(each) > 1 for each in readers]
        waits = having((kinds == Kind.STALL) & (addresses == StallCause.WSYNC))
        waits |= _is_among(rows["value"], Flow.INTERRUPT, Flow.HALT)
        is_fixed = waits | polls | (writes & ~having(kinds == Kind.RELEASE))
        selects_bank = having(is_write & (addresses < self._cartridge.stop))
        starts = np.concatenate([[start], rows["clock"]])[:-1]
        return Steps(events, rows, starts, is_fixed | reads | writes | selects_bank, is_fixed)


def _is_among(values: NDArray[Any], *wanted: int) -> NDArray[np.bool_]:
    """Quicker than `np.isin`, on short arrays."""
    found: NDArray[np.bool_] = 1 << values & sum(1 << each for each in wanted) != 0
    return found
