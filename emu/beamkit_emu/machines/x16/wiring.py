"""Wires the X16 to its CPU. All of its compiled code is reached from here."""

from beamkit_emu import banking, idling
from beamkit_emu.chips import via6522
from beamkit_emu.chips.vera import composer
from beamkit_emu.compiler import entry_point
from beamkit_emu.cpu.mos6502 import bus as pins
from beamkit_emu.cpu.mos6502 import core, free_running
from beamkit_emu.cpu.mos6502.idling import IDLING
from beamkit_emu.machines.x16 import board, bus, polling, sound
from beamkit_emu.machines.x16.board import Board
from beamkit_emu.tracing.mos6502 import TRACING

WIRING = (
    TRACING
    | IDLING
    | free_running.CMOS
    | {
        idling.is_plain: polling.is_plain,
        idling.horizon: polling.horizon,
        free_running.place_to_read: bus.place_of,
        free_running.place_to_write: bus.place_of,
        free_running.is_port: bus.is_plain_port,
        free_running.read_port: bus.read_port,
        free_running.write_port: bus.write_port,
        pins.read: bus.read,
        pins.write: bus.write,
        pins.sleep: bus.sleep,
        pins.is_cmos: pins.always,
        banking.bank_at: board.bank_at,
        banking.mark_index: board.mark_index,
        banking.peek: board.peek,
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
