"""The four quarters of the instruction set, and the instructions behind the prefix."""

from itertools import product

from beamkit_asm.location import ADDRESS_BITS
from beamkit_emu.clock import Stop, stop_run
from beamkit_emu.compiler import cold, hot, jump_table
from beamkit_emu.cpu import trace_pins
from beamkit_emu.cpu.sm83 import arithmetic, bus
from beamkit_emu.cpu.sm83.bus import (
    fetch,
    fetch_signed,
    fetch_word,
    idle,
    load,
    operand,
    set_operand,
    write,
)
from beamkit_emu.cpu.sm83.registers import (
    AT_HL,
    HL,
    SP,
    A,
    C,
    Computer,
    F,
    condition_holds,
    leave_fast_path,
    pair,
    set_pair,
)

HIGH_PAGE = 0xFF00


@hot
def perform(m: Computer, quarter: int, middle: int, last: int) -> None:
    """Run an opcode, given as its three octal digits."""
    if quarter == 0:
        first_quarter(m, middle, last)
    elif quarter == 1 and middle == last == AT_HL:
        wait_for_interrupt(m)
    elif quarter == 1:
        set_operand(m, middle, operand(m, last))
    elif quarter == 2:
        arithmetic.calculate(m.cpu, middle, operand(m, last))
    else:
        last_quarter(m, middle, last)


@hot
def first_quarter(m: Computer, middle: int, last: int) -> None:
    cpu, index, second_of_two = m.cpu, middle >> 1, middle & 1
    if last == 0:
        jump_relative_or_other(m, middle)
    elif last == 1 and second_of_two:
        idle(m)
        set_pair(cpu, HL, arithmetic.word_sum(cpu, pair(cpu, HL), pair(cpu, index)))
    elif last == 1:
        set_pair(cpu, index, fetch_word(m))
    elif last == 2:
        address = pair(cpu, min(index, HL))
        if index >= HL:
            set_pair(cpu, HL, address + (1 if index == HL else -1))
        transfer_a(m, address, second_of_two)
    elif last == 3:
        bus.show_address(m, pair(cpu, index))
        idle(m)
        set_pair(cpu, index, pair(cpu, index) + (-1 if second_of_two else 1))
    elif last == 4 or last == 5:
        set_operand(m, middle, arithmetic.stepped(cpu, operand(m, middle), 1 if last == 4 else -1))
    elif last == 6:
        set_operand(m, middle, fetch(m))
    else:
        arithmetic.change_a_or_flags(cpu, middle)


@hot
def jump_relative_or_other(m: Computer, middle: int) -> None:
    if middle >= 3:
        offset = fetch_signed(m)
        if middle == 3 or condition_holds(m.cpu, middle):
            branch(m, (m.cpu.pc + offset) & 0xFFFF)
    elif middle == 1:
        store_stack_pointer(m)
    elif middle == 2:
        leave_fast_path(m.cpu)
        bus.stop(m)


@hot
def last_quarter(m: Computer, middle: int, last: int) -> None:
    cpu, conditional = m.cpu, middle < 4
    if last == 0 and conditional:
        idle(m)
        if condition_holds(cpu, middle):
            jump(m, bus.pop(m))
    elif last == 0 and middle & 1:
        add_to_stack_pointer(m, middle == 5)
    elif last == 0:
        transfer_a(m, HIGH_PAGE | fetch(m), middle & 2)
    elif last == 1:
        pop_or_other(m, middle)
    elif last == 2 and conditional:
        target = fetch_word(m)
        if condition_holds(cpu, middle):
            branch(m, target)
    elif last == 2:
        transfer_a(m, fetch_word(m) if middle & 1 else HIGH_PAGE | cpu.registers[C], middle & 2)
    elif last == 3:
        jump_or_other(m, middle)
    elif (last == 4 and conditional) or (last == 5 and middle == 1):
        target = fetch_word(m)
        if last == 5 or condition_holds(cpu, middle):
            call(m, target)
    elif last == 5 and middle & 1 == 0:
        af = cpu.registers[A] << 8 | cpu.registers[F]
        bus.push(m, af if middle >> 1 == SP else pair(cpu, middle >> 1))
    elif last == 6:
        arithmetic.calculate(cpu, middle, fetch(m))
    elif last == 7:
        call(m, 8 * middle)
    else:
        lock_up(m)


@hot
def pop_or_other(m: Computer, middle: int) -> None:
    cpu = m.cpu
    if middle == 5:
        cpu.pc = pair(cpu, HL)
    elif middle == 7:
        bus.show_address(m, pair(cpu, HL))
        idle(m)
        cpu.sp = pair(cpu, HL)
    elif middle & 1:
        jump(m, bus.pop(m))
        if middle == 3:
            cpu.ime = True  # RETI, unlike EI, acts at once
            leave_fast_path(cpu)
            trace_pins.leave_handler(m, cpu.pc, cpu.sp)
    elif middle >> 1 == SP:
        word = bus.pop(m)
        cpu.registers[A], cpu.registers[F] = word >> 8, word & 0xF0
    else:
        set_pair(cpu, middle >> 1, bus.pop(m))


@hot
def jump_or_other(m: Computer, middle: int) -> None:
    if middle == 0:
        branch(m, fetch_word(m))
    elif middle == 1:
        prefixed(m, fetch(m))
    elif middle == 6:
        m.cpu.ime = False
    elif middle == 7:
        m.cpu.enabling = True
        leave_fast_path(m.cpu)
    else:
        lock_up(m)


@hot
def prefixed(m: Computer, opcode: int) -> None:
    quarter, middle, last = opcode >> 6, opcode >> 3 & 7, opcode & 7
    value = operand(m, last)
    if quarter == 1:
        arithmetic.test_bit(m.cpu, middle, value)
        return
    if quarter == 0:
        value = arithmetic.shifted(m.cpu, middle, value)
    else:
        value = value & ~(1 << middle) | (quarter & 1) << middle
    set_operand(m, last, value)


@hot
def transfer_a(m: Computer, address: int, loading: int) -> None:
    if loading:
        m.cpu.registers[A] = load(m, address)
    else:
        write(m, address, m.cpu.registers[A])


@hot
def jump(m: Computer, target: int) -> None:
    idle(m)
    m.cpu.pc = target


@hot
def branch(m: Computer, target: int) -> None:
    is_backward = target < m.cpu.pc
    jump(m, target)
    if is_backward:
        bus.jump_back(m)


@hot
def call(m: Computer, target: int) -> None:
    bus.push(m, m.cpu.pc)
    m.cpu.pc = target


@cold
def store_stack_pointer(m: Computer) -> None:
    address = fetch_word(m)
    write(m, address, m.cpu.sp & 0xFF)
    write(m, (address + 1) & 0xFFFF, m.cpu.sp >> 8)


@cold
def add_to_stack_pointer(m: Computer, in_place: bool) -> None:
    total = arithmetic.offset_stack_pointer(m.cpu, fetch_signed(m))
    idle(m)
    if in_place:
        idle(m)
    set_pair(m.cpu, SP if in_place else HL, total)


@cold
def wait_for_interrupt(m: Computer) -> None:
    """HALT. With an interrupt already pending it does not halt, and PC fails to advance once."""
    leave_fast_path(m.cpu)
    if bus.pending(m):
        m.cpu.repeats_byte = True
    else:
        m.cpu.halted = True


@cold
def lock_up(m: Computer) -> None:
    m.cpu.pc = m.instruction & ADDRESS_BITS
    leave_fast_path(m.cpu)
    stop_run(m, Stop.JAMMED)


execute = jump_table(perform, list(product(range(4), range(8), range(8))))
