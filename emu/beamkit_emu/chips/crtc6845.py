"""The Hitachi HD6845S CRT controller: counters that walk the screen and raise the syncs.

The chip only ever compares a counter with a register for equality, which is why registers can be
changed in mid-frame. A character is `compare` at its start and `advance` at its end. Between the
few columns where a comparison can hit, `steady_characters` lets a caller take many at once. A
*plain* line can be taken whole.

Not emulated: the light pen.
"""

from typing import Annotated

import numpy as np

from beamkit_emu.arrays import byte_at
from beamkit_emu.compiler import hot

HORIZONTAL_TOTAL, HORIZONTAL_DISPLAYED, HSYNC_POSITION, SYNC_WIDTHS = range(4)
VERTICAL_TOTAL, VERTICAL_ADJUST, VERTICAL_DISPLAYED, VSYNC_POSITION = range(4, 8)
INTERLACE_AND_SKEW, LAST_RASTER, CURSOR_START, CURSOR_END = range(8, 12)
START_HIGH, START_LOW, CURSOR_HIGH, CURSOR_LOW, LIGHT_PEN_HIGH, LIGHT_PEN_LOW = range(12, 18)

# The bits that each writable register has.
WIDTHS = np.frombuffer(bytes.fromhex("FF FF FF FF 7F 1F 7F 7F F3 1F 7F 1F 3F FF 3F FF"), np.uint8)

FRAME_TIMING = 0b11_1011_0001  # a bit for each register that a frame's length depends on
INTERLACED_SYNC = 0x01
INTERLACED_VIDEO = 0x03
SKEW_OFF = 3  # in place of a delay, this turns the output off
ADDRESS_MASK = 0x3FFF


class Crtc:
    selected: int
    registers: Annotated[list[int], 32]
    column: int
    raster: int  # the scan line within a row of characters
    row: int
    address: int
    row_address: int
    next_row_address: int
    horizontal_display: bool
    vertical_display: bool
    first_line: bool
    vsync: bool
    vsync_lines: int
    vsync_done: bool  # a row starts vsync at most once
    fields: int  # counted where the display ends, so interlace stops if it never does
    rows_done: bool  # the frame's last row has ended, or ends with this line
    was_on_column_1: bool
    adjust_lines: int
    adjusting: bool
    last_line: bool
    in_extra_line: bool
    was_strobed: bool


@hot
def read(crtc: Crtc) -> int:
    return crtc.registers[crtc.selected] if crtc.selected >= START_HIGH else 0


@hot
def write(crtc: Crtc, value: int) -> None:
    if crtc.selected < LIGHT_PEN_HIGH:
        crtc.registers[crtc.selected] = value & byte_at(WIDTHS, crtc.selected)


@hot
def strobe_light_pen(crtc: Crtc) -> None:
    crtc.registers[LIGHT_PEN_HIGH] = (crtc.address & ADDRESS_MASK) >> 8
    crtc.registers[LIGHT_PEN_LOW] = crtc.address & 0xFF
    crtc.was_strobed = True


@hot
def display_skew(crtc: Crtc) -> int:
    return crtc.registers[INTERLACE_AND_SKEW] >> 4 & 3


@hot
def cursor_skew(crtc: Crtc) -> int:
    return crtc.registers[INTERLACE_AND_SKEW] >> 6


@hot
def in_late_field(crtc: Crtc) -> bool:
    """In every other interlaced field, vsync is half a line late and the frame a line longer."""
    return crtc.registers[INTERLACE_AND_SKEW] & crtc.fields & INTERLACED_SYNC != 0


@hot
def video_is_interlaced(crtc: Crtc) -> bool:
    return crtc.registers[INTERLACE_AND_SKEW] & INTERLACED_VIDEO == INTERLACED_VIDEO


@hot
def raster_address(crtc: Crtc) -> int:
    return crtc.raster | crtc.fields & 1 if video_is_interlaced(crtc) else crtc.raster


@hot
def on_last_raster(crtc: Crtc) -> bool:
    ignored = 1 if video_is_interlaced(crtc) else 0
    return crtc.raster | ignored == crtc.registers[LAST_RASTER] | ignored


@hot
def horizontally_displayed(crtc: Crtc) -> bool:
    """A line's last character is never displayed."""
    column = crtc.column - display_skew(crtc)
    if column == crtc.registers[HORIZONTAL_DISPLAYED]:
        return False
    return crtc.column != crtc.registers[HORIZONTAL_TOTAL] and (
        column == 0 or crtc.horizontal_display
    )


