"""The Model B's parts, and the signals between them that hold state."""

from enum import IntEnum
from typing import Annotated

from beamkit_emu.chips.bbc_keyboard import Keyboard
from beamkit_emu.chips.crtc6845 import Crtc
from beamkit_emu.chips.monitor import Monitor
from beamkit_emu.chips.saa5050.decoder import Teletext
from beamkit_emu.chips.sn76489 import Sn76489
from beamkit_emu.chips.via6522 import Via
from beamkit_emu.chips.video_ula import VideoUla
from beamkit_emu.machines.sideways import Sideways

RAM_END = 0x8000
OS_ROM = 0xC000

# Outputs of the addressable latch (IC32), which the System VIA's port B sets one at a time.
SOUND_DISABLED = 0x01
KEYBOARD_SCANS_ITSELF = 0x08
SCREEN_SIZE_SHIFT = 4

DOTS_KEPT = 8  # clocks of teletext pixels that can be on their way at once


class Unemulated(IntEnum):
    SERIAL, DISC, ANALOGUE, ADD_ON, VIA_MODES, LIGHT_PEN, CLOCK = range(7)


class Video:
    clock: int  # the picture has been drawn up to this clock
    due: int  # vsync cannot change before this clock
    line_due: int  # the line's number cannot change before this clock
    line_clocks: int  # the length of each line until `due`, or NEVER unless they are all alike
    in_character: bool  # the CRTC has begun a character and not ended it
    byte: int  # that character's screen byte
    cursor_start: int
    after_hsync: bool
    after_vsync: bool  # the CRTC's next frame holds line 0
    timed_by: int  # the last instruction to change the frame's timing
    odd_frames: int  # how many in a row have had the wrong length, or nearly in a row
    last_odd_frame: int
    last_culprit: int  # what `timed_by` was for the last of those
    # A write to this part of RAM could change what is shown before `due`.
    fetch_start: int
    fetch_end: int
    # The teletext chip's pixels on their way to the ULA, by the low bits of the clock they show on.
    dots: Annotated[list[int], DOTS_KEPT]
    dots_start: int
    dots_end: int


class Board(Sideways):
    video: Video
    crtc: Crtc
    ula: VideoUla
    teletext: Teletext
    system_via: Via
    user_via: Via
    latch: int
    sound: Sn76489
    other_requests: int  # the bits of `System.requests` that neither VIA uses
    keyboard: Keyboard
    keyboard_due: int
    keyboard_line: bool  # the level at CA2, while the CPU does the scanning
    monitor: Monitor
