"""Logs instructions.

At `Logging.HANDLERS`, most are left out for speed: those outside handlers and annotated code, and
the later iterations of a loop. Timing needs only the calls, the returns and the clocks between.
"""

from beamkit_asm.isa.flow import Flow
from beamkit_asm.location import ADDRESS_BITS
from beamkit_emu.arrays import byte_at, item_at, set_item
from beamkit_emu.banking import locate
from beamkit_emu.clock import sync_clock
from beamkit_emu.compiler import cold, hot, pin
from beamkit_emu.events import Kind, Logging
from beamkit_emu.system import System
from beamkit_emu.tracing.log import log
from beamkit_emu.tracing.marks import IS_ANNOTATED

DEEPEST_STACK = 256  # a stack pointer that moves further has been borrowed to read data
# Combined with a `Flow`, this is the `opcode` of an event that stands for all the instructions that
# were left out before it.
AFTER_GAP = 0x8000


@hot
def is_annotated(m: System, location: int) -> bool:
    return byte_at(m.trace.claims, location & ADDRESS_BITS) & IS_ANNOTATED != 0


@pin
def kept_registers(m: System) -> int:
    """A byte for each register that a handler must keep."""
    raise NotImplementedError


@pin
def kept_banks(m: System) -> int:
    """A byte for each of `Model.kept_banks`."""
    return 0


@hot
def log_instruction(m: System, pc: int, flow: int, stack: int, opcode: int) -> None:
    trace = m.trace
    sync_clock(m)
    if trace.stalled:
        log(m, Kind.STALL, m.usual_stall, trace.stalled, 1)
        trace.stalled = 0
    event = log(m, Kind.INSTRUCTION, locate(m, pc), flow, stack)
    event.opcode = opcode
    if flow == Flow.RETURN or flow == Flow.INTERRUPT:
        event.registers, event.banks = kept_registers(m), kept_banks(m)
    if flow >= Flow.CALL:
        follow_stack(m, flow, stack)
    trace.epoch += flow >= Flow.JUMP_INDIRECT or stack != trace.logged_stack
    trace.logged_stack, trace.is_omitting_loop = stack, False
    may_be_left_out = flow < Flow.JUMP_INDIRECT and not is_annotated(m, m.instruction)
    set_item(trace.logged_in, m.instruction & ADDRESS_BITS, trace.epoch if may_be_left_out else 0)
    if not trace.handler_stack and not trace.routine_stack:
        trace.skipping = trace.logging == Logging.HANDLERS


@hot
def follow_stack(m: System, flow: int, stack: int) -> None:
    """Note whether the outermost handler, or annotated routine, has now returned."""
    trace = m.trace
    is_reset = flow == Flow.SET_STACK and stack - trace.logged_stack <= DEEPEST_STACK
    if flow == Flow.RETURN or is_reset:
        trace.handler_stack *= stack < trace.handler_stack
        trace.routine_stack *= stack < trace.routine_stack
    elif trace.routine_stack and flow != Flow.SET_STACK:
        trace.routine_stack = max(trace.routine_stack, trace.logged_stack + 1)


@hot
def is_wanted(m: System, pc: int, stack: int) -> bool:
    """Whether to log the instruction that has just run.

    It is left out if it and the next have both been logged in this epoch, which means a loop.
    """
    trace = m.trace
    if trace.skipping:
        return False
    is_known = item_at(trace.logged_in, m.instruction & ADDRESS_BITS) == trace.epoch
    if is_known and item_at(trace.logged_in, pc) == trace.epoch and stack == trace.logged_stack:
        trace.is_omitting_loop = trace.logging == Logging.HANDLERS
        return not trace.is_omitting_loop
    return True


@cold
def log_omitted_loop(m: System, pc: int, stack: int) -> None:
    """Log one event in place of the iterations of a loop that were left out."""
    if m.trace.is_omitting_loop:
        log_instruction(m, pc, Flow.NEXT.value, stack, 0)


@hot
def resume(m: System, pc: int, flow: int, stack: int) -> None:
    """Start logging instructions again, after a gap in which they were left out."""
    trace = m.trace
    if trace.skipping:
        log(m, Kind.INSTRUCTION, locate(m, pc), Flow.NEXT.value, stack).opcode = AFTER_GAP | flow
        trace.skipping, trace.stalled, trace.logged_stack = False, 0, stack
        trace.epoch += 1


@cold
def begin_handler(m: System, pc: int, stack: int) -> None:
    """Call this as an interrupt starts. The log is on until the outermost has returned."""
    log_omitted_loop(m, pc, stack)
    resume(m, pc, Flow.RETURN.value, stack)
    m.trace.handler_stack = max(m.trace.handler_stack, stack, 1)


@cold
def begin_annotated(m: System, pc: int, flow: int, stack: int) -> None:
    """Call this when annotated code is next. The log is on until its routine has returned."""
    resume(m, pc, flow, stack)
    m.trace.routine_stack = max(m.trace.routine_stack, stack + 1)
