"""Wires the tracing to a 6502, with the checks that depend on how an instruction uses a read."""

from beamkit_asm.isa.flow import Flow
from beamkit_asm.isa.mos6502 import Mode
from beamkit_asm.location import NO_BANK
from beamkit_emu import clock
from beamkit_emu.arrays import byte_at
from beamkit_emu.banking import bank_at, code_mark, mark_index, peek
from beamkit_emu.compiler import cold, hot, pin
from beamkit_emu.cpu import trace_pins
from beamkit_emu.cpu.mos6502 import bus, core, fast_path
from beamkit_emu.cpu.mos6502.decode import FLOWS, STORE_SIZES, Operation
from beamkit_emu.cpu.mos6502.registers import Computer
from beamkit_emu.system import MISSING_ROM, note_unemulated
from beamkit_emu.tracing import holds, instructions, wiring
from beamkit_emu.tracing.checks import may_be_unwritten, report_read
from beamkit_emu.tracing.marks import IS_STAND_IN, SYSTEM_CODE, UNWRITTEN, WRITTEN, note_write

JAM, TSX = 0x02, 0xBA
LOWEST_ROM = 0x8000
PHP = 0x08
LOOK_AHEAD = 3  # how many stores may come between a BIT and the use of its flags


def reads_stack_pointer(m: Computer, opcode: int) -> bool:
    return opcode == TSX


def kept_registers(m: Computer) -> int:
    return m.cpu.a | m.cpu.x << 8 | m.cpu.y << 16


@cold
def hold(m: Computer) -> bool:
    return holds.hold_at(m, m.cpu.pc, m.cpu.s)


def waste_cycle(m: Computer) -> None:
    bus.poll(m)
    bus.idle(m)


def check_operand(m: Computer, operation: int, address: int) -> None:
    if may_be_unwritten(m, address) and uses_operand(m, operation):
        report_read(m, address)


def check_rom(m: Computer, operation: int, mode: int, address: int) -> None:
    if is_stand_in(m, address):
        note_missing_rom(m, operation, mode, address)


@hot
def is_stand_in(m: Computer, address: int) -> bool:
    return (address >= LOWEST_ROM) & (byte_at(m.trace.claims, address) & IS_STAND_IN != 0)


@pin
def shows_built_in_rom(m: Computer, address: int) -> bool:
    """Whether nothing else is switched in at an address that the built-in system claims."""
    return bank_at(m, address) == NO_BANK


@cold
def note_missing_rom(m: Computer, operation: int, mode: int, address: int) -> None:
    """Report a program that reads the built-in system's ROM as if it were the real one.

    A read through a pointer is allowed, since the system hands out pointers to its own tables,
    unless it finds the JAMs that fill the unused ROM.
    """
    is_pointed_at = mode == Mode.INDIRECT_Y or mode == Mode.INDIRECT_X
    is_pointed_at |= mode == Mode.ZERO_PAGE_INDIRECT
    if is_pointed_at and (peek(m, address) != JAM or peek(m, address + 1) != JAM):
        return
    if shows_built_in_rom(m, address) and m.code_mark != SYSTEM_CODE and uses_operand(m, operation):
        note_unemulated(m, MISSING_ROM)


@cold
def uses_operand(m: Computer, operation: int) -> bool:
    """A BIT that no branch follows is there to take time, or to skip an instruction."""
    if operation == Operation.BIT:
        pc = m.cpu.pc
        for _ in range(LOOK_AHEAD):
            pc = (pc + byte_at(STORE_SIZES, peek(m, pc))) & 0xFFFF
        return byte_at(FLOWS, peek(m, pc)) == Flow.BRANCH or peek(m, pc) == PHP
    return operation != Operation.NOP


def is_same_code(m: Computer, pc: int) -> bool:
    return code_mark(m, pc) == m.code_mark


def must_log_instruction(m: Computer, next_pc: int) -> bool:
    is_on = (not m.trace.skipping) | instructions.is_annotated(m, next_pc)
    return trace_pins.is_logging(m) & is_on


def must_check_read(m: Computer, address: int) -> bool:
    return (byte_at(m.marks, mark_index(m, address)) == UNWRITTEN) | is_stand_in(m, address)


def must_check_write(m: Computer, address: int) -> bool:
    return byte_at(m.marks, mark_index(m, address)) != WRITTEN


TRACING = wiring.WIRING | {
    instructions.kept_registers: kept_registers,
    instructions.reads_stack_pointer: reads_stack_pointer,
    clock.hold: hold,
    holds.waste_cycle: waste_cycle,
    core.trace_operand: check_operand,
    core.trace_operand_read: check_rom,
    core.trace_write: note_write,
    fast_path.is_same_code: is_same_code,
    fast_path.must_log_instruction: must_log_instruction,
    fast_path.must_check_read: must_check_read,
    fast_path.must_check_write: must_check_write,
}
