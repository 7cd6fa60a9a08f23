"""What `beamkit_emu.idling` needs to know of a 6502, such as which of its loops only count.

Those are a step of X, Y, A or a byte of the zero page, with NOPs on either side, and then BNE, BPL
or BMI.
"""

from typing import Any

from beamkit_asm.isa.mos6502 import Mode
from beamkit_asm.location import ADDRESS_BITS
from beamkit_emu import idling
from beamkit_emu.arrays import byte_at, set_byte
from beamkit_emu.banking import peek
from beamkit_emu.compiler import cold, hot
from beamkit_emu.cpu.mos6502 import bus, free_running
from beamkit_emu.cpu.mos6502.decode import MODES, NOP, OPERATIONS, Operation
from beamkit_emu.cpu.mos6502.registers import Computer, flagged, status


def registers(m: Computer) -> tuple[int, int]:
    cpu = m.cpu
    return cpu.a | cpu.x << 8 | cpu.y << 16 | cpu.s << 24 | status(cpu) << 32, cpu.pc


def interrupt_state(m: Computer) -> int:
    return m.cpu.inputs | m.cpu.interrupting << 8


@hot
def opcode_at(m: Computer, address: int) -> int:
    return bus.decoded(m, peek(m, address & ADDRESS_BITS))


@cold
def after_nops(m: Computer, address: int) -> int:
    while address < m.instruction & ADDRESS_BITS and peek(m, address) == NOP:
        address += 1
    return address


@hot
def step_of(operation: int) -> int:
    if operation == Operation.INX or operation == Operation.INY or operation == Operation.INC:
        return 1
    is_down = operation == Operation.DEX or operation == Operation.DEY or operation == Operation.DEC
    return -1 if is_down else 0


def turns_to_count(m: Computer) -> int:
    start, end = after_nops(m, m.cpu.pc), m.instruction & ADDRESS_BITS
    opcode = opcode_at(m, start)
    step, mode = step_of(byte_at(OPERATIONS, opcode)), byte_at(MODES, opcode)
    is_in_memory = mode == Mode.ZERO_PAGE and start >= bus.STACK_PAGE  # so not in its own code
    is_counter = is_in_memory or mode == Mode.IMPLIED or mode == Mode.ACCUMULATOR
    if not step or not is_counter or after_nops(m, start + 1 + is_in_memory) != end:
        return 0
    branch, value = byte_at(OPERATIONS, opcode_at(m, end)), add_to_counter(m, start, 0)
    if branch == Operation.BNE:
        return (-value * step - 1) & 0xFF
    if branch == (Operation.BMI if value & 0x80 else Operation.BPL):
        return (value if step < 0 else ~value) & 0x7F
    return 0


def count_turns(m: Computer, turns: int) -> None:
    flagged(m.cpu, add_to_counter(m, after_nops(m, m.cpu.pc), turns))


@cold
def add_to_counter(m: Computer, instruction: int, turns: int) -> int:
    """Gives its new value."""
    cpu, opcode = m.cpu, opcode_at(m, instruction)
    operation = byte_at(OPERATIONS, opcode)
    change = turns * step_of(operation)
    if operation == Operation.INX or operation == Operation.DEX:
        cpu.x = value = (cpu.x + change) & 0xFF
    elif operation == Operation.INY or operation == Operation.DEY:
        cpu.y = value = (cpu.y + change) & 0xFF
    elif byte_at(MODES, opcode) == Mode.ACCUMULATOR:
        cpu.a = value = (cpu.a + change) & 0xFF
    else:
        address = peek(m, instruction + 1)
        value = (byte_at(m.memory, address) + change) & 0xFF
        set_byte(m.memory, address, value)
    return value


IDLING: dict[Any, Any] = {
    bus.jump_back: idling.jump_back,
    free_running.passes_jump_back: idling.passes_unwatched,
    idling.registers: registers,
    idling.interrupt_state: interrupt_state,
    idling.turns_to_count: turns_to_count,
    idling.count_turns: count_turns,
}
