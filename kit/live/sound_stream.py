"""The live machine's sound, frame by frame, for each tab that is listening."""

import struct
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from beamkit_emu.mixer import Mixer, Steps
from beamkit_emu.model import Model
from beamkit_emu.model.audio import Audio
from kit import wav
from kit.analysis.trace import AUDIO_RATE as RATE

SCOPE_POINTS = 256  # in a frame
FRAMES_QUEUED = 8


@dataclass(eq=False)
class Listener:
    """A tab's sound. It is sent when a picture is, so late frames go out together."""

    queue: deque[bytes] = field(default_factory=lambda: deque(maxlen=FRAMES_QUEUED))
    wants_scopes: bool = False


class SoundStream:
    """The mixer has a clock of its own, so a restart or a jump makes no click."""

    def __init__(self) -> None:
        self._listeners: tuple[Listener, ...] = ()
        self._model: Model[Any] | None = None
        self._mixer: Mixer | None = None

    @contextmanager
    def listening(self) -> Iterator[Listener]:
        """Add a listener, from the server's thread."""
        listener = Listener()
        self._listeners += (listener,)
        try:
            yield listener
        finally:
            self._listeners = tuple(each for each in self._listeners if each is not listener)

    @contextmanager
    def playing(self, model: Model[Any], muted: set[str]) -> Iterator[None]:
        """Send the sound of the frame that runs inside this. Steps and replays are not heard."""
        audio, start = model.audio if self._listeners else None, model.state.clock
        self._listen_to(model if audio else None)
        model.take_steps()
        yield
        if audio and self._mixer and (clocks := model.state.clock - start):
            steps, mixer = model.take_steps(), self._mixer
            steps["clock"] += mixer.clock - start
            are_seen = any(each.wants_scopes for each in self._listeners)
            scopes = _scopes(steps, mixer.clock, clocks, audio) if are_seen else b""
            mixer.settings.channels = ~sum(
                1 << audio.channels.index(name) for name in muted.intersection(audio.channels)
            )
            samples = mixer.add(steps, mixer.clock + clocks)
            message = struct.pack("<I", len(samples)) + wav.as_words(samples) + scopes
            for each in self._listeners:
                each.queue.append(message)

    def _listen_to(self, model: Model[Any] | None) -> None:
        if model is self._model:
            return
        if self._model:
            self._model.listen(False)
        if model and model.audio:
            model.listen()
            if not self._mixer or type(model) is not type(self._model):
                self._mixer = Mixer(RATE, model.clocks_per_second, model.audio.full_scale, 0)
        self._model = model


def _scopes(steps: Steps, start: int, clocks: int, audio: Audio) -> bytes:
    """Each channel's level through the frame, from 0 at its start."""
    points = np.clip((steps["clock"] - start) * SCOPE_POINTS // clocks, 0, SCOPE_POINTS - 1)
    places, size = steps["channel"] * SCOPE_POINTS + points, len(audio.channels) * SCOPE_POINTS
    rises = np.bincount(places, steps["left"] + steps["right"], size).reshape(-1, SCOPE_POINTS)
    return bytes((rises.cumsum(axis=1) / (2 * audio.full_scale)).astype("<f4"))
