"""Mode 7, which bypasses the ULA's palette: a latch, the SAA5050, and three characters' delay.

The chip takes bytes whether or not the ULA has selected it, so the ULA can switch in mid-line.
"""

from beamkit_emu.arrays import item_at, set_item
from beamkit_emu.chips import crtc6845, monitor, video_ula
from beamkit_emu.chips.saa5050 import decoder
from beamkit_emu.compiler import cold, hot
from beamkit_emu.machines.bbc.board import DOTS_KEPT, Board
from beamkit_emu.machines.bbc.fetching import TELETEXT_ADDRESSING, look_for_cursor, screen_byte

DELAY = 6  # clocks from a byte's fetch to its dots


@hot
def lag(m: Board) -> int:
    """How many characters the display is behind the CRTC's address, which is one in mode 7."""
    return 1 if crtc6845.display_skew(m.crtc) and m.crtc.column else 0


@hot
def byte_ahead(m: Board, characters: int) -> int:
    return latched(m, m.crtc.address + characters - lag(m))


@hot
def latched(m: Board, address: int) -> int:
    """The latch is held clear unless the CRTC's address is one of teletext's."""
    return screen_byte(m, address) if address & TELETEXT_ADDRESSING else 0


@cold
def feed(m: Board, since: int, until: int) -> None:
    """Give the chip its bytes between two clocks. It runs at 1 MHz, whatever the CRTC does."""
    chip, video, slow = m.teletext, m.video, video_ula.clocks_per_byte(m.ula) - 1
    delay = DELAY - 2 * lag(m)
    if video.dots_end != since + delay:
        video.dots_start = since + delay
    video.dots_end = until + delay
    start = end = origin = 0
    if m.ula.control & video_ula.TELETEXT:
        look_for_cursor(m, since, until, lag(m))
        start, end, origin = monitor.expose(m.monitor, max(since, video.dots_start), until)
        show(m, start, min(end, since + delay), origin)
    address, (upper, lower) = m.crtc.address - lag(m), halves_shown(m)
    last, left, right = -1, 0, both_fields(chip, 1)
    if not since & 1:  # each byte is taken on an odd clock
        send(m, right, since + delay, start, end, origin)
    for clock in range(since | 1, until, 2):
        byte = latched(m, address + ((clock - since) >> slow))
        if byte != last or decoder.is_control_code(byte):  # otherwise it is the same cell again
            decoder.take(chip, byte, upper, lower)
            last, left, right = byte, both_fields(chip, 0), both_fields(chip, 1)
        send(m, left, clock + delay, start, end, origin)
        send(m, right, clock + delay + 1, start, end, origin)


@hot
def send(m: Board, dots: int, due: int, start: int, end: int, origin: int) -> None:
    """Queue a clock's pixels, and show them too if they are due in the span being drawn."""
    set_item(m.video.dots, due & (DOTS_KEPT - 1), dots)
    if start <= due < end:
        set_item(m.monitor.fields[m.monitor.drawing].cells, origin + due, dots)


@hot
def halves_shown(m: Board) -> tuple[int, int]:
    """Which half of a line each field shows: 0 and 1 with interlace, and otherwise the same one."""
    half = m.crtc.raster & 1
    return (0, 1) if crtc6845.video_is_interlaced(m.crtc) else (half, half)


@hot
def both_fields(chip: decoder.Teletext, half: int) -> int:
    upper = decoder.pixels(chip, chip.upper_dots, half)
    difference = upper ^ decoder.pixels(chip, chip.lower_dots, half)
    return upper | difference << monitor.OTHER_FIELD_SHIFT


@cold
def drain(m: Board, since: int, until: int) -> None:
    """Show what is still on its way when the CRTC's display has ended."""
    since, until = max(since, m.video.dots_start), min(until, m.video.dots_end)
    start, end, origin = monitor.expose(m.monitor, since, until)
    show(m, start, end, origin)


@hot
def show(m: Board, start: int, end: int, origin: int) -> None:
    cells = m.monitor.fields[m.monitor.drawing].cells
    for clock in range(start, end):
        set_item(cells, origin + clock, item_at(m.video.dots, clock & (DOTS_KEPT - 1)))
