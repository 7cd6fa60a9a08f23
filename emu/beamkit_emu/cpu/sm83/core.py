"""The fetch and execute loop, with interrupts and HALT."""

import numpy as np

from beamkit_asm.isa.flow import Flow
from beamkit_asm.isa.sm83 import BY_CODE
from beamkit_emu.arrays import byte_at, item_at
from beamkit_emu.compiler import cold, hot
from beamkit_emu.cpu.sm83 import bus
from beamkit_emu.cpu.sm83.instructions import execute
from beamkit_emu.cpu.sm83.registers import Computer
from beamkit_emu.instruction_log import (
    begin_annotated,
    begin_handler,
    catch_up,
    is_annotated,
    is_wanted,
    log_instruction,
)
from beamkit_emu.system import Hold, at_breakpoint, log_stall
from beamkit_emu.trail import begin_instruction, note_interrupt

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
        if interrupting:
            interrupt(m)
        elif not at_breakpoint(m, cpu.pc) and begin_instruction(m, cpu.pc):
            step(m)
    catch_up(m, cpu.pc, cpu.sp)


@hot
def step(m: Computer) -> None:
    cpu = m.cpu
    if cpu.enabling:
        cpu.ime, cpu.enabling = True, False
    stack, opcode = cpu.sp, bus.fetch(m)
    if cpu.repeats_byte:
        cpu.pc, cpu.repeats_byte = (cpu.pc - 1) & 0xFFFF, False
    execute(m, opcode)
    if m.probe.logging:
        observe(m, opcode, stack)


@hot
def observe(m: Computer, opcode: int, stack_before: int) -> None:
    cpu, flow = m.cpu, byte_at(FLOWS, opcode)
    if is_wanted(m, cpu.pc, cpu.sp):
        not_taken = cpu.sp == stack_before and (flow == Flow.CALL or flow == Flow.RETURN)
        log_step(m, Flow.BRANCH.value if not_taken else flow, opcode)
    if is_annotated(m, cpu.pc):
        begin_annotated(m, cpu.pc, flow, cpu.sp)


@hot
def log_step(m: Computer, flow: int, opcode: int) -> None:
    event = log_instruction(m, m.cpu.pc, flow, m.cpu.sp, opcode)
    if flow == Flow.RETURN or flow == Flow.INTERRUPT:
        event.registers = 0
        for index in range(8):
            event.registers |= item_at(m.cpu.registers, index) << 8 * index


@cold
def stay_halted(m: Computer) -> None:
    start = m.clock
    m.cpu.halted = not bus.sleep(m, m.probe.deadline)
    if m.probe.logging and not m.probe.skipping:
        log_stall(m, Hold.HALT, m.clock - start)
        log_step(m, Flow.HALT.value, 0)


@cold
def interrupt(m: Computer) -> None:
    """The vector is chosen between the two pushes. If the first has cleared IE, it is 0."""
    cpu = m.cpu
    begin_handler(m, cpu.pc, cpu.sp)
    if not begin_instruction(m, cpu.pc):  # so that a jump astray is caught before the handler runs
        return
    if cpu.repeats_byte:  # so the handler returns to the HALT
        cpu.pc, cpu.repeats_byte = (cpu.pc - 1) & 0xFFFF, False
    note_interrupt(m, cpu.pc, cpu.sp)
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
    if m.probe.logging:
        log_step(m, Flow.INTERRUPT.value, 0)
    bus.acknowledge(m, requests & -requests)
