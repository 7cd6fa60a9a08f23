"""A PAL monitor: it places pixels by the syncs alone, as a real one does.

Time is in 2 MHz clocks, and the picture is stored a clock (eight pixels, an int64) at a time. Each
field is a picture of its own: the half-line offset between interlaced fields is not shown.

A pixel's low three bits are its colour. A source that knows what the other field has just below it,
as teletext does, gives the difference in the next three, and `screen` then shows both.
"""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from beamkit_emu.compiler import cold, hot

LINE_CLOCKS = 128
PIXELS_PER_CLOCK = 8

# The part of the raster that is inside the bezel.
COLUMNS = 96
ROWS = 288
LEFT_EDGE = 18  # clocks after the middle of hsync
TOP_EDGE = 20  # lines after vsync
USUAL_LEFT, USUAL_TOP = 8, 16  # of a picture in the middle

# The vertical oscillator ignores a sync that comes too soon, and flies back if none comes.
SHORTEST_FIELD = 32 * LINE_CLOCKS
LONGEST_FIELD = 384 * LINE_CLOCKS
SHORTEST_LOCKED, LONGEST_LOCKED = 312 * LINE_CLOCKS - 4, 313 * LINE_CLOCKS + 4
FIELDS_PER_SECOND = 50
PIXEL_ASPECT = 14.75 / 16  # PAL's pixels are square at 14.75 MHz

OTHER_FIELD_SHIFT = 3
RGB = np.array([[255 * (pixel >> gun & 1) for gun in range(3)] for pixel in range(64)], np.uint8)
OTHER_FIELD_RGB = RGB[[pixel ^ pixel >> OTHER_FIELD_SHIFT for pixel in range(64)]]


class Field:
    cells: Annotated[list[int], ROWS * COLUMNS]
    # The box round all that was drawn.
    top: int
    bottom: int
    left: int
    right: int


class Monitor:
    field_start: int
    unsynced_at: int  # the last clock at which it flew back with no sync, or 0
    left_edge: int  # the clock at which the beam crosses it
    row: int
    is_unseen: bool
    drawing: int  # which of the fields; the other is the last whole one
    fields: Annotated[list[Field], 2]


@hot
def hsync(monitor: Monitor, now: int, width: int) -> None:
    monitor.left_edge = now + width // 2 + LEFT_EDGE
    # Rounding puts the lines of both interlaced fields, which are half a line apart, on one row.
    monitor.row = (now - monitor.field_start + LINE_CLOCKS // 2) // LINE_CLOCKS - TOP_EDGE


@cold
def fly_back(monitor: Monitor, now: int) -> None:
    monitor.field_start = now
    monitor.row = -TOP_EDGE
    monitor.drawing ^= 1
    field = monitor.fields[monitor.drawing]
    for index in range(field.top * COLUMNS, field.bottom * COLUMNS):
        field.cells[np.uint64(index)] = 0
    field.top, field.bottom, field.left, field.right = ROWS, 0, COLUMNS, 0


@hot
def expose(monitor: Monitor, start: int, end: int) -> tuple[int, int, int]:
    """Clip a span of clocks to the screen.

    Gives its ends, and what to add to a clock to get its cell.
    """
    start = max(start, monitor.left_edge)
    is_on_screen = 0 <= monitor.row < ROWS and not monitor.is_unseen
    end = min(end, monitor.left_edge + COLUMNS) if is_on_screen else start
    if start < end:
        field = monitor.fields[monitor.drawing]
        field.top, field.bottom = min(field.top, monitor.row), max(field.bottom, monitor.row + 1)
        field.left = min(field.left, start - monitor.left_edge)
        field.right = max(field.right, end - monitor.left_edge)
    return start, end, monitor.row * COLUMNS - monitor.left_edge


def pixels(monitor: Monitor) -> NDArray[np.uint8]:
    """The colour values of the last whole field. This is not a copy."""
    return np.asarray(monitor.fields[monitor.drawing ^ 1].cells).view(np.uint8).reshape(ROWS, -1)


def _coloured(values: NDArray[np.uint8], rgb: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Look up RGB.

    The table is padded, since numpy takes four bytes several times as fast as three.
    """
    padded = np.pad(rgb, [(0, 0), (0, 1)]).take(values, axis=0)
    return np.dstack([padded[:, :, gun] for gun in range(3)])


def screen(monitor: Monitor) -> NDArray[np.uint8]:
    """The last whole field, with each line doubled to give nearly square pixels."""
    values = pixels(monitor)
    picture = _coloured(values, RGB).repeat(2, axis=0)
    if values.max() >> OTHER_FIELD_SHIFT:
        picture[1::2] = _coloured(values, OTHER_FIELD_RGB)
    return picture


def display_corner(monitor: Monitor) -> tuple[int, int]:
    """Where `display` starts in `screen`, across and down. With nothing drawn, the usual place."""
    field = monitor.fields[monitor.drawing ^ 1]
    left, top = (field.left, field.top) if field.top < field.bottom else (USUAL_LEFT, USUAL_TOP)
    return left * PIXELS_PER_CLOCK, 2 * top


def display(monitor: Monitor) -> NDArray[np.uint8]:
    """Only what was drawn in the last whole field, with a row for each line."""
    field = monitor.fields[monitor.drawing ^ 1]
    left, right = field.left * PIXELS_PER_CLOCK, field.right * PIXELS_PER_CLOCK
    return _coloured(pixels(monitor)[field.top : field.bottom, left:right], RGB)
