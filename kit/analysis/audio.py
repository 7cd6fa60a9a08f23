"""The sound of a run, which a replay makes only when it is asked for."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from beamkit_emu.events import Logging
from beamkit_emu.mixer import ALL_CHANNELS, DELAY, Mixer, Samples, Steps
from beamkit_emu.model import Model
from beamkit_emu.model.audio import Audio
from kit.analysis.recording import Recording
from kit.errors import UsageError

Channel = str | int
RATES = range(8_000, 192_001)
MOST_MINUTES = 20
SETTLING_SECONDS = 0.1  # in which the mixer's filter forgets how it started


def audio_of(model: Model[Any] | type[Model[Any]]) -> Audio:
    if model.audio is None:
        raise UsageError("this machine is only a CPU, and makes no sound")
    return model.audio


def check_frames(model: Model[Any], frames: int) -> None:
    """Refuse a run that is too long for its sound to be made, before any time is spent on it."""
    audio_of(model)
    if model.video:
        raster = model.video.raster
        _check_length(frames * raster.lines * raster.line_clocks / model.clocks_per_second)


def _check_length(seconds: float) -> None:
    if seconds > 60 * MOST_MINUTES:
        raise UsageError(f"the sound of one run may be {MOST_MINUTES} minutes long at the most")


def number_of(channel: Channel, audio: Audio) -> int:
    names = [name.lower() for name in audio.channels]
    if str(channel).lower() not in names:
        known = ", ".join(sorted(audio.channels, key=lambda name: (name[:2], len(name), name)))
        raise UsageError(f"there is no sound channel {channel!r}; this machine has {known}")
    return names.index(str(channel).lower())


def samples(recording: Recording, rate: int, channels: Sequence[Channel] | None) -> Samples:
    machine = recording.firmware.machine
    audio = audio_of(machine)
    if rate not in RATES:
        raise UsageError(f"the rate must be a whole number from {RATES[0]:,} to {RATES[-1]:,}")
    _check_length((recording.end - recording.start) / machine.clocks_per_second)
    heard = ALL_CHANNELS
    if channels is not None:
        listed = [channels] if isinstance(channels, Channel) else channels
        heard = sum({1 << number_of(channel, audio) for channel in listed})
    parts = _with_lead_up(recording)
    mixer = Mixer(int(rate), machine.clocks_per_second, audio.full_scale, parts[0].start)
    mixer.settings.channels = heard
    first, end = mixer.sample_at(recording.start), mixer.sample_at(recording.end)
    result = np.zeros((end - first, 2), np.float32)
    for steps, clock in _steps_to_the_last_sample(parts, rate):
        start, piece = mixer.position - first, mixer.add(steps, clock)
        room = result[max(0, start) : max(0, start + len(piece))]
        room[:] = piece[max(0, -start) :][: len(room)]
    return result


def _with_lead_up(recording: Recording) -> list[Recording]:
    """Add the end of earlier runs, so that the mixer's filter is as one long run would leave it."""
    parts = [recording]
    since = recording.start - SETTLING_SECONDS * recording.firmware.machine.clocks_per_second
    while parts[0].start > since and parts[0].is_continuation and (earlier := parts[0].previous):
        parts.insert(0, earlier.tail or earlier)
    return parts


def _steps_to_the_last_sample(parts: list[Recording], rate: int) -> Iterator[tuple[Steps, int]]:
    """The levels at the end are held for as long as the mixer needs."""
    model = parts[0].firmware.machine()
    model.listen()
    for part in parts:
        part.rewind(model)
        for _ in part.play(model, Logging.OFF):
            yield model.take_steps(), model.state.clock
    end = max(model.state.clock, parts[-1].end)
    yield model.take_steps(), end + (DELAY + 1) * model.clocks_per_second // rate