@hot
def displaying(crtc: Crtc) -> bool:
    return crtc.vertical_display and display_skew(crtc) != SKEW_OFF and horizontally_displayed(crtc)


@hot
def hsync_characters(crtc: Crtc) -> int:
    """The width of the pulse that starts on this character, or 0."""
    starts = crtc.column == crtc.registers[HSYNC_POSITION]
    return crtc.registers[SYNC_WIDTHS] & 0x0F if starts else 0


@hot
def vsync_wants_to_change(crtc: Crtc) -> bool:
    if crtc.vsync:
        return crtc.vsync_lines & 0x0F == crtc.registers[SYNC_WIDTHS] >> 4 and crtc.vsync_lines > 0
    return crtc.row == crtc.registers[VSYNC_POSITION] and not crtc.vsync_done


@hot
def cursor_distance(crtc: Crtc) -> int:
    """How many characters ahead the cursor is, or -1 if it does not show on this line."""
    start = crtc.registers[CURSOR_START]
    blink = start >> 5  # steady, off, every 16 fields, every 32
    if blink == 1 or (blink > 1 and crtc.fields & 2 << blink) or cursor_skew(crtc) == SKEW_OFF:
        return -1
    if not start & 0x1F <= raster_address(crtc) <= crtc.registers[CURSOR_END]:
        return -1
    cursor = crtc.registers[CURSOR_HIGH] << 8 | crtc.registers[CURSOR_LOW]
    return (cursor - crtc.address) & ADDRESS_MASK


@hot
def characters_to(crtc: Crtc, column: int) -> int:
    return ((column - crtc.column - 1) & 0xFF) + 1


@hot
def characters_left_in_line(crtc: Crtc) -> int:
    return characters_to(crtc, crtc.registers[HORIZONTAL_TOTAL] + 1)


@hot
def has_overrun(crtc: Crtc) -> bool:
    """Whether the column counter may have missed the end of the display, or of the line."""
    is_past_display = crtc.horizontal_display and crtc.column >= display_end(crtc)
    has_wrapped = (crtc.address - crtc.row_address) & ADDRESS_MASK != crtc.column
    return is_past_display or has_wrapped or crtc.column > crtc.registers[HORIZONTAL_TOTAL]


@hot
def characters_to_vsync(crtc: Crtc) -> int:
    """How many characters until vsync changes, given that `vsync_wants_to_change`."""
    middle = crtc.registers[HORIZONTAL_TOTAL] >> 1
    return (middle - crtc.column) & 0xFF if in_late_field(crtc) else 0


@hot
def steady_characters(crtc: Crtc) -> int:
    """How many characters, from this one, pass before another comparison can hit."""
    total = crtc.registers[HORIZONTAL_TOTAL]
    if crtc.column < 3 or crtc.column == total:
        return 1
    count = min(characters_to(crtc, total), characters_to(crtc, 0))
    count = min(count, characters_to(crtc, crtc.registers[HSYNC_POSITION]))
    count = min(count, characters_to(crtc, crtc.registers[HORIZONTAL_DISPLAYED]))
    count = min(count, characters_to(crtc, display_end(crtc)))
    return min(count, characters_to(crtc, total >> 1)) if vsync_wants_to_change(crtc) else count


@hot
def compare_vsync(crtc: Crtc) -> bool:
    """Call this between any two characters. True if the vsync output has changed."""
    if not vsync_wants_to_change(crtc):
        return False
    if in_late_field(crtc) and crtc.column != crtc.registers[HORIZONTAL_TOTAL] >> 1:
        return False
    crtc.vsync = not crtc.vsync
    crtc.vsync_done |= crtc.vsync
    crtc.vsync_lines = 0
    return True


@hot
def compare(crtc: Crtc) -> None:
    crtc.horizontal_display = horizontally_displayed(crtc)
    if crtc.column == crtc.registers[HORIZONTAL_DISPLAYED]:
        crtc.next_row_address = crtc.address
    # The end of the frame is settled early in its last line, in two steps on successive
    # characters. Later writes cannot undo it, and a line that is too short puts it off.
    if crtc.was_on_column_1:
        compare_adjustment(crtc)
    crtc.was_on_column_1 = crtc.column == 1
    if crtc.column == 1:
        compare_total_rows(crtc)


@hot
def compare_total_rows(crtc: Crtc) -> None:
    if crtc.row == crtc.registers[VERTICAL_TOTAL] and on_last_raster(crtc):
        crtc.rows_done = True


