"""What `beamkit_emu.idling` needs to know of an SM83."""

from typing import Any

from beamkit_emu import idling
from beamkit_emu.cpu.sm83 import bus
from beamkit_emu.cpu.sm83.registers import Computer, packed_registers


def registers(m: Computer) -> tuple[int, int]:
    return packed_registers(m), m.cpu.sp


def interrupt_state(m: Computer) -> int:
    return m.cpu.ime | m.cpu.enabling << 1 | m.requests << 2


IDLING: dict[Any, Any] = {
    bus.jump_back: idling.jump_back,
    idling.registers: registers,
    idling.interrupt_state: interrupt_state,
}
