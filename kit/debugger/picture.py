"""The frame that is being drawn.

A copy of the machine runs on to the frame's end. Whatever lies behind the beam there is what the
machine has already drawn, however lazily its video chip is emulated.
"""

from contextlib import suppress
from typing import Any

import numpy as np

from beamkit_emu.events import Logging
from beamkit_emu.model import Model
from beamkit_emu.state import NEVER, Bytes
from kit.debugger.stepping import video_of
from kit.errors import RunError
from kit.firmware import run_loop
from kit.firmware.base import Firmware
from kit.machine.machine import Machine

DIMMING = 3  # the last frame's brightness is divided by this


def beam_on_screen(machine: Machine) -> tuple[int, int]:
    """The beam's (x, y) in pixels. In blanking it is beyond the right or the bottom."""
    video = video_of(machine.model)
    raster, placement = video.raster, video.placement()
    line, clock = machine.beam
    width = raster.line_clocks * raster.pixels_per_clock
    lines, x = divmod(placement.x + (clock - raster.left) * raster.pixels_per_clock, width)
    rows = placement.rows_per_line
    return int(x), (placement.y + (line + int(lines) - raster.top) * rows) % (raster.lines * rows)


def is_between_frames(beam: tuple[int, int], screen: Bytes, rows_per_line: int) -> bool:
    """Whether the beam is in vertical blanking, which begins where the last line ends."""
    (x, y), (height, width, _) = beam, screen.shape
    return bool(y + rows_per_line * (x >= width) >= height)


def partial_frame(machine: Machine) -> Bytes:
    """The frame so far, over the last one, dimmed. In vertical blanking nothing is dimmed."""
    video = video_of(machine.model)
    raster, rows = video.raster, video.placement().rows_per_line
    copy = at_end_of_frame(machine.model, machine.firmware)
    last, new = video.screen(), video_of(copy).screen()
    x, y = beam_on_screen(machine)
    if is_between_frames((x, y), last, rows) or last.shape != new.shape:
        is_ending = 2 * (copy.state.clock - machine.clock) < raster.lines * raster.line_clocks
        return new if is_ending else last
    picture = (last // DIMMING).astype(np.uint8)
    picture[:y], picture[y : y + rows, :x] = new[:y], new[y : y + rows, :x]
    return picture


def at_end_of_frame(original: Model[Any], firmware: Firmware) -> Model[Any]:
    model, frame = firmware.machine(), original.state.frame
    firmware.restore(model, original.save())
    with suppress(RunError):
        run_loop.run(model, firmware, NEVER, frame + 1)
    # After a crash the beam goes on, while the CPU does whatever it finds there.
    model.state.trace.has_program = False
    raster = video_of(model).raster
    for _ in range(2 * raster.lines * raster.line_clocks):
        if model.state.frame > frame:
            break
        model.advance(NEVER, frame + 1, Logging.OFF)
    return model
