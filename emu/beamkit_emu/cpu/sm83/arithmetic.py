"""What instructions do to values and flags, apart from any bus cycle."""

from beamkit_emu.compiler import cold, hot
from beamkit_emu.cpu.sm83.registers import CARRY, HALF_CARRY, SUBTRACT, ZERO, A, Cpu, F, carry

ADD, ADC, SUB, SBC, AND, XOR, OR, CP = range(8)
RLC, RRC, RL, RR, SLA, SRA, SWAP, SRL = range(8)
DAA, CPL, SCF, CCF = range(4, 8)


@hot
def zero(value: int) -> int:
    return ZERO if value & 0xFF == 0 else 0


@hot
def carries(left: int, right: int, result: int) -> int:
    """H and C for a sum or a difference of bytes: what went into bits 4 and 8."""
    incoming = left ^ right ^ result
    return incoming << 1 & HALF_CARRY | incoming >> 4 & CARRY


@hot
def calculate(cpu: Cpu, operation: int, value: int) -> None:
    a = cpu.registers[A]
    if operation == AND:
        result, flags = a & value, HALF_CARRY
    elif operation == XOR:
        result, flags = a ^ value, 0
    elif operation == OR:
        result, flags = a | value, 0
    elif operation <= ADC:
        result = a + value + (carry(cpu) if operation == ADC else 0)
        flags = carries(a, value, result)
    else:
        result = a - value - (carry(cpu) if operation == SBC else 0)
        flags = SUBTRACT | carries(a, value, result)
    cpu.registers[F] = zero(result) | flags
    if operation != CP:
        cpu.registers[A] = result & 0xFF


@hot
def stepped(cpu: Cpu, value: int, step: int) -> int:
    """INC or DEC, which leave C alone."""
    result = value + step
    flags = zero(result) | carries(value, 1, result) & HALF_CARRY | (SUBTRACT if step < 0 else 0)
    cpu.registers[F] = cpu.registers[F] & CARRY | flags
    return result & 0xFF


@hot
def shifted(cpu: Cpu, operation: int, value: int) -> int:
    if operation == SWAP:
        result, outgoing = value << 4 | value >> 4, 0
    elif operation & 1 == 0:
        outgoing = value >> 7
        result = value << 1 | (
            outgoing if operation == RLC else carry(cpu) if operation == RL else 0
        )
    else:
        outgoing = value & 1
        incoming = outgoing if operation == RRC else carry(cpu) if operation == RR else 0
        result = value >> 1 | incoming << 7 | (value & 0x80 if operation == SRA else 0)
    cpu.registers[F] = zero(result) | outgoing * CARRY
    return result & 0xFF


@hot
def test_bit(cpu: Cpu, bit: int, value: int) -> None:
    cpu.registers[F] = cpu.registers[F] & CARRY | HALF_CARRY | zero(value & 1 << bit)


@hot
def word_sum(cpu: Cpu, left: int, right: int) -> int:
    """The flags are those of the high bytes' sum, and Z is left alone."""
    total = left + right
    cpu.registers[F] = cpu.registers[F] & ZERO | carries(left >> 8, right >> 8, total >> 8)
    return total


@hot
def offset_stack_pointer(cpu: Cpu, offset: int) -> int:
    """The flags are those of the low bytes' unsigned sum."""
    low, added = cpu.sp & 0xFF, offset & 0xFF
    cpu.registers[F] = carries(low, added, low + added)
    return (cpu.sp + offset) & 0xFFFF


@hot
def change_a_or_flags(cpu: Cpu, operation: int) -> None:
    registers = cpu.registers
    if operation < DAA:
        registers[A] = shifted(cpu, operation, registers[A])
        registers[F] &= ~ZERO
    elif operation == DAA:
        adjust_decimal(cpu)
    elif operation == CPL:
        registers[A] ^= 0xFF
        registers[F] |= SUBTRACT | HALF_CARRY
    else:
        registers[F] = registers[F] & ZERO | (CARRY if operation == SCF else ~registers[F] & CARRY)


@cold
def adjust_decimal(cpu: Cpu) -> None:
    a, flags = cpu.registers[A], cpu.registers[F]
    adding = not flags & SUBTRACT
    low = 0x06 if flags & HALF_CARRY or (adding and a & 0x0F > 9) else 0
    high = 0x60 if flags & CARRY or (adding and a > 0x99) else 0
    a = (a + low + high if adding else a - low - high) & 0xFF
    cpu.registers[A] = a
    cpu.registers[F] = zero(a) | flags & SUBTRACT | (CARRY if high else 0)
