"""Wires the Game Boy to its CPU. All of its compiled code is reached from here."""

from beamkit_emu import banking, idling
from beamkit_emu.compiler import entry_point, hot
from beamkit_emu.cpu.sm83 import bus as pins
from beamkit_emu.cpu.sm83 import core
from beamkit_emu.cpu.sm83.idling import IDLING
from beamkit_emu.machines.game_boy import banks, bus, memory_map, polling
from beamkit_emu.machines.game_boy.board import Board
from beamkit_emu.tracing.sm83 import TRACING

WIRING = (
    TRACING
    | IDLING
    | {
        pins.read: bus.read,
        pins.plain_byte: bus.plain_byte,
        pins.quiet_until: bus.quiet_until,
        pins.write: bus.write,
        pins.idle: bus.idle,
        pins.show_address: bus.show_address,
        pins.pending: bus.pending,
        pins.acknowledge: bus.acknowledge,
        pins.sleep: bus.sleep,
        pins.stop: bus.stop,
        idling.is_plain: polling.is_plain,
        idling.horizon: polling.horizon,
        banking.bank_at: banks.bank_at,
        banking.mark_index: banks.mark_index,
        banking.peek: memory_map.load,
        banking.code_mark: banks.code_mark,
        banking.mark_code: banks.mark_code,
    }
)


@entry_point("the Game Boy", WIRING)
def run(m: Board) -> None:
    run_board(m)


@hot
def run_board(m: Board) -> None:
    bus.wake(m)
    core.run(m)
    # Leave every chip up to date, for Python to look at or change.
    bus.wake(m)
    memory_map.update_timer(m)
    memory_map.update_sound(m)
