"""The X16's picture, as Python sees it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from beamkit_emu.chips.vera import registers
from beamkit_emu.chips.vera.state import HEIGHT, LINE_CLOCKS, LINES, PALETTE, WIDTH
from beamkit_emu.machines.x16.board import Board, Unemulated
from beamkit_emu.model.video import Raster, Video
from beamkit_emu.state import Bytes

_RGB = (17 * (np.arange(0x1000)[:, None] >> [8, 4, 0] & 15)).astype(np.uint8)


class VeraVideo(Video[Board]):
    raster = Raster(LINES, LINE_CLOCKS, top=0, left=0, pixels_per_clock=25 / 8)
    unemulated = (Unemulated.CROWDED_SPRITES,)

    def __init__(self, state: Board) -> None:
        super().__init__(state)
        self.vram: Bytes = np.asarray(self.state.vera.vram)

    def write_vram(self, start: int, data: bytes) -> None:
        """As a data port would, so the palette follows."""
        plain = max(0, min(len(data), PALETTE - start))
        self.vram[start : start + plain] = memoryview(data)[:plain]
        np.asarray(self.state.vera.watches)[start : start + plain] = 0
        for address, value in enumerate(data[plain:], start + plain):
            registers.store(self.state.vera, address % len(self.vram), value)

    def _renderer(self) -> Any:
        return self.state.vera

    @property
    def pixels_needed_at(self) -> int:
        return self.state.vera.layer_changed_at or super().pixels_needed_at

    def frame_buffers(self) -> Bytes:
        return np.asarray(self.state.vera.pixels).view(np.uint8)

    def pixels(self) -> Bytes:
        frames = np.asarray(self.state.vera.pixels).reshape(2, HEIGHT, WIDTH)
        pixels: Bytes = frames[self.state.vera.drawing ^ 1]
        return pixels

    def pixel_size(self) -> tuple[int, int]:
        detail = self.state.vera.details[self.state.vera.drawing ^ 1]
        return 1 if detail.is_fine_across else 2, 1 if detail.is_fine_down else 2

    def rgb_tables(self) -> Sequence[Bytes]:
        return [_RGB]
