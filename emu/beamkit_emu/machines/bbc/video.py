"""The video path: the CRTC addresses RAM, the ULA makes pixels of it and the monitor places them.

It sleeps until vsync may change, or while it draws for a row of characters at most. It catches up
before anything that it depends on changes.
"""

from beamkit_emu.arrays import byte_at, item_at, set_item
from beamkit_emu.chips import crtc6845, monitor, via6522, video_ula
from beamkit_emu.chips.saa5050 import decoder
from beamkit_emu.clock import end_frame
from beamkit_emu.compiler import cold, hot
from beamkit_emu.events import Kind
from beamkit_emu.machines.bbc import pins, teletext
from beamkit_emu.machines.bbc.board import RAM_END, Board
from beamkit_emu.machines.bbc.fetching import (
    RUN,
    TELETEXT_ADDRESSING,
    half_at,
    look_for_cursor,
    ram_address,
    stride,
)
from beamkit_emu.machines.page_table import NOWHERE, place_to_write
from beamkit_emu.state import NEVER
from beamkit_emu.tracing.log import log_hazard_of

ODD_FRAMES_OF_SET_UP = 3
MOST_ROWS = 128
BLANK_RASTERS = 0x08  # this raster address line makes the gaps between the rows of modes 3 and 6


@hot
def is_ahead_of_beam(m: Board, place: int) -> bool:
    """Of a place in `memory`. Each bank counts as the RAM that is shown, to be on the safe side."""
    return m.video.fetch_start <= place & (RAM_END - 1) < m.video.fetch_end


@hot
def place_out_of_sight(m: Board, address: int) -> int:
    """As `place_to_write`, but negative too if the video must catch up first."""
    place = place_to_write(m, address)
    return NOWHERE if is_ahead_of_beam(m, place) else place


@hot
def catch_up(m: Board) -> None:
    run(m)
    plan(m)


@cold
def run(m: Board) -> None:
    video = m.video
    while True:
        between_characters = half_at(m, video.clock) == 0
        if between_characters:
            if video.in_character:
                end_character(m)
            if crtc6845.compare_vsync(m.crtc):
                change_vsync(m)
        if video.clock >= m.clock:
            break
        if not between_characters:
            draw(m, video.clock + 1)
        elif has_plain_line(m):
            run_plain_line(m)
        else:
            run_characters(m)


@hot
def has_plain_line(m: Board) -> bool:
    characters = m.crtc.registers[crtc6845.HORIZONTAL_TOTAL] + 1
    is_over = m.video.clock + characters * video_ula.clocks_per_byte(m.ula) <= m.clock
    return is_over and crtc6845.starts_plain_line(m.crtc) and not is_cursor_due(m)


@hot
def run_plain_line(m: Board) -> None:
    """The same as `run_characters` all along it, but with no comparison that cannot hit."""
    crtc = m.crtc
    total = crtc.registers[crtc6845.HORIZONTAL_TOTAL]
    crtc6845.compare_plain_line(crtc)
    run_to_column(m, min(crtc6845.display_skew(crtc), total))
    run_to_column(m, min(crtc6845.display_end(crtc), total))
    if crtc.registers[crtc6845.HSYNC_POSITION] <= total:
        run_to_column(m, crtc.registers[crtc6845.HSYNC_POSITION])
        compare_hsync(m)
    run_to_column(m, total + 1)
    crtc.column = total
    m.video.in_character = True


@hot
def run_to_column(m: Board, column: int) -> None:
    characters = column - m.crtc.column
    if characters > 0:
        draw(m, m.video.clock + characters * video_ula.clocks_per_byte(m.ula))
        crtc6845.skip(m.crtc, characters)


@hot
def compare_hsync(m: Board) -> None:
    characters = crtc6845.hsync_characters(m.crtc)
    if characters:
        monitor.hsync(m.monitor, m.video.clock, characters * video_ula.clocks_per_byte(m.ula))
        m.video.after_hsync = True


@hot
def run_characters(m: Board) -> None:
    """Begin a character, and run on through those after it on which the CRTC only counts."""
    crtc, video = m.crtc, m.video
    crtc6845.compare(crtc)
    compare_hsync(m)
    start, width = video.clock, video_ula.clocks_per_byte(m.ula)
    end = min(m.clock, start + crtc6845.steady_characters(crtc) * width)
    video.in_character = True
    draw(m, end)
    crtc6845.skip(crtc, (end - start - 1) >> (width - 1))


@hot
def end_character(m: Board) -> None:
    m.video.in_character = False
    if crtc6845.advance(m.crtc):
        decoder.end_line(m.teletext)
        count_line(m)
        if m.video.clock - m.monitor.field_start >= monitor.LONGEST_FIELD:
            end_field(m)


@hot
def count_line(m: Board) -> None:
    """A program may restart the CRTC's line or frame many times between syncs. One counts."""
    video = m.video
    if video.clock <= m.line_start:
        pass  # `count_lines_ahead` has seen to it
    elif m.crtc.first_line and video.after_vsync:
        m.line = 0
        video.after_vsync = False
    elif video.after_hsync or video.clock - m.line_start >= monitor.LINE_CLOCKS:
        m.line += 1
    else:
        return
    m.line_start = max(m.line_start, video.clock)
    video.after_hsync = False


