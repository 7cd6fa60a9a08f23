"""A run, kept as its starting state and its length so that it can be replayed."""

import weakref
from collections.abc import Callable, Iterator, Mapping
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from typing import Any, Self

from beamkit_asm.program import Program
from beamkit_emu.clock import Stop
from beamkit_emu.events import Logging
from beamkit_emu.model import Model
from beamkit_emu.model.video import FRAMES_TO_REDRAW
from beamkit_emu.state import NEVER
from kit.analysis.profiling import Profile, ProfileState, ProfileTarget
from kit.errors import RunError
from kit.firmware import run_loop
from kit.firmware.base import Firmware

LOOK_BACK_SECONDS = 1  # how far back an analysis looks for calls that are still open

Opening = bytes | Callable[[], bytes]  # a saved state, or a function that makes it on demand


@dataclass(eq=False)
class Recording:
    """No input arrives during a run, so its starting state decides all that happens in it."""

    firmware: Firmware
    opening: Opening = field(repr=False)
    start: int
    end: int = 0
    look_back_to: int = 0  # what is under way at the start is learnt by looking back to this clock
    # The run before is kept only while its trace, a later one or the machine wants it.
    before: "weakref.ref[Recording] | None" = field(default=None, repr=False)
    is_continuation: bool = False  # the CPU is exactly where the run before left it
    tail: "Recording | None" = field(default=None, repr=False)  # a long run's last second or two
    final_states: dict[ProfileTarget, ProfileState] = field(default_factory=dict, repr=False)

    @classmethod
    def starting(cls, firmware: Firmware, model: Model[Any], opening: Opening) -> Self:
        state = model.state
        look_back_to = state.clock - LOOK_BACK_SECONDS * model.clocks_per_second
        # A handler may have hung long ago.
        if model.cpu.is_in_interrupt:
            look_back_to = min(look_back_to, state.interrupted_at)
        return cls(firmware, opening, state.clock, 0, look_back_to)

    @property
    def program(self) -> Program:
        return self.firmware.code.program

    @property
    def processor(self) -> str | None:
        return self.firmware.machine.processor

    @property
    def interrupt_sources(self) -> Mapping[int, str]:
        return self.firmware.machine.interrupt_sources

    @property
    def start_state(self) -> bytes:
        if not isinstance(self.opening, bytes):
            self.opening = self.opening()
        return self.opening

    @property
    def previous(self) -> "Recording | None":
        return self.before() if self.before else None

    def rewind(self, model: Model[Any] | None = None) -> Model[Any]:
        model = model or self.firmware.machine()
        self.firmware.restore(model, self.start_state)
        return model

    def play(self, model: Model[Any], logging: Logging, end: int | None = None) -> Iterator[Stop]:
        """Replay, and yield whenever there is a log to read and at each breakpoint.

        Pixels are drawn only for `Logging.HANDLERS`, which needs them to find tears.
        """
        end = self.end if end is None else end
        drawing = nullcontext() if logging is Logging.HANDLERS else model.unseen()
        with drawing, suppress(RunError):  # the original run has reported this error
            while model.state.clock < end:
                yield from run_loop.slices(model, self.firmware, end, NEVER, logging)

    def skip(self, model: Model[Any], end: int) -> None:
        for _ in self.play(model, Logging.OFF, end):
            pass

    def at_frame(self, frame: int) -> Model[Any]:
        """A machine as that frame begins, with the picture that it had."""
        model = self.rewind()
        with model.unseen():
            run_loop.run(model, self.firmware, self.end, frame - FRAMES_TO_REDRAW)
        run_loop.run(model, self.firmware, self.end, frame)
        return model

    def profile(self, target: ProfileTarget = None) -> Profile:
        """A profile at the start of the run, which knows the calls that were already open."""
        model = self.firmware.machine()
        return self._profile_from(self.initial_state(target, model), target, model)

    def initial_state(
        self, target: ProfileTarget, spare: Model[Any] | None = None
    ) -> ProfileState | None:
        """The profiler's state at the end of the runs that led straight to this one, if any did."""
        lead_up, initial_state = self._lead_up(target)
        for earlier in lead_up:
            part = self._part_of(earlier)
            spare = spare or self.firmware.machine()
            profile = part._profile_from(initial_state, target, spare)
            for _ in part.play(spare, profile.logging):
                profile.read_log()
                profile.take_finished()
            initial_state = earlier.final_states[target] = profile.save()
        return initial_state

    def _lead_up(self, target: ProfileTarget) -> "tuple[list[Recording], ProfileState | None]":
        """The earlier runs to replay, oldest first, and the profiler's state before them."""
        lead_up: list[Recording] = []
        later = self
        while later.is_continuation and (earlier := later.previous):
            if target in earlier.final_states:
                return lead_up[::-1], earlier.final_states[target]
            lead_up.append(later := earlier)
            if self._part_of(earlier).start <= self.look_back_to:
                break
        return lead_up[::-1], None

    def _part_of(self, earlier: "Recording") -> "Recording":
        return earlier.tail if earlier.tail and earlier.tail.start <= self.look_back_to else earlier

    def _profile_from(
        self, initial_state: ProfileState | None, target: ProfileTarget, model: Model[Any]
    ) -> Profile:
        profile = Profile(self.rewind(model), self.firmware, target)
        if initial_state:
            profile.resume(initial_state)
        return profile
