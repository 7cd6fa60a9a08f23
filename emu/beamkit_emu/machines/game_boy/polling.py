"""What `beamkit_emu.idling` needs to know of a Game Boy."""

from beamkit_emu.chips import dmg_dma
from beamkit_emu.chips.cgb_dma import HDMA5
from beamkit_emu.chips.dmg_ppu import registers, timing
from beamkit_emu.compiler import hot
from beamkit_emu.machines.game_boy import alarms, pins
from beamkit_emu.machines.game_boy.board import (
    CARTRIDGE_RAM,
    HIGH_RAM,
    IF,
    OAM,
    VRAM,
    Board,
    is_plain_ram,
)
from beamkit_emu.machines.game_boy.joypad import P1
from beamkit_emu.state import NEVER

LY_UNSTEADY = 2  # dots at the end of a line, on a Color


def is_plain(m: Board, address: int) -> bool:
    return is_plain_ram(address) and dmg_dma.is_idle(m.dma)


def horizon(m: Board) -> int:
    return min(alarms.next_request(m), pins.dma_due(m))


@hot
def steady_until(m: Board, address: int) -> int:
    """Nothing is assumed of the other chips, of locks, or of what clashes with OAM DMA."""
    ppu = m.ppu
    if address == registers.LY and ppu.line != timing.LAST_LINE:
        return ppu.line_start + timing.LINE_DOTS - LY_UNSTEADY
    if address == registers.STAT:
        return ppu.due
    if address == IF:
        return alarms.next_request(m)
    if address >= HIGH_RAM or address == P1 or address == HDMA5:
        return NEVER
    is_memory = address < OAM and not VRAM <= address < CARTRIDGE_RAM
    return NEVER if is_memory and dmg_dma.is_idle(m.dma) else 0
