"""Runs the latest build at its true speed, on a thread of its own, while a tab is there to see."""

import queue
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from beamkit_asm import checkpoints
from beamkit_asm.errors import Cancelled, KitError
from kit.errors import UsageError
from kit.live.frame_runner import FrameRunner
from kit.live.latest_messages import LatestMessages
from kit.live.messages.machine import program_message, scenes_message
from kit.live.messages.sources import SourceSender
from kit.live.messages.timeline import timeline_job
from kit.live.messages.video import VIDEO_REQUESTS, VideoMessages
from kit.live.play import scene_writer
from kit.live.play.controls import Controls
from kit.live.play.live_build import LiveBuild
from kit.live.play.playback import Playback
from kit.live.play_reporter import OnComparison, PlayReporter
from kit.live.replay_worker import ReplayWorker
from kit.machine.machine import Machine
from kit.project import scene_files
from kit.project.build import Build
from kit.scenes import playing

MOST_REQUESTS = 256
LONGEST_TEXT = 1000
HOPELESS_LAG = 0.1  # seconds. If frames are this late, replays stop waiting for them.
GIVE_WAY_POLL = 0.003  # seconds that a replay waits before it looks again
PAUSE_FOR_BUILD = 0.15  # seconds, unless the new build comes sooner
QUIET_REQUESTS = "keys", *VIDEO_REQUESTS  # which change nothing else that is shown

OnError = Callable[[str], None]


class PageOptions(NamedTuple):
    """What `kit watch` or `kit dap` tells the live page, and how the page calls back."""

    frames: int | None = None  # that a report covers, if the command line said
    with_slack: bool = True
    choose_scene: Callable[[str], None] = lambda name: None
    on_comparison: OnComparison = lambda report, changes: None
    # For `kit dap`. It is called on this thread whenever the machine may have stopped or started.
    on_change: Callable[[Controls], None] | None = None


