"""Whether a write to the ULA tears a line."""

from beamkit_emu.arrays import byte_at
from beamkit_emu.chips.electron_ula import beam, pixels
from beamkit_emu.chips.electron_ula.state import PICTURE_CLOCKS, clocks_per_byte
from beamkit_emu.compiler import cold, hot
from beamkit_emu.machines.electron import video
from beamkit_emu.machines.electron.board import Board
from beamkit_emu.machines.electron.video import CHARACTER_BYTES
from beamkit_emu.tracing.checks import hash_with, is_checking


@hot
def can_tear(m: Board) -> bool:
    return is_checking(m) and video.is_in_picture(m) and m.ula.drawn > 0


@cold
def rest_of_line(m: Board) -> int:
    """A digest of the pixels that the line has yet to show."""
    ula, width = m.ula, clocks_per_byte(m.ula)
    digest, address, last = width, ula.address, -1
    for _ in range((PICTURE_CLOCKS - ula.drawn) // width):
        byte = byte_at(m.memory, address | ula.raster)
        for half in range(width if byte != last else 0):
            digest = hash_with(digest, pixels.shift_out(ula, byte, half))
        address, last = beam.wrapped(ula, address + CHARACTER_BYTES), byte
    return digest
