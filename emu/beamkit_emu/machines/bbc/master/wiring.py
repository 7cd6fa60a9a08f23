"""Wires the Master to its CPU. All of its compiled code is reached from here."""

from beamkit_asm.location import ADDRESS_BITS, BANK_BITS
from beamkit_emu import banking
from beamkit_emu.compiler import entry_point
from beamkit_emu.cpu.mos6502 import bus, core, free_running
from beamkit_emu.cpu.mos6502.control import jam
from beamkit_emu.machines import sideways
from beamkit_emu.machines.bbc import memory_map as model_b
from beamkit_emu.machines.bbc import pins, polling
from beamkit_emu.machines.bbc import wiring as model_b_wiring
from beamkit_emu.machines.bbc.board import RAM_END
from beamkit_emu.machines.bbc.master import memory_map, paging
from beamkit_emu.machines.bbc.master.paging import MasterBoard

# No opcode stops a 65C12. This one, the NMOS part's JAM and here a NOP, does so in ROM, where no
# real system has a use for it.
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
    | free_running.CMOS
    | {
        bus.is_cmos: bus.always,
        bus.is_65c12: bus.always,
        core.execute: execute,
        banking.mark_index: paging.mark_index,
        banking.peek: paging.load,
        banking.code_mark: paging.code_mark,
        banking.mark_code: paging.mark_code,
        pins.load: paging.load,
        pins.store: paging.store,
        pins.map_banks: paging.map_banks,
        pins.screen_offset: paging.screen_offset,
        pins.teletext_page: paging.teletext_page,
        pins.wake_other_chips: memory_map.wake_other_chips,
        pins.other_chips_due: memory_map.other_chips_due,
        model_b.is_stretched: memory_map.is_stretched,
        model_b.read_io: memory_map.read_io,
        model_b.write_io: memory_map.write_io,
    }
)


@entry_point("the BBC Master", WIRING | polling.WIRING)
def run(m: MasterBoard) -> None:
    model_b_wiring.run_board(m)
