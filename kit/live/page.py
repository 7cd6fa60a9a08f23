"""Shows the events of `kit watch` on the live page. Nothing here waits for a browser."""

import os
import subprocess
import sys
from contextlib import AbstractContextManager
from pathlib import Path

from kit.live.emulator_thread import EmulatorThread, OnError, PageOptions
from kit.live.latest_messages import LatestMessages
from kit.live.messages.reports import result_message
from kit.live.messages.slack import SlackMessage
from kit.live.messages.suite import suite_message
from kit.live.web.server import Server
from kit.project.build import Build
from kit.reports.report import Report
from kit.watch.handler_slack import SlackFound
from kit.watch.session import Assembled, Event, Rebuilt, Saved, TestsStarted

# A frame gives up the interpreter's lock a dozen times. Were each wait for it Python's usual 5 ms,
# the picture would stutter whenever another thread was busy.
SWITCH_INTERVAL = 0.0003


class LivePage:
    def __init__(self, port: int, options: PageOptions) -> None:
        sys.setswitchinterval(SWITCH_INTERVAL)
        self._messages = LatestMessages()
        self._emulator = EmulatorThread(self._messages, options)
        self.server = Server(self._messages, self._emulator, port, bool(options.on_change))
        self.give_way = self._emulator.give_way
        self.server.start()
        self._builds = 0  # that assembled
        self._has_assembled = False  # since the last save
        self._held_back: Build | None = None
        self._compiled: set[str] = set()
        self._before: Report | None = None
        self._last: Report | None = None
        self._last_number = 0
        self._folder = Path()
        self._slack: SlackMessage | None = None

    def show(self, event: Event) -> None:
        if isinstance(event, Saved):
            self._has_assembled = False
            self._emulator.pause_for_build()
            self._messages.post("building", {})
        elif isinstance(event, Assembled):
            self._show_assembled(event.build)
        elif isinstance(event, Rebuilt):
            self._show_rebuilt(event)
        elif isinstance(event, TestsStarted):
            self._messages.post("testing", {})
        elif isinstance(event, SlackFound):
            self._show_slack(event)
        else:
            self._messages.post("tests", suite_message(event, self._folder))

    def submit(self, request: object, on_error: OnError) -> None:
        """Send a request as a tab would, or a function to be called with the `Controls`."""
        self._emulator.submit(request, on_error)

    def always_running(self) -> AbstractContextManager[None]:
        """Within this, the machine runs even if no tab is open."""
        return self._messages.reading(lambda: None)

    def open_browser(self) -> None:
        """Uses a process of its own, since a browser may print, or never return."""
        has_display = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
        if has_display or (sys.platform in ("darwin", "win32") and "SSH_TTY" not in os.environ):
            quiet = subprocess.DEVNULL
            command = [sys.executable, "-I", "-m", "webbrowser", "-t", self.server.address]
            subprocess.Popen(
                command, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True
            )

    def _show_assembled(self, build: Build) -> None:
        """Start the live machine without waiting for the report, unless that must compile it."""
        self._builds, self._has_assembled = self._builds + 1, True
        self._folder = build.project.folder
        self._held_back = None if build.project.platform.name in self._compiled else build
        if not self._held_back:
            self._emulator.play(self._builds, build)

    def _show_slack(self, event: SlackFound) -> None:
        """This is for the first frames. The page prefers the slack of what was played."""
        if not self._slack or self._slack.report is not event.report:
            self._slack = SlackMessage(self._last_number, event.report)
        self._messages.post("first_slack", self._slack.with_one_more(event))

    def _show_rebuilt(self, event: Rebuilt) -> None:
        if self._held_back:
            self._compiled.add(self._held_back.project.platform.name)
            self._emulator.play(self._builds, self._held_back)
            self._held_back = None
        if event.report and not event.errors:
            self._before, self._last = self._last, event.report
            self._last_number = self._builds
        result = result_message(event, self._last_number, self._before)
        self._messages.post("result", result | {"is_source_old": not self._has_assembled})
        self._emulator.note_build_over()
