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
from beamkit_emu.stack_levels import is_discarded, is_inside, level_of
from beamkit_emu.system import System
from beamkit_emu.tracing.log import log
from beamkit_emu.tracing.marks import IS_ANNOTATED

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


@pin
def reads_stack_pointer(m: System, opcode: int) -> bool:
    raise NotImplementedError


@hot
def log_instruction(m: System, pc: int, flow: int, stack: int, opcode: int) -> None:
    trace = m.trace
    sync_clock(m)
    if flow >= Flow.JUMP_INDIRECT:
        # Code that saves the pointer and then sets it is borrowing it, and will put it back.
        trace.is_stack_saved = trace.is_stack_saved and flow == Flow.SET_STACK
        flow = Flow.NEXT.value if trace.is_stack_saved else flow
    elif reads_stack_pointer(m, opcode):
        trace.is_stack_saved = True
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
    if flow == Flow.RETURN:
        trace.handler_stack *= is_inside(trace.handler_stack, stack)
        trace.routine_stack *= is_inside(trace.routine_stack, stack)
    elif flow == Flow.SET_STACK:
        trace.handler_stack *= not is_discarded(trace.handler_stack, stack)
        trace.routine_stack *= not is_discarded(trace.routine_stack, stack)
    elif trace.routine_stack and not is_inside(trace.routine_stack, trace.logged_stack):
        trace.routine_stack = trace.logged_stack + 1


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
        trace.is_stack_saved, trace.epoch = False, trace.epoch + 1


@cold
def begin_handler(m: System, pc: int, stack: int) -> None:
    """Call this as an interrupt starts. The log is on until the outermost has returned."""
    log_omitted_loop(m, pc, stack)
    resume(m, pc, Flow.RETURN.value, stack)
    if not is_inside(m.trace.handler_stack, stack):
        m.trace.handler_stack = level_of(stack)


@cold
def begin_annotated(m: System, pc: int, flow: int, stack: int) -> None:
    """Call this when annotated code is next. The log is on until its routine has returned."""
    resume(m, pc, flow, stack)
    if not is_inside(m.trace.routine_stack, stack):
        m.trace.routine_stack = stack + 1
