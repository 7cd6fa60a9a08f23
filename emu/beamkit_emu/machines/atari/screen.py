"""The 800XL's picture, as Python sees it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from beamkit_emu.chips.antic.state import FIRST_LINE, LINE_CYCLES
from beamkit_emu.chips.gtia.palette import palette
from beamkit_emu.chips.gtia.state import HEIGHT, LEFT, WIDTH
from beamkit_emu.machines.atari.board import Board, Unemulated
from beamkit_emu.model.video import Raster, Video
from beamkit_emu.state import Bytes

SHOWN = slice(2 * (0x2C - LEFT), 2 * (0xD4 - LEFT))  # what a television shows of a line


class PalVideo(Video[Board]):
    raster = Raster(312, LINE_CYCLES, FIRST_LINE, 0x2C / 2, pixels_per_clock=4)
    pixel_aspect = 7.375 / 7.094  # the rate of square pixels over GTIA's, in MHz
    unemulated = (Unemulated.ABNORMAL_DMA,)
    is_pal = True

    def __init__(self, state: Board) -> None:
        super().__init__(state)
        self.palette: Bytes = palette(self.is_pal)

    def colours(self) -> Bytes:
        """The last whole frame as GTIA's colour values, from one horizontal blank to the next."""
        rows = np.asarray(self.state.gtia.pixels).reshape(-1, WIDTH)
        return rows[(self.state.gtia.drawing ^ 1) * (HEIGHT + 1) :][:HEIGHT]

    def _renderer(self) -> Any:
        return self.state.gtia

    def pixels(self) -> Bytes:
        return self.colours()[:, SHOWN]

    def rgb_tables(self) -> Sequence[Bytes]:
        return [self.palette]


class NtscVideo(PalVideo):
    raster = PalVideo.raster._replace(lines=262)
    pixel_aspect = 6.136 / 7.159
    is_pal = False
