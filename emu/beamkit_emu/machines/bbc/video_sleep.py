"""Works out how long the video may sleep.

The CPU can see the video only through vsync, so with nothing to draw it sleeps until vsync can
change. While it draws, it sleeps for at most a row of characters, and a write to that row's RAM
wakes it first. Either way, it catches up before a write to one of its registers.
"""

from beamkit_emu.chips import crtc6845, monitor, video_ula
from beamkit_emu.compiler import cold, hot
from beamkit_emu.machines.bbc.board import RAM_END, Board
from beamkit_emu.machines.bbc.fetching import half_at, ram_address, stride
from beamkit_emu.machines.page_table import NOWHERE, write_index
from beamkit_emu.state import NEVER

MOST_ROWS = 128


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
    """The clock after some more characters. A change of speed may have cut the last one short."""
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


@hot
def is_ahead_of_beam(m: Board, place: int) -> bool:
    """Whether the video may yet fetch an index of `memory`.

    To be safe, every bank counts as shown.
    """
    return m.video.fetch_start <= place & (RAM_END - 1) < m.video.fetch_end


@hot
def fast_write_index(m: Board, address: int) -> int:
    """As `write_index`, but also negative if the video must catch up before the write."""
    place = write_index(m, address)
    return NOWHERE if is_ahead_of_beam(m, place) else place


@hot
def count_lines_ahead(m: Board) -> None:
    """Bring the line's number up to date without waking the video, while all lines are alike."""
    if m.line_start + m.video.line_clocks <= m.clock < m.video.due:
        lines = (m.clock - m.line_start) // m.video.line_clocks
        m.line += lines
        m.line_start += lines * m.video.line_clocks
