"""A stretch of a machine's life, kept as its starting state so that it can be run again."""

import weakref
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from beamkit_emu.model import Model
from beamkit_emu.state import NEVER
from beamkit_emu.system import Logging, Stop
from kit.analysis.profiling import Continuation, Profile, Subject
from kit.errors import RunError
from kit.firmware import run_loop
from kit.firmware.base import Firmware


@dataclass(eq=False)
class Recording:
    """Nothing comes from outside during a run, so its start and its length are all there is."""

    firmware: Firmware
    start_state: bytes = field(repr=False)
    start: int
    end: int = 0
    horizon: int = 0  # what is under way at the start is learnt by looking back to this clock
    # The run before is kept only while its trace, a later one or the machine wants it.
    before: "weakref.ref[Recording] | None" = field(default=None, repr=False)
    follows_on: bool = False  # the CPU is just where that one left it
    tail: "Recording | None" = field(default=None, repr=False)  # the last part, of a long one
    endings: dict[Subject, Continuation] = field(default_factory=dict, repr=False)

    @property
    def previous(self) -> "Recording | None":
        return self.before() if self.before else None

    def rewind(self, model: Model[Any] | None = None) -> Model[Any]:
        model = model or self.firmware.blank_model()
        self.firmware.restore(model, self.start_state)
        return model

    def play(self, model: Model[Any], logging: Logging, end: int | None = None) -> Iterator[Stop]:
        """Yields whenever there is a log to read, and at each breakpoint."""
        end = self.end if end is None else end
        with suppress(RunError):  # the run ended with it, and has said so already
            while model.state.clock < end:
                yield from run_loop.slices(model, self.firmware, end, NEVER, logging)

    def profile(self, subject: Subject = None) -> Profile:
        """A profile at the start, which knows what was open by then."""
        model = self.firmware.blank_model()
        opening = self.opening(subject, model)
        return self._profile_from(opening, subject, model)

    def opening(self, subject: Subject, spare: Model[Any] | None = None) -> Continuation | None:
        """How the profile of the runs that led straight to this one ends, if there were any."""
        lead_up, opening = self._lead_up(subject)
        for earlier in lead_up:
            part = self._part_of(earlier)
            spare = spare or self.firmware.blank_model()
            profile = part._profile_from(opening, subject, spare)
            for _ in part.play(spare, profile.logging):
                profile.digest()
                profile.drain()
            opening = earlier.endings[subject] = profile.save()
        return opening

    def _lead_up(self, subject: Subject) -> "tuple[list[Recording], Continuation | None]":
        """The runs that must be followed, the earliest first, and how that one opens."""
        lead_up: list[Recording] = []
        later = self
        while later.follows_on and (earlier := later.previous):
            if subject in earlier.endings:
                return lead_up[::-1], earlier.endings[subject]
            lead_up.append(later := earlier)
            if self._part_of(earlier).start <= self.horizon:
                break
        return lead_up[::-1], None

    def _part_of(self, earlier: "Recording") -> "Recording":
        return earlier.tail if earlier.tail and earlier.tail.start <= self.horizon else earlier

    def _profile_from(
        self, opening: Continuation | None, subject: Subject, model: Model[Any]
    ) -> Profile:
        profile = Profile(self.rewind(model), self.firmware, subject)
        if opening:
            profile.resume(opening)
        return profile
