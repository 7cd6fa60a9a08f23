"""Modes 0 to 6 on their way through the Video ULA to the monitor, and the cursor of any mode."""

from beamkit_emu.arrays import byte_at, item_at, set_item
from beamkit_emu.chips import crtc6845, monitor, video_ula
from beamkit_emu.compiler import cold, hot
from beamkit_emu.machines.bbc import pins
from beamkit_emu.machines.bbc.board import Board
from beamkit_emu.machines.bbc.fetching import (
    BLANK_RASTERS,
    RUN,
    half_at,
    look_for_cursor,
    ram_address,
    stride,
)


@cold
def draw_bytes(m: Board, since: int, until: int) -> None:
    crtc, video = m.crtc, m.video
    slow = video_ula.clocks_per_byte(m.ula) - 1
    look_for_cursor(m, since, until, 0)
    start, end, origin = monitor.expose(m.monitor, since, until)
    if crtc6845.raster_address(crtc) & BLANK_RASTERS or start >= end:
        return
    if half_at(m, start):
        cells = m.monitor.fields[m.monitor.drawing].cells
        set_item(cells, origin + start, video_ula.pixels(m.ula, video.byte, 1))
        start += 1
    while start < end:
        address = crtc.address + ((start - since) >> slow)
        stop = min(end, start + ((RUN - address % RUN) << slow))
        draw_run(m, address, origin + start, origin + stop)
        start = stop


@hot
def draw_run(m: Board, address: int, cell: int, end: int) -> None:
    """Draw consecutive characters that do not wrap round in RAM."""
    cells, slow = m.monitor.fields[m.monitor.drawing].cells, video_ula.clocks_per_byte(m.ula) - 1
    place, step, byte = pins.screen_offset(m) + ram_address(m, address), stride(address), 0
    while cell < end:
        byte = byte_at(m.memory, place)
        set_item(cells, cell, video_ula.pixels(m.ula, byte, 0))
        if slow and cell + 1 < end:
            set_item(cells, cell + 1, video_ula.pixels(m.ula, byte, 1))
        cell, place = cell + 1 + slow, place + step
    m.video.byte = byte


@hot
def is_cursor_due(m: Board) -> bool:
    return m.video.clock < m.video.cursor_start + 2 * video_ula.CURSOR_CHARACTERS


@cold
def draw_cursor(m: Board, since: int, until: int) -> None:
    width = video_ula.clocks_per_byte(m.ula)
    first = m.video.cursor_start
    cells = m.monitor.fields[m.monitor.drawing].cells
    for clock in range(max(since, first), min(until, first + width * video_ula.CURSOR_CHARACTERS)):
        if video_ula.cursor_covers(m.ula, (clock - first) // width):
            start, end, origin = monitor.expose(m.monitor, clock, clock + 1)
            if start < end:
                set_item(cells, origin + clock, item_at(cells, origin + clock) ^ video_ula.INVERSE)
