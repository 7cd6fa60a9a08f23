"""The video path: the CRTC addresses RAM, the ULA makes pixels of it and the monitor places them.

It sleeps, and catches up before anything that it depends on changes.
"""

from beamkit_emu.chips import crtc6845, monitor, via6522, video_ula
from beamkit_emu.chips.saa5050 import decoder
from beamkit_emu.clock import end_frame
from beamkit_emu.compiler import cold, hot
from beamkit_emu.events import Kind
from beamkit_emu.machines.bbc import bitmap, teletext, video_sleep
from beamkit_emu.machines.bbc.board import Board
from beamkit_emu.machines.bbc.fetching import TELETEXT_ADDRESSING, half_at
from beamkit_emu.tracing.log import log_hazard_of

ODD_FRAMES_OF_SET_UP = 3  # that a change of mode may make without being a hazard


@hot
def catch_up(m: Board) -> None:
    run(m)
    video_sleep.plan(m)


@cold
def run(m: Board) -> None:
    """Bring the video up to the clock, by whole lines where it can."""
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
    """Whether a whole plain line is already in the past, so that no write can have fallen in it."""
    characters = m.crtc.registers[crtc6845.HORIZONTAL_TOTAL] + 1
    is_over = m.video.clock + characters * video_ula.clocks_per_byte(m.ula) <= m.clock
    return is_over and crtc6845.starts_plain_line(m.crtc) and not bitmap.is_cursor_due(m)


@hot
def run_plain_line(m: Board) -> None:
    """Run a whole line as `run_characters` would, but stop only where an output changes."""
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
            m.monitor.unsynced_at = m.video.clock
            end_field(m)


@hot
def count_line(m: Board) -> None:
    """Count a line once, however many times a program restarts the CRTC between two syncs."""
    video = m.video
    if video.clock <= m.line_start:
        pass  # `video_sleep.count_lines_ahead` has seen to it
    elif m.crtc.first_line and video.after_vsync:
        m.line = 0
        video.after_vsync = False
    elif video.after_hsync or video.clock - m.line_start >= monitor.LINE_CLOCKS:
        m.line += 1
    else:
        return
    m.line_start = max(m.line_start, video.clock)
    video.after_hsync = False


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
    """Log frames of the wrong length if they keep coming. Any change of mode makes a few."""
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
            bitmap.draw_bytes(m, m.video.clock, until)
        if is_teletext or m.crtc.address & TELETEXT_ADDRESSING:
            teletext.feed(m, m.video.clock, until)
    elif is_teletext and m.video.clock < m.video.dots_end:
        teletext.drain(m, m.video.clock, until)
    if bitmap.is_cursor_due(m):
        bitmap.draw_cursor(m, m.video.clock, until)
    m.video.clock = until
