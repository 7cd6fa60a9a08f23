"""What has been played on the live machine, and the place that a save returns to."""

from collections.abc import Set
from typing import NamedTuple

from kit.firmware.recorded_keys import KeyChange, RecordedKeys
from kit.machine.machine import Machine

MODIFIERS = "SHIFT", "CONTROL"


class Play(NamedTuple):
    """The keys that the user has pressed, and how far the machine has got with them."""

    keys: RecordedKeys
    frame: int  # where the machine is
    end: int  # how far it has been, which is further after a step back

    def shifted(self, frames: int) -> "Play":
        """The same play for a build whose scene takes some frames longer."""
        return Play(self.keys.shifted(frames), self.frame + frames, self.end + frames)


class Recorder:
    """The keys are kept by the machine's firmware, so every step and replay is given them."""

    def __init__(self, machine: Machine, end: int) -> None:
        self.machine, self._end = machine, end
        self._frame_start = machine.clock

    @property
    def play(self) -> Play:
        frame = self.machine.frame
        return Play(self.machine.firmware.recorded_keys, frame, max(frame, self._end))

    def note_progress(self, has_crashed: bool) -> None:
        """The frame of a crash counts as played."""
        self._end = max(self._end, self.machine.frame + has_crashed)

    def note_frame_start(self) -> None:
        self._frame_start = self.machine.clock

    def play_on(self, held: Set[str]) -> None:
        """Forget what lay ahead, and hold just these keys. They change only as a frame starts."""
        machine, firmware = self.machine, self.machine.firmware
        keys, is_at_start = self.play.keys.up_to(machine.frame), machine.clock == self._frame_start
        frame = machine.frame if is_at_start else machine.frame + 1
        pressed = sorted(held - keys.held, key=lambda name: (name not in MODIFIERS, name))
        changes = (
            *(KeyChange(frame, name, False) for name in sorted(keys.held - held)),
            *(KeyChange(frame, name, True) for name in pressed),
        )
        firmware.recorded_keys = RecordedKeys(keys.changes + changes) if changes else keys
        self._end = machine.frame
        if is_at_start:
            firmware.change_keys(machine.model, changes)
        else:
            self._frame_start = -1  # the machine may come to that clock by another way
