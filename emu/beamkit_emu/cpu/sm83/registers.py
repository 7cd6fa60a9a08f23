"""The programmer's registers, and the state that decides when interrupts are taken."""

from typing import Annotated

from beamkit_emu.arrays import item_at, set_item
from beamkit_emu.compiler import hot
from beamkit_emu.system import System

# As opcodes number them. In an opcode, 6 means the byte at HL; F is kept in that place.
B, C, D, E, H, L, F, A = range(8)
AT_HL = 6
BC, DE, HL, SP = range(4)

ZERO = 0x80
SUBTRACT = 0x40
HALF_CARRY = 0x20
CARRY = 0x10


class Cpu:
    pc: int
    sp: int
    ime: bool
    enabling: bool  # EI has run, and IME will be set as the next instruction starts
    halted: bool
    stopped: bool  # it is halted by STOP, which no interrupt ends
    repeats_byte: bool  # the HALT bug: the next opcode's fetch leaves PC where it is
    fast_until: int  # before this clock, no interrupt, halt or deadline can come
    registers: Annotated[list[int], 8]


class Computer(System):
    """Any machine with an SM83 in it."""

    cpu: Cpu


@hot
def leave_fast_path(cpu: Cpu) -> None:
    """Make the CPU check for interrupts, a halt and the deadline before its next instruction."""
    cpu.fast_until = 0


@hot
def pair(cpu: Cpu, index: int) -> int:
    if index == SP:
        return cpu.sp
    return item_at(cpu.registers, 2 * index) << 8 | item_at(cpu.registers, 2 * index + 1)


@hot
def set_pair(cpu: Cpu, index: int, value: int) -> None:
    if index == SP:
        cpu.sp = value & 0xFFFF
    else:
        set_item(cpu.registers, 2 * index, value >> 8 & 0xFF)
        set_item(cpu.registers, 2 * index + 1, value & 0xFF)


@hot
def carry(cpu: Cpu) -> int:
    return cpu.registers[F] >> 4 & 1


@hot
def condition_holds(cpu: Cpu, condition: int) -> bool:
    """For the conditions NZ, Z, NC and C, as opcodes number them."""
    flag = CARRY if condition & 2 else ZERO
    return (cpu.registers[F] & flag != 0) == (condition & 1 != 0)


@hot
def packed_registers(m: Computer) -> int:
    packed = 0
    for index in range(8):
        packed |= item_at(m.cpu.registers, index) << 8 * index
    return packed
