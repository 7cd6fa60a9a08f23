"""Draws a line all at once as mode 3 ends, for the many lines in which no register changes.

This is exact because the CPU cannot reach VRAM in mode 3, and a write to a register calls
`timing.draw_up_to`, which hands the line to `pipeline` from its start.
"""

from beamkit_emu.arrays import item_at
from beamkit_emu.chips.dmg_ppu import fetcher
from beamkit_emu.chips.dmg_ppu.pipeline import FETCH_DOTS, OBJECT_MAY_START, window_delay
from beamkit_emu.chips.dmg_ppu.state import (
    BACKGROUND_MAP,
    OBJECT_MARGIN,
    OBJECTS_ON,
    WIDTH,
    WINDOW_MAP,
    WINDOW_MARGIN,
    WINDOW_ON,
    Ppu,
    clear,
    line_offset,
    object_x,
)
from beamkit_emu.chips.eight_pixels import put, take
from beamkit_emu.compiler import cold, hot
from beamkit_emu.state import Bytes

SHORTEST = 172


@hot
def window_left(ppu: Ppu) -> int:
    """The column at which the window starts, or the width if it does not show."""
    shows = ppu.window_reached and ppu.lcdc & WINDOW_ON
    return min(ppu.wx - WINDOW_MARGIN, WIDTH) if shows else WIDTH


@hot
def can_draw(ppu: Ppu) -> bool:
    """False if a window that is turned off would start on a tile's edge, which adds a pixel."""
    is_turned_off = (
        ppu.window_reached and not ppu.lcdc & WINDOW_ON and fetcher.has_window_faults(ppu)
    )
    return not (is_turned_off and (ppu.wx - WINDOW_MARGIN + ppu.scx) & 7 == 0)


@hot
def length(ppu: Ppu) -> int:
    """The dots of mode 3. The first object in a tile also waits for the next tile to be fetched."""
    fine, window = ppu.scx & 7, window_left(ppu)
    dots = SHORTEST + fine + (FETCH_DOTS + window_delay(ppu) if window < WIDTH else 0)
    last_tile = -1
    for index in range(ppu.object_count if fetcher.fetches_objects(ppu) else 0):
        x = object_x(ppu, index)
        if x < WIDTH + OBJECT_MARGIN:
            # Counted from the start of a tile. Those of the window are numbered apart.
            pixel = x + fine if x else 0
            if x - OBJECT_MARGIN >= window:
                pixel = 0x100 + x - OBJECT_MARGIN - window
            dots += FETCH_DOTS + (
                max(0, OBJECT_MAY_START - (pixel & 7)) if pixel >> 3 != last_tile else 0
            )
            last_tile = pixel >> 3
    return dots


@cold
def draw(ppu: Ppu) -> None:
    window = window_left(ppu)
    ppu.window_line += window < WIDTH
    if not ppu.is_unseen:
        paint(ppu, window)


@hot
def paint(ppu: Ppu, window: int) -> None:
    draw_layers(ppu, ppu.scx, window, ppu.layer_pixels)
    has_objects = ppu.object_count != 0 and ppu.lcdc & OBJECTS_ON != 0
    if has_objects:
        lay_objects(ppu)
    start = line_offset(ppu)
    for x in range(0, WIDTH, 8):
        covering = take(ppu.object_pixels, x + OBJECT_MARGIN) if has_objects else 0
        fetcher.show(ppu, start + x, take(ppu.layer_pixels, x + OBJECT_MARGIN), covering, 8)


@hot
def draw_layers(ppu: Ppu, scroll: int, window: int, out: Bytes) -> None:
    """Draw the background and the window in whole tiles, for which the margins have room."""
    if fetcher.hides_layers(ppu):
        clear(out)
        return
    row, window_row = ppu.line + ppu.scy, ppu.window_line
    for column in range((window + (scroll & 7) + 7) >> 3):
        inks = fetcher.tile_inks(ppu, BACKGROUND_MAP, row, (scroll >> 3) + column)
        put(out, OBJECT_MARGIN - (scroll & 7) + 8 * column, inks, 8)
    for column in range((WIDTH - window + 7) >> 3):
        inks = fetcher.tile_inks(ppu, WINDOW_MAP, window_row, column)
        put(out, OBJECT_MARGIN + window + 8 * column, inks, 8)


@cold
def lay_objects(ppu: Ppu) -> None:
    clear(ppu.object_pixels)
    for index in range(ppu.object_count):
        offset = item_at(ppu.objects, index)
        low = fetcher.read_object_plane(ppu, offset, 0)
        fetcher.lay_object(ppu, offset, low, fetcher.read_object_plane(ppu, offset, 1))
