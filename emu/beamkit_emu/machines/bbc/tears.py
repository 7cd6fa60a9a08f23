"""Whether a write to the Video ULA, or a change of screen, tears a line."""

from beamkit_emu.arrays import byte_at
from beamkit_emu.chips import crtc6845, video_ula
from beamkit_emu.chips.saa5050 import decoder
from beamkit_emu.compiler import cold, hot
from beamkit_emu.machines.bbc import teletext
from beamkit_emu.machines.bbc.board import Board
from beamkit_emu.machines.bbc.fetching import BLANK_RASTERS, ram_address, screen_byte
from beamkit_emu.machines.page_table import BANKS
from beamkit_emu.tracing.checks import hash_with, is_checking


@hot
def can_tear(m: Board) -> bool:
    return is_checking(m) and m.crtc.column > 0 and crtc6845.displaying(m.crtc)


@hot
def characters_left(m: Board) -> int:
    return m.crtc.registers[crtc6845.HORIZONTAL_DISPLAYED] - m.crtc.column


@cold
def shows_palette_write(m: Board, value: int) -> bool:
    """Whether a write to the palette would change a pixel that the line has yet to show."""
    is_blank = crtc6845.raster_address(m.crtc) & BLANK_RASTERS
    if is_blank or m.ula.control & video_ula.TELETEXT or not video_ula.changes_colour(m.ula, value):
        return False
    for ahead in range(characters_left(m)):
        byte = screen_byte(m, m.crtc.address + ahead)
        if video_ula.entries_used(m.ula, byte) >> (value >> 4) & 1:
            return True
    return False


@cold
def screens_differ(m: Board) -> bool:
    """Whether the rest of a bitmap's line differs between main RAM and the shadow screen."""
    is_blank = crtc6845.raster_address(m.crtc) & BLANK_RASTERS
    for ahead in range(0 if is_blank else characters_left(m)):
        address = ram_address(m, m.crtc.address + ahead)
        main, other = byte_at(m.memory, address), byte_at(m.memory, BANKS + address)
        for half in range(video_ula.clocks_per_byte(m.ula) if main != other else 0):
            if video_ula.shift_out(m.ula, main, half) != video_ula.shift_out(m.ula, other, half):
                return True
    return False


@cold
def rest_of_line(m: Board) -> int:
    """A digest of the pixels that the line has yet to show."""
    characters = characters_left(m)
    if m.ula.control & video_ula.TELETEXT:
        digest = teletext_digest(m, characters + teletext.lag(m))
    else:
        digest = bitmap_digest(m, characters)
    return digest ^ m.ula.control & video_ula.FAST_CLOCK


@hot
def teletext_digest(m: Board, characters: int) -> int:
    digest = 0
    for ahead in range(characters):
        byte = teletext.byte_ahead(m, ahead)
        if digest or not decoder.is_blank(m.teletext, byte):
            digest = hash_with(digest, ~byte & 0x17F)
    return digest


@hot
def bitmap_digest(m: Board, characters: int) -> int:
    crtc, digest, last = m.crtc, 0, -1
    if crtc6845.raster_address(crtc) & BLANK_RASTERS:
        return digest
    for ahead in range(characters):
        byte = screen_byte(m, crtc.address + ahead)
        for half in range(video_ula.clocks_per_byte(m.ula) if byte != last else 0):
            digest = hash_with(digest, video_ula.shift_out(m.ula, byte, half))
        last = byte
    return digest
