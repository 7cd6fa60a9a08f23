"""Mode 7's way round the Video ULA's palette: a latch, the SAA5050, and three characters' delay.

The chip takes bytes whether or not the ULA has selected it, so the ULA can switch in mid-line.
"""

from beamkit_emu.arrays import item_at, set_item
from beamkit_emu.chips import crtc6845, monitor, video_ula
from beamkit_emu.chips.saa5050 import decoder
from beamkit_emu.compiler import cold, hot
from beamkit_emu.machines.bbc import pins
from beamkit_emu.machines.bbc.board import DOTS_KEPT, Board
from beamkit_emu.machines.bbc.fetching import TELETEXT_ADDRESSING, look_for_cursor, ram_address

DELAY = 6  # clocks from a byte's fetch to its dots


@hot
def lag(m: Board) -> int:
    """Mode 7 has the CRTC say that it is displaying one character after the fetch."""
    return 1 if crtc6845.display_skew(m.crtc) and m.crtc.column else 0


@hot
def byte_ahead(m: Board, characters: int) -> int:
    """The latch is held clear unless the CRTC's address is one of teletext's."""
    address = m.crtc.address + characters - lag(m)
    return pins.screen_byte(m, ram_address(m, address)) if address & TELETEXT_ADDRESSING else 0


@cold
def feed(m: Board, since: int, until: int) -> None:
    """The chip runs at 1 MHz, whatever the CRTC does."""
    chip, video, slow = m.teletext, m.video, video_ula.clocks_per_byte(m.ula) - 1
    delay = DELAY - 2 * lag(m)
    if video.dots_end != since + delay:
        video.dots_start = since + delay
    video.dots_end = until + delay
    start = end = origin = 0
    if m.ula.control & video_ula.TELETEXT:
        look_for_cursor(m, since, until, lag(m))
        start, end, origin = monitor.expose(m.monitor, max(since, video.dots_start), until)
    upper_half, lower_half = 0, 1
    if not crtc6845.video_is_interlaced(m.crtc):
        upper_half = lower_half = m.crtc.raster & 1
    for clock in range(since, until):
        half = (clock + 1) & 1
        if half == 0:
            decoder.take(chip, byte_ahead(m, (clock - since) >> slow), upper_half, lower_half)
        upper = decoder.pixels(chip, chip.upper_dots, half)
        difference = upper ^ decoder.pixels(chip, chip.lower_dots, half)
        both_fields = upper | difference << monitor.OTHER_FIELD_SHIFT
        set_item(video.dots, (clock + delay) & (DOTS_KEPT - 1), both_fields)
        if start <= clock < end:
            show(m, clock, origin)


@cold
def drain(m: Board, since: int, until: int) -> None:
    """Show what is still on its way when the CRTC's display has ended."""
    since, until = max(since, m.video.dots_start), min(until, m.video.dots_end)
    start, end, origin = monitor.expose(m.monitor, since, until)
    for clock in range(start, end):
        show(m, clock, origin)


@hot
def show(m: Board, clock: int, origin: int) -> None:
    cells = m.monitor.fields[m.monitor.drawing].cells
    set_item(cells, origin + clock, item_at(m.video.dots, clock & (DOTS_KEPT - 1)))
