"""Key presses and releases by frame. They are not kept by clock, since clocks move with edits."""

from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from beamkit_emu.state import NEVER


class KeyChange(NamedTuple):
    frame: int  # the key changes as this frame starts, where `Machine.run(frames)` would stop
    key: str
    is_down: bool


@dataclass(frozen=True)
class RecordedKeys:
    changes: tuple[KeyChange, ...] = ()  # in order

    @cached_property
    def held(self) -> frozenset[str]:
        """The keys that are down after the last change."""
        last = {each.key: each.is_down for each in self.changes}
        return frozenset(key for key, is_down in last.items() if is_down)

    def next_frame(self, frame: int) -> int:
        """The first frame after `frame` that has a change."""
        index = self._count_to(frame) if self.changes else 0
        return self.changes[index].frame if index < len(self.changes) else NEVER

    def at(self, frame: int) -> tuple[KeyChange, ...]:
        return self.changes[self._count_to(frame - 1) : self._count_to(frame)]

    def up_to(self, frame: int) -> "RecordedKeys":
        """The changes up to and including `frame`."""
        count = self._count_to(frame)
        return self if count == len(self.changes) else RecordedKeys(self.changes[:count])

    def shifted(self, frames: int) -> "RecordedKeys":
        moved = (each._replace(frame=each.frame + frames) for each in self.changes)
        return RecordedKeys(tuple(moved)) if frames else self

    def still_due(self, given: "RecordedKeys", frame: int) -> tuple[KeyChange, ...] | None:
        """The changes that a machine at the start of `frame` has yet to get, after `given`.

        None if `given` is not the start of these changes, so that the machine has another past.
        """
        own, count = self.up_to(frame).changes, len(given.changes)
        is_same = own[:count] == given.changes and all(each.frame == frame for each in own[count:])
        return own[count:] if is_same else None

    def _count_to(self, frame: int) -> int:
        return bisect_right(self.changes, frame, key=attrgetter("frame"))
