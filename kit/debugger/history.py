"""A machine's past, as snapshots from which any moment between them can be run again."""

import zlib
from dataclasses import dataclass
from typing import Any

from beamkit_emu.model import Model
from kit.analysis.recording import Recording
from kit.firmware import run_loop
from kit.machine.machine import Machine

MOST_BYTES = 24 << 20
SNAPSHOTS_PER_SECOND = 2  # a step back replays from the last, so this bounds its cost


@dataclass(eq=False)
class Stretch:
    """Nothing came from outside between its start and its end."""

    start: int
    end: int
    frame: int  # at its start
    packed: bytes
    follows_on: bool  # nor did anything come just before it

    @property
    def state(self) -> bytes:
        return zlib.decompress(self.packed)


class History:
    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.stretches: list[Stretch] = []
        self._firmware = machine.firmware
        self._left = b""  # the state in which the debugger last left the machine

    def take_over(self) -> None:
        """Call this before moving. Keys and pokes are found by what they have changed."""
        machine, state = self.machine, self.machine.model.save()
        if state != self._left:
            if machine.firmware is not self._firmware:  # another program's snapshot was restored
                self.stretches, self._firmware = [], machine.firmware
            self._adopt_last_run()
            self._begin(state, machine.clock, machine.frame, follows_on=False)

    def hand_back(self) -> None:
        """Call this after moving. Whatever lay ahead is forgotten."""
        self._forget_from(self.machine.clock + 1)
        self.stretches[-1].end = self.machine.clock
        self._left = self.machine.model.save()

    def keep_up(self) -> None:
        """Call this often while running forwards."""
        machine, last = self.machine, self.stretches[-1]
        last.end = machine.clock
        if (last.end - last.start) * SNAPSHOTS_PER_SECOND >= machine.model.clocks_per_second:
            self._begin(machine.model.save(), machine.clock, machine.frame, follows_on=True)

    def seek(self, clock: int) -> None:
        """Go to the first end of an instruction at or after a clock that has passed."""
        self.replay(next(each for each in reversed(self.stretches) if each.start <= clock), clock)

    def replay(self, stretch: Stretch, clock: int) -> None:
        model: Model[Any] = self.machine.model
        self._firmware.restore(model, stretch.state)
        run_loop.run(model, self._firmware, clock)

    def lead_up(self, frame: int) -> tuple[Recording, int]:
        """A recording from before a frame if no input is in the way, and the frame it starts in."""
        index = len(self.stretches) - 1
        while index and self.stretches[index].follows_on and self.stretches[index].frame >= frame:
            index -= 1
        first = self.stretches[index]
        return Recording(self._firmware, first.state, first.start, self.machine.clock), first.frame

    def _adopt_last_run(self) -> None:
        """So that a step back can go into a `run` or a `press` that the machine was given."""
        trace = self.machine.last_trace
        known = self.stretches[-1].end if self.stretches else 0
        if trace and known <= trace.start < trace.end == self.machine.clock:
            frame = self.machine.frame - trace.frames
            self._begin(trace.recording.start_state, trace.start, frame, follows_on=False)
            self.stretches[-1].end = trace.end

    def _begin(self, state: bytes, clock: int, frame: int, follows_on: bool) -> None:
        self._forget_from(clock)
        self.stretches.append(Stretch(clock, clock, frame, zlib.compress(state, 1), follows_on))
        size = sum(len(each.packed) for each in self.stretches)
        while size > MOST_BYTES and len(self.stretches) > 1:
            size -= len(self.stretches.pop(0).packed)

    def _forget_from(self, clock: int) -> None:
        while self.stretches and self.stretches[-1].start >= clock:
            self.stretches.pop()
        if self.stretches:
            self.stretches[-1].end = min(self.stretches[-1].end, clock)
