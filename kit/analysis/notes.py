"""The notes in a channel's sound, found from the sound itself, so that they are what is heard."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from beamkit_emu.mixer import leak_at
from kit.analysis import audio
from kit.analysis.recording import Recording

Signal = NDArray[np.float64]

NAMES = "C C# D D# E F F# G G# A A# B".split()
A4_NUMBER, A4_FREQUENCY = 69, 440
RATE = 32_000
HOP = RATE // 400  # the pitch is sought this often
WINDOWS = 256, 1024, 4096  # samples. The shortest that holds a few periods is used.
FEWEST_PERIODS = 2.5
FINER = 4  # lags are tried between the samples, or a high note would be taken for a lower one
ALIKE = 0.9  # how well a period must match the next
QUIETEST = 1e-4
FEWEST_HOPS = 3
PERIODS_TO_TUNE = 8


@dataclass(frozen=True, repr=False)
class Note:
    frequency: float  # in Hz
    frame: int  # in which it starts, counted as `machine.frame` is
    start: float  # seconds into the run
    seconds: float
    loudness: float  # from its lowest level to its highest

    @property
    def name(self) -> str:
        return name_of(self.frequency)

    @property
    def cents(self) -> int:
        """Hundredths of a semitone by which it is sharper than its name."""
        number = _number_of(self.frequency)
        return round(100 * (number - round(number)))

    def __repr__(self) -> str:
        return f"<{self.name}, {self.frequency:.1f} Hz, frame {self.frame}, {self.seconds:.3f} s>"


class _Pitch(NamedTuple):
    start: int
    end: int  # the two periods that were compared lie between these samples
    frequency: float


def notes_of(recording: Recording, channel: audio.Channel) -> list[Note]:
    levels = _levels(audio.samples(recording, RATE, [channel]).mean(axis=1, dtype=np.float64))
    held = list(_held_pitches(levels))
    model, notes = recording.rewind(), []
    for pitches, after in zip(held, [*held[1:], None], strict=False):
        start, end = pitches[0].start, min(pitches[-1].end, after[0].start if after else math.inf)
        clock = recording.start + start * model.clocks_per_second // RATE
        recording.skip(model, clock)
        sound = levels[start : int(end)]
        frequency = _tuned(float(np.median([each.frequency for each in pitches])), sound[:RATE])
        loudness = float(np.ptp(sound))
        notes.append(
            Note(frequency, model.state.frame, start / RATE, (end - start) / RATE, loudness)
        )
    return notes


def name_of(frequency: float) -> str:
    """The nearest note in equal temperament, such as A4 or C#5. Middle C is C4."""
    octave, step = divmod(round(_number_of(frequency)), 12)
    return f"{NAMES[step]}{octave - 1}"


def _number_of(frequency: float) -> float:
    return A4_NUMBER + 12 * math.log2(frequency / A4_FREQUENCY)


def _levels(samples: Signal) -> Signal:
    """Undo the mixer's high-pass filter, so that a note leaves no tail."""
    return samples + (1 - leak_at(RATE)) * (np.cumsum(samples) - samples)


def _tuned(frequency: float, sound: Signal) -> float:
    """Refine a frequency by its harmonics, since sampled sound rounds a period to whole steps."""
    if len(sound) * frequency < PERIODS_TO_TUNE * RATE:
        return frequency
    size = 1 << (16 * len(sound)).bit_length()
    spectrum = np.abs(np.fft.rfft((sound - sound.mean()) * np.hanning(len(sound)), size))
    near = frequency * 2 ** np.linspace(-1 / 24, 1 / 24, 401)
    harmonics = np.interp(np.outer([1, 2, 3], near), np.fft.rfftfreq(size, 1 / RATE), spectrum)
    return float(near[(harmonics**2).sum(axis=0).argmax()])


def _held_pitches(levels: Signal) -> Iterator[list[_Pitch]]:
    """Each run of pitches that stays nearest to one semitone."""
    pitches = (_pitch_at(levels, start) for start in range(0, len(levels), HOP))
    last: list[_Pitch] = []
    for number, group in groupby(pitches, lambda each: each and round(_number_of(each.frequency))):
        stretch = [each for each in group if each]
        if len(stretch) < FEWEST_HOPS:
            continue
        # A step in volume spoils the match for a period or two, and is not a new note.
        is_same = last and number == round(_number_of(last[-1].frequency))
        if is_same and stretch[0].start <= last[-1].end + HOP:
            last += stretch
            continue
        if last:
            yield last
        last = stretch
    if last:
        yield last


def _pitch_at(levels: Signal, start: int) -> _Pitch | None:
    for size in WINDOWS:
        window = levels[start : start + size]
        if np.ptp(window) > QUIETEST and (period := _period_of(window)):
            length = min(max(HOP, round(period)), int(len(window) - period))
            if _repeats_from_its_start(window, period, length):
                return _Pitch(start, start + length + round(period), RATE / period)
    return None


def _period_of(window: Signal) -> float | None:
    """The shortest lag whose autocorrelation is near the best (McLeod and Wyvill, 2005)."""
    size, centred = len(window), window - window.mean()
    lags = np.arange(int(FINER * size / FEWEST_PERIODS)) / FINER
    if len(lags) < 3:
        return None
    power = np.abs(np.fft.rfft(centred, 2 * size)) ** 2
    products = FINER * np.fft.irfft(power, 2 * size * FINER)[: len(lags)]
    energy = np.cumsum(np.r_[0, centred**2])
    overlap = np.interp(lags, np.arange(size + 1), energy[::-1] + energy[-1] - energy)
    likeness = 2 * products / overlap
    before, at, after = likeness[:-2], likeness[1:-1], likeness[2:]
    has_fallen = np.minimum.accumulate(at) < 0
    peaks = np.flatnonzero((before < at) & (at >= after) & has_fallen & (at > ALIKE))
    if not len(peaks):
        return None
    peak = peaks[np.argmax(at[peaks] > at[peaks].max() - (1 - ALIKE) / 3)]
    between = (before[peak] - after[peak]) / (before[peak] - 2 * at[peak] + after[peak]) / 2
    return float(peak + 1 + between) / FINER


def _repeats_from_its_start(window: Signal, period: float, length: int) -> bool:
    """A window may begin with silence, or with the end of another note."""
    first = window[:length]
    second = np.interp(np.arange(length) + period, np.arange(len(window)), window)
    return bool(np.ptp(first) > QUIETEST and np.var(first - second) < (1 - ALIKE) * 4 * first.var())
