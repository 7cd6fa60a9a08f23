"""What the page may ask of the machine. It is all done through the debugger's own interface."""

from collections.abc import Callable
from contextlib import ExitStack

from beamkit_asm import checkpoints
from kit.analysis import audio
from kit.debugger import Breakpoint, Debugger, Hit
from kit.debugger.breakpoints import LineBreakpoint
from kit.debugger.stepping import StepTarget, Unit, checked_unit
from kit.errors import RunError, UsageError
from kit.firmware.recorded_keys import RecordedKeys
from kit.live.keyboard import Keyboard
from kit.live.playback import Playback
from kit.live.recorder import Play, Recorder
from kit.project import defines
from kit.source_map.labels import address_of

FRAMES_TO_STEP_BACK = (
    12  # that the debugger is given after a leap. It gets more when it needs them.
)

OnProgress = Callable[[int, int], None]  # given the frame that has been reached, and the goal


class Controls:
    def __init__(self, playback: Playback, on_progress: OnProgress = lambda *_: None) -> None:
        self.playback, self._on_progress = playback, on_progress
        machine = playback.machine_before(RecordedKeys(), playback.start)
        self.debugger, self.keyboard = Debugger(machine), Keyboard(machine)
        self.recorder = Recorder(machine, playback.start)
        self.is_paused = False
        self.stopped_by: Hit | RunError | None = None
        self.pin: Play | None = None
        self.wants_timeline = False
        self.muted: set[str] = set()
        self.memory_target: str | int = 0  # as it was asked for, so that a name follows its label
        self._unreached: Play | None = None  # since the new build crashed on the way there
        self._host_keys: list[str] = []
        self._running: ExitStack | None = None  # one move of the debugger, over many frames

    @property
    def place_to_return_to(self) -> Play | None:
        play = self.recorder.play
        return self.pin or self._unreached or (play if play.keys.changes else None)

    def restart(self, playback: Playback) -> None:
        """From the very start, with nothing recorded."""
        self._leap(playback, Play(RecordedKeys(), playback.start, playback.start))
        self.keyboard = Keyboard(self.debugger.machine)
        self.keyboard.hold(self._host_keys)
        self.is_paused, self.pin, self._unreached = False, None, None

    def return_in(self, playback: Playback) -> None:
        """Go to the same place in another build. If that is cancelled, nothing has changed."""
        assert self.place_to_return_to
        shift = playback.start - self.playback.start
        place = self.place_to_return_to.shifted(shift)
        was_at_breakpoint = isinstance(self.stopped_by, Hit) and not self.pin
        self._leap(playback, place)
        self.pin = self.pin and place
        self._unreached = place if self.stopped_by and not self.pin else None
        if was_at_breakpoint and not self.stopped_by:
            self._step("frame")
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

    def interrupt(self) -> None:
        """Call this before changing the machine between frames, so that a step back knows of it."""
        if self._running:
            self._running.close()
        self._running = None

    def handle(self, request: object) -> None:
        """Raises KitError if the request makes no sense."""
        self.interrupt()
        breakpoints = self.debugger.breakpoints
        match request:
            case {"do": "keys", "held": [*codes]} if all(isinstance(each, str) for each in codes):
                self._host_keys = codes
                self.keyboard.hold(codes)
            case {"do": "pause"}:
                self.is_paused = True
            case {"do": "resume"}:
                self.keyboard.skip_to_last()
                self.is_paused, self.stopped_by = False, None
            case {"do": "step", "unit": unit}:
                self._take_step(checked_unit(unit))
            case {"do": "back", "unit": unit}:
                self._back(checked_unit(unit))
            case {"do": "go", "frame": int(frame), "clock": int() | None as clock}:
                self._go(frame, clock)
            case {"do": "pin"}:
                keys, frame, _ = self.recorder.play
                self.pin = Play(keys.up_to(frame), frame, frame)
            case {"do": "forget"}:
                self.pin = None
            case {"do": "toggle", "file": str(file), "line": int(line)}:
                self._toggle(file, line)
            case {"do": "break", "kind": str(kind), "text": str(text)}:
                self._break(kind, text.strip())
            case {"do": "remove", "index": int(index)} if index in range(len(breakpoints)):
                self.debugger.remove(breakpoints[index])
            case {"do": "timeline", "shown": bool(shown)}:
                self.wants_timeline = shown
            case {"do": "mute", "channel": str(channel), "is_muted": bool(is_muted)}:
                self._mute(channel, is_muted)
            case {"do": "memory", "text": str(text)}:
                self._show_memory(_number_or_name(text.strip()))
            case _:
                raise UsageError("the live page has no such request")

    def _mute(self, channel: str, is_muted: bool) -> None:
        sound = audio.audio_of(self.debugger.machine.model)
        name = {sound.channels[audio.number_of(channel, sound)]}
        self.muted = self.muted | name if is_muted else self.muted - name

    def _show_memory(self, target: str | int) -> None:
        machine = self.debugger.focus.owner_of(target)
        address_of(target, machine.program, machine.model)
        self.memory_target = target

    def _play_on(self) -> None:
        self.recorder.play_on(self.keyboard.held)
        self._unreached = None

    def _take_step(self, unit: Unit) -> None:
        """After going back, steps are given the recorded keys, unless the user holds others."""
        self.keyboard.skip_to_last()
        play = self.recorder.play
        if self.keyboard.held or play.frame == play.end:
            self._play_on()
        self._step(unit)

    def _step(self, unit: Unit) -> None:
        self.is_paused = True
        self._move(lambda: self.debugger.step(unit), stops_at_frames=unit == "frame")

    def _back(self, unit: Unit) -> None:
        play, clock = self.recorder.play, self.debugger.machine.clock
        self.is_paused = True
        if self.debugger.earliest_frame > max(self.playback.start, play.frame - 2):
            self._leap(self.playback, play, clock)
        self._move(lambda: self.debugger.back(unit))
        if unit == "frame":
            self.recorder.note_frame_start()

    def _go(self, frame: int, clock: int | None) -> None:
        """To the start of a frame, or to just before the instruction that ran at a clock in it."""
        if frame < self.playback.start:
            raise UsageError(f"the scene ends in frame {self.playback.start:,}, after that")
        self._leap(self.playback, self.recorder.play._replace(frame=frame), clock)
        if clock is not None and not self.stopped_by:
            self._back("instruction")
        self.is_paused = True

    def _leap(self, playback: Playback, play: Play, clock: int | None = None) -> None:
        """To the play's frame, or on to a clock in it, unless the program crashes first."""
        self.interrupt()
        machine = playback.machine_before(
            play.keys, play.frame, FRAMES_TO_STEP_BACK, lambda at: self._on_progress(at, play.frame)
        )
        self.playback, self.recorder = playback, Recorder(machine, play.end)
        self.debugger.restart(machine)
        target = StepTarget(frame=play.frame)
        if clock is not None:
            target = StepTarget(clock, play.frame + 1)
        self._move(lambda: self.debugger.skip_to(target), stops_at_frames=clock is None)
        self.is_paused |= self.stopped_by is not None

    def _move(self, move: Callable[[], Hit | None], stops_at_frames: bool = False) -> None:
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

    def _toggle(self, file: str, line: int) -> None:
        added = self.debugger.break_at(f"{file}:{line}")
        if duplicates := self._duplicates_of(added):
            for each in added, *duplicates:
                self.debugger.remove(each)

    def _break(self, kind: str, text: str) -> None:
        if kind == "code":
            added = self.debugger.break_at(_number_or_name(text))
        elif kind == "write":
            added = self.debugger.break_on_write(_number_or_name(text))
        elif kind == "beam":
            added = self.debugger.break_on_beam(*_beam_position(text))
        else:
            raise UsageError("a breakpoint is on code, a write or the beam")
        if self._duplicates_of(added):
            self.debugger.remove(added)

    def _duplicates_of(self, added: Breakpoint) -> list[Breakpoint]:
        alike = (each for each in self.debugger.breakpoints if _identity(each) == _identity(added))
        return [each for each in alike if each is not added and not each.fault]


def _identity(breakpoint: Breakpoint) -> object:
    """Files in two folders may have one name."""
    if isinstance(breakpoint, LineBreakpoint):
        return breakpoint.source, breakpoint.line
    return str(breakpoint), breakpoint.processor


def _number_or_name(text: str) -> str | int:
    if not text:
        raise UsageError("give a name, or a number such as $FE20")
    value = defines.whole_number(text)
    return text if value is None else value


def _beam_position(text: str) -> list[int]:
    parts = [_number_or_name(each) for each in text.replace(",", " ").split()]
    numbers = [each for each in parts if isinstance(each, int)]
    if not 1 <= len(numbers) == len(parts) <= 2:
        raise UsageError("give a line, or a line and a clock, such as 100, 20")
    return numbers
