"""When the Game Boy's chips must next be woken."""

from beamkit_emu.chips import dmg_dma, dmg_timer
from beamkit_emu.chips.dmg_ppu import timing
from beamkit_emu.compiler import hot
from beamkit_emu.machines.game_boy import pins
from beamkit_emu.machines.game_boy.board import Board


@hot
def next_event(m: Board) -> int:
    if not dmg_dma.is_idle(m.dma):
        return m.clock  # any access might clash with the transfer
    return min(timing.next_event(m.ppu), next_timer_or_serial(m))


@hot
def next_request(m: Board) -> int:
    """No later than the next interrupt or the end of the frame.

    A halted CPU can sleep until then.
    """
    return min(timing.next_request(m.ppu), next_timer_or_serial(m))


@hot
def next_timer_or_serial(m: Board) -> int:
    return pins.clock_at(m, min(dmg_timer.next_event(m.timer), m.serial.due))
