"""A copy of all that a debugger remembers, for spare machines to run again on any thread."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

from beamkit_emu.model import Model
from beamkit_emu.state import NEVER
from kit.debugger.history import Checkpoint, History
from kit.errors import RunError
from kit.firmware import run_loop

# Given a checkpoint and its processor, the histories that lead up to it, if they can be played.
Recall = Callable[[Checkpoint, str | None], Sequence[History]]


class Past:
    """The history up to one moment. It does not change when the real machine moves on."""

    def __init__(self, history: History, recall: Recall) -> None:
        machine, self._recall = history.machine, recall
        self._processor = machine.processor
        self.firmware, self.clock, self.frame = machine.firmware, machine.clock, machine.frame
        self._state = machine.model.save()
        self.checkpoints = [replace(each) for each in history.unbroken()]

    @cached_property
    def present(self) -> Model[Any]:
        """The machine as it was paused. It is never run."""
        return self.restored(self._state)

    def restored(self, state: bytes, model: Model[Any] | None = None) -> Model[Any]:
        model = model or self.firmware.machine()
        self.firmware.restore(model, state)
        return model

    def backwards(self) -> Iterator[Checkpoint]:
        found = self.checkpoints
        while found:
            yield from reversed(found)
            first = self.checkpoints[0]
            earlier = self._recall(first, self._processor)[:1]
            found = [
                each for one in earlier for each in one.checkpoints if each.start < first.start
            ]
            self.checkpoints = found + self.checkpoints

    def at_start_of(self, frame: int) -> Model[Any]:
        """A spare machine at the start of a frame, or at the start of the history if later."""
        earlier = [each for each in self.checkpoints if each.frame < frame]
        model = self.restored((earlier or self.checkpoints[:1])[-1].state)
        self.run(model, NEVER, frame)
        return model

    def run(
        self,
        model: Model[Any],
        clock: int,
        frame: int = NEVER,
        observer: run_loop.Observer = run_loop.UNOBSERVED,
    ) -> bool:
        """Run a spare machine, with the keys and pokes that came on the way. False at a crash."""
        state = model.state
        with suppress(RunError):
            while state.clock < clock and state.frame < frame:
                changed = (each for each in self.checkpoints if not each.is_continuation)
                change = next((each for each in changed if each.start > state.clock), None)
                end = min(clock, change.start if change else NEVER)
                run_loop.run(model, self.firmware, end, frame, observer)
                if change and state.clock >= change.start:
                    self.restored(change.state, model)
            return True
        return False
