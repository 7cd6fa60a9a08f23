"""Wires the log, the trail and the checks to the trace pins of any CPU."""

from typing import Any

from beamkit_asm.isa.flow import Flow
from beamkit_emu.cpu import trace_pins
from beamkit_emu.events import Kind, Logging, StallCause
from beamkit_emu.loop_skipping import cancel_skip
from beamkit_emu.system import System
from beamkit_emu.tracing import checks, instructions, trail
from beamkit_emu.tracing.log import log_hazard, log_stall


def is_logging(m: System) -> bool:
    return m.trace.logging != Logging.OFF


def end_instruction(m: System, pc: int, stack: int, flow: int, opcode: int) -> None:
    if instructions.is_wanted(m, pc, stack):
        instructions.log_instruction(m, pc, flow, stack, opcode)
    if instructions.is_annotated(m, pc):
        instructions.begin_annotated(m, pc, flow, stack)


def begin_interrupt(m: System, pc: int, stack: int, return_address: int) -> bool:
    cancel_skip(m)
    instructions.begin_handler(m, pc, stack)
    if not trail.begin_instruction(m, pc):  # catches a wild jump before the handler runs
        return False
    trail.note_interrupt(m, return_address, stack)
    return True


def enter_handler(m: System, pc: int, stack: int) -> None:
    if m.trace.logging:
        instructions.log_instruction(m, pc, Flow.INTERRUPT.value, stack, 0)


def stay_halted(m: System, pc: int, stack: int, clocks: int) -> None:
    cancel_skip(m)
    if m.trace.logging and not m.trace.skipping:
        log_stall(m, StallCause.HALT, clocks)
        instructions.log_instruction(m, pc, Flow.HALT.value, stack, 0)


def end_run(m: System, pc: int, stack: int) -> None:
    cancel_skip(m)
    instructions.log_omitted_loop(m, pc, stack)


def wrap_stack(m: System, address: int, is_push: int) -> None:
    log_hazard(m, Kind.STACK_WRAP, address, is_push, 0)


WIRING: dict[Any, Any] = {
    trace_pins.begin_instruction: trail.begin_instruction,
    trace_pins.is_logging: is_logging,
    trace_pins.end_instruction: end_instruction,
    trace_pins.begin_interrupt: begin_interrupt,
    trace_pins.enter_handler: enter_handler,
    trace_pins.leave_handler: trail.note_return_from_interrupt,
    trace_pins.stay_halted: stay_halted,
    trace_pins.end_run: end_run,
    trace_pins.read_data: checks.check_read,
    trace_pins.wrap_stack: wrap_stack,
}
