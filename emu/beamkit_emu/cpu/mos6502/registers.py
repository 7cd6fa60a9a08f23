"""The programmer's registers and the interrupt inputs."""

from beamkit_emu.compiler import hot
from beamkit_emu.system import System

# Bits of the status register as it is pushed.
CARRY = 0x01
ZERO = 0x02
INTERRUPT_DISABLE = 0x04
DECIMAL = 0x08
BREAK = 0x10
ALWAYS_SET = 0x20
OVERFLOW = 0x40
NEGATIVE = 0x80

# Bits of `Cpu.inputs`.
IRQ = 1  # the line is held low
NMI = 2  # the line has fallen, and the CPU has yet to act on it
WAITING = 4  # only in `Cpu.interrupting`: WAI has run, and no interrupt has come


class Cpu:
    pc: int
    a: int
    x: int
    y: int
    s: int
    carry: int  # 0 or 1, since arithmetic uses it
    zero: bool
    interrupt_disable: int  # 0 or 1, so that it masks IRQ
    decimal: bool
    overflow: bool
    negative: bool
    inputs: int  # IRQ and NMI
    interrupting: int  # those that the last poll found, which come before the next opcode


class Computer(System):
    """Any machine with a 6502 in it."""

    cpu: Cpu


@hot
def status(cpu: Cpu) -> int:
    return (
        cpu.carry
        | cpu.zero * ZERO
        | cpu.interrupt_disable * INTERRUPT_DISABLE
        | cpu.decimal * DECIMAL
        | ALWAYS_SET
        | cpu.overflow * OVERFLOW
        | cpu.negative * NEGATIVE
    )


@hot
def set_status(cpu: Cpu, value: int) -> None:
    cpu.carry = value & CARRY
    cpu.zero = value & ZERO != 0
    cpu.interrupt_disable = 1 if value & INTERRUPT_DISABLE else 0
    cpu.decimal = value & DECIMAL != 0
    cpu.overflow = value & OVERFLOW != 0
    cpu.negative = value & NEGATIVE != 0


@hot
def flagged(cpu: Cpu, value: int) -> int:
    """Set N and Z from a result, and give back its low byte."""
    value &= 0xFF
    cpu.zero = value == 0
    cpu.negative = value >= 0x80
    return value
