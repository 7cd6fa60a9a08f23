"""The fetch and execute loop."""

from beamkit_asm.isa.mos6502 import Mode
from beamkit_emu.arrays import byte_at
from beamkit_emu.clock import at_breakpoint
from beamkit_emu.compiler import cold, hot, pin
from beamkit_emu.cpu import trace_pins
from beamkit_emu.cpu.mos6502 import cmos
from beamkit_emu.cpu.mos6502.addressing import effective_address, indexed, pointer_at
from beamkit_emu.cpu.mos6502.bus import (
    acknowledge,
    fetch,
    fetch_word,
    idle,
    is_cmos,
    poll,
    read,
    sleep,
    table_index,
    write,
)
from beamkit_emu.cpu.mos6502.control import branch, control, interrupt
from beamkit_emu.cpu.mos6502.decode import FLOWS, MODES, OPERATIONS, PATTERNS, Operation, Pattern
from beamkit_emu.cpu.mos6502.operations import change_registers, consume, modified, stored
from beamkit_emu.cpu.mos6502.registers import WAITING, Computer

IN_DECIMAL = 0x400  # added to a CMOS part's opcode in the log, when the D flag is set
NO_OPCODE = -1


@pin
def trace_operand(m: Computer, operation: int, address: int) -> None:
    """As `trace_pins.read_data`, for an operation that may have no use for the byte."""


@pin
def trace_operand_read(m: Computer, operation: int, mode: int, address: int) -> None:
    """As `trace_operand`, but called after the read."""


@pin
def trace_write(m: Computer, address: int) -> None: ...


@pin
def run_fast_path(m: Computer) -> int:
    """Run as many instructions as `fast_path` can.

    Gives the last one's opcode if it must be logged.
    """
    return NO_OPCODE


@hot
def run(m: Computer) -> None:
    while m.clock < m.limits.deadline:
        opcode = run_fast_path(m)
        trace_instruction(m, step_by_cycles(m) if opcode == NO_OPCODE else opcode)
    trace_pins.end_run(m, m.cpu.pc, m.cpu.s)


@hot
def step(m: Computer) -> None:
    trace_instruction(m, step_by_cycles(m))


@hot
def step_by_cycles(m: Computer) -> int:
    """Run an instruction, take an interrupt or wait. Gives the opcode if an instruction ran."""
    cpu = m.cpu
    if is_cmos(m) and cpu.interrupting == WAITING:
        keep_waiting(m)
    elif cpu.interrupting:
        take_interrupt(m)
    elif not at_breakpoint(m, cpu.pc) and trace_pins.begin_instruction(m, cpu.pc):
        opcode = table_index(m, fetch(m))
        execute(m, opcode)
        return opcode
    return NO_OPCODE


@hot
def trace_instruction(m: Computer, opcode: int) -> None:
    cpu = m.cpu
    if opcode != NO_OPCODE and trace_pins.is_logging(m):
        logged = opcode | (is_cmos(m) and cpu.decimal) * IN_DECIMAL
        trace_pins.end_instruction(m, cpu.pc, cpu.s, byte_at(FLOWS, opcode), logged)


@cold
def take_interrupt(m: Computer) -> None:
    cpu = m.cpu
    if trace_pins.begin_interrupt(m, cpu.pc, cpu.s, cpu.pc):
        interrupt(m)
        trace_pins.enter_handler(m, cpu.pc, cpu.s)
        acknowledge(m)


@cold
def keep_waiting(m: Computer) -> None:
    start = m.clock
    sleep(m)
    cmos.end_wait(m)
    trace_pins.stay_halted(m, m.cpu.pc, m.cpu.s, m.clock - start)


