"""Wires the X16 to its CPU. All of its compiled code is reached from here."""

from beamkit_emu import banking
from beamkit_emu.chips import via6522
from beamkit_emu.chips.vera import composer
from beamkit_emu.compiler import entry_point
from beamkit_emu.cpu.mos6502 import bus as cpu_pins
from beamkit_emu.cpu.mos6502 import core, fast_path
from beamkit_emu.machines.x16 import banks, board, bus, idle_loops, memory_map, sound
from beamkit_emu.machines.x16.board import Board
from beamkit_emu.tracing.mos6502 import TRACING

WIRING = (
    TRACING
    | idle_loops.WIRING
    | fast_path.CMOS
    | {
        fast_path.read_index: bus.fast_index,
        fast_path.write_index: bus.fast_index,
        fast_path.is_port: bus.is_plain_port,
        fast_path.read_port: bus.read_port,
        fast_path.write_port: bus.write_port,
        cpu_pins.read: bus.read,
        cpu_pins.write: bus.write,
        cpu_pins.sleep: bus.sleep,
        cpu_pins.is_cmos: cpu_pins.always,
        banking.bank_at: banks.bank_at,
        banking.mark_index: banks.mark_index,
        banking.peek: memory_map.peek,
    }
)


@entry_point("the Commander X16", WIRING)
def run(m: Board) -> None:
    bus.schedule_wake(m)
    core.run(m)
    for index in range(2):  # for Python to look at or change
        via6522.catch_up(m.vias[index], board.via_clock(m))
    sound.catch_up(m)
    composer.end_run(m.vera)
    bus.schedule_wake(m)
