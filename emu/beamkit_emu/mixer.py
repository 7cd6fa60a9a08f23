"""Turns the sound chips' steps in level into samples, without aliasing.

Each step is drawn as a band-limited step, at its exact place between two samples. So the work grows
with the number of steps, and not with the chips' clock rates.
"""

import math
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from beamkit_emu.arrays import item_at, set_item
from beamkit_emu.compiler import entry_point, hot
from beamkit_emu.sound import Step
from beamkit_emu.state import Block

Samples = NDArray[np.float32]  # a row for each, of left and right
Floats = list[np.float32]  # the same, as compiled code sees them
Steps = NDArray[Any]  # of `Step`

# A step is spread over this many samples. It is flat to 40% of the rate, and 80 dB down from 50%.
TAPS, CUTOFF, KAISER_BETA = 48, 0.445, 8.0
REACH = TAPS // 2 - 1  # how many samples before its own place a step begins
PHASES = 64  # positions between two samples for which the step's shape is tabulated
DELAY = TAPS  # samples that must wait, since a step that is yet to come may still reach them
HIGH_PASS = 20  # Hz. Every machine has a capacitor on its output, so a steady level is silence.
ALL_CHANNELS = -1


class Settings:
    """What `Mixer` passes to the compiled `mix`."""

    channels: int  # a bit for each that is heard
    samples_per_clock: float
    first_clock: int
    first_position: float  # where that clock lies in the buffer
    count: int  # samples to finish
    gain: float
    leak: float  # see `leak_at`
    left: float  # the output levels after the last sample
    right: float


class Mixer:
    """Sample `n` is at `n / rate` seconds by the machine's clock, however the run is cut up."""

    def __init__(self, rate: int, clocks_per_second: int, full_scale: int, clock: int) -> None:
        self.rate, self.clocks_per_second = rate, clocks_per_second
        self.settings = settings = Block(Settings).state
        settings.channels, settings.samples_per_clock = ALL_CHANNELS, rate / clocks_per_second
        settings.gain, settings.leak = 1 / full_scale, leak_at(rate)
        self.clock, self.position = clock, self.sample_at(clock) - DELAY
        self._slopes = np.zeros((DELAY + TAPS, 2), np.float32)

    def sample_at(self, clock: int) -> int:
        """The number of the first sample that is not before a clock."""
        return -(-clock * self.rate // self.clocks_per_second)

    def add(self, steps: Steps, clock: int) -> Samples:
        """Take the steps up to a clock, and give the samples from `position` that are finished."""
        settings, count = self.settings, self.sample_at(clock) - DELAY - self.position
        exact = self.clock * self.rate - self.position * self.clocks_per_second
        settings.first_clock, settings.first_position = self.clock, exact / self.clocks_per_second
        settings.count = count
        buffer = np.zeros((count + len(self._slopes), 2), np.float32)
        buffer[: len(self._slopes)] = self._slopes
        mix(settings, steps, _kernel(), buffer.ravel())  # type: ignore[arg-type]
        self.clock, self.position, self._slopes = clock, self.position + count, buffer[count:]
        return buffer[:count]


def leak_at(rate: int) -> float:
    """How much of a level is left after one sample."""
    return math.exp(-2 * math.pi * HIGH_PASS / rate)


@cache
def _kernel() -> Samples:
    """For each phase, how far a band-limited step rises in each sample, for left and right."""
    fine = 8 * PHASES
    times = (np.arange(2 * REACH * fine) + 0.5) / fine - REACH
    rise = np.cumsum(np.sinc(2 * CUTOFF * times) * np.kaiser(len(times), KAISER_BETA))
    ends = np.arange(TAPS + 1) - TAPS / 2 - np.arange(PHASES + 1)[:, None] / PHASES
    rows = np.diff(np.interp(ends, times + 0.5 / fine, rise / rise[-1], left=0))
    return np.repeat(rows, 2).astype(np.float32)


@entry_point("the mixer")
def mix(settings: Settings, steps: list[Step], kernel: Floats, buffer: Floats) -> None:
    left = right = 0
    for index in range(len(steps)):
        step = item_at(steps, index)
        if settings.channels >> step.channel & 1:
            left, right = left + step.left, right + step.right
        # A chip with many channels changes them all at once.
        is_last = index + 1 == len(steps) or item_at(steps, index + 1).clock != step.clock
        if is_last and (left or right):
            add_step(settings, kernel, buffer, step.clock, left, right)
            left = right = 0
    integrate(settings, buffer)


@hot
def add_step(
    settings: Settings, kernel: Floats, buffer: Floats, clock: int, left: int, right: int
) -> None:
    position = settings.first_position + (clock - settings.first_clock) * settings.samples_per_clock
    position = min(max(position - REACH, 0.0), settings.count + DELAY)
    start, phase = divmod(int(position * PHASES), PHASES)
    later = np.float32(position * PHASES - int(position * PHASES))
    sizes = np.float32(left), np.float32(right)
    for tap in range(2 * TAPS):  # one loop for both sides needs no shuffling of vectors
        at = 2 * TAPS * phase + tap
        rise = item_at(kernel, at)
        rise += later * (item_at(kernel, at + 2 * TAPS) - rise)
        to = 2 * start + tap
        set_item(buffer, to, item_at(buffer, to) + rise * (sizes[1] if tap & 1 else sizes[0]))


@hot
def integrate(settings: Settings, buffer: Floats) -> None:
    """Sum the slopes in the buffer into levels. The leak makes this a high-pass filter."""
    left, right, leak, gain = settings.left, settings.right, settings.leak, settings.gain
    for at in range(0, 2 * settings.count, 2):
        left = left * leak + np.float64(item_at(buffer, at)) * gain
        right = right * leak + np.float64(item_at(buffer, at + 1)) * gain
        set_item(buffer, at, clipped(left))
        set_item(buffer, at + 1, clipped(right))
    # A level that dwindles for ever becomes a subnormal number, which is slow.
    settings.left, settings.right = left * (abs(left) > 1e-12), right * (abs(right) > 1e-12)


@hot
def clipped(level: float) -> np.float32:
    return np.float32(min(max(level, -1.0), 1.0))
