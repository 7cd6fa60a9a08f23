"""How long what a loop has read stays the same. See `beamkit_emu.idling`."""

from beamkit_emu.chips.dmg_ppu import registers, timing
from beamkit_emu.compiler import hot
from beamkit_emu.machines.game_boy.board import CARTRIDGE_RAM, HIGH_RAM, OAM, VRAM, Board
from beamkit_emu.machines.game_boy.joypad import P1
from beamkit_emu.state import NEVER

LY_UNSTEADY = 2  # dots at the end of a line, on a Color


@hot
def steady_until(m: Board, address: int) -> int:
    """Memory and buttons stay as they are. Nothing is assumed of the other chips, or of locks."""
    ppu = m.ppu
    if address == registers.LY and ppu.line != timing.LAST_LINE:
        return ppu.line_start + timing.LINE_DOTS - LY_UNSTEADY
    if address == registers.STAT:
        return ppu.due
    if VRAM <= address < CARTRIDGE_RAM or (OAM <= address < HIGH_RAM and address != P1):
        return 0
    return NEVER
