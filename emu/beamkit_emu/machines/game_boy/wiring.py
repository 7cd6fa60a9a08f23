"""Wires the Game Boy to its CPU. All of its compiled code is reached from here."""

from beamkit_emu import banking
from beamkit_emu.compiler import entry_point, hot
from beamkit_emu.cpu.sm83 import bus as cpu_pins
from beamkit_emu.cpu.sm83 import core
from beamkit_emu.machines.game_boy import banks, bus, idle_loops, memory_map
from beamkit_emu.machines.game_boy.board import Board
from beamkit_emu.tracing.sm83 import TRACING

WIRING = (
    TRACING
    | idle_loops.WIRING
    | {
        cpu_pins.read: bus.read,
        cpu_pins.plain_byte: bus.plain_byte,
        cpu_pins.next_event: bus.next_event,
        cpu_pins.write: bus.write,
        cpu_pins.idle: bus.idle,
        cpu_pins.show_address: bus.show_address,
        cpu_pins.pending: bus.pending,
        cpu_pins.acknowledge: bus.acknowledge,
        cpu_pins.sleep: bus.sleep,
        cpu_pins.stop: bus.stop,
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
