"""The Game Boy Color's picture, as Python sees it."""

from typing import cast

import numpy as np

from beamkit_emu.chips.cgb_ppu import palettes
from beamkit_emu.chips.cgb_ppu.state import OBJECT_INKS, WHITE
from beamkit_emu.machines.game_boy.board import Board
from beamkit_emu.machines.game_boy.screen import GameBoyVideo
from beamkit_emu.state import Bytes


def _rgb_table() -> Bytes:
    """The RGB for each value of a pixel. Unwritten colours are as `power_on` leaves them."""
    colours = np.append(np.arange(palettes.UNWRITTEN), [WHITE] * OBJECT_INKS + [0] * OBJECT_INKS)
    channels = colours[:, None] >> [0, 5, 10] & 31
    return cast(Bytes, (channels << 3 | channels >> 2).astype(np.uint8))


RGB = _rgb_table()


class ColorVideo(GameBoyVideo):
    palette = RGB[: palettes.UNWRITTEN]
    rgb = RGB

    def __init__(self, state: Board) -> None:
        super().__init__(state)
        self.vram = np.asarray(state.ppu.vram)


def ink_name(ink: int) -> str:
    return f"{'OBJ' if ink >= OBJECT_INKS else 'BG'}{ink >> 2 & 7}.{ink & 3}"
