"""Whether a write to the Video ULA tears a line."""

from emu.arrays import byte_at
from emu.checks import is_checking, mixed_in
from emu.chips import crtc6845, video_ula
from emu.compiler import cold, hot
from emu.machines.bbc import video
from emu.machines.bbc.board import Board


@hot
def can_tear(m: Board) -> bool:
    return is_checking(m) and m.crtc.column > 0 and crtc6845.displaying(m.crtc)


@cold
def rest_of_line(m: Board) -> int:
    """A digest of the pixels that the line has yet to show."""
    crtc, digest, last = m.crtc, m.ula.control & video_ula.FAST_CLOCK, -1
    if crtc6845.raster_address(crtc) & video.BLANK_RASTERS:
        return digest
    for ahead in range(crtc.registers[crtc6845.HORIZONTAL_DISPLAYED] - crtc.column):
        byte = byte_at(m.memory, video.ram_address(m, crtc.address + ahead))
        for half in range(video_ula.clocks_per_byte(m.ula) if byte != last else 0):
            digest = mixed_in(digest, video_ula.shift_out(m.ula, byte, half))
        last = byte
    return digest
