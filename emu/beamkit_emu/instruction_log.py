"""Logs instructions. At the lowest level, it leaves out what timing can do without."""

from beamkit_asm.isa.flow import Flow
from beamkit_asm.location import ADDRESS_BITS
from beamkit_emu.arrays import byte_at, item_at, set_item
from beamkit_emu.banking import locate
from beamkit_emu.compiler import cold, hot
from beamkit_emu.marks import IS_ANNOTATED
from beamkit_emu.system import Event, Kind, Logging, System, log

DEEPEST_STACK = 256  # a pointer that leaps further has been borrowed to read data
# With a Flow, the `opcode` of an event that stands for all that ran while the log was off.
AFTER_GAP = 0x8000


@hot
def is_annotated(m: System, location: int) -> bool:
    return byte_at(m.probe.claims, location & ADDRESS_BITS) & IS_ANNOTATED != 0


@hot
def log_instruction(m: System, pc: int, flow: int, stack: int, opcode: int) -> Event:
    probe = m.probe
    if probe.stolen:
        log(m, Kind.STALL, m.usual_hold, probe.stolen, 1)
        probe.stolen = 0
    event = log(m, Kind.INSTRUCTION, locate(m, pc), flow, stack)
    event.opcode = opcode
    if flow >= Flow.CALL:
        follow_stack(m, flow, stack)
    probe.epoch += flow >= Flow.JUMP_INDIRECT or stack != probe.logged_stack
    probe.logged_stack, probe.is_behind = stack, False
    may_be_left_out = flow < Flow.JUMP_INDIRECT and not is_annotated(m, m.instruction)
    set_item(probe.logged_in, m.instruction & ADDRESS_BITS, probe.epoch if may_be_left_out else 0)
    if not probe.handler_stack and not probe.routine_stack:
        probe.skipping = probe.logging == Logging.HANDLERS
    return event


@hot
def follow_stack(m: System, flow: int, stack: int) -> None:
    probe = m.probe
    is_reset = flow == Flow.SET_STACK and stack - probe.logged_stack <= DEEPEST_STACK
    if flow == Flow.RETURN or is_reset:
        probe.handler_stack *= stack < probe.handler_stack
        probe.routine_stack *= stack < probe.routine_stack
    elif probe.routine_stack and flow != Flow.SET_STACK:
        probe.routine_stack = max(probe.routine_stack, probe.logged_stack + 1)


@hot
def is_wanted(m: System, pc: int, stack: int) -> bool:
    """A loop that has been logged once is not, since that is all that timing needs."""
    probe = m.probe
    if probe.skipping:
        return False
    is_known = item_at(probe.logged_in, m.instruction & ADDRESS_BITS) == probe.epoch
    if is_known and item_at(probe.logged_in, pc) == probe.epoch and stack == probe.logged_stack:
        probe.is_behind = probe.logging == Logging.HANDLERS
        return not probe.is_behind
    return True


@cold
def catch_up(m: System, pc: int, stack: int) -> None:
    """One event stands for the turns of a loop that were left out."""
    if m.probe.is_behind:
        log_instruction(m, pc, Flow.NEXT.value, stack, 0)


@hot
def resume(m: System, pc: int, flow: int, stack: int) -> None:
    probe = m.probe
    if probe.skipping:
        log(m, Kind.INSTRUCTION, locate(m, pc), Flow.NEXT.value, stack).opcode = AFTER_GAP | flow
        probe.skipping, probe.stolen, probe.logged_stack = False, 0, stack
        probe.epoch += 1


@cold
def begin_handler(m: System, pc: int, stack: int) -> None:
    """Call this as an interrupt starts. The log is on until the outermost has returned."""
    catch_up(m, pc, stack)
    resume(m, pc, Flow.RETURN.value, stack)
    m.probe.handler_stack = max(m.probe.handler_stack, stack, 1)


@cold
def begin_annotated(m: System, pc: int, flow: int, stack: int) -> None:
    """Call this when annotated code is next. The log is on until its routine has returned."""
    resume(m, pc, flow, stack)
    m.probe.routine_stack = max(m.probe.routine_stack, stack + 1)
