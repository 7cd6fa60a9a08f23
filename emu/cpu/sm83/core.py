"""The fetch and execute loop, with interrupts and HALT."""

import numpy as np

from asm.isa.flow import Flow
from asm.isa.sm83 import BY_CODE
from emu.arrays import byte_at
from emu.compiler import cold, hot
from emu.cpu.sm83 import bus
from emu.cpu.sm83.instructions import execute
from emu.cpu.sm83.registers import Computer
from emu.system import Hold, Kind, Logging, at_breakpoint, log, log_at

FIRST_VECTOR = 0x40
FLOWS = np.array([BY_CODE[code].flow if code in BY_CODE else 0 for code in range(256)], np.uint8)


@hot
def run(m: Computer) -> None:
    cpu = m.cpu
    while m.clock < m.probe.deadline:
        if cpu.halted:
            stay_halted(m)
            continue
        interrupting = bus.pending(m) != 0 and cpu.ime
        if m.clock >= m.probe.deadline:  # looking has brought the chips to the end of a frame
            break
        m.instruction = bus.location(m, cpu.pc)
        if interrupting:
            interrupt(m)
        elif not at_breakpoint(m, cpu.pc):
            step(m)


@hot
def step(m: Computer) -> None:
    cpu = m.cpu
    if cpu.enabling:
        cpu.ime, cpu.enabling = True, False
    stack, opcode = cpu.sp, bus.fetch(m)
    if cpu.repeats_byte:
        cpu.pc, cpu.repeats_byte = (cpu.pc - 1) & 0xFFFF, False
    execute(m, opcode)
    if m.probe.logging and not m.probe.skipping:
        flow = byte_at(FLOWS, opcode)
        not_taken = cpu.sp == stack and (flow == Flow.CALL or flow == Flow.RETURN)
        log(m, Kind.INSTRUCTION, cpu.pc, Flow.BRANCH.value if not_taken else flow, cpu.sp)
        if cpu.sp >= m.probe.handler_stack and (flow == Flow.RETURN or not m.probe.handler_stack):
            m.probe.skipping = m.probe.logging == Logging.HANDLERS


@cold
def stay_halted(m: Computer) -> None:
    start = m.clock
    m.cpu.halted = not bus.sleep(m, m.probe.deadline)
    if not m.probe.skipping:
        log_at(Logging.HANDLERS, m, Kind.STALL, Hold.HALT.value, m.clock - start, 0)
        log_at(Logging.HANDLERS, m, Kind.INSTRUCTION, m.cpu.pc, Flow.HALT.value, m.cpu.sp)


@hot
def resume_log(m: Computer) -> None:
    """One event stands for all the instructions that were left out."""
    if m.probe.skipping:
        log_at(Logging.HANDLERS, m, Kind.INSTRUCTION, m.cpu.pc, Flow.NEXT.value, m.cpu.sp)
        m.probe.skipping, m.probe.handler_stack = False, 0
    m.probe.handler_stack = max(m.probe.handler_stack, m.cpu.sp)


@cold
def interrupt(m: Computer) -> None:
    """The vector is chosen between the two pushes. If the first has cleared IE, it is 0."""
    cpu = m.cpu
    resume_log(m)
    if cpu.repeats_byte:  # so the handler returns to the HALT
        cpu.pc, cpu.repeats_byte = (cpu.pc - 1) & 0xFFFF, False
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
    log_at(Logging.HANDLERS, m, Kind.INSTRUCTION, cpu.pc, Flow.INTERRUPT.value, cpu.sp)
    bus.acknowledge(m, requests & -requests)
