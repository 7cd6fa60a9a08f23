"""The Game Boy's picture, as Python sees it."""

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np

from beamkit_emu.chips.dmg_ppu import timing
from beamkit_emu.chips.dmg_ppu.state import HEIGHT, WIDTH
from beamkit_emu.machines.game_boy.board import Board, Unemulated
from beamkit_emu.model.video import Raster, Video
from beamkit_emu.state import Bytes

GREYS = np.array([[level] * 3 for level in (255, 170, 85, 0)], np.uint8)


class GameBoyVideo(Video[Board]):
    # The first pixel comes 12 clocks into mode 3, or later with scrolling, a window or objects.
    raster = Raster(timing.LAST_LINE + 1, timing.LINE_DOTS, top=0, left=92, pixels_per_clock=1)
    can_stop = True
    unemulated = (Unemulated.WINDOW_FAULTS,)
    rgb: ClassVar = GREYS  # for each value of a pixel

    def _renderer(self) -> Any:
        return self.state.ppu

    def pixels(self) -> Bytes:
        frames = np.asarray(self.state.ppu.shades).reshape(2, HEIGHT, WIDTH)
        shades: Bytes = frames[self.state.ppu.drawing ^ 1]
        return np.zeros_like(shades) if self.state.cpu.stopped else shades

    def rgb_tables(self) -> Sequence[Bytes]:
        return [self.rgb]
