"""What the page may ask of the machine. It is all done through the debugger's own interface."""

from collections.abc import Callable
from contextlib import ExitStack

from beamkit_asm import checkpoints
from kit.analysis import audio
from kit.debugger import Breakpoint, Debugger, Hit, expressions
from kit.debugger.stepping import StepTarget, Unit, checked_unit
from kit.debugger.terms import Place
from kit.errors import RunError, UsageError
from kit.firmware.recorded_keys import RecordedKeys
from kit.live.play import breakpoint_requests
from kit.live.play.keyboard import Keyboard
from kit.live.play.playback import Playback
from kit.live.play.recorder import Play, Recorder
from kit.machine.machine import Machine
from kit.machine.registers import checked_value

FRAMES_TO_STEP_BACK = 12  # of history that the debugger has after a jump. It replays for more.

# Given the present frame and the goal. In a search backwards, the goal is the earlier.
OnProgress = Callable[[int, int], None]
Move = Callable[[], Hit | None]


class Controls:
    def __init__(self, playback: Playback, on_progress: OnProgress = lambda *_: None) -> None:
        self.playback, self._on_progress = playback, on_progress
        machine = playback.machine_before(RecordedKeys(), playback.start)
        self.debugger, self.keyboard = Debugger(machine), Keyboard(machine)
        self.debugger.machine_before = self._machine_before
        self.debugger.on_search = lambda frame: on_progress(frame, self.playback.start)
        self.recorder = Recorder(machine, playback.start)
        self.is_paused = False
        self.stopped_by: Hit | RunError | None = None
        self.pin: Play | None = None
        self.goal: Breakpoint | None = None  # a temporary one for "run to", until the next pause
        self.is_edited = False  # by a poke or an assignment, which a replay does not repeat
        self.wants_timeline = self.wants_stack = False
        self.muted: set[str] = set()
        # Kept as text, so that each build looks a label up again.
        self.memory_target, self.code_target = "0", "cpu.pc"
        self._unreached: Play | None = None  # the place to return to, if the replay crashed first
        self._host_keys: list[str] = []
        self._running: ExitStack | None = None  # one move of the debugger, over many frames

    @property
    def place_to_return_to(self) -> Play | None:
        play = self.recorder.play
        return self.pin or self._unreached or (play if play.keys.changes else None)

    def restart(self, playback: Playback) -> None:
        """Start from the beginning, with nothing recorded."""
        self._jump(playback, Play(RecordedKeys(), playback.start, playback.start))
        self.keyboard = Keyboard(self.debugger.machine)
        self.keyboard.hold(self._host_keys)
        self.is_paused, self.pin, self._unreached = False, None, None

    def return_in(self, playback: Playback) -> None:
        """Go to the same place in another build. If that is cancelled, nothing has changed."""
        assert self.place_to_return_to
        shift = playback.start - self.playback.start
        place = self.place_to_return_to.shifted(shift)
        was_at_breakpoint = isinstance(self.stopped_by, Hit) and not self.pin
        self._jump(playback, place)
        self.pin = self.pin and place
        self._unreached = place if self.stopped_by and not self.pin else None
        if was_at_breakpoint and not self.stopped_by:
            self._pause_and_move(lambda: self.debugger.step("frame"), stops_at_frames=True)
            if not self.stopped_by:
                self._back("frame")

    def run_frame(self) -> None:
        self.keyboard.start_frame()
        if self.keyboard.held != self.recorder.play.keys.held:
            self.interrupt()
        self._play_on()
        if not self._running:
            self._running = ExitStack()
            self._running.enter_context(self.debugger.moving())
        self._move(lambda: self.debugger.run(1), stops_at_frames=True)
        self.is_paused = self.stopped_by is not None
        if self.is_paused:
            self.interrupt()
            self._set_goal(None)

    def interrupt(self) -> None:
        """Call this before changing the machine between frames, so that a step back knows of it."""
        if self._running:
            self._running.close()
        self._running = None

    def handle(self, request: object) -> None:
        """Raises KitError if the request makes no sense."""
        self.interrupt()
        if not breakpoint_requests.handle(self.debugger, request):
            self._handle_own(request)
        if self.is_paused:
            self._set_goal(None)

    def _handle_own(self, request: object) -> None:
        debugger = self.debugger
        match request:
            case {"do": "keys", "held": [*codes]} if all(isinstance(each, str) for each in codes):
                self._host_keys = codes
                self.keyboard.hold(codes)
            case {"do": "pause"}:
                self.is_paused = True
            case {"do": "resume"}:
                self._resume()
            case {"do": "run to", "kind": str(kind), "text": str(text)}:
                self._set_goal(breakpoint_requests.add(debugger, kind, text, {}))
                self._resume()
            case {"do": "step", "unit": unit}:
                self._take_step(lambda: debugger.step(unit), checked_unit(unit) == "frame")
            case {"do": "over", "unit": unit}:
                self._take_step(lambda: debugger.step_over(unit))
            case {"do": "out"}:
                self._take_step(debugger.step_out)
            case {"do": "back", "unit": unit}:
                self._back(checked_unit(unit))
            case {"do": "run back"}:
                self._pause_and_move(debugger.run_back)
            case {"do": "back to write", "text": str(text)}:
                self._pause_and_move(lambda: debugger.back_to_write(text.strip()))
            case {"do": "assign", "target": str(target), "text": str(text)}:
                debugger.assign(target, text)
                self.is_edited = True
            case {"do": "poke", "offset": int(offset), "text": str(text)}:
                self._poke(offset, debugger.evaluate(text))
            case {"do": "go", "frame": int(frame), "clock": int() | None as clock}:
                self._go(frame, clock)
            case {"do": "pin"}:
                keys, frame, _ = self.recorder.play
                self.pin = Play(keys.up_to(frame), frame, frame)
            case {"do": "forget"}:
                self.pin = None
            case {"do": "stack", "shown": bool(shown)}:
                self.wants_stack = shown
            case {"do": "timeline", "shown": bool(shown)}:
                self.wants_timeline = shown
            case {"do": "mute", "channel": str(channel), "is_muted": bool(is_muted)}:
                self._mute(channel, is_muted)
            case {"do": "memory", "text": str(text)}:
                expressions.place(text.strip(), debugger.focus)
                self.memory_target = text.strip()
            case {"do": "code", "text": str(text)}:
                expressions.place(target := text.strip() or "cpu.pc", debugger.focus)
                self.code_target = target
            case _:
                raise UsageError("the live page has no such request")

    def _mute(self, channel: str, is_muted: bool) -> None:
        sound = audio.audio_of(self.debugger.machine.model)
        name = {sound.channels[audio.number_of(channel, sound)]}
        self.muted = self.muted | name if is_muted else self.muted - name

    def _poke(self, offset: int, value: int) -> None:
        """Change one of the bytes that the Memory panel shows."""
        machine = self.debugger.focus
        shown = expressions.place(self.memory_target, machine)
        place = Place.of(shown.addresses.start + offset, 1, shown.label)
        place.write(machine, bytes([checked_value(value, 0xFF, "a byte")]))
        self.is_edited = True

    def _resume(self) -> None:
        self.keyboard.skip_to_last()
        self.is_paused, self.stopped_by = False, None

    def _set_goal(self, goal: Breakpoint | None) -> None:
        if self.goal:
            self.debugger.remove(self.goal)
        self.goal = goal

    def _play_on(self) -> None:
        self.recorder.play_on(self.keyboard.held)
        self._unreached = None

    def _take_step(self, step: Move, stops_at_frames: bool = False) -> None:
        """After going back, steps are given the recorded keys, unless the user holds others."""
        self.keyboard.skip_to_last()
        play = self.recorder.play
        if self.keyboard.held or play.frame == play.end:
            self._play_on()
        self._pause_and_move(step, stops_at_frames)

    def _pause_and_move(self, move: Move, stops_at_frames: bool = False) -> None:
        self.is_paused = True
        self._move(move, stops_at_frames)

    def _back(self, unit: Unit) -> None:
        self._pause_and_move(lambda: self.debugger.back(unit))
        if unit == "frame":
            self.recorder.note_frame_start()

    def _go(self, frame: int, clock: int | None) -> None:
        """Go to the start of a frame, or to just before the instruction that ran at a clock."""
        if frame < self.playback.start:
            raise UsageError(
                f"cannot go back into the scene, which ends in frame {self.playback.start:,}"
            )
        self._jump(self.playback, self.recorder.play._replace(frame=frame), clock)
        if clock is not None and not self.stopped_by:
            self._back("instruction")
        self.is_paused = True

    def _jump(self, playback: Playback, play: Play, clock: int | None = None) -> None:
        """Replay on a new machine to the play's frame, or a clock in it, or an earlier crash."""
        self.interrupt()
        machine = playback.machine_before(
            play.keys, play.frame, FRAMES_TO_STEP_BACK, lambda at: self._on_progress(at, play.frame)
        )
        self.playback, self.recorder = playback, Recorder(machine, play.end)
        self.debugger.restart(machine)
        self.is_edited = False
        target = StepTarget(frame=play.frame)
        if clock is not None:
            target = StepTarget(clock, play.frame + 1)
        self._move(lambda: self.debugger.skip_to(target), stops_at_frames=clock is None)
        self.is_paused |= self.stopped_by is not None

    def _machine_before(self, frame: int, lead: int) -> Machine:
        return self.playback.machine_before(self.recorder.play.keys, frame, lead)

    def _move(self, move: Move, stops_at_frames: bool = False) -> None:
        machine, self.stopped_by = self.debugger.machine, None
        frame = machine.frame
        try:
            with checkpoints.checking(lambda: None):  # half a move would lose the user's place
                self.stopped_by = move()
        except RunError as error:
            self.stopped_by = error
        has_crashed = isinstance(self.stopped_by, RunError)
        self.recorder.note_progress(has_crashed)
        if stops_at_frames and machine.frame > frame and not has_crashed:
            self.recorder.note_frame_start()
