"""What `beamkit_emu.loop_skipping` needs to know of a Game Boy."""

from beamkit_emu import loop_skipping
from beamkit_emu.chips import dmg_dma
from beamkit_emu.chips.cgb_dma import HDMA5
from beamkit_emu.chips.dmg_ppu import registers, timing
from beamkit_emu.compiler import hot
from beamkit_emu.cpu.sm83.idle_loops import LOOP_SKIPPING
from beamkit_emu.machines.game_boy import pins, wake_times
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

LY_UNSTEADY = 2  # dots at the end of a line in which a Color's LY is changing


def is_cpu_only_ram(m: Board, address: int) -> bool:
    return is_plain_ram(address) and dmg_dma.is_idle(m.dma)


def skip_limit(m: Board) -> int:
    return min(wake_times.next_request(m), pins.dma_due(m))


@hot
def steady_until(m: Board, address: int) -> int:
    """Until when a read gives the same byte.

    It is 0 for any address that is not known to be safe.
    """
    ppu = m.ppu
    if address == registers.LY and ppu.line != timing.LAST_LINE:
        return ppu.line_start + timing.LINE_DOTS - LY_UNSTEADY
    if address == registers.STAT:
        return ppu.due
    if address == IF:
        return wake_times.next_request(m)
    if address >= HIGH_RAM or address == P1 or address == HDMA5:
        return NEVER
    is_memory = address < OAM and not VRAM <= address < CARTRIDGE_RAM
    return NEVER if is_memory and dmg_dma.is_idle(m.dma) else 0


WIRING = LOOP_SKIPPING | {
    loop_skipping.is_cpu_only_ram: is_cpu_only_ram,
    loop_skipping.skip_limit: skip_limit,
}
