"""A stretch of a machine's life, kept as its starting state so that it can be run again."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from beamkit_emu.model import Model
from beamkit_emu.state import NEVER
from beamkit_emu.system import Logging, Stop
from kit import runner
from kit.errors import RunError
from kit.firmware import Firmware
from kit.tracing.profiling import Profile


@dataclass(eq=False)
class Recording:
    """Nothing comes from outside during a run, so its start and its length are all there is."""

    firmware: Firmware
    start_state: bytes = field(repr=False)
    start: int
    end: int = 0

    def rewind(self, model: Model[Any] | None = None) -> Model[Any]:
        model = model or self.firmware.blank_model()
        self.firmware.restore(model, self.start_state)
        return model

    def play(self, model: Model[Any], logging: Logging, end: int | None = None) -> Iterator[Stop]:
        """Yields whenever there is a log to read, and at each breakpoint."""
        end = self.end if end is None else end
        with suppress(RunError):  # the run ended with it, and has said so already
            while model.state.clock < end:
                yield from runner.slices(model, self.firmware, end, NEVER, logging)

    def profile(self, lead_up: Sequence["Recording"] = ()) -> Profile:
        """A profile at the start. Runs that led up to it tell which calls were open by then."""
        model = (lead_up[0] if lead_up else self).rewind()
        profile = Profile(model, self.firmware.roles)
        profile.start()
        for earlier in lead_up:
            for _ in earlier.play(earlier.rewind(model), Logging.INSTRUCTIONS):
                profile.digest()
        self.rewind(model)
        return profile
