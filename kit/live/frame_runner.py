"""Runs the live machine for a frame, and gives the page its sound, its picture and its state."""

import time

from kit.live.latest_messages import PICTURE, LatestMessages
from kit.live.messages.machine import state_message
from kit.live.pictures import Picture, Pixels, colours_message, pixels_of
from kit.live.play.controls import Controls
from kit.live.sound_stream import SoundStream

MOST_LAG = 0.25  # seconds. Time that is lost beyond this is not made up.
PICTURE_WHEN_LATE = 3  # while frames are late, only one picture in this many is sent
FRAMES_PER_STATE = 12  # between readings of the registers, while it runs


class FrameRunner:
    def __init__(self, messages: LatestMessages) -> None:
        self._messages = messages
        self.sound = SoundStream()
        self.due = 0.0  # when the next frame is, by `time.monotonic`
        self._frames = 0
        self._video_type: type | None = None  # whose colours the page has
        self._pixels: Pixels | None = None  # the last

    def run(self, number: int, controls: Controls) -> bool:
        """Run one frame of build `number`. True if the page was also sent the machine's state."""
        model, now = controls.debugger.machine.model, time.monotonic()
        start = model.state.clock
        with self.sound.playing(model, controls.muted):
            controls.run_frame()
        self._frames += 1
        self.due = self.due if now - self.due < MOST_LAG else now
        self.due += (model.state.clock - start) / model.clocks_per_second
        # A picture that is left out is hardly seen, but sound that comes late is heard.
        is_late = time.monotonic() > self.due and self._frames % PICTURE_WHEN_LATE
        if not (controls.is_paused or is_late):
            self._show_picture(number, controls)
        if is_state_due := controls.is_paused or not self._frames % FRAMES_PER_STATE:
            self.show_state(number, controls)
        return is_state_due

    def show_state(self, number: int, controls: Controls) -> None:
        if controls.is_paused:
            self._show_picture(number, controls)
        self._messages.post("state", state_message(number, controls))

    def _show_picture(self, number: int, controls: Controls) -> None:
        machine = controls.debugger.machine
        if not (video := machine.model.video):
            return
        if type(video) is not self._video_type:
            self._video_type, self._pixels = type(video), None
            self._messages.post("colours", colours_message(video.rgb_tables()))
        if controls.is_paused:
            self._pixels = pixels_of(controls.debugger.screen, self._pixels)
        else:
            self._pixels = pixels_of(video.pixels(), self._pixels, *video.pixel_size())
        self._messages.post(PICTURE, Picture(number, machine.frame, self._pixels))
