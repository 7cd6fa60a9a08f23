"""Wires the Master to its CPU. All of its compiled code is reached from here."""

from beamkit_asm.location import ADDRESS_BITS, BANK_BITS
from beamkit_emu import banking
from beamkit_emu.compiler import entry_point
from beamkit_emu.cpu.mos6502 import bus as cpu_pins
from beamkit_emu.cpu.mos6502 import core, fast_path
from beamkit_emu.cpu.mos6502.control import jam
from beamkit_emu.machines import sideways
from beamkit_emu.machines.bbc import idle_loops, pins
from beamkit_emu.machines.bbc import memory_map as model_b
from beamkit_emu.machines.bbc import wiring as model_b_wiring
from beamkit_emu.machines.bbc.board import RAM_END
from beamkit_emu.machines.bbc.master import banks, memory_map
from beamkit_emu.machines.bbc.master.board import MasterBoard

# The built-in system needs an opcode that stops the run, and the 65C12 has none. This one is the
# NMOS part's JAM and a NOP here. It stops the run only in ROM, where no real system uses it.
TRAP = 0x02


def execute(m: MasterBoard, opcode: int) -> None:
    is_trap = opcode & 0xFF == TRAP and m.instruction & ADDRESS_BITS >= RAM_END
    if is_trap and not m.instruction & BANK_BITS:
        jam(m)
    else:
        core.decode_and_perform(m, opcode)


WIRING = (
    model_b_wiring.WIRING
    | sideways.SOCKETS
    | fast_path.CMOS
    | {
        cpu_pins.is_cmos: cpu_pins.always,
        cpu_pins.is_65c12: cpu_pins.always,
        core.execute: execute,
        banking.mark_index: banks.mark_index,
        banking.peek: banks.load,
        banking.code_mark: banks.code_mark,
        banking.mark_code: banks.mark_code,
        pins.load: banks.load,
        pins.store: banks.store,
        pins.map_banks: banks.map_banks,
        pins.screen_offset: banks.screen_offset,
        pins.teletext_page: banks.teletext_page,
        pins.wake_other_chips: memory_map.wake_other_chips,
        pins.other_chips_due: memory_map.other_chips_due,
        model_b.is_stretched: memory_map.is_stretched,
        model_b.read_io: memory_map.read_io,
        model_b.write_io: memory_map.write_io,
    }
)


@entry_point("the BBC Master", WIRING | idle_loops.WIRING)
def run(m: MasterBoard) -> None:
    model_b_wiring.run_board(m)
