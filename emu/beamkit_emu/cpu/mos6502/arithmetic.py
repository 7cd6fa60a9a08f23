"""The arithmetic unit, with the NMOS part's decimal mode, invalid digits included."""

from beamkit_emu.compiler import cold, hot
from beamkit_emu.cpu.mos6502.registers import Cpu, flagged


@hot
def add(cpu: Cpu, value: int) -> None:
    if cpu.decimal:
        add_decimal(cpu, value)
    else:
        add_binary(cpu, value)


@hot
def subtract(cpu: Cpu, value: int) -> None:
    if cpu.decimal:
        subtract_decimal(cpu, value)
    else:
        add_binary(cpu, value ^ 0xFF)


@hot
def add_binary(cpu: Cpu, value: int) -> None:
    total = cpu.a + value + cpu.carry
    cpu.overflow = (cpu.a ^ total) & (value ^ total) & 0x80 != 0
    cpu.carry = total >> 8
    cpu.a = flagged(cpu, total)


@cold
def add_decimal(cpu: Cpu, value: int) -> None:
    """Z follows the binary sum. N and V follow the sum with only its low digit corrected."""
    low = (cpu.a & 0x0F) + (value & 0x0F) + cpu.carry
    if low > 9:
        low = (low + 6) & 0x0F | 0x10
    total = (cpu.a & 0xF0) + (value & 0xF0) + low
    cpu.zero = (cpu.a + value + cpu.carry) & 0xFF == 0
    cpu.negative = total & 0x80 != 0
    cpu.overflow = (cpu.a ^ total) & (value ^ total) & 0x80 != 0
    cpu.carry = 1 if total >= 0xA0 else 0
    cpu.a = (total + 0x60 * cpu.carry) & 0xFF


@cold
def subtract_decimal(cpu: Cpu, value: int) -> None:
    """Every flag follows the binary difference."""
    low = (cpu.a & 0x0F) - (value & 0x0F) + cpu.carry - 1
    if low < 0:
        low = ((low - 6) & 0x0F) - 0x10
    total = (cpu.a & 0xF0) - (value & 0xF0) + low
    add_binary(cpu, value ^ 0xFF)
    cpu.a = (total - 0x60 if total < 0 else total) & 0xFF


@hot
def compare(cpu: Cpu, register: int, value: int) -> int:
    cpu.carry = 1 if register >= value else 0
    return flagged(cpu, register - value)


@hot
def shift_left(cpu: Cpu, value: int, incoming: int) -> int:
    cpu.carry = value >> 7
    return flagged(cpu, value << 1 | incoming)


@hot
def shift_right(cpu: Cpu, value: int, incoming: int) -> int:
    cpu.carry = value & 1
    return flagged(cpu, value >> 1 | incoming << 7)


@cold
def and_then_rotate(cpu: Cpu, value: int) -> None:
    """ARR goes through the adder, which sets C and V and applies the decimal correction."""
    masked = cpu.a & value
    result = flagged(cpu, masked >> 1 | cpu.carry << 7)
    cpu.overflow = (result ^ masked) & 0x40 != 0
    cpu.carry = masked >> 7
    if cpu.decimal:
        if masked & 0x0F >= 0x05:
            result = result & 0xF0 | (result + 6) & 0x0F
        cpu.carry = 1 if masked >= 0x50 else 0
        result += 0x60 * cpu.carry
    cpu.a = result & 0xFF
