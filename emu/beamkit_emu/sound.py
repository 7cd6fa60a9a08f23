"""The log in which sound chips note each change in a channel's level, while someone listens.

A chip sleeps, and catches up before each write and as a run ends. If the log `is_on`, the chip
calls `set_level` for each channel at the start of the time that it slept, and at each change after
that. Otherwise it works out only its final state, which must be the same.
"""

from typing import Annotated

from beamkit_emu.arrays import item_at
from beamkit_emu.compiler import hot
from beamkit_emu.state import Int32

MAX_CHANNELS = 32
STEP_CAPACITY = 1 << 18
# Python empties the log at least this often, so two million steps a second fit.
READS_PER_SECOND = 8


class Step:
    """A change in a channel's level."""

    clock: int
    channel: Int32
    left: Int32
    right: Int32


class Level:
    is_known: bool  # a channel's first level makes no step, or a replay would start with a click
    left: int
    right: int


class SoundLog:
    """It is not part of a snapshot, so listening cannot change a run."""

    is_on: bool
    count: int
    levels: Annotated[list[Level], MAX_CHANNELS]
    steps: Annotated[list[Step], STEP_CAPACITY]


@hot
def set_level(log: SoundLog, channel: int, clock: int, left: int, right: int) -> None:
    level = item_at(log.levels, channel)
    if level.is_known and (left != level.left or right != level.right):
        step = item_at(log.steps, min(log.count, STEP_CAPACITY - 1))
        step.clock, step.channel = clock, channel
        step.left, step.right = left - level.left, right - level.right
        log.count += 1
    level.is_known, level.left, level.right = True, left, right
