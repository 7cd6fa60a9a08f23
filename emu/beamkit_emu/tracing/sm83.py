"""Wires the tracing to an SM83."""

from beamkit_emu import clock
from beamkit_emu.compiler import cold
from beamkit_emu.cpu.sm83 import bus
from beamkit_emu.cpu.sm83.registers import Computer, packed_registers
from beamkit_emu.tracing import holds, instructions, wiring

STORE_SP, ADD_HL_SP, LOAD_HL_SP = 0x08, 0x39, 0xF8


def reads_stack_pointer(m: Computer, opcode: int) -> bool:
    return opcode == STORE_SP or opcode == ADD_HL_SP or opcode == LOAD_HL_SP


@cold
def hold(m: Computer) -> bool:
    return holds.hold_at(m, m.cpu.pc, m.cpu.sp)


def waste_cycle(m: Computer) -> None:
    if m.cpu.enabling:
        m.cpu.ime, m.cpu.enabling = True, False
    bus.idle(m)


TRACING = wiring.WIRING | {
    instructions.kept_registers: packed_registers,
    instructions.reads_stack_pointer: reads_stack_pointer,
    clock.hold: hold,
    holds.waste_cycle: waste_cycle,
}