@hot
def count_lines_ahead(m: Board) -> None:
    """Bring the line's number up to date, without waking."""
    if m.line_start + m.video.line_clocks <= m.clock < m.video.due:
        lines = (m.clock - m.line_start) // m.video.line_clocks
        m.line += lines
        m.line_start += lines * m.video.line_clocks


@cold
def change_vsync(m: Board) -> None:
    via6522.signal_ca1(m.system_via, m.crtc.vsync, m.video.clock)
    if m.crtc.vsync:
        decoder.start_field(m.teletext)
    if m.crtc.vsync and m.video.clock - m.monitor.field_start >= monitor.SHORTEST_FIELD:
        end_field(m)


@hot
def end_field(m: Board) -> None:
    check_length(m, m.video.clock - m.monitor.field_start)
    m.video.after_vsync = True
    monitor.fly_back(m.monitor, m.video.clock)
    end_frame(m)


@hot
def check_length(m: Board, clocks: int) -> None:
    """Any change of mode makes an odd frame or two, so only those that keep coming are hazards."""
    video, lines = m.video, (clocks + monitor.LINE_CLOCKS // 2) // monitor.LINE_CLOCKS
    if not monitor.SHORTEST_LOCKED <= clocks <= monitor.LONGEST_LOCKED:
        is_soon = 0 <= m.frame - video.last_odd_frame <= monitor.FIELDS_PER_SECOND
        goes_on = is_soon and video.timed_by == video.last_culprit
        video.odd_frames = video.odd_frames + 1 if goes_on else 1
        video.last_odd_frame, video.last_culprit = m.frame, video.timed_by
        if video.odd_frames > ODD_FRAMES_OF_SET_UP:
            log_hazard_of(m, video.timed_by, Kind.ODD_FRAME, 0, clocks, lines)


@hot
def draw(m: Board, until: int) -> None:
    is_teletext = m.ula.control & video_ula.TELETEXT
    if m.monitor.is_unseen:
        m.teletext.has_shown |= crtc6845.displaying(m.crtc)
    elif crtc6845.displaying(m.crtc):
        m.teletext.has_shown = True
        if not is_teletext:
            draw_bytes(m, m.video.clock, until)
        if is_teletext or m.crtc.address & TELETEXT_ADDRESSING:
            teletext.feed(m, m.video.clock, until)
    elif is_teletext and m.video.clock < m.video.dots_end:
        teletext.drain(m, m.video.clock, until)
    if is_cursor_due(m):
        draw_cursor(m, m.video.clock, until)
    m.video.clock = until


@hot
def is_cursor_due(m: Board) -> bool:
    return m.video.clock < m.video.cursor_start + 2 * video_ula.CURSOR_CHARACTERS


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
    cells, slow = m.monitor.fields[m.monitor.drawing].cells, video_ula.clocks_per_byte(m.ula) - 1
    place, step, byte = pins.screen_offset(m) + ram_address(m, address), stride(address), 0
    while cell < end:
        byte = byte_at(m.memory, place)
        set_item(cells, cell, video_ula.pixels(m.ula, byte, 0))
        if slow and cell + 1 < end:
            set_item(cells, cell + 1, video_ula.pixels(m.ula, byte, 1))
        cell, place = cell + 1 + slow, place + step
    m.video.byte = byte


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


@cold
def plan(m: Board) -> None:
    """Work out how long the video can sleep, and which writes to RAM must wake it."""
    crtc, video = m.crtc, m.video
    is_fetching = crtc.vertical_display and not m.monitor.is_unseen
    video.line_due = after_characters(m, crtc6845.characters_left_in_line(crtc))
    lines = crtc6845.steady_lines(crtc, 0 if is_fetching else MOST_ROWS)
    line_clocks = (crtc.registers[crtc6845.HORIZONTAL_TOTAL] + 1) * video_ula.clocks_per_byte(m.ula)
    flies_back = max(video.line_due, m.monitor.field_start + monitor.LONGEST_FIELD)
    video.due = min(video.line_due + lines * line_clocks, flies_back)
    is_regular = monitor.LINE_CLOCKS <= line_clocks == video.line_due - m.line_start
    video.line_clocks = line_clocks if is_regular else NEVER
    if crtc6845.vsync_wants_to_change(crtc):
        at_vsync = after_characters(m, crtc6845.characters_to_vsync(crtc))
        video.due = min(video.line_due, max(at_vsync, video.clock + 1))
        video.line_due, video.line_clocks = video.clock + 1, NEVER
    video.fetch_start, video.fetch_end = row_in_ram(m) if is_fetching else (0, 0)


@hot
def after_characters(m: Board, characters: int) -> int:
    """A change of clock may have cut short the last character, or put off the next."""
    half, width = half_at(m, m.video.clock), video_ula.clocks_per_byte(m.ula)
    return m.video.clock + (characters + half - m.video.in_character) * width - half


@hot
def row_in_ram(m: Board) -> tuple[int, int]:
    """A span that holds all that the CRTC may yet fetch for its row of characters."""
    if crtc6845.has_overrun(m.crtc):
        return 0, RAM_END
    start, characters = m.crtc.row_address, crtc6845.display_end(m.crtc)
    first, last = ram_address(m, start), ram_address(m, start + characters)
    if last - first == characters * stride(start):
        return first & ~7, last | 7
    return min(first, last - 8 * characters) & ~7, RAM_END  # the row wraps
