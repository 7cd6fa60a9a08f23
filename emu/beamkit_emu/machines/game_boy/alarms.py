"""When the chips must next be woken."""

from beamkit_emu.chips import dmg_dma, dmg_timer
from beamkit_emu.chips.dmg_ppu import timing
from beamkit_emu.compiler import hot
from beamkit_emu.machines.game_boy import pins
from beamkit_emu.machines.game_boy.board import Board


@hot
def next_event(m: Board) -> int:
    if not dmg_dma.is_idle(m.dma):
        return m.clock  # any access might clash with the transfer
    return min(timing.next_event(m.ppu), next_count(m))


@hot
def next_request(m: Board) -> int:
    """A halted CPU need not wake for each line."""
    return min(timing.next_request(m.ppu), next_count(m))


@hot
def next_count(m: Board) -> int:
    return pins.clock_at(m, min(dmg_timer.next_event(m.timer), m.serial.due))
