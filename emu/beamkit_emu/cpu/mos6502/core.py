"""The fetch and execute loop."""

from beamkit_asm.isa.flow import Flow
from beamkit_asm.isa.mos6502 import Mode
from beamkit_asm.location import NO_BANK
from beamkit_emu.arrays import byte_at
from beamkit_emu.banking import bank_at, peek
from beamkit_emu.checks import check_read, may_be_unwritten, report_read
from beamkit_emu.compiler import cold, hot, jump_table, pin
from beamkit_emu.cpu.mos6502 import cmos
from beamkit_emu.cpu.mos6502.addressing import effective_address, indexed, pointer_at
from beamkit_emu.cpu.mos6502.bus import (
    acknowledge,
    fetch,
    fetch_word,
    idle,
    is_65c12,
    is_cmos,
    poll,
    read,
    sleep,
    write,
)
from beamkit_emu.cpu.mos6502.control import branch, control, interrupt
from beamkit_emu.cpu.mos6502.decode import FLOWS, MODES, OPERATIONS, PATTERNS, Operation, Pattern
from beamkit_emu.cpu.mos6502.operations import change_registers, consume, modified, stored
from beamkit_emu.cpu.mos6502.registers import WAITING, Computer
from beamkit_emu.instruction_log import (
    begin_annotated,
    begin_handler,
    catch_up,
    is_annotated,
    is_wanted,
    log_instruction,
)
from beamkit_emu.marks import IS_STAND_IN, SYSTEM_CODE, note_write
from beamkit_emu.system import MISSING_ROM, Hold, at_breakpoint, log_stall, note_unemulated
from beamkit_emu.trail import begin_instruction, note_interrupt

JAM = 0x02
LOWEST_ROM = 0x8000
IN_DECIMAL = 0x400  # with a CMOS part's opcode in the log


@hot
def run(m: Computer) -> None:
    cpu, probe = m.cpu, m.probe
    while m.clock < probe.deadline:
        if is_cmos(m) and cpu.interrupting == WAITING:
            go_on_waiting(m)
        elif cpu.interrupting:
            take_interrupt(m)
        elif not at_breakpoint(m, cpu.pc) and begin_instruction(m, cpu.pc):
            opcode = fetch(m) + 256 * is_cmos(m) + 256 * is_65c12(m)
            execute(m, opcode)
            if probe.logging:
                observe(m, opcode)
    catch_up(m, cpu.pc, cpu.s)


@cold
def take_interrupt(m: Computer) -> None:
    cpu = m.cpu
    begin_handler(m, cpu.pc, cpu.s)
    if begin_instruction(m, cpu.pc):  # so that a jump astray is caught before the handler runs
        note_interrupt(m, cpu.pc, cpu.s)
        interrupt(m)
        if m.probe.logging:
            log_step(m, Flow.INTERRUPT.value, 0)
        acknowledge(m)


@hot
def observe(m: Computer, opcode: int) -> None:
    cpu = m.cpu
    if is_wanted(m, cpu.pc, cpu.s):
        log_step(m, byte_at(FLOWS, opcode), opcode | (is_cmos(m) and cpu.decimal) * IN_DECIMAL)
    if is_annotated(m, cpu.pc):
        begin_annotated(m, cpu.pc, byte_at(FLOWS, opcode), cpu.s)


@hot
def log_step(m: Computer, flow: int, opcode: int) -> None:
    cpu = m.cpu
    log_instruction(m, cpu.pc, flow, cpu.s, opcode).registers = cpu.a | cpu.x << 8 | cpu.y << 16


@cold
def go_on_waiting(m: Computer) -> None:
    start = m.clock
    sleep(m)
    cmos.end_wait(m)
    if m.probe.logging and not m.probe.skipping:
        log_stall(m, Hold.HALT, m.clock - start)
        log_step(m, Flow.HALT.value, 0)


@hot
def perform(m: Computer, pattern: int, mode: int, operation: int) -> None:
    cpu = m.cpu
    if pattern == Pattern.READ:
        read_operand(m, operation, mode, effective_address(m, mode, False))
    elif pattern == Pattern.WRITE:
        address = effective_address(m, mode, True)
        poll(m)
        note_write(m, address)
        write(m, address, stored(cpu, operation))
    elif pattern == Pattern.MODIFY:
        is_quick_shift = is_cmos(m) and operation < Operation.INC
        modify(m, operation, effective_address(m, mode, not is_quick_shift))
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


@hot
def decode_and_perform(m: Computer, opcode: int) -> None:
    perform(m, byte_at(PATTERNS, opcode), byte_at(MODES, opcode), byte_at(OPERATIONS, opcode))


def execute_unrolled(m: Computer, opcode: int) -> None:
    """A faster `execute` that takes twice as long to compile. It pays where the bus is simple."""
    _perform_nmos(m, opcode)


def execute_unrolled_cmos(m: Computer, opcode: int) -> None:
    _perform_cmos(m, opcode & 0xFF)


_CASES = list(zip(PATTERNS.tolist(), MODES.tolist(), OPERATIONS.tolist(), strict=True))
_perform_nmos = jump_table(perform, _CASES[:256])
_perform_cmos = jump_table(perform, _CASES[256:512])


@hot
def read_operand(m: Computer, operation: int, mode: int, address: int) -> None:
    cpu = m.cpu
    if mode != Mode.IMMEDIATE and may_be_unwritten(m, address) and uses_operand(m, operation):
        report_read(m, address)
    if is_cmos(m) and (operation == Operation.ADC or operation == Operation.SBC) and cpu.decimal:
        cmos.calculate_in_decimal(m, operation, address)
        return
    poll(m)
    value = read(m, address)
    if mode != Mode.IMMEDIATE and is_stand_in(m, address):
        note_missing_rom(m, operation, mode, address)
    if is_cmos(m) and operation == Operation.BIT and mode == Mode.IMMEDIATE:
        cpu.zero = cpu.a & value == 0
    else:
        consume(cpu, operation, value)


@hot
def is_stand_in(m: Computer, address: int) -> bool:
    return address >= LOWEST_ROM and byte_at(m.probe.claims, address) & IS_STAND_IN != 0


@cold
def note_missing_rom(m: Computer, operation: int, mode: int, address: int) -> None:
    """The built-in system gives programs pointers to its own tables, but none to its filler."""
    is_pointed_at = mode == Mode.INDIRECT_Y or mode == Mode.INDIRECT_X
    is_pointed_at |= mode == Mode.ZERO_PAGE_INDIRECT
    if is_pointed_at and (peek(m, address) != JAM or peek(m, address + 1) != JAM):
        return
    is_in_rom = bank_at(m, address) == NO_BANK
    if is_in_rom and m.code_mark != SYSTEM_CODE and uses_operand(m, operation):
        note_unemulated(m, MISSING_ROM)


@cold
def uses_operand(m: Computer, operation: int) -> bool:
    """A BIT that no branch follows is there to take time, or to skip an instruction."""
    if operation == Operation.BIT:
        return byte_at(FLOWS, peek(m, m.cpu.pc)) == Flow.BRANCH
    return operation != Operation.NOP


@hot
def modify(m: Computer, operation: int, address: int) -> None:
    check_read(m, address)
    note_write(m, address)
    value = read(m, address)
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
    note_write(m, address)
    write(m, address, value)
