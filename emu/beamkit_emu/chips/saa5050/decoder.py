"""The control codes. Each takes up a cell, and acts either at that cell or after it."""

from typing import cast

import numpy as np

from beamkit_emu.arrays import item_at
from beamkit_emu.chips.eight_pixels import ONES
from beamkit_emu.chips.saa5050.shapes import (
    CONTIGUOUS,
    HALF_LINES,
    LETTERS,
    SEPARATED,
    SHAPES,
    SPACE,
)
from beamkit_emu.compiler import cold, hot

WHITE = 7
FLASH, STEADY, NORMAL_HEIGHT, DOUBLE_HEIGHT = 8, 9, 12, 13
MOSAIC_COLOURS = 16  # added to a colour's code
CONCEAL, JOIN, SEPARATE = range(24, 27)
BLACK_BACKGROUND, NEW_BACKGROUND, HOLD, RELEASE = range(28, 32)
IS_MOSAIC = 0x20  # among mosaics, a code without this bit is still a capital letter

LINES = HALF_LINES // 2
FLASH_FIELDS, HIDDEN_FIELDS = 64, 16

# For each byte of dots, leftmost highest: a byte for each dot, leftmost lowest.
SPREAD = cast(list[int], np.unpackbits(np.arange(256, dtype=np.uint8)).view("<i8"))


class Teletext:
    fields: int
    line: int  # within a row of characters
    has_shown: bool  # anything on this line
    has_double_height: bool  # in this row
    is_lower_row: bool
    # What the control codes so far on this line have set.
    foreground: int
    background: int
    mosaics: bool
    separated: bool
    flashing: bool
    concealed: bool
    double_height: bool
    holding: bool
    held: int  # the shape of the last mosaic
    # The cell that is being shown: the dots of its line's two halves, and their colour.
    upper_dots: int
    lower_dots: int
    ink: int


@hot
def start_field(chip: Teletext) -> None:
    chip.fields += 1
    chip.line = 0
    chip.has_shown = chip.has_double_height = chip.is_lower_row = False
    start_line(chip)


@hot
def end_line(chip: Teletext) -> None:
    """The chip counts the lines that are displayed, whatever the CRTC takes a row to be."""
    if not chip.has_shown:
        return
    chip.has_shown = False
    chip.line += 1
    if chip.line == LINES:
        chip.line = 0
        chip.is_lower_row = chip.has_double_height and not chip.is_lower_row
        chip.has_double_height = False
    start_line(chip)


@hot
def start_line(chip: Teletext) -> None:
    chip.foreground, chip.background, chip.held = WHITE, 0, SPACE
    chip.mosaics = chip.separated = chip.flashing = chip.concealed = False
    chip.double_height = chip.holding = False
    chip.upper_dots = chip.lower_dots = 0


@hot
def is_control_code(byte: int) -> bool:
    return byte & 0x7F < SPACE


@hot
def take(chip: Teletext, byte: int, upper_half: int, lower_half: int) -> None:
    """Begin a cell. Each field shows one half, 0 or 1, of the line."""
    code = byte & 0x7F
    if is_control_code(byte):
        take_control_code(chip, code, upper_half, lower_half)
        return
    shape = code + LETTERS
    if chip.mosaics and code & IS_MOSAIC:
        shape = chip.held = code + (SEPARATED if chip.separated else CONTIGUOUS)
    show(chip, shape, upper_half, lower_half)


@cold
def take_control_code(chip: Teletext, code: int, upper_half: int, lower_half: int) -> None:
    act_at(chip, code)
    if not chip.holding:
        chip.held = SPACE  # unlike the broadcast standard's decoder, which keeps it
    show(chip, chip.held, upper_half, lower_half)
    act_after(chip, code)


@hot
def act_at(chip: Teletext, code: int) -> None:
    if code == STEADY:
        chip.flashing = False
    elif code == NORMAL_HEIGHT or code == DOUBLE_HEIGHT:
        if chip.double_height != (code == DOUBLE_HEIGHT):
            chip.held = SPACE
        chip.double_height = code == DOUBLE_HEIGHT
        chip.has_double_height |= chip.double_height
    elif code == CONCEAL:
        chip.concealed = True
    elif code == JOIN or code == SEPARATE:
        chip.separated = code == SEPARATE
    elif code == BLACK_BACKGROUND or code == NEW_BACKGROUND:
        chip.background = chip.foreground if code == NEW_BACKGROUND else 0
    elif code == HOLD:
        chip.holding = True


@hot
def act_after(chip: Teletext, code: int) -> None:
    """There is no code for black."""
    if 0 < code & ~MOSAIC_COLOURS <= WHITE:
        chip.foreground, chip.concealed = code & WHITE, False
        chip.mosaics = code > MOSAIC_COLOURS
        if not chip.mosaics:
            chip.held = SPACE
    elif code == FLASH:
        chip.flashing = True
    elif code == RELEASE:
        chip.holding = False


@hot
def show(chip: Teletext, shape: int, upper_half: int, lower_half: int) -> None:
    upper, lower = 2 * chip.line + upper_half, 2 * chip.line + lower_half
    if chip.double_height:
        upper = lower = chip.line + LINES * chip.is_lower_row
    is_off = chip.flashing and chip.fields % FLASH_FIELDS < HIDDEN_FIELDS
    if is_off or chip.concealed or (chip.is_lower_row and not chip.double_height):
        shape = SPACE
    chip.upper_dots = item_at(SHAPES, shape * HALF_LINES + upper)
    chip.lower_dots = item_at(SHAPES, shape * HALF_LINES + lower)
    chip.ink = chip.foreground


@hot
def pixels(chip: Teletext, dots: int, half: int) -> int:
    """The eight pixels of a cell's left (0) or right (1) half, a byte to each, leftmost lowest."""
    lit = item_at(SPREAD, dots >> (8 - 8 * half) & 0xFF)
    return chip.background * ONES ^ lit * (chip.ink ^ chip.background)


@hot
def is_blank(chip: Teletext, byte: int) -> bool:
    """Whether a cell is sure to be black, given that all those before it are."""
    code = byte & 0x7F
    is_empty = code == SPACE or (code < SPACE and code != NEW_BACKGROUND and chip.held == SPACE)
    return is_empty and not chip.background
