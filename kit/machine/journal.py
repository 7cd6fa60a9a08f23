"""A journal of changes to a machine, from which the state at the start of any run can be rebuilt.

A snapshot would cost more than a short run or a call does, so one is taken only now and then.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from beamkit_emu.model import Model
from beamkit_emu.state import Bytes
from kit.firmware.base import Firmware

MOST_ENTRIES, CHECKPOINTS_A_SECOND = 1000, 4  # so that a replay is quick
BYTES_TO_AN_ENTRY = 256

Change = Callable[..., object]  # of a model, its firmware, and its own arguments


class Checkpoint:
    """A snapshot, and the changes that have been made to the machine since."""

    def __init__(self, firmware: Firmware, state: bytes, clock: int) -> None:
        self.firmware, self.state = firmware, state
        self.last_clock = clock + firmware.machine.clocks_per_second // CHECKPOINTS_A_SECOND
        self.entries: list[tuple[str | None, Change, tuple[Any, ...]]] = []
        self.room = MOST_ENTRIES
        self._latest = 0, state  # the last state that was asked for, as the next may follow it

    def state_after(self, count: int) -> bytes:
        made, state = self._latest if self._latest[0] <= count else (0, self.state)
        if made < count:
            self.room = 0  # whoever wants this state may want every later one
            self.firmware.restore(own := self.firmware.machine(), state)
            sides = {own.processor: (own, self.firmware)}
            if (other := own.other()) and self.firmware.other:
                sides[other.processor] = other, self.firmware.other
            for processor, change, arguments in self.entries[made:count]:
                change(*sides[processor], *arguments)
            self._latest = count, (state := own.save())
        return state


class Journal:
    """Whatever changes a machine must `record` the change, or else `invalidate` the journal."""

    def __init__(self, model: Model[Any]) -> None:
        self.is_complete = True  # until `Machine.model` is taken, as changes then go unrecorded
        self._model = model
        self._checkpoint: Checkpoint | None = None
        self._exposed: tuple[Bytes, bytearray] | None = None

    def record(self, processor: str | None, change: Change, *arguments: Any, size: int = 0) -> None:
        if checkpoint := self._checkpoint:
            checkpoint.entries.append((processor, change, arguments))
            checkpoint.room -= 1 + size // BYTES_TO_AN_ENTRY
            if checkpoint.room <= 0:
                self._checkpoint = None

    def invalidate(self) -> None:
        self._checkpoint = None

    def begin_with(self, firmware: Firmware, state: bytes) -> Checkpoint:
        """Start a checkpoint from a snapshot of the machine's present state."""
        self._checkpoint = Checkpoint(firmware, state, self._model.state.clock)
        if self._exposed:
            self._exposed[1][:] = self._exposed[0].data
        return self._checkpoint

    def expose(self, memory: Bytes) -> None:
        """Note that the user holds this memory, and may write to it at any time."""
        if not self._exposed:
            self._exposed, self._checkpoint = (memory, bytearray(memory)), None

    def lazy_state(self, firmware: Firmware) -> Callable[[], bytes]:
        """A function that gives the machine's present state.

        `firmware` is the first processor's.
        """
        checkpoint, exposed = self._checkpoint, self._exposed
        is_current = self.is_complete and (not exposed or exposed[1] == exposed[0].data)
        is_recent = checkpoint and self._model.state.clock < checkpoint.last_clock
        if not (checkpoint and is_current and is_recent and checkpoint.room > 0):
            checkpoint = self.begin_with(firmware, self._model.save())
        return partial(checkpoint.state_after, len(checkpoint.entries))