@hot
def compare_adjustment(crtc: Crtc) -> None:
    if crtc.rows_done:
        crtc.last_line |= crtc.adjust_lines == crtc.registers[VERTICAL_ADJUST]
        crtc.adjust_lines = (crtc.adjust_lines + 1) & 0x1F


@hot
def display_end(crtc: Crtc) -> int:
    return crtc.registers[HORIZONTAL_DISPLAYED] + display_skew(crtc)


@hot
def starts_plain_line(crtc: Crtc) -> bool:
    """Whether a *plain* line starts here: any display precedes hsync, and vsync is steady."""
    total = crtc.registers[HORIZONTAL_TOTAL]
    is_fresh = crtc.column == 0 and not crtc.horizontal_display and total > 0
    is_in_order = min(display_end(crtc), total) <= crtc.registers[HSYNC_POSITION]
    return is_fresh and is_in_order and not vsync_wants_to_change(crtc)


@hot
def compare_plain_line(crtc: Crtc) -> None:
    """Do all that `compare` would along a plain line, if no register is written meanwhile."""
    total, displayed = crtc.registers[HORIZONTAL_TOTAL], crtc.registers[HORIZONTAL_DISPLAYED]
    if displayed <= total:
        crtc.next_row_address = (crtc.address + displayed) & ADDRESS_MASK
    if crtc.was_on_column_1:
        compare_adjustment(crtc)
    compare_total_rows(crtc)
    crtc.was_on_column_1 = total == 1
    if total > 1:
        compare_adjustment(crtc)


@hot
def rasters_from(crtc: Crtc, raster: int) -> int:
    """How many more lines a row has after one."""
    shift = 1 if video_is_interlaced(crtc) else 0
    return (((crtc.registers[LAST_RASTER] | shift) - (raster | shift)) & 0x1F) >> shift


@hot
def steady_lines(crtc: Crtc, most_rows: int) -> int:
    """At least how many lines after this one start with no change in vsync and no new frame."""
    if crtc.vsync or crtc.rows_done:
        return 0
    to_vsync = (crtc.registers[VSYNC_POSITION] - crtc.row - 1) & 0x7F
    rows = min(most_rows, min(to_vsync, (crtc.registers[VERTICAL_TOTAL] - crtc.row) & 0x7F))
    return rasters_from(crtc, crtc.raster) + rows * (rasters_from(crtc, 0) + 1)


@hot
def skip(crtc: Crtc, characters: int) -> None:
    crtc.column = (crtc.column + characters) & 0xFF
    crtc.address = (crtc.address + characters) & ADDRESS_MASK


@hot
def advance(crtc: Crtc) -> bool:
    """End a character. True if that ended the line."""
    ends_line = crtc.column == crtc.registers[HORIZONTAL_TOTAL]
    if ends_line:
        end_line(crtc)
    else:
        skip(crtc, 1)
    return ends_line


@hot
def compare_rows_displayed(crtc: Crtc) -> None:
    """This comparison is made all along a line, except on the first, which always shows."""
    hit = crtc.row == crtc.registers[VERTICAL_DISPLAYED] and not crtc.first_line
    if hit and crtc.vertical_display:
        crtc.vertical_display = False
        crtc.fields += 1


@hot
def end_line(crtc: Crtc) -> None:
    crtc.column = 0
    crtc.first_line = False
    crtc.vsync_lines += 1
    if crtc.last_line and (crtc.in_extra_line or not in_late_field(crtc)):
        start_frame(crtc)
    else:
        next_raster(crtc)
    crtc.in_extra_line = crtc.last_line
    crtc.adjusting = crtc.adjust_lines > 0
    crtc.address = crtc.row_address
    compare_rows_displayed(crtc)


@hot
def next_raster(crtc: Crtc) -> None:
    """In the adjustment lines after the last row, the raster counts on and the row stays."""
    if on_last_raster(crtc):
        crtc.row_address = crtc.next_row_address
    if on_last_raster(crtc) and not crtc.adjusting:
        crtc.raster = 0
        crtc.row = (crtc.row + 1) & 0x7F
        crtc.vsync_done = False
    else:
        crtc.raster = (crtc.raster + (2 if video_is_interlaced(crtc) else 1)) & 0x1F


@hot
def start_frame(crtc: Crtc) -> None:
    crtc.row = crtc.raster = crtc.adjust_lines = 0
    crtc.rows_done = crtc.last_line = crtc.vsync_done = False
    crtc.first_line = crtc.vertical_display = True
    crtc.row_address = crtc.registers[START_HIGH] << 8 | crtc.registers[START_LOW]
    crtc.next_row_address = crtc.row_address
