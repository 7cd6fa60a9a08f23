"""Which byte of RAM the CRTC's counters address, and at which clock."""

import numpy as np

from beamkit_emu.arrays import byte_at
from beamkit_emu.chips import crtc6845, video_ula
from beamkit_emu.compiler import hot
from beamkit_emu.machines.bbc import pins
from beamkit_emu.machines.bbc.board import RAM_END, SCREEN_SIZE_SHIFT, Board

# Where a screen that runs off the top of RAM starts again, in pages, by the latch's two size bits.
WRAP_PAGES = np.array([0x40, 0x60, 0x30, 0x58], np.uint8)
TELETEXT_ADDRESSING = 0x2000
RUN = 0x100  # RAM wraps only where the CRTC's address is a multiple of this
BLANK_RASTERS = 0x08  # this raster address line makes the gaps between the rows of modes 3 and 6


@hot
def ram_address(m: Board, crtc_address: int) -> int:
    if crtc_address & TELETEXT_ADDRESSING:
        return pins.teletext_page(m, crtc_address) | crtc_address & 0x3FF
    address = crtc_address << 3 | crtc6845.raster_address(m.crtc) & 7
    if address & RAM_END:
        address += byte_at(WRAP_PAGES, m.latch >> SCREEN_SIZE_SHIFT & 3) << 8
    return address & (RAM_END - 1)


@hot
def stride(crtc_address: int) -> int:
    """The distance in RAM between two characters, within a `RUN` of the CRTC's addresses."""
    return 1 if crtc_address & TELETEXT_ADDRESSING else 8


@hot
def screen_byte(m: Board, crtc_address: int) -> int:
    return byte_at(m.memory, pins.screen_offset(m) + ram_address(m, crtc_address))


@hot
def half_at(m: Board, clock: int) -> int:
    """Which clock of a character this is. At 1 MHz, one starts half way through a VIA cycle."""
    return (clock + 1) & (video_ula.clocks_per_byte(m.ula) - 1)


@hot
def look_for_cursor(m: Board, since: int, until: int, behind: int) -> None:
    """Note when the cursor starts, if it is between two clocks.

    The character being shown is `behind` characters before the one that the CRTC addresses.
    """
    slow = video_ula.clocks_per_byte(m.ula) - 1
    cursor = crtc6845.cursor_distance(m.crtc)
    shown = (cursor + behind) & crtc6845.ADDRESS_MASK
    if cursor >= 0 and half_at(m, since) == 0 and shown << slow < until - since:
        m.video.cursor_start = since + ((shown - behind + crtc6845.cursor_skew(m.crtc)) << slow)
