"""Wires the Model B to its CPU. All of its compiled code is reached from here."""

from beamkit_emu import clock
from beamkit_emu.chips import sn76489, via6522
from beamkit_emu.compiler import entry_point, hot, pin
from beamkit_emu.cpu.mos6502 import bus, core, free_running
from beamkit_emu.machines import page_table, sideways
from beamkit_emu.machines.bbc import (
    memory_map,
    peripherals,
    pins,
    polling,
    video,
    video_sleep,
    waking,
)
from beamkit_emu.machines.bbc.board import Board
from beamkit_emu.tracing.mos6502 import TRACING

WIRING = (
    TRACING
    | sideways.WIRING
    | free_running.NMOS
    | {
        clock.settle: waking.settle,
        bus.read: memory_map.read,
        bus.write: memory_map.write,
        free_running.place_to_read: page_table.place_to_read,
        free_running.place_to_write: video_sleep.place_out_of_sight,
    }
)


@entry_point("the BBC Micro", WIRING | polling.WIRING)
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
    waking.schedule_wake(m)
    run_cpu(m)
    # Leave every chip up to date, for Python to look at or change.
    video.catch_up(m)
    via6522.catch_up(m.system_via, m.clock)
    via6522.catch_up(m.user_via, m.clock)
    sn76489.catch_up(m.sound, m.sound_log, m.clock)
    peripherals.update_requests(m)
