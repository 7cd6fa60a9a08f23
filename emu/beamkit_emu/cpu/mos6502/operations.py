"""What instructions do to registers and operands, apart from any bus cycle."""

from beamkit_emu.compiler import cold, hot
from beamkit_emu.cpu.mos6502.arithmetic import (
    add,
    and_then_rotate,
    compare,
    shift_left,
    shift_right,
    subtract,
)
from beamkit_emu.cpu.mos6502.decode import Operation
from beamkit_emu.cpu.mos6502.registers import NEGATIVE, OVERFLOW, Cpu, flagged

FLOATING_BITS = 0xEE  # what ANE and LXA find on an undriven internal bus


@hot
def consume(cpu: Cpu, operation: int, value: int) -> None:
    """Do an operation that only reads its operand."""
    if operation == Operation.LDA:
        cpu.a = flagged(cpu, value)
    elif operation == Operation.LDX:
        cpu.x = flagged(cpu, value)
    elif operation == Operation.LDY:
        cpu.y = flagged(cpu, value)
    elif operation == Operation.ADC:
        add(cpu, value)
    elif operation == Operation.SBC:
        subtract(cpu, value)
    elif operation == Operation.AND:
        cpu.a = flagged(cpu, cpu.a & value)
    elif operation == Operation.ORA:
        cpu.a = flagged(cpu, cpu.a | value)
    elif operation == Operation.EOR:
        cpu.a = flagged(cpu, cpu.a ^ value)
    elif operation == Operation.CMP:
        compare(cpu, cpu.a, value)
    elif operation == Operation.CPX:
        compare(cpu, cpu.x, value)
    elif operation == Operation.CPY:
        compare(cpu, cpu.y, value)
    elif operation == Operation.BIT:
        cpu.zero = cpu.a & value == 0
        cpu.negative = value & NEGATIVE != 0
        cpu.overflow = value & OVERFLOW != 0
    elif operation == Operation.LAX:  # undocumented, but common
        cpu.a = cpu.x = flagged(cpu, value)
    else:
        consume_undocumented(cpu, operation, value)


@cold
def consume_undocumented(cpu: Cpu, operation: int, value: int) -> None:
    if operation == Operation.LAS:
        cpu.a = cpu.x = cpu.s = flagged(cpu, cpu.s & value)
    elif operation == Operation.ANC:
        cpu.a = flagged(cpu, cpu.a & value)
        cpu.carry = cpu.a >> 7
    elif operation == Operation.ALR:
        cpu.a = shift_right(cpu, cpu.a & value, 0)
    elif operation == Operation.ARR:
        and_then_rotate(cpu, value)
    elif operation == Operation.ANE:
        cpu.a = flagged(cpu, (cpu.a | FLOATING_BITS) & cpu.x & value)
    elif operation == Operation.LXA:
        cpu.a = cpu.x = flagged(cpu, (cpu.a | FLOATING_BITS) & value)
    elif operation == Operation.SBX:
        cpu.x = compare(cpu, cpu.a & cpu.x, value)


@hot
def stored(cpu: Cpu, operation: int) -> int:
    """The byte that a store writes."""
    if operation == Operation.STA:
        return cpu.a
    if operation == Operation.STX or operation == Operation.SHX:
        return cpu.x
    if operation == Operation.STY or operation == Operation.SHY:
        return cpu.y
    return 0 if operation == Operation.STZ else cpu.a & cpu.x


@hot
def modified(cpu: Cpu, operation: int, value: int) -> int:
    """The byte that a read-modify-write instruction writes back."""
    if operation == Operation.ASL:
        return shift_left(cpu, value, 0)
    if operation == Operation.LSR:
        return shift_right(cpu, value, 0)
    if operation == Operation.ROL:
        return shift_left(cpu, value, cpu.carry)
    if operation == Operation.ROR:
        return shift_right(cpu, value, cpu.carry)
    if operation == Operation.INC:
        return flagged(cpu, value + 1)
    if operation == Operation.DEC:
        return flagged(cpu, value - 1)
    if operation >= Operation.TRB:
        return with_bits_changed(cpu, operation, value)
    return modified_undocumented(cpu, operation, value)


@hot
def with_bits_changed(cpu: Cpu, operation: int, value: int) -> int:
    if operation >= Operation.RMB:
        bit = 1 << (operation & 7)
        return value | bit if operation >= Operation.SMB else value & ~bit
    cpu.zero = value & cpu.a == 0
    return value | cpu.a if operation == Operation.TSB else value & ~cpu.a


@cold
def modified_undocumented(cpu: Cpu, operation: int, value: int) -> int:
    """Each is two documented instructions at once: one changes the byte, the other uses it."""
    if operation == Operation.SLO:
        value, then = shift_left(cpu, value, 0), Operation.ORA
    elif operation == Operation.RLA:
        value, then = shift_left(cpu, value, cpu.carry), Operation.AND
    elif operation == Operation.SRE:
        value, then = shift_right(cpu, value, 0), Operation.EOR
    elif operation == Operation.RRA:
        value, then = shift_right(cpu, value, cpu.carry), Operation.ADC
    elif operation == Operation.DCP:
        value, then = (value - 1) & 0xFF, Operation.CMP
    else:
        value, then = (value + 1) & 0xFF, Operation.SBC
    consume(cpu, then.value, value)
    return value


@hot
def change_registers(cpu: Cpu, operation: int) -> None:
    if operation == Operation.TAX:
        cpu.x = flagged(cpu, cpu.a)
    elif operation == Operation.TXA:
        cpu.a = flagged(cpu, cpu.x)
    elif operation == Operation.TAY:
        cpu.y = flagged(cpu, cpu.a)
    elif operation == Operation.TYA:
        cpu.a = flagged(cpu, cpu.y)
    elif operation == Operation.TSX:
        cpu.x = flagged(cpu, cpu.s)
    elif operation == Operation.TXS:
        cpu.s = cpu.x
    elif operation == Operation.INX:
        cpu.x = flagged(cpu, cpu.x + 1)
    elif operation == Operation.INY:
        cpu.y = flagged(cpu, cpu.y + 1)
    elif operation == Operation.DEX:
        cpu.x = flagged(cpu, cpu.x - 1)
    elif operation == Operation.DEY:
        cpu.y = flagged(cpu, cpu.y - 1)
    elif operation == Operation.CLC:
        cpu.carry = 0
    elif operation == Operation.SEC:
        cpu.carry = 1
    elif operation == Operation.CLI:
        cpu.interrupt_disable = 0
    elif operation == Operation.SEI:
        cpu.interrupt_disable = 1
    elif operation == Operation.CLV:
        cpu.overflow = False
    elif operation == Operation.CLD:
        cpu.decimal = False
    elif operation == Operation.SED:
        cpu.decimal = True


@hot
def branch_is_taken(cpu: Cpu, operation: int) -> bool:
    if operation == Operation.BNE:
        return not cpu.zero
    if operation == Operation.BEQ:
        return cpu.zero
    if operation == Operation.BCC:
        return cpu.carry == 0
    if operation == Operation.BCS:
        return cpu.carry == 1
    if operation == Operation.BPL:
        return not cpu.negative
    if operation == Operation.BMI:
        return cpu.negative
    if operation == Operation.BVC:
        return not cpu.overflow
    return cpu.overflow or operation == Operation.BRA
