"""One build from the end of its scene, which can be taken to any frame under any recorded keys."""

import copy
import threading
from collections.abc import Callable
from typing import NamedTuple

import lz4.block

from beamkit_emu.model.video import FRAMES_TO_REDRAW
from beamkit_emu.state import NEVER
from kit.errors import RunError
from kit.firmware import run_loop
from kit.firmware.recorded_keys import RecordedKeys
from kit.machine.machine import Machine, Snapshot

KEYFRAME_INTERVAL = 500  # frames
MOST_KEYFRAMES = 48

OnProgress = Callable[[int], None]  # given the frame that has been reached


class Keyframe(NamedTuple):
    """A snapshot from which a replay can start. Its picture was not drawn."""

    frame: int
    keys: RecordedKeys  # that led to it
    packed: bytes


class Playback:
    """Any thread may ask it for a machine."""

    def __init__(self, machine: Machine, own_roms: bool = False) -> None:
        self.machine_name, self.start = machine.name, machine.frame
        self._processor = machine.processor
        self.other_processor = machine.other.processor if machine.other else None
        self._own_roms, self._first = own_roms, machine.snapshot()
        self._keyframes: list[Keyframe] = []
        self._lock = threading.Lock()

    def machine_before(
        self,
        keys: RecordedKeys,
        frame: int,
        lead: int = 0,
        on_progress: OnProgress = lambda frame: None,
    ) -> Machine:
        """A new machine, `lead` frames before a frame or before a crash that comes sooner.

        It goes on getting the keys as it runs.
        """
        target = max(self.start, frame - lead)
        machine = self._nearest(keys, target - FRAMES_TO_REDRAW)
        try:
            self._skip_to(machine, target - FRAMES_TO_REDRAW, on_progress)
            run_loop.run(machine.model, machine.firmware, NEVER, target)
        except RunError:
            return self.machine_before(keys, machine.frame, lead)
        return machine

    def _nearest(self, keys: RecordedKeys, frame: int) -> Machine:
        state, due = self._first.state, keys.at(self.start)
        for each in reversed(self._keyframes):
            lacking = keys.still_due(each.keys, each.frame) if each.frame <= frame else None
            if lacking is not None:
                state, due = lz4.block.decompress(each.packed), lacking
                break
        machine = Machine(self.machine_name, own_roms=self._own_roms).seen_by(self._processor)
        machine.restore(Snapshot(copy.copy(self._first.firmware), state, 0))
        machine.firmware.recorded_keys = keys
        machine.firmware.change_keys(machine.model, due)
        return machine

    def _skip_to(self, machine: Machine, frame: int, on_progress: OnProgress) -> None:
        model, firmware = machine.model, machine.firmware
        while machine.frame < frame:
            pause = min(frame, machine.frame + KEYFRAME_INTERVAL)
            with model.unseen():
                run_loop.run(model, firmware, NEVER, pause)
            keys = firmware.recorded_keys.up_to(machine.frame)
            self._keep(Keyframe(machine.frame, keys, lz4.block.compress(model.save())))
            on_progress(machine.frame)

    def _keep(self, new: Keyframe) -> None:
        """Add a keyframe. When there are too many, those far from the newest are thinned out."""

        def worth(index: int) -> float:
            gap = kept[index + 1].frame - kept[index - 1].frame
            return gap / max(abs(new.frame - kept[index].frame), 1e-9)

        with self._lock:
            others = (each for each in self._keyframes if each.frame != new.frame)
            kept = sorted([*others, new], key=lambda each: each.frame)
            if len(kept) > MOST_KEYFRAMES:
                del kept[min(range(1, len(kept) - 1), key=worth)]
            self._keyframes = kept
