"""Wires the Model B to its CPU. All of its compiled code is reached from here."""

from beamkit_emu import clock
from beamkit_emu.chips import sn76489, via6522
from beamkit_emu.compiler import entry_point, hot, pin
from beamkit_emu.cpu.mos6502 import bus as cpu_pins
from beamkit_emu.cpu.mos6502 import core, fast_path
from beamkit_emu.machines import page_table, sideways
from beamkit_emu.machines.bbc import bus, idle_loops, peripherals, pins, video, video_sleep
from beamkit_emu.machines.bbc.board import Board
from beamkit_emu.tracing.mos6502 import TRACING

WIRING = (
    TRACING
    | sideways.WIRING
    | fast_path.NMOS
    | {
        clock.sync_clock: bus.sync_clock,
        cpu_pins.read: bus.read,
        cpu_pins.write: bus.write,
        fast_path.read_index: page_table.read_index,
        fast_path.write_index: video_sleep.fast_write_index,
    }
)


@entry_point("the BBC Micro", WIRING | idle_loops.WIRING)
def run(m: Board) -> None:
    run_board(m)


@pin
def run_cpu(m: Board) -> None:
    core.run(m)


@hot
def run_board(m: Board) -> None:
    # Python may have pressed a key, or written to a chip.
    sideways.map_fixed_pages(m)
    pins.map_banks(m)
    peripherals.update_keyboard(m)
    video_sleep.plan(m)
    bus.schedule_wake(m)
    run_cpu(m)
    # Leave every chip up to date, for Python to look at or change.
    video.catch_up(m)
    via6522.catch_up(m.system_via, m.clock)
    via6522.catch_up(m.user_via, m.clock)
    sn76489.catch_up(m.sound, m.sound_log, m.clock)
    peripherals.update_requests(m)
