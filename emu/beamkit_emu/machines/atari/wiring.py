"""Wires the 800XL to its CPU. All of its compiled code is reached from here."""

from beamkit_emu import banking, clock
from beamkit_emu.chips.pokey import registers as pokey
from beamkit_emu.chips.pokey import voices
from beamkit_emu.compiler import entry_point
from beamkit_emu.cpu.mos6502 import bus as cpu_pins
from beamkit_emu.cpu.mos6502 import core, fast_path
from beamkit_emu.machines.atari import banks, bus, idle_loops, sound, stalls
from beamkit_emu.machines.atari.board import Board
from beamkit_emu.tracing import instructions
from beamkit_emu.tracing.mos6502 import TRACING, shows_built_in_rom

WIRING = (
    TRACING
    | idle_loops.WIRING
    | fast_path.NMOS
    | {
        fast_path.read_index: bus.read_index,
        fast_path.write_index: bus.write_index,
        core.execute: core.execute_absolute_first,
        cpu_pins.read: bus.read,
        cpu_pins.write: bus.write,
        cpu_pins.acknowledge: bus.acknowledge,
        cpu_pins.nmi_is_brief: cpu_pins.always,
        clock.sync_clock: stalls.sync_clock,
        banking.bank_at: banks.bank_at,
        banking.mark_index: banks.mark_index,
        shows_built_in_rom: banks.shows_built_in_rom,
        instructions.kept_banks: banks.kept_banks,
    }
)


@entry_point("the Atari 800XL", WIRING)
def run(m: Board) -> None:
    bus.change_irq(m, m.clock)
    m.next_event = 0
    sound.follow_speaker(m)
    core.run(m)
    stalls.sync_clock(m)
    m.lines_to_cross, m.loop_recording.is_on = 0, False
    pokey.catch_up(m.pokey, m.sound_log, m.clock)  # for Python to look at or change
    voices.catch_up(m.pokey, m.sound_log, m.clock)
    bus.change_irq(m, m.clock)
