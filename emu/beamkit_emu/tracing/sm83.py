"""Traces an SM83."""

from beamkit_emu.arrays import item_at
from beamkit_emu.cpu.sm83.registers import Computer
from beamkit_emu.tracing import instructions, wiring


def kept_registers(m: Computer) -> int:
    packed = 0
    for index in range(8):
        packed |= item_at(m.cpu.registers, index) << 8 * index
    return packed


TRACING = wiring.WIRING | {instructions.kept_registers: kept_registers}
