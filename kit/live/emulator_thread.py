"""Runs the latest build at its true speed, on a thread of its own, while a tab is there to see."""

import queue
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from beamkit_asm.errors import KitError
from kit.live import machine_messages, picture_message, timeline_message
from kit.live.controls import Controls
from kit.live.latest_messages import PICTURE, LatestMessages
from kit.live.replay_worker import ReplayWorker
from kit.machine.machine import Machine
from kit.project.build import Build

MOST_REQUESTS = 256
MOST_LAG = 0.25  # seconds. Time that is lost beyond this is not made up.
PAUSE_FOR_BUILD = 0.15  # seconds, unless the new build comes sooner
REFRESH = 0.2  # seconds between readings of the registers, while it runs

OnError = Callable[[str], None]


class EmulatorThread:
    def __init__(self, messages: LatestMessages, on_arrival: Callable[[], None]) -> None:
        self._messages, self._on_arrival = messages, on_arrival
        self._timelines = ReplayWorker(messages, "timeline")
        self._requests: queue.Queue[tuple[object, OnError]] = queue.Queue(MOST_REQUESTS)
        self._wake_up = threading.Event()
        self._latest: tuple[int, Build] | None = None
        self._tried: tuple[int, Build] | None = None
        self._playing: tuple[int, Build] | None = None
        self._controls: Controls | None = None
        self._frame_due = self._refresh_due = 0.0
        self._is_stale = False
        threading.Thread(target=self._work, daemon=True).start()

    def play(self, number: int, build: Build) -> None:
        """From any thread. A build that has not started by the time of the next never will."""
        self._latest = number, build
        self._wake_up.set()

    def pause_for_build(self) -> None:
        """Python runs one thread at a time, and a build matters more than the old one's frames."""
        self._frame_due = time.monotonic() + PAUSE_FOR_BUILD

    def submit(self, request: object, on_error: OnError) -> None:
        """From any thread, and without waiting."""
        try:
            self._requests.put_nowait((request, on_error))
        except queue.Full:
            on_error("the machine is still busy with earlier requests")
        self._wake_up.set()

    @property
    def _is_running(self) -> bool:
        return bool(self._controls and not self._controls.is_paused and self._messages.has_readers)

    def _work(self) -> None:
        while True:
            self._wake_up.wait(self._frame_due - time.monotonic() if self._is_running else None)
            self._wake_up.clear()
            latest = self._latest
            if latest and latest is not self._tried and self._messages.has_readers:
                self._tried = latest
                with suppress(KitError):  # the watcher's own run reports it
                    self._start(*latest)
            for _ in range(self._requests.qsize()):
                self._handle(*self._requests.get())
            if self._controls and self._is_running and time.monotonic() >= self._frame_due:
                self._run_frame(self._controls)
            if self._controls and self._is_stale and self._messages.has_readers:
                self._refresh(self._controls)

    def _start(self, number: int, build: Build) -> None:
        machine = Machine.of(build)
        if self._controls:
            self._controls.restart(machine)
        else:
            self._controls = Controls(machine)
        self._playing, self._frame_due, self._is_stale = (number, build), 0, True
        self._timelines.submit(None)
        self._messages.post("program", machine_messages.program(number, build, machine))

    def _handle(self, request: object, on_error: OnError) -> None:
        try:
            if request == {"do": "look"}:
                self._on_arrival()
            elif not (self._controls and self._playing):
                raise KitError("no program is running yet")
            elif request == {"do": "restart"}:
                self._start(*self._playing)
            else:
                self._controls.handle(request)
        except KitError as error:
            on_error(str(error))
        self._is_stale |= not (isinstance(request, dict) and request.get("do") == "keys")

    def _run_frame(self, controls: Controls) -> None:
        machine, now = controls.debugger.machine, time.monotonic()
        start = machine.clock
        controls.run_frame()
        self._frame_due = self._frame_due if now - self._frame_due < MOST_LAG else now
        self._frame_due += (machine.clock - start) / machine.model.clocks_per_second
        self._is_stale |= controls.is_paused or now >= self._refresh_due
        if not controls.is_paused:
            self._show_picture(controls)

    def _refresh(self, controls: Controls) -> None:
        assert self._playing
        number, debugger = self._playing[0], controls.debugger
        self._is_stale, self._refresh_due = False, time.monotonic() + REFRESH
        if controls.is_paused:
            self._show_picture(controls)
        self._messages.post("state", machine_messages.state(number, controls))
        is_wanted = controls.wants_timeline and debugger.machine.model.video
        if is_wanted and (controls.is_paused or not self._timelines.is_busy):
            self._timelines.submit(timeline_message.job(number, debugger))

    def _show_picture(self, controls: Controls) -> None:
        assert self._playing
        debugger, machine = controls.debugger, controls.debugger.machine
        is_partial = controls.is_paused and machine.model.video
        picture = debugger.screen if is_partial else machine.model.screen()
        if picture is not None:
            message = picture_message.packed(picture, self._playing[0], machine.frame)
            self._messages.post(PICTURE, message)
