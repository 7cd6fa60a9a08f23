"""The video path: the CRTC addresses RAM, the ULA makes pixels of it and the monitor places them.

It sleeps for up to a line, and catches up before anything that it depends on changes.
"""

import numpy as np

from emu.arrays import byte_at, item_at, set_item
from emu.chips import crtc6845, monitor, via6522, video_ula
from emu.compiler import cold, hot
from emu.machines.bbc.board import RAM_END, SCREEN_SIZE_SHIFT, Board
from emu.system import end_frame

# Where a screen that runs off the top of RAM starts again, in pages, by the latch's two size bits.
WRAP_PAGES = np.array([0x40, 0x60, 0x30, 0x58], np.uint8)
TELETEXT_ADDRESSING = 0x2000
BLANK_RASTERS = 0x08  # this raster address line makes the gaps between the rows of modes 3 and 6


@hot
def ram_address(m: Board, crtc_address: int) -> int:
    if crtc_address & TELETEXT_ADDRESSING:
        return (0x7C00 if crtc_address & 0x800 else 0x3C00) | crtc_address & 0x3FF
    address = crtc_address << 3 | crtc6845.raster_address(m.crtc) & 7
    if address & RAM_END:
        address += byte_at(WRAP_PAGES, m.latch >> SCREEN_SIZE_SHIFT & 3) << 8
    return address & (RAM_END - 1)


@hot
def between_characters(m: Board) -> bool:
    """At 1 MHz, characters start on even clocks."""
    return m.video.clock & (video_ula.clocks_per_byte(m.ula) - 1) == 0


@cold
def catch_up(m: Board) -> None:
    video = m.video
    while True:
        if video.in_character and between_characters(m):
            end_character(m)
        if video.clock >= m.clock:
            break
        if between_characters(m):
            run_characters(m)
        else:
            draw(m, video.clock + 1)
    plan(m)


@hot
def run_characters(m: Board) -> None:
    """Begin a character, and run on through those after it on which the CRTC only counts."""
    crtc, video = m.crtc, m.video
    was_in_vsync = crtc.vsync
    crtc6845.compare(crtc)
    if crtc.vsync != was_in_vsync:
        change_vsync(m)
    width = video_ula.clocks_per_byte(m.ula)
    if crtc6845.hsync_characters(crtc):
        monitor.hsync(m.monitor, video.clock, crtc6845.hsync_characters(crtc) * width)
    start = video.clock
    end = min(m.clock, start + crtc6845.steady_characters(crtc) * width)
    video.in_character = True
    draw(m, end)
    crtc6845.skip(crtc, (end - start - 1) >> (width - 1))


@hot
def end_character(m: Board) -> None:
    m.video.in_character = False
    if not crtc6845.advance(m.crtc):
        return
    m.line_start = m.video.clock
    m.line += 1
    # A program may restart the CRTC's frame many times in a field. Only the first is line 0.
    if m.crtc.first_line and m.video.after_vsync:
        m.line = 0
        m.video.after_vsync = False
    if m.video.clock - m.monitor.field_start >= monitor.LONGEST_FIELD:
        end_field(m)


@cold
def change_vsync(m: Board) -> None:
    via6522.signal_ca1(m.system_via, m.crtc.vsync)
    if m.crtc.vsync and m.video.clock - m.monitor.field_start >= monitor.SHORTEST_FIELD:
        end_field(m)


@hot
def end_field(m: Board) -> None:
    m.video.after_vsync = True
    monitor.fly_back(m.monitor, m.video.clock)
    end_frame(m)


@hot
def draw(m: Board, until: int) -> None:
    if crtc6845.displaying(m.crtc):
        draw_bytes(m, m.video.clock, until)
    if m.video.clock < m.video.cursor_start + 2 * video_ula.CURSOR_CHARACTERS:
        draw_cursor(m, m.video.clock, until)
    m.video.clock = until


@cold
def draw_bytes(m: Board, since: int, until: int) -> None:
    crtc, video = m.crtc, m.video
    slow = video_ula.clocks_per_byte(m.ula) - 1
    cursor = crtc6845.cursor_distance(crtc)
    if cursor >= 0 and since & slow == 0 and cursor << slow < until - since:
        video.cursor_start = since + ((cursor + crtc6845.cursor_skew(crtc)) << slow)
    start, end, origin = monitor.expose(m.monitor, since, until)
    if crtc6845.raster_address(crtc) & BLANK_RASTERS:
        return
    cells = m.monitor.fields[m.monitor.drawing].cells
    byte = video.byte
    for clock in range(start, end):
        if clock & slow == 0:
            byte = byte_at(m.memory, ram_address(m, crtc.address + ((clock - since) >> slow)))
        set_item(cells, origin + clock, video_ula.pixels(m.ula, byte, clock & slow))
    video.byte = byte


@cold
def draw_cursor(m: Board, since: int, until: int) -> None:
    if m.ula.control & video_ula.TELETEXT:
        return
    width = video_ula.clocks_per_byte(m.ula)
    first = m.video.cursor_start
    cells = m.monitor.fields[m.monitor.drawing].cells
    for clock in range(max(since, first), min(until, first + width * video_ula.CURSOR_CHARACTERS)):
        if video_ula.cursor_covers(m.ula, (clock - first) // width):
            start, end, origin = monitor.expose(m.monitor, clock, clock + 1)
            if start < end:
                set_item(cells, origin + clock, item_at(cells, origin + clock) ^ video_ula.INVERSE)


@cold
def plan(m: Board) -> None:
    """Work out how long the video can sleep, and which writes to RAM must wake it."""
    crtc, video = m.crtc, m.video
    width = video_ula.clocks_per_byte(m.ula)
    characters = crtc6845.characters_left_in_line(crtc)
    video.due = video.clock + characters * width - (video.clock & (width - 1))
    if crtc6845.vsync_wants_to_change(crtc):
        video.due = video.clock + 1
    first, last = ram_address(m, crtc.address), ram_address(m, crtc.address + characters)
    if not crtc.vertical_display:
        video.fetch_start, video.fetch_end = 0, 0
    elif last - first == 8 * characters:
        video.fetch_start, video.fetch_end = first, last
    else:  # the line wraps
        video.fetch_start, video.fetch_end = 0, RAM_END
