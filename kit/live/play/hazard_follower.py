"""Runs a second machine behind the live one, to find the hazards of all that has been played."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

from beamkit_emu.model import converted
from beamkit_emu.state import NEVER
from kit.analysis.hazards import Hazards, setup_glitches
from kit.analysis.hazards.collector import HazardCollector, HazardRecord
from kit.analysis.profiling import Profile
from kit.errors import RunError
from kit.firmware import run_loop
from kit.firmware.recorded_keys import RecordedKeys
from kit.live.play.playback import Playback
from kit.machine.machine import Machine
from kit.reports import reporting

FRAMES_AT_ONCE = 500


class Crash(NamedTuple):
    error: RunError
    frame: int
    clock: int


class HazardFollower:
    """It finds the same as one run of all the frames would. Only one thread may use it."""

    machine: Machine
    crash: Crash | None

    def __init__(self, playback: Playback, processor: str | None = None) -> None:
        """Only one processor has a log at a time, so another follower takes any second one."""
        self._playback, self._processor = playback, processor
        other = None if processor else playback.other_processor
        self._others = [HazardFollower(playback, other)] if other else []
        self._given: RecordedKeys | None = None  # None unless the machine can go on from here

    def follow(
        self, keys: RecordedKeys, end: int, on_progress: Callable[[], None] = lambda: None
    ) -> None:
        for other in self._others:
            other.follow(keys, end)
        if not self._take_keys(keys, end):
            self._start(keys)
        while self.machine.frame < end and not self.crash:
            self._run_to(min(end, self.machine.frame + FRAMES_AT_ONCE))
            if self.machine.frame < end and not self.crash:
                on_progress()

    def records(self) -> list[HazardRecord]:
        """The hazards of both processors, with their clocks as `machine` counts them."""
        return [
            replace(record, clock=converted(record.clock, each.machine.model, self.machine.model))
            for each in (self, *self._others)
            for record in setup_glitches.judge(each._hazards.records(), {})[0]
        ]

    def hazards(self) -> Hazards:
        return Hazards.of([each.hazard for each in self.records()])

    def remarks(self) -> dict[str, Any]:
        uses = sum((each._hazards.accepted() for each in (self, *self._others)), Counter[int]())
        return reporting.remarks_on(self.machine, uses, self.hazards())

    def _take_keys(self, keys: RecordedKeys, end: int) -> bool:
        """Go on with these keys. False if the machine is past `end`, or was given other keys."""
        if self._given is None or self.machine.frame + bool(self.crash) > end:
            return False
        due = keys.still_due(self._given, self.machine.frame)
        if due is None or (due and self.crash):
            return False
        self.machine.firmware.recorded_keys = keys
        self.machine.firmware.change_keys(self.machine.model, due)
        self._given = keys.up_to(self.machine.frame)
        return True

    def _start(self, keys: RecordedKeys) -> None:
        self.machine = self._playback.machine_before(keys, self._playback.start).seen_by(
            self._processor
        )
        self._profile = Profile(self.machine.model, self.machine.firmware, "handlers")
        self._hazards = HazardCollector(self._profile, self.machine.firmware)
        self._given, self.crash = keys.up_to(self.machine.frame), None

    def _run_to(self, frame: int) -> None:
        machine, self._given = self.machine, None  # in case it is cancelled in mid-frame
        observer = run_loop.Observer(self._profile.logging, self._observe)
        try:
            run_loop.run(machine.model, machine.firmware, NEVER, frame, observer)
        except RunError as error:
            self.crash = Crash(error, machine.frame, machine.clock)
        self._given = machine.firmware.recorded_keys.up_to(machine.frame)

    def _observe(self) -> None:
        if self._profile.read_log():
            self._profile.take_finished()
        self._hazards.observe()
