"""Logs instructions. At the lowest level, it leaves out what timing can do without."""

from beamkit_asm.isa.flow import Flow
from beamkit_asm.location import ADDRESS_BITS
from beamkit_emu.arrays import byte_at, item_at, set_item
from beamkit_emu.banking import locate
from beamkit_emu.clock import settle
from beamkit_emu.compiler import cold, hot, pin
from beamkit_emu.events import Kind, Logging
from beamkit_emu.system import System
from beamkit_emu.tracing.log import log
from beamkit_emu.tracing.marks import IS_ANNOTATED

DEEPEST_STACK = 256  # a pointer that leaps further has been borrowed to read data
# With a Flow, the `opcode` of an event that stands for all that ran while the log was off.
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
    settle(m)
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
    trace.logged_stack, trace.is_skipping_turns = stack, False
    may_be_left_out = flow < Flow.JUMP_INDIRECT and not is_annotated(m, m.instruction)
    set_item(trace.logged_in, m.instruction & ADDRESS_BITS, trace.epoch if may_be_left_out else 0)
    if not trace.handler_stack and not trace.routine_stack:
        trace.skipping = trace.logging == Logging.HANDLERS


@hot
def follow_stack(m: System, flow: int, stack: int) -> None:
    trace = m.trace
    is_reset = flow == Flow.SET_STACK and stack - trace.logged_stack <= DEEPEST_STACK
    if flow == Flow.RETURN or is_reset:
        trace.handler_stack *= stack < trace.handler_stack
        trace.routine_stack *= stack < trace.routine_stack
    elif trace.routine_stack and flow != Flow.SET_STACK:
        trace.routine_stack = max(trace.routine_stack, trace.logged_stack + 1)


@hot
def is_wanted(m: System, pc: int, stack: int) -> bool:
    """A loop that has been logged once is not, since that is all that timing needs."""
    trace = m.trace
    if trace.skipping:
        return False
    is_known = item_at(trace.logged_in, m.instruction & ADDRESS_BITS) == trace.epoch
    if is_known and item_at(trace.logged_in, pc) == trace.epoch and stack == trace.logged_stack:
        trace.is_skipping_turns = trace.logging == Logging.HANDLERS
        return not trace.is_skipping_turns
    return True


@cold
def log_skipped_turns(m: System, pc: int, stack: int) -> None:
    """One event stands for the turns of a loop that were left out."""
    if m.trace.is_skipping_turns:
        log_instruction(m, pc, Flow.NEXT.value, stack, 0)


@hot
def resume(m: System, pc: int, flow: int, stack: int) -> None:
    trace = m.trace
    if trace.skipping:
        log(m, Kind.INSTRUCTION, locate(m, pc), Flow.NEXT.value, stack).opcode = AFTER_GAP | flow
        trace.skipping, trace.stalled, trace.logged_stack = False, 0, stack
        trace.epoch += 1


@cold
def begin_handler(m: System, pc: int, stack: int) -> None:
    """Call this as an interrupt starts. The log is on until the outermost has returned."""
    log_skipped_turns(m, pc, stack)
    resume(m, pc, Flow.RETURN.value, stack)
    m.trace.handler_stack = max(m.trace.handler_stack, stack, 1)


@cold
def begin_annotated(m: System, pc: int, flow: int, stack: int) -> None:
    """Call this when annotated code is next. The log is on until its routine has returned."""
    resume(m, pc, flow, stack)
    m.trace.routine_stack = max(m.trace.routine_stack, stack + 1)
