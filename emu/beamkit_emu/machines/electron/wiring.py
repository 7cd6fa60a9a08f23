"""Wires the Electron to its CPU. All of its compiled code is reached from here."""

from beamkit_emu import clock
from beamkit_emu.chips.electron_ula import tone
from beamkit_emu.compiler import entry_point
from beamkit_emu.cpu.mos6502 import bus as pins
from beamkit_emu.cpu.mos6502 import core
from beamkit_emu.machines import sideways
from beamkit_emu.machines.electron import bus, free_running, polling, video
from beamkit_emu.machines.electron.board import Board
from beamkit_emu.tracing.mos6502 import TRACING

WIRING = (
    TRACING
    | sideways.WIRING
    | sideways.SOCKETS
    | {clock.settle: bus.settle, pins.read: bus.read, pins.write: bus.write}
)


@entry_point("the Electron", WIRING | polling.WIRING | free_running.WIRING)
def run(m: Board) -> None:
    sideways.map_fixed_pages(m)
    bus.map_slot(m)
    bus.schedule_wake(m)
    core.run(m)
    # Leave the ULA up to date, for Python to look at or change.
    bus.catch_up(m)
    video.draw_up_to(m, m.clock)
    tone.catch_up(m.ula, m.sound_log, m.clock)
    m.ram_event = m.fetch_start = m.fetch_end = 0
