"""What the STOP instruction does, as in Lior Halphon's chart in Pan Docs."""

from beamkit_emu.chips import dmg_timer
from beamkit_emu.compiler import cold, hot
from beamkit_emu.events import Kind
from beamkit_emu.machines.game_boy import joypad, memory_map, pins
from beamkit_emu.machines.game_boy.board import Board, Unemulated
from beamkit_emu.state import NEVER
from beamkit_emu.system import note_unemulated
from beamkit_emu.tracing.log import log_hazard


@cold
def enter(m: Board) -> None:
    """Stop.

    With an interrupt pending, the next byte is not skipped. With a button held, only halt.
    """
    cpu = m.cpu
    if not m.requests:
        cpu.pc, cpu.halted = cpu.pc + 1 & 0xFFFF, True
    if joypad.is_held(m):
        return
    if pins.switch_speed(m):
        cpu.halted = True
        return
    memory_map.store_timer(m, dmg_timer.DIV, 0)
    cpu.halted = cpu.stopped = True
    note_unemulated(m, Unemulated.STOP.value)
    log_hazard(m, Kind.STOPPED, 0, 0, 0)


@hot
def pass_time(m: Board, clocks: int) -> None:
    """Move the clock on while the divider, and all that counts from it, stands still."""
    timer, cycles = m.timer, clocks << m.speed
    m.clock += clocks
    timer.zeroed_at, timer.clock = timer.zeroed_at + cycles, timer.clock + cycles
    timer.reload_at += cycles if timer.reload_at != NEVER else 0
    m.serial.due += cycles if m.serial.due != NEVER else 0
