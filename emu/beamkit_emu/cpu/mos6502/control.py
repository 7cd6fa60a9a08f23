"""Branches, jumps, the stack and interrupts: instructions with a bus sequence of their own."""

from beamkit_asm.isa.mos6502 import Mode
from beamkit_asm.location import ADDRESS_BITS
from beamkit_emu.clock import Stop, stop_run
from beamkit_emu.compiler import cold, hot
from beamkit_emu.cpu import trace_pins
from beamkit_emu.cpu.mos6502.bus import (
    fetch,
    fetch_word,
    go_to,
    idle,
    idle_on_stack,
    is_cmos,
    nmi_is_brief,
    poll,
    pull,
    push,
    read,
)
from beamkit_emu.cpu.mos6502.decode import Operation
from beamkit_emu.cpu.mos6502.operations import branch_is_taken
from beamkit_emu.cpu.mos6502.registers import BREAK, NMI, Computer, flagged, set_status, status

NMI_VECTOR = 0xFFFA
RESET_VECTOR = 0xFFFC
IRQ_VECTOR = 0xFFFE


@hot
def branch(m: Computer, operation: int) -> None:
    """A taken branch polls again only if it crosses a page, so it can hold up an interrupt."""
    cpu = m.cpu
    poll(m)
    offset = (fetch(m) ^ 0x80) - 0x80
    if branch_is_taken(cpu, operation):
        idle(m)
        target = (cpu.pc + offset) & 0xFFFF
        guess = cpu.pc & 0xFF00 | target & 0xFF
        if guess != target:
            already_found = cpu.interrupting
            poll(m)
            cpu.interrupting |= already_found
            read(m, guess)
        go_to(m, target)


@hot
def control(m: Computer, operation: int, mode: int) -> None:
    if operation == Operation.JMP:
        if mode == Mode.ABSOLUTE:
            jump(m)
        else:
            jump_indirect(m)
    elif operation == Operation.JSR:
        call(m)
    elif operation == Operation.RTS:
        return_from_call(m)
    elif operation == Operation.PHA:
        push_register(m, m.cpu.a)
    elif operation == Operation.PHP:
        push_register(m, status(m.cpu) | BREAK)
    elif operation == Operation.PLA:
        m.cpu.a = flagged(m.cpu, pull_register(m))
    elif operation == Operation.PLP:
        set_status(m.cpu, pull_register(m))
    elif operation == Operation.RTI:
        return_from_interrupt(m)
    elif operation == Operation.BRK:
        fetch(m)
        enter_handler(m, BREAK)
    else:
        jam(m)


@hot
def jump(m: Computer) -> None:
    low = fetch(m)
    poll(m)
    go_to(m, low | fetch(m) << 8)


@hot
def jump_indirect(m: Computer) -> None:
    """The pointer's second byte comes from the same page as its first."""
    pointer = fetch_word(m)
    second = pointer & 0xFF00 | (pointer + 1) & 0xFF
    trace_pins.read_data(m, pointer)
    trace_pins.read_data(m, second)
    low = read(m, pointer)
    poll(m)
    m.cpu.pc = low | read(m, second) << 8


@hot
def call(m: Computer) -> None:
    low = fetch(m)
    idle_on_stack(m)
    push(m, m.cpu.pc >> 8)
    push(m, m.cpu.pc & 0xFF)
    poll(m)
    m.cpu.pc = low | fetch(m) << 8


@hot
def return_from_call(m: Computer) -> None:
    idle(m)
    idle_on_stack(m)
    low = pull(m)
    m.cpu.pc = low | pull(m) << 8
    poll(m)
    fetch(m)  # JSR pushed the address of its own last byte


@cold
def return_from_interrupt(m: Computer) -> None:
    idle(m)
    idle_on_stack(m)
    set_status(m.cpu, pull(m))
    low = pull(m)
    poll(m)
    m.cpu.pc = low | pull(m) << 8
    trace_pins.leave_handler(m, m.cpu.pc, m.cpu.s)


@hot
def push_register(m: Computer, value: int) -> None:
    idle(m)
    poll(m)
    push(m, value)


@hot
def pull_register(m: Computer) -> int:
    idle(m)
    idle_on_stack(m)
    poll(m)
    return pull(m)


@cold
def interrupt(m: Computer) -> None:
    idle(m)  # the opcode is fetched and dropped
    idle(m)
    enter_handler(m, 0)


@cold
def enter_handler(m: Computer, break_bit: int) -> None:
    """The vector is chosen late, so an NMI can take over an IRQ or a BRK that is under way."""
    cpu = m.cpu
    push(m, cpu.pc >> 8)
    push(m, cpu.pc & 0xFF)
    vector = NMI_VECTOR if cpu.inputs & NMI else IRQ_VECTOR
    cpu.inputs &= ~NMI
    push(m, status(cpu) | break_bit)
    if nmi_is_brief(m):
        cpu.inputs &= ~NMI  # too late to take over, and gone before the CPU looks again
    cpu.interrupt_disable = 1
    cpu.decimal &= not is_cmos(m)
    cpu.interrupting = 0  # there is no poll here: a handler's first instruction always runs
    low = read(m, vector)
    cpu.pc = low | read(m, vector + 1) << 8


@hot
def jam(m: Computer) -> None:
    m.cpu.pc = m.instruction & ADDRESS_BITS
    stop_run(m, Stop.JAMMED)
