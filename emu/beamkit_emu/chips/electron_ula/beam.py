"""The counters that walk the screen, and the two interrupts that they raise."""

import numpy as np

from beamkit_emu.arrays import byte_at
from beamkit_emu.chips.electron_ula.state import (
    DISPLAY_END,
    GRAPHICS_LINES,
    HSYNC,
    LINE_CLOCKS,
    TEXT_LINES,
    Ula,
    is_text,
    mode,
)
from beamkit_emu.compiler import hot

BASE_PAGES = np.array([0x30, 0x30, 0x30, 0x40, 0x58, 0x58, 0x60], np.uint8)
SHORT_FIELD_LINES = 312


@hot
def raise_flag(ula: Ula, flag: int) -> None:
    ula.repeated |= ula.flags & flag
    ula.flags |= flag


@hot
def wrapped(ula: Ula, address: int) -> int:
    """Off the top of RAM, or in its lowest 2 KiB, the screen goes on from its mode's base."""
    return address if address & 0x7800 else byte_at(BASE_PAGES, mode(ula)) << 8 | address & 0x7FF


@hot
def next_event(ula: Ula) -> int:
    in_line = ula.line_start + (LINE_CLOCKS if ula.after_hsync else HSYNC)
    return min(in_line, ula.tick_at, ula.vsync_at)


@hot
def last_line(ula: Ula) -> int:
    return (TEXT_LINES if is_text(ula) else GRAPHICS_LINES) - 1


@hot
def next_field_event(ula: Ula) -> int:
    """A clock before which no flag is raised, and no field or picture starts."""
    if ula.line <= last_line(ula):
        in_field = (last_line(ula) - ula.line) * LINE_CLOCKS + HSYNC
    else:
        in_field = (SHORT_FIELD_LINES - ula.line) * LINE_CLOCKS
    in_field = max(ula.line_start + in_field, next_event(ula))
    return min(in_field, min(ula.tick_at, ula.vsync_at))


@hot
def row_end(ula: Ula) -> int:
    """A clock before which no other row of characters is fetched in this field."""
    return ula.line_start + (max(7 - ula.raster, 0) + ula.after_hsync) * LINE_CLOCKS + HSYNC


@hot
def hsync(ula: Ula) -> None:
    if ula.line == last_line(ula):
        raise_flag(ula, DISPLAY_END)
    if not is_text(ula):
        ula.raster &= 7
    if ula.raster == (9 if is_text(ula) else 7):
        ula.raster, ula.row_address = 0, ula.address & ~0x3F
    else:
        ula.raster += 1
    ula.address, ula.after_hsync = ula.row_address, True


@hot
def next_line(ula: Ula) -> None:
    ula.line_start += LINE_CLOCKS
    ula.line += 1
    ula.after_hsync, ula.drawn = False, 0
    if ula.line == SHORT_FIELD_LINES + ula.is_long_field:
        ula.line, ula.raster, ula.is_long_field = 0, 0, not ula.is_long_field
        ula.address = ula.row_address = wrapped(ula, ula.screen_start)