@hot
def perform(m: Computer, pattern: int, mode: int, operation: int) -> None:
    cpu = m.cpu
    if pattern == Pattern.READ:
        read_operand(m, operation, mode, effective_address(m, mode, False))
    elif pattern == Pattern.WRITE:
        address = effective_address(m, mode, True)
        poll(m)
        trace_write(m, address)
        write(m, address, stored(cpu, operation))
    elif pattern == Pattern.MODIFY:
        is_quick_shift = is_cmos(m) and operation < Operation.INC
        modify(m, operation, mode, effective_address(m, mode, not is_quick_shift))
    elif pattern == Pattern.BRANCH:
        branch(m, operation)
    elif pattern == Pattern.IMPLIED:
        poll(m)  # before CLI or SEI acts, which is why each acts one instruction late
        idle(m)
        change_registers(cpu, operation)
    elif pattern == Pattern.ACCUMULATOR:
        poll(m)
        idle(m)
        cpu.a = modified(cpu, operation, cpu.a)
    elif is_cmos(m) and operation == Operation.JMP and mode != Mode.ABSOLUTE:
        cmos.jump_indirect(m, mode)
    elif is_cmos(m) and operation >= Operation.PHX:
        cmos.control(m, operation)
    elif pattern == Pattern.CONTROL:
        control(m, operation, mode)
    elif not is_cmos(m):
        write_unstably(m, operation, mode)


@pin
def execute(m: Computer, opcode: int) -> None:
    decode_and_perform(m, opcode)


def execute_absolute_first(m: Computer, opcode: int) -> None:
    """As `execute`, with its own copy of the code for absolute loads and stores.

    Those are how a program reaches a chip, so they are most of what the fast path leaves.
    """
    pattern, operation = byte_at(PATTERNS, opcode), byte_at(OPERATIONS, opcode)
    is_absolute = byte_at(MODES, opcode) == Mode.ABSOLUTE
    if is_absolute and pattern == Pattern.WRITE:
        perform(m, Pattern.WRITE.value, Mode.ABSOLUTE.value, operation)
    elif is_absolute and pattern == Pattern.READ:
        perform(m, Pattern.READ.value, Mode.ABSOLUTE.value, operation)
    else:
        decode_and_perform(m, opcode)


@hot
def decode_and_perform(m: Computer, opcode: int) -> None:
    perform(m, byte_at(PATTERNS, opcode), byte_at(MODES, opcode), byte_at(OPERATIONS, opcode))


@hot
def read_operand(m: Computer, operation: int, mode: int, address: int) -> None:
    cpu = m.cpu
    if mode != Mode.IMMEDIATE:
        trace_operand(m, operation, address)
    if is_cmos(m) and (operation == Operation.ADC or operation == Operation.SBC) and cpu.decimal:
        cmos.calculate_in_decimal(m, operation, address)
        return
    poll(m)
    value = read(m, address)
    if mode != Mode.IMMEDIATE:
        trace_operand_read(m, operation, mode, address)
    if is_cmos(m) and operation == Operation.BIT and mode == Mode.IMMEDIATE:
        cpu.zero = cpu.a & value == 0
    else:
        consume(cpu, operation, value)


@hot
def modify(m: Computer, operation: int, mode: int, address: int) -> None:
    trace_pins.read_data(m, address)
    trace_write(m, address)
    value = read(m, address)
    trace_operand_read(m, operation, mode, address)
    if is_cmos(m):
        read(m, address)
    else:
        write(m, address, value)  # the old byte goes back while the new one is worked out
    poll(m)
    write(m, address, modified(m.cpu, operation, value))


@cold
def write_unstably(m: Computer, operation: int, mode: int) -> None:
    """SHA, SHX, SHY and TAS put the data and the address's high byte on one internal bus."""
    cpu = m.cpu
    base = pointer_at(m, fetch(m)) if mode == Mode.INDIRECT_Y else fetch_word(m)
    address = indexed(m, base, cpu.x if mode == Mode.ABSOLUTE_X else cpu.y, True)
    value = stored(cpu, operation) & ((base >> 8) + 1)
    if operation == Operation.TAS:
        cpu.s = cpu.a & cpu.x
    if address >> 8 != base >> 8:
        address = value << 8 | address & 0xFF
    poll(m)
    trace_write(m, address)
    write(m, address, value)
