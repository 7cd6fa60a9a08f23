"""Tells a loop that waits from one that works, by experiment, and so on any CPU.

A loop that works ends because of what it has done: a counter runs out, or a pointer gets somewhere.
So undo the turn before its last, in the registers and in memory, and run on. If it ends all the
same, then the cause came from outside, from a chip or an interrupt, and the loop was waiting.
"""

from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from beamkit_asm.location import ADDRESS_BITS
from beamkit_emu.events import Kind, Logging
from beamkit_emu.profiler.state import NONE
from kit.analysis.loops.follower import Streaks
from kit.analysis.profiling import Profile
from kit.analysis.recording import Recording

ATTEMPTS = 3  # an undone turn may take another path, and so look a moment too soon
SHORT_TURN, MANY_TURNS = 64, 100  # the first in clocks
_MIXER = 0x9E3779B1


class _Turn(NamedTuple):
    written: set[int]  # by its own instructions, and not by interrupts
    has_left: bool


class WaitFinder:
    def __init__(self, recording: Recording) -> None:
        self.recording = recording
        self.earlier = recording.rewind()  # which stays a turn behind the experiment
        self.profile = Profile(recording.rewind(), recording.firmware)
        self.verdicts: dict[int, bool] = {}

    def waits_among(self, streaks: Streaks) -> Streaks:
        """Each branch is judged once, by its longest streak in the first batch that has one."""
        keys = _keys(streaks)
        is_halt = streaks["location"] == NONE
        is_new = ~is_halt & (streaks["turns"] > 1) & ~np.isin(keys, list(self.verdicts))
        by_length = np.flatnonzero(is_new)[np.argsort(-streaks["turns"][is_new], kind="stable")]
        samples = by_length[np.unique(keys[by_length], return_index=True)[1]]
        for index in samples[np.argsort(streaks["before_previous_turn"][samples])]:
            self.verdicts[int(keys[index])] = self._was_waiting(streaks[index])
        # One turn is too few to undo, but a halt leaves no doubt.
        is_unjudged = ~np.isin(keys, list(self.verdicts))
        return streaks.compress(
            is_halt | self._are_known(keys) | is_unjudged & streaks["is_bare_halt"]
        )

    def waits_among_open(self, streaks: Streaks) -> Streaks:
        """A streak that never ended is a wait only if its loop is short and changes nothing."""
        is_wait, turns = self._are_known(_keys(streaks)), streaks["turns"]
        is_short = streaks["own_end"] - streaks["own_start"] <= turns * SHORT_TURN
        for index in np.flatnonzero(~is_wait & is_short & (turns >= MANY_TURNS)):
            turn = self._previous_turn(streaks[index])
            is_wait[index] = turn is not None and not any(self._changes(turn.written))
        return streaks.compress(is_wait)

    def _are_known(self, keys: NDArray[np.int64]) -> NDArray[np.bool_]:
        return np.isin(keys, [key for key, waits in self.verdicts.items() if waits])

    def _previous_turn(self, streak: Any) -> _Turn | None:
        """Replay the turn before the last.

        `earlier` is left at its start, and the spare at its end.
        """
        start = int(streak["before_previous_turn"])
        if self.earlier.state.clock > start:
            self.recording.rewind(self.earlier)
        self.recording.skip(self.earlier, start)
        self.profile.model.copy_from(self.earlier)
        return self._turn(streak)

    def _was_waiting(self, streak: Any) -> bool:
        previous = self._previous_turn(streak)
        if previous is None:
            return False
        written = previous.written
        for _ in range(ATTEMPTS):
            self._undo(written)
            turn = self._turn(streak)
            if turn is None or turn.has_left:
                return turn is not None and self._makes_no_progress(streak, previous)
            written = turn.written
        return False

    def _makes_no_progress(self, streak: Any, previous: _Turn) -> bool:
        """A loop that writes to new addresses is working, even if it is the beam that ends it."""
        self._previous_turn(streak)
        last = self._turn(streak)
        return last is not None and not (
            last.written - previous.written and previous.written - last.written
        )

    def _turn(self, streak: Any) -> _Turn | None:
        """Run until the branch has next been executed. None if that takes too long."""
        profile, model = self.profile, self.profile.model
        address, written = int(streak["location"]) & ADDRESS_BITS, set[int]()
        profile.start(self.recording.firmware, None)
        limit = int(streak["end"]) + 2 * int(streak["end"] - streak["before_previous_turn"])
        model.breakpoints[address] = 1
        try:
            for _ in self.recording.play(model, Logging.BUS, limit):
                written |= self._own_writes()
                is_there = model.cpu.get_register("pc") == address and not profile.state.nesting
                if is_there and model.cpu.stack_pointer == streak["stack"]:
                    break
            else:
                return None
        finally:
            model.breakpoints[address] = 0
        for _ in range(limit - model.state.clock):  # an interrupt may come first
            for _ in self.recording.play(model, Logging.BUS, model.state.clock + 1):
                written |= self._own_writes()
            if not profile.state.nesting and model.cpu.get_register("pc") != address:
                return _Turn(written, model.cpu.get_register("pc") != streak["outcome"])
        return None

    def _own_writes(self) -> set[int]:
        """The addresses that the last log wrote to, outside interrupts.

        A write is logged before the instruction that made it.
        """
        self.profile.read_log()
        events = self.profile.model.events()
        steps = np.flatnonzero(events["kind"] == Kind.INSTRUCTION)
        writes = np.flatnonzero(events["kind"][: steps.max(initial=0)] == Kind.WRITE)
        nesting = np.asarray(self.profile.state.nesting_of)[steps[np.searchsorted(steps, writes)]]
        return set(events["address"][writes[nesting == 0]].tolist())

    def _changes(self, written: set[int]) -> tuple[list[str], list[int]]:
        """The CPU's registers, and the addresses of memory, that are not as they were."""
        now, then = self.profile.model, self.earlier
        return (
            [n for n in now.cpu.registers if now.cpu.get_register(n) != then.cpu.get_register(n)],
            [at for at in written if now.peek(at) != then.peek(at) and not now.register_name(at)],
        )

    def _undo(self, written: set[int]) -> None:
        model, (registers, addresses) = self.profile.model, self._changes(written)
        for name in registers:
            model.cpu.set_register(name, self.earlier.cpu.get_register(name))
        for address in addresses:
            with suppress(ValueError):  # it is in ROM
                model.write_block(address, bytes([self.earlier.peek(address)]))


def _keys(streaks: Streaks) -> NDArray[np.int64]:
    """The stack tells apart the callers of a branch that many share."""
    keys: NDArray[np.int64] = streaks["location"] * _MIXER + streaks["outcome"]
    return keys * _MIXER + streaks["stack"]  # type: ignore[no-any-return]