class EmulatorThread:
    def __init__(self, messages: LatestMessages, options: PageOptions) -> None:
        self._messages, self._options = messages, options
        self._frames = FrameRunner(messages)
        self.sound, self._sources = self._frames.sound, SourceSender(messages)
        self._is_not_building, self._has_answered = threading.Event(), threading.Event()
        self._timelines = ReplayWorker(messages, self.give_way)
        self._video = VideoMessages(messages, self.give_way)
        self._reporter = PlayReporter(
            messages, self.give_way, options.on_comparison, options.with_slack
        )
        self._requests: queue.Queue[tuple[object, OnError]] = queue.Queue(MOST_REQUESTS)
        self._wake_up = threading.Event()
        self._latest: tuple[int, Build] | None = None
        self._tried: tuple[int, Build] | None = None
        self._live: LiveBuild | None = None
        self._controls: Controls | None = None
        self._is_stale = self._is_replay_unwanted = self._has_posted_progress = False
        threading.Thread(target=self._work, daemon=True).start()

    def play(self, number: int, build: Build) -> None:
        """Change to a new build, from any thread. It cancels the replay of any earlier one."""
        self._latest = number, build
        self._wake_up.set()

    def pause_for_build(self) -> None:
        """Python runs one thread at a time, and a build matters more than the old one's frames."""
        self._frames.due = time.monotonic() + PAUSE_FOR_BUILD
        self._is_not_building.clear()

    def note_build_over(self) -> None:
        self._is_not_building.set()

    def give_way(self) -> None:
        """Replay threads call this to wait for a build, a request, or a frame that is due."""
        self._is_not_building.wait()
        self._has_answered.wait()
        while self._is_running and 0 < time.monotonic() - self._frames.due < HOPELESS_LAG:
            time.sleep(GIVE_WAY_POLL)

    def submit(self, request: object, on_error: OnError) -> None:
        """Queue a request, from any thread and without waiting."""
        try:
            self._is_replay_unwanted |= _ends_replay(request)
            self._requests.put_nowait((request, on_error))
        except queue.Full:
            self._is_replay_unwanted = False
            on_error("the machine is still busy with earlier requests")
        self._wake_up.set()

    @property
    def _is_running(self) -> bool:
        return bool(self._controls and not self._controls.is_paused and self._messages.has_readers)

    def _work(self) -> None:
        while True:
            self._has_answered.set()
            self._wake_up.wait(self._frames.due - time.monotonic() if self._is_running else None)
            self._wake_up.clear()
            latest = self._latest
            if latest and latest is not self._tried and self._messages.has_readers:
                self._tried = latest
                self._has_answered.clear()
                with self._cancellable(), suppress(KitError):  # the watcher's own run reports it
                    self._start(*latest)
            for _ in range(self._requests.qsize()):
                self._has_answered.clear()
                with self._cancellable():
                    self._handle(*self._requests.get())
                self._notify_editor()
            if self._live and self._controls and self._messages.has_readers:
                self._run_and_show(self._live, self._controls)
                self._notify_editor()

    def _run_and_show(self, live: LiveBuild, controls: Controls) -> None:
        is_due = not controls.is_paused and time.monotonic() >= self._frames.due
        has_shown_state = is_due and self._frames.run(live.number, controls)
        if self._is_stale and not has_shown_state:
            self._frames.show_state(live.number, controls)
        if self._is_stale or has_shown_state:
            self._is_stale = False
            self._follow(live, controls)

    @contextmanager
    def _cancellable(self) -> Iterator[None]:
        try:
            with suppress(Cancelled), checkpoints.checking(self._check_is_wanted):
                yield
        finally:
            if self._has_posted_progress:
                self._has_posted_progress = False
                self._messages.post("progress", {})

    def _check_is_wanted(self) -> None:
        """A newer build, Restart or Cancel ends a replay or a search."""
        if self._latest is not self._tried or self._is_replay_unwanted:
            raise Cancelled

    def _post_progress(self, frame: int, goal: int) -> None:
        self._check_is_wanted()
        self._has_posted_progress = True
        self._messages.post("progress", {"frame": frame, "goal": goal})

    def _start(self, number: int, build: Build) -> None:
        self._reporter.stop()
        self._timelines.submit(None)
        project, machine, before = build.project, Machine.of(build), self._live
        playing.play(machine, build, project.scene)
        playback = Playback(machine, bool(project.roms))
        controls = self._controls = self._controls or Controls(playback, self._post_progress)
        if before and controls.place_to_return_to and _start_alike(before.build, build):
            controls.return_in(playback)
        else:
            before = None
            controls.restart(playback)
        self._live = LiveBuild(number, build, playback, self._options.frames or project.frames)
        self._frames.due, self._is_stale = 0, True
        message = program_message(number, build, machine, is_replay=bool(before))
        self._messages.post("program", message | {"edited": self._sources.edited_in(build)})
        self._messages.post("scenes", scenes_message(project))
        play = (before and controls.place_to_return_to) or controls.recorder.play
        self._reporter.begin(self._live, play, before)
        self._notify_editor()

    def _notify_editor(self) -> None:
        if self._options.on_change and self._controls:
            self._options.on_change(self._controls)

    def _handle(self, request: object, on_error: OnError) -> None:
        self._is_stale |= not (isinstance(request, dict) and request.get("do") in QUIET_REQUESTS)
        self._is_replay_unwanted &= not _ends_replay(request)
        try:
            if self._controls and self._live:
                self._handle_for(self._live, self._controls, request)
            elif request != {"do": "look"}:
                raise KitError("no program is running yet")
        except KitError as error:
            on_error(str(error))

    def _handle_for(self, live: LiveBuild, controls: Controls, request: object) -> None:
        project, program, reporter = live.build.project, live.build.program, self._reporter
        match request:
            case {"text": str(text)} if len(text) > LONGEST_TEXT:
                raise UsageError("that is too long to be a name or a number")
            case {"do": "loop", "text": str(text)}:
                reporter.timed_names = reporter.timed_names.with_loop(text.strip(), program)
            case {"do": "time", "text": str(text)}:
                reporter.timed_names = reporter.timed_names.adding(text.strip(), program)
            case {"do": "untime", "text": str(text)}:
                reporter.timed_names = reporter.timed_names.without(text)
            case {"do": "look"}:
                self._messages.post("scenes", scenes_message(project))
            case {"do": "restart"}:
                self._restart(live, controls)
            case {"do": "restart paused"}:
                self._restart(live, controls)
                controls.is_paused = True
            case {"do": kind} if kind in VIDEO_REQUESTS:
                self._video.handle(request, live.number, controls)
            case {"do": "cancel"}:
                pass  # `submit` has already ended the replay
            case _ if callable(request):  # an editor's. A tab can send only JSON.
                controls.interrupt()
                request(controls)
            case {"do": "scene", "name": str(name)} if name in ("", *scene_files.names(project)):
                self._options.choose_scene(name)
            case {"do": "keep", "text": str(text)}:
                play, start = controls.recorder.play, live.playback.start
                path = scene_writer.keep(project, text, play, start)
                self._messages.post("scenes", scenes_message(project))
                self._messages.post("kept", {"name": path.stem, "frame": play.frame})
            case {"do": "go", "frame": int(frame)} if (
                frame > live.reported(controls.recorder.play).end
            ):
                raise KitError(f"frame {frame:,} has not been played")
            case _:
                controls.handle(request)

    def _restart(self, live: LiveBuild, controls: Controls) -> None:
        """Restart from the pin if there is one, and try again any build that this cancelled."""
        controls.is_paused = False
        if controls.pin:
            controls.return_in(live.playback)
        else:
            controls.restart(live.playback)
        if self._tried and self._tried[0] != live.number:
            self._tried = None
            self._wake_up.set()

    def _follow(self, live: LiveBuild, controls: Controls) -> None:
        """Ask for the reports on where the machine has got to."""
        self._reporter.follow(live, controls.recorder.play, controls.is_paused)
        self._video.follow(live.number, controls)
        is_wanted = controls.wants_timeline and controls.debugger.machine.model.video
        if is_wanted and (controls.is_paused or not self._timelines.is_busy):
            self._timelines.submit(timeline_job(live.number, controls.debugger))


def _ends_replay(request: object) -> bool:
    return request in ({"do": "restart"}, {"do": "restart paused"}, {"do": "cancel"})


def _start_alike(old: Build, new: Build) -> bool:
    """Keys that were recorded mean nothing on another machine, or after another scene."""
    return (old.project.platform, old.project.scene) == (new.project.platform, new.project.scene)
