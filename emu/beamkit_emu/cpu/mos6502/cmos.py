"""The 65C02's own instructions, and those that it runs differently from the NMOS part."""

from beamkit_asm.isa.mos6502 import Mode
from beamkit_emu.compiler import cold, hot
from beamkit_emu.cpu import trace_pins
from beamkit_emu.cpu.mos6502.arithmetic import add_binary, add_decimal
from beamkit_emu.cpu.mos6502.bus import fetch, fetch_word, go_to, idle, is_65c12, poll, read
from beamkit_emu.cpu.mos6502.control import jam, pull_register, push_register
from beamkit_emu.cpu.mos6502.decode import Operation
from beamkit_emu.cpu.mos6502.registers import WAITING, Computer, flagged


@cold
def calculate_in_decimal(m: Computer, operation: int, address: int) -> None:
    """ADC or SBC in decimal mode, with an extra cycle to set N and Z from the corrected result."""
    cpu, value = m.cpu, read(m, address)
    poll(m)
    read(m, cpu.pc if is_65c12(m) else address)
    if operation == Operation.ADC:
        add_decimal(cpu, value)
        flagged(cpu, cpu.a)
        return
    total = cpu.a - value + cpu.carry - 1
    low_borrows = (cpu.a & 0x0F) - (value & 0x0F) + cpu.carry < 1
    add_binary(cpu, value ^ 0xFF)
    cpu.a = flagged(cpu, total - 0x60 * (total < 0) - 6 * low_borrows)


@hot
def jump_indirect(m: Computer, mode: int) -> None:
    """The extra cycle carries into the pointer's high byte, or adds X."""
    pointer = fetch_word(m)
    if mode == Mode.ABSOLUTE_INDIRECT_X:
        read(m, (m.cpu.pc - 2) & 0xFFFF)
        pointer = (pointer + m.cpu.x) & 0xFFFF
    trace_pins.read_data(m, pointer)
    trace_pins.read_data(m, (pointer + 1) & 0xFFFF)
    low = read(m, pointer)
    if mode == Mode.INDIRECT:
        read(m, pointer & 0xFF00 | (pointer + 1) & 0xFF)
    poll(m)
    m.cpu.pc = low | read(m, (pointer + 1) & 0xFFFF) << 8


@hot
def control(m: Computer, operation: int) -> None:
    """Run one of the control instructions that the NMOS part lacks.

    A one-cycle NOP matches no branch, since it ends with its fetch and does not even poll.
    """
    cpu = m.cpu
    if operation >= Operation.BBR:
        branch_on_bit(m, operation & 7, operation >= Operation.BBS)
    elif operation == Operation.PHX or operation == Operation.PHY:
        push_register(m, cpu.x if operation == Operation.PHX else cpu.y)
    elif operation == Operation.PLX:
        cpu.x = flagged(cpu, pull_register(m))
    elif operation == Operation.PLY:
        cpu.y = flagged(cpu, pull_register(m))
    elif operation == Operation.WAI:
        idle(m)
        idle(m)
        end_wait(m)
    elif operation == Operation.STP:
        jam(m)
    elif operation == Operation.LONG_NOP:
        long_nop(m)


@hot
def end_wait(m: Computer) -> None:
    """End WAI if either interrupt line is active. A masked IRQ ends it too, and is not taken."""
    poll(m)
    if not m.cpu.inputs:
        m.cpu.interrupting = WAITING


@cold
def branch_on_bit(m: Computer, bit: int, wanted: bool) -> None:
    cpu, address = m.cpu, fetch(m)
    trace_pins.read_data(m, address)
    value = read(m, address)
    read(m, address)
    poll(m)
    offset = (fetch(m) ^ 0x80) - 0x80
    if (value >> bit & 1 != 0) == wanted:
        target = (cpu.pc + offset) & 0xFFFF
        for _ in range(1 if target >> 8 == cpu.pc >> 8 else 2):
            poll(m)
            idle(m)
        go_to(m, target)


@cold
def long_nop(m: Computer) -> None:
    read(m, 0xFF00 | fetch_word(m) & 0xFF)
    for _ in range(4):
        poll(m)
        read(m, 0xFFFF)
