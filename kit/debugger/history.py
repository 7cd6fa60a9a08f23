"""A machine's past, as snapshots from which any moment between them can be run again."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import lz4.block

from beamkit_emu.model import Model
from kit.analysis.recording import Recording
from kit.firmware import run_loop
from kit.machine.machine import Machine

MOST_BYTES = 24 << 20
SNAPSHOTS_PER_SECOND = 2  # a step back replays from the last, so this bounds its cost


@dataclass(eq=False)
class Checkpoint:
    """A snapshot, and the clocks for which the machine then ran with no new key or poke."""

    start: int
    end: int
    frame: int  # at its start
    packed: bytes
    is_continuation: bool  # no key or poke came just before it either

    @property
    def state(self) -> bytes:
        return bytes(lz4.block.decompress(self.packed))


class History:
    def __init__(self, machine: Machine, recall: Callable[[], bool] = lambda: False) -> None:
        """`recall` adds earlier checkpoints before the first, and says whether it had any."""
        self.machine, self._recall = machine, recall
        self.checkpoints: list[Checkpoint] = []
        self._firmware = machine.firmware
        self._left = b""  # the state in which the debugger last left the machine
        self._open_moves = 0

    def begin_move(self) -> None:
        """Call this before moving. If a key or a poke has changed the state, it checkpoints.

        No key or poke may come during a move, so a move inside another skips the comparison.
        """
        self._open_moves += 1
        if self._open_moves > 1:
            return
        machine, state = self.machine, self.machine.model.save()
        if state != self._left:
            if machine.firmware is not self._firmware:  # another program's snapshot was restored
                self.checkpoints, self._firmware = [], machine.firmware
            self._adopt_last_run()
            self._begin(state, machine.clock, machine.frame, is_continuation=False)

    def end_move(self) -> None:
        """Call this after moving. Whatever lay ahead is forgotten."""
        self._forget_from(self.machine.clock + 1)
        self.checkpoints[-1].end = self.machine.clock
        self._open_moves -= 1
        if not self._open_moves:
            self._left = self.machine.model.save()

    def checkpoint_if_due(self) -> None:
        """Call this often while running forwards."""
        machine, last = self.machine, self.checkpoints[-1]
        last.end = machine.clock
        if (last.end - last.start) * SNAPSHOTS_PER_SECOND >= machine.model.clocks_per_second:
            self._begin(machine.model.save(), machine.clock, machine.frame, is_continuation=True)

    def backwards(self, may_recall: bool = True) -> Iterator[Checkpoint]:
        """The checkpoints from the latest, up to any gap that ran without the debugger."""
        count = 0
        while count < len(self.checkpoints) or (may_recall and self._recall()):
            if count and self.checkpoints[-count - 1].end < self.checkpoints[-count].start:
                return
            count += 1
            yield self.checkpoints[-count]

    def unbroken(self) -> list[Checkpoint]:
        """The checkpoints that lead up to the present with no gap, the earliest first."""
        return list(self.backwards(may_recall=False))[::-1]

    def seek(self, clock: int) -> None:
        """Go to the first end of an instruction at or after a clock that has passed."""
        self.replay(next(each for each in reversed(self.checkpoints) if each.start <= clock), clock)

    def replay(self, checkpoint: Checkpoint, clock: int) -> None:
        model: Model[Any] = self.machine.model
        self._firmware.restore(model, checkpoint.state)
        run_loop.run(model, self._firmware, clock)

    def recent_recording(self, frame: int) -> tuple[Recording, int]:
        """A recording up to now, and its first frame.

        It starts before `frame`, unless a key or a poke has come since.
        """
        for first in reversed(self.checkpoints):
            if not first.is_continuation or first.frame < frame:
                break
        return Recording(self._firmware, first.state, first.start, self.machine.clock), first.frame

    def _adopt_last_run(self) -> None:
        """Add the machine's last `run` or `press`, so that a step back can go into it."""
        trace = self.machine.last_trace
        known = self.checkpoints[-1].end if self.checkpoints else 0
        if trace and known <= trace.start < trace.end == self.machine.clock:
            frame = self.machine.frame - trace.frames
            self._begin(trace.recording.start_state, trace.start, frame, is_continuation=False)
            self.checkpoints[-1].end = trace.end

    def _begin(self, state: bytes, clock: int, frame: int, is_continuation: bool) -> None:
        self._forget_from(clock)
        self.checkpoints.append(
            Checkpoint(clock, clock, frame, lz4.block.compress(state), is_continuation)
        )
        size = sum(len(each.packed) for each in self.checkpoints)
        while size > MOST_BYTES and len(self.checkpoints) > 1:
            size -= len(self.checkpoints.pop(0).packed)

    def _forget_from(self, clock: int) -> None:
        while self.checkpoints and self.checkpoints[-1].start >= clock:
            self.checkpoints.pop()
        if self.checkpoints:
            self.checkpoints[-1].end = min(self.checkpoints[-1].end, clock)
