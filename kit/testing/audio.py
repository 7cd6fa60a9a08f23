"""Compares a run's sound with a WAV file that was saved.

A few cycles more or fewer move every edge of a wave, and nobody hears that. So the two are compared
as spectrograms: how loud each semitone is, from moment to moment.
"""

import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from beamkit_emu.mixer import Samples
from beamkit_emu.state import Bytes
from kit import png, wav
from kit.analysis.audio import Channel
from kit.analysis.notes import name_of
from kit.analysis.trace import AUDIO_RATE as RATE
from kit.analysis.trace import Trace
from kit.errors import UsageError
from kit.project import outputs
from kit.testing import stored

Spectrogram = NDArray[np.float32]  # by moment, side and band

HOW_TO_UPDATE = "run `pytest --update-audio`, or pass update=True"
ACTUAL_SUFFIX = ".actual.wav"
WINDOW, HOP = 4096, 512  # samples
# The first bin of each band. Low bands are a whole bin, which is more than a semitone.
BANDS = np.unique(np.ceil(440 * 2 ** (np.arange(-46.5, 63) / 12) * WINDOW / RATE)).astype(int)
QUIET = 0.1  # of the loudest moment. Quieter moments get the tolerance of one this loud.
SILENT = 1e-4
SPARE_SAMPLES = 48  # a run ends with an instruction, so its length varies a little
DECIBELS_SHOWN = 60


def assert_audio(
    trace: Trace,
    file: str | os.PathLike[str],
    *,
    channels: Sequence[Channel] | None = None,
    tolerance: float = 0.15,
    update: bool = False,
) -> None:
    """Fail unless a run sounds like a WAV file, to within a share of its loudness at each moment.

    Under pytest, a relative path starts from the test's file. With `update`, the file is written.
    """
    __tracebackhide__ = True
    policy = stored.policy("update_audio", update)
    path = _checked_name(policy.folder / file)
    if not isinstance(trace, Trace):
        raise UsageError("assert_audio takes a trace, as machine.run() gives")
    heard = wav.encode(trace.audio(channels=channels), RATE)
    if policy.update and not (path.is_file() and path.read_bytes() == heard):
        outputs.write({path: heard})
    expected, actual = _read(path), wav.decode(heard, RATE)
    differences = path.with_suffix(ACTUAL_SUFFIX), path.with_suffix(".wav.diff.png")
    policy.remove_differences(*differences)
    if fault := _fault(expected, actual, tolerance, path):
        files = dict(zip(differences, (heard, png.encode(_picture(expected, actual))), strict=True))
        saved = policy.save_differences(files, "What it played, and spectrograms (expected above)")
        raise AssertionError(f"{fault}\n{saved}If the new sound is right, {HOW_TO_UPDATE}.")


def _checked_name(path: Path) -> Path:
    if path.suffix.lower() != ".wav":
        raise UsageError(f"the name of an expected recording must end in .wav, unlike {path}")
    if path.name.lower().endswith(ACTUAL_SUFFIX):
        raise UsageError(f"names that end in {ACTUAL_SUFFIX} are kept for what a failure played")
    return path


def _read(path: Path) -> Samples:
    __tracebackhide__ = True
    if not path.exists():
        raise AssertionError(f"{path} does not exist. To create it, {HOW_TO_UPDATE}.")
    try:
        return wav.decode(path.read_bytes(), RATE)
    except (OSError, ValueError) as error:
        message = f"{path} cannot be read: {error}. To replace it, {HOW_TO_UPDATE}."
        raise AssertionError(message) from None


def _fault(expected: Samples, actual: Samples, tolerance: float, path: Path) -> str | None:
    if abs(len(expected) - len(actual)) > SPARE_SAMPLES:
        seconds = [f"{len(each) / RATE:.3f} s" for each in (actual, expected)]
        return f"the run is {seconds[0]} long, but {path.name} is {seconds[1]}"
    if not tolerance and not np.array_equal(expected, actual):
        return f"the sound differs from {path.name} in its samples"
    length = min(len(expected), len(actual))
    wanted, got = _spectrogram(expected[:length]), _spectrogram(actual[:length])
    loudness = np.maximum(_norm(wanted), _norm(got))
    difference = np.maximum(_beyond(wanted, got), _beyond(got, wanted))
    errors = difference / np.maximum(loudness, max(QUIET * loudness.max(), SILENT))
    if not len(wrong := np.flatnonzero(errors > tolerance)):
        return None
    worst = int(errors.argmax())
    change = (got - wanted)[worst].sum(axis=0)
    band = int(np.abs(change).argmax())
    pitch = name_of((BANDS[band] + BANDS[band + 1] - 1) / 2 * RATE / WINDOW)
    return (
        f"the sound differs from {path.name} between {wrong[0] * HOP / RATE:.2f} s and "
        f"{wrong[-1] * HOP / RATE:.2f} s; by {errors[worst]:.0%} at {worst * HOP / RATE:.2f} s, "
        f"where it is {'louder' if change[band] > 0 else 'quieter'} near {pitch}"
    )


def _spectrogram(samples: Samples) -> Spectrogram:
    padded = np.pad(samples, [(WINDOW // 2, WINDOW // 2), (0, 0)])
    taper = (np.hanning(WINDOW) / (WINDOW / 4)).astype(np.float32)
    windows = sliding_window_view(padded, WINDOW, axis=0)[::HOP]
    powers = (np.abs(np.fft.rfft(each * taper)) ** 2 for each in windows)
    return np.sqrt([np.add.reduceat(each, BANDS, axis=1)[:, :-1] for each in powers])


def _beyond(one: Spectrogram, other: Spectrogram) -> NDArray[np.float32]:
    """At each moment, how far `other` is outside the range of `one` over the nearest three.

    A low note's first edge may come several milliseconds sooner or later.
    """
    near = sliding_window_view(np.pad(one, [(1, 1), (0, 0), (0, 0)], "edge"), 3, axis=0)
    return _norm(other - np.clip(other, near.min(axis=-1), near.max(axis=-1)))


def _norm(spectrogram: Spectrogram) -> NDArray[np.float32]:
    return np.asarray(np.linalg.norm(spectrogram, axis=(1, 2)))


def _picture(expected: Samples, actual: Samples) -> Bytes:
    """Time runs across, and pitch upwards."""
    both = [_spectrogram(each).mean(axis=1).T[::-1] + SILENT / 10 for each in (expected, actual)]
    loudest = max(SILENT * 100, *(each.max() for each in both))
    shades = (np.clip(1 + 20 * np.log10(each / loudest) / DECIBELS_SHOWN, 0, 1) for each in both)
    pictures = ((each[..., None] ** [1, 2, 4] * 255).astype(np.uint8) for each in shades)
    scale = max(1, min(8, 1200 // both[0].shape[1]))
    first, second = (each.repeat(2, axis=0).repeat(scale, axis=1) for each in pictures)
    return png.stacked(first, second)
