"""Setting VERA up for text: the screen modes and the character sets."""

from typing import NamedTuple

from beamkit_emu.chips.vera import palette
from beamkit_emu.chips.vera.registers import CTRL, DISPLAY, IEN, LAYERS
from beamkit_emu.chips.vera.state import (
    BORDER,
    LAYER_0_ON,
    LAYER_1_ON,
    PALETTE,
    PROGRESSIVE,
    SPRITES,
    UNSCALED,
    VRAM_SIZE,
    VSYNC,
    X_SCALE,
)
from kit.firmware.x16 import characters
from kit.firmware.x16.graphics import canvas
from kit.firmware.x16.screen import TEXT, Screen
from kit.firmware.x16.video import LIMITS

CHARACTERS = 0x1F000
LAYER_1 = LAYERS + 7
TEXT_CONFIG, VGA = 0x60, 0x01
BITMAP_MODE = 0x80
WHITE_ON_BLUE, LIGHT_BLUE_ON_CLEAR = 0x61, 0x0E
SET_NUMBER = 0x0F  # the bits of `characters` that hold it


class Mode(NamedTuple):
    columns: int
    rows: int
    wide: int  # how many times it is magnified
    tall: int


MODES = {
    0: Mode(80, 60, 1, 1),
    1: Mode(80, 30, 1, 2),
    2: Mode(40, 60, 2, 1),
    3: Mode(40, 30, 2, 2),
    4: Mode(40, 15, 2, 4),
    5: Mode(20, 30, 4, 2),
    6: Mode(20, 15, 4, 4),
    7: Mode(22, 23, 2, 2),
    8: Mode(64, 50, 1, 1),
    9: Mode(64, 25, 1, 2),
    10: Mode(32, 50, 2, 1),
    11: Mode(32, 25, 2, 2),
    BITMAP_MODE: Mode(40, 30, 2, 2),
}


def reset(screen: Screen) -> None:
    """As CINT does. Layer 0's registers stay as they are."""
    video, workspace = screen.video, screen.workspace
    video[CTRL], video[IEN] = 0, VSYNC
    workspace["characters"] = workspace["cursor_is_drawn"] = 0
    workspace["cursor_is_off"], workspace["colour"], workspace["screen_mode"] = 1, WHITE_ON_BLUE, 0
    choose_characters(screen, characters.UPPER_CASE)
    video.write(PALETTE, palette.DEFAULT)
    video.write(SPRITES, bytes(VRAM_SIZE - SPRITES))
    video.set_from(LAYER_1, TEXT_CONFIG, TEXT >> 9, CHARACTERS >> 9, 0, 0, 0, 0)
    video[DISPLAY], video[DISPLAY + BORDER] = VGA | LAYER_1_ON, 0
    set_mode(screen, 0)


def choose_characters(screen: Screen, number: int) -> None:
    screen.video.write(CHARACTERS, characters.shapes_of(number))
    screen.workspace["characters"] = screen.workspace["characters"] & ~SET_NUMBER | number


def set_mode(screen: Screen, number: int) -> None:
    """Layer 1, the sprites and the output stay as they are, and the colour between text modes."""
    video, workspace, mode = screen.video, screen.workspace, MODES[number]
    left, top = 80 - mode.columns * mode.wide, 120 - 2 * mode.rows * mode.tall
    video.set_from(DISPLAY + X_SCALE, UNSCALED // mode.wide, UNSCALED // mode.tall)
    video[CTRL] = LIMITS
    video.set_from(DISPLAY, left, 160 - left, top, 240 - top)
    video[CTRL] = 0
    video[DISPLAY] = video[DISPLAY] & ~(LAYER_0_ON | PROGRESSIVE) | PROGRESSIVE * (mode.tall > 1)
    if number == BITMAP_MODE:
        canvas.reset(workspace)
    if (number ^ workspace["screen_mode"]) & BITMAP_MODE:
        workspace["colour"] = LIGHT_BLUE_ON_CLEAR if number == BITMAP_MODE else WHITE_ON_BLUE
    workspace["screen_mode"] = number
    screen.resize(mode.columns, mode.rows)
