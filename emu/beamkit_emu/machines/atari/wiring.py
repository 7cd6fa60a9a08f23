"""Wires the 800XL to its CPU. All of its compiled code is reached from here."""

from beamkit_emu import banking as bank_pins
from beamkit_emu import clock, idling
from beamkit_emu.chips.pokey import registers as pokey
from beamkit_emu.chips.pokey import voices
from beamkit_emu.compiler import entry_point
from beamkit_emu.cpu.mos6502 import bus as pins
from beamkit_emu.cpu.mos6502 import core, free_running
from beamkit_emu.cpu.mos6502.idling import IDLING
from beamkit_emu.machines.atari import banking, bus, leaping, sound, stalls
from beamkit_emu.machines.atari.board import Board
from beamkit_emu.tracing import instructions
from beamkit_emu.tracing.mos6502 import TRACING

WIRING = (
    TRACING
    | IDLING
    | free_running.NMOS
    | {
        free_running.place_to_read: bus.place_to_read,
        free_running.place_to_write: bus.place_to_write,
        core.execute: core.execute_absolute_first,
        pins.read: bus.read,
        pins.write: bus.write,
        pins.acknowledge: bus.acknowledge,
        pins.nmi_is_brief: pins.always,
        clock.settle: stalls.settle,
        idling.is_plain: leaping.is_plain,
        idling.horizon: leaping.horizon,
        idling.pass_turns: leaping.pass_turns,
        bank_pins.bank_at: banking.bank_at,
        bank_pins.mark_index: banking.mark_index,
        instructions.kept_banks: banking.kept_banks,
    }
)


@entry_point("the Atari 800XL", WIRING)
def run(m: Board) -> None:
    bus.change_irq(m, m.clock)
    m.next_event = 0
    sound.follow_speaker(m)
    core.run(m)
    stalls.settle(m)
    m.lines_to_pass, m.turn_record.is_on = 0, False
    pokey.catch_up(m.pokey, m.sound_log, m.clock)  # for Python to look at or change
    voices.catch_up(m.pokey, m.sound_log, m.clock)
    bus.change_irq(m, m.clock)
