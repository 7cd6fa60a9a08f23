"""The fetch and execute loop, with interrupts and HALT.

Before `Cpu.fast_until`, the loop does not look for interrupts, a halt or the deadline. That is
exact because an interrupt can only be requested when a chip wakes or is written, and whatever could
change the answer calls `leave_fast_path`.
"""

import numpy as np

from beamkit_asm.isa.flow import Flow
from beamkit_asm.isa.sm83 import BY_CODE
from beamkit_emu.arrays import byte_at
from beamkit_emu.clock import at_breakpoint
from beamkit_emu.compiler import cold, hot
from beamkit_emu.cpu import trace_pins
from beamkit_emu.cpu.sm83 import bus
from beamkit_emu.cpu.sm83.bus import NO_BYTE
from beamkit_emu.cpu.sm83.instructions import execute
from beamkit_emu.cpu.sm83.registers import Computer, leave_fast_path

FIRST_VECTOR = 0x40
FLOWS = np.array([BY_CODE[code].flow if code in BY_CODE else 0 for code in range(256)], np.uint8)


@hot
def run(m: Computer) -> None:
    cpu = m.cpu
    while True:
        opcode = begin_fast(m) if m.clock < cpu.fast_until else NO_BYTE
        if opcode == NO_BYTE:
            if m.clock >= m.limits.deadline:
                break
            opcode = begin_with_checks(m)
        if opcode != NO_BYTE:
            execute_and_trace(m, opcode)
    leave_fast_path(cpu)
    trace_pins.end_run(m, cpu.pc, cpu.sp)


@hot
def begin_fast(m: Computer) -> int:
    """Fetch the next opcode. Gives `NO_BYTE` at a breakpoint, or if it is not in plain memory."""
    pc = m.cpu.pc
    opcode = NO_BYTE if byte_at(m.limits.breakpoints, pc) else bus.plain_byte(m, pc)
    if opcode == NO_BYTE or not trace_pins.begin_instruction(m, pc):
        return NO_BYTE
    m.cpu.pc = (pc + 1) & 0xFFFF
    m.clock += bus.m_cycle(m)
    return opcode


@cold
def begin_with_checks(m: Computer) -> int:
    """Fetch the next opcode.

    Gives `NO_BYTE` after a halt or an interrupt, or if the run is over.
    """
    cpu = m.cpu
    if cpu.halted:
        stay_halted(m)
        return NO_BYTE
    interrupting = bus.pending(m) != 0 and cpu.ime
    if m.clock >= m.limits.deadline:  # looking has brought the chips to the end of a frame
        return NO_BYTE
    if interrupting:
        interrupt(m)
    elif not at_breakpoint(m, cpu.pc) and trace_pins.begin_instruction(m, cpu.pc):
        return fetch_opcode(m)
    return NO_BYTE


@hot
def fetch_opcode(m: Computer) -> int:
    cpu = m.cpu
    if cpu.enabling:
        cpu.ime, cpu.enabling = True, False
    cpu.fast_until = 0 if cpu.ime and m.requests else min(bus.next_event(m), m.limits.deadline)
    opcode = bus.fetch(m)
    if cpu.repeats_byte:
        cpu.pc, cpu.repeats_byte = (cpu.pc - 1) & 0xFFFF, False
    return opcode


@hot
def execute_and_trace(m: Computer, opcode: int) -> None:
    cpu, stack = m.cpu, m.cpu.sp
    execute(m, opcode)
    if trace_pins.is_logging(m):
        flow = byte_at(FLOWS, opcode)
        if (flow == Flow.CALL or flow == Flow.RETURN) and cpu.sp == stack:
            flow = Flow.BRANCH.value  # one that was not taken
        trace_pins.end_instruction(m, cpu.pc, cpu.sp, flow, opcode)
        cpu.fast_until = min(cpu.fast_until, m.limits.deadline)  # which a full log brings forward


@cold
def stay_halted(m: Computer) -> None:
    start = m.clock
    m.cpu.halted = not bus.sleep(m, m.limits.deadline)
    trace_pins.stay_halted(m, m.cpu.pc, m.cpu.sp, m.clock - start)


@cold
def interrupt(m: Computer) -> None:
    """The vector is chosen between the two pushes. If the first has cleared IE, it is 0."""
    cpu = m.cpu
    return_address = (cpu.pc - cpu.repeats_byte) & 0xFFFF  # with the HALT bug, that of the HALT
    if not trace_pins.begin_interrupt(m, cpu.pc, cpu.sp, return_address):
        return
    cpu.pc, cpu.repeats_byte = return_address, False
    cpu.ime = cpu.enabling = False
    for _ in range(3):
        bus.idle(m)
    bus.push_byte(m, cpu.pc >> 8)
    requests = bus.pending(m)
    bus.push_byte(m, cpu.pc & 0xFF)
    cpu.pc = 0
    for source in range(4, -1, -1):
        if requests >> source & 1:
            cpu.pc = FIRST_VECTOR + 8 * source
    trace_pins.enter_handler(m, cpu.pc, cpu.sp)
    bus.acknowledge(m, requests & -requests)
