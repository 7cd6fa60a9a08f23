"""What `beamkit_emu.loop_skipping` needs to know of a 6502.

A delay loop is one increment or decrement of X, Y, A or a zero-page byte, with any NOPs before and
after it, and then BNE, BPL or BMI. Only its counter and the N and Z flags change, so the end of any
number of iterations can be worked out.
"""

from typing import Any

from beamkit_asm.isa.mos6502 import Mode
from beamkit_asm.location import ADDRESS_BITS
from beamkit_emu import loop_skipping
from beamkit_emu.arrays import byte_at, set_byte
from beamkit_emu.banking import peek
from beamkit_emu.compiler import cold, hot
from beamkit_emu.cpu.mos6502 import bus, fast_path
from beamkit_emu.cpu.mos6502.decode import MODES, NOP, OPERATIONS, Operation
from beamkit_emu.cpu.mos6502.registers import Computer, flagged, status


def registers(m: Computer) -> tuple[int, int]:
    cpu = m.cpu
    return cpu.a | cpu.x << 8 | cpu.y << 16 | cpu.s << 24 | status(cpu) << 32, cpu.pc


def interrupt_state(m: Computer) -> int:
    return m.cpu.inputs | m.cpu.interrupting << 8


@hot
def opcode_at(m: Computer, address: int) -> int:
    return bus.table_index(m, peek(m, address & ADDRESS_BITS))


@cold
def after_nops(m: Computer, address: int) -> int:
    while address < m.instruction & ADDRESS_BITS and peek(m, address) == NOP:
        address += 1
    return address


@hot
def step_of(operation: int) -> int:
    """1 for an increment, -1 for a decrement, and otherwise 0."""
    if operation == Operation.INX or operation == Operation.INY or operation == Operation.INC:
        return 1
    is_down = operation == Operation.DEX or operation == Operation.DEY or operation == Operation.DEC
    return -1 if is_down else 0


def counted_jumps_left(m: Computer) -> int:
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


def advance_counter(m: Computer, jumps: int) -> None:
    flagged(m.cpu, add_to_counter(m, after_nops(m, m.cpu.pc), jumps))


@cold
def add_to_counter(m: Computer, instruction: int, jumps: int) -> int:
    """Step the counter that an instruction names, that many times. Gives its new value."""
    cpu, opcode = m.cpu, opcode_at(m, instruction)
    operation = byte_at(OPERATIONS, opcode)
    change = jumps * step_of(operation)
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


LOOP_SKIPPING: dict[Any, Any] = {
    bus.jump_back: loop_skipping.jump_back,
    fast_path.may_jump_back: loop_skipping.backs_off,
    loop_skipping.registers: registers,
    loop_skipping.interrupt_state: interrupt_state,
    loop_skipping.counted_jumps_left: counted_jumps_left,
    loop_skipping.advance_counter: advance_counter,
}
