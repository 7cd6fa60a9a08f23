"""Wires the Electron to its CPU. All of its compiled code is reached from here."""

from beamkit_emu import clock
from beamkit_emu.chips.electron_ula import tone
from beamkit_emu.compiler import entry_point
from beamkit_emu.cpu.mos6502 import bus as cpu_pins
from beamkit_emu.cpu.mos6502 import core, fast_path
from beamkit_emu.machines import sideways
from beamkit_emu.machines.electron import bus, idle_loops, memory_map, video
from beamkit_emu.machines.electron.board import Board
from beamkit_emu.tracing.mos6502 import TRACING

WIRING = (
    TRACING
    | sideways.WIRING
    | sideways.SOCKETS
    | idle_loops.WIRING
    | fast_path.NMOS
    | {
        fast_path.read_index: bus.read_index,
        fast_path.write_index: bus.write_index,
        fast_path.cycle_budget: bus.cycle_budget,
        fast_path.add_cycles: bus.add_cycles,
        cpu_pins.read: bus.read,
        cpu_pins.write: bus.write,
        clock.sync_clock: bus.sync_clock,
    }
)


@entry_point("the Electron", WIRING)
def run(m: Board) -> None:
    sideways.map_fixed_pages(m)
    memory_map.map_slot(m)
    bus.schedule_wake(m)
    core.run(m)
    # Leave the ULA up to date, for Python to look at or change.
    bus.catch_up(m)
    video.draw_up_to(m, m.clock)
    tone.catch_up(m.ula, m.sound_log, m.clock)
    m.ram_event = m.fetch_start = m.fetch_end = 0
