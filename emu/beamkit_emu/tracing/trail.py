"""Follows whose code the CPU is in, so that every instruction has a location and a crash a cause.

This goes on whether or not anything is logged. It costs one comparison for each instruction, since
the CPU mostly stays among bytes with the same stamp.
"""

from beamkit_asm.location import NO_BANK, OVERLAY_SHIFT
from beamkit_emu.arrays import byte_at, item_at, set_item
from beamkit_emu.banking import bank_at, code_mark, locate, mark_code, peek
from beamkit_emu.clock import Stop, stop_run, sync_clock
from beamkit_emu.compiler import cold, hot
from beamkit_emu.events import Kind
from beamkit_emu.loop_skipping import cancel_skip
from beamkit_emu.stack_levels import is_inside, level_of
from beamkit_emu.system import System
from beamkit_emu.tracing.log import log_hazard
from beamkit_emu.tracing.marks import (
    FIRST_OWN,
    FIRST_STAMP,
    HAS_ENTRY,
    HAS_PIECE,
    IS_DATA,
    IS_SYSTEM,
    LOADED,
    PADDING,
    STORED_CODE,
    SYSTEM_CODE,
    UNWRITTEN,
    overlay_of,
)

NO_MARK = -1
SHORTEST_FILLER = 8
LONGEST_INSTRUCTION = 3


@hot
def begin_instruction(m: System, pc: int) -> bool:
    """Set the present instruction's location.

    False if the run has stopped instead, so that Python can work out whose code this is.
    """
    location, mark = locate(m, pc), code_mark(m, pc)
    if mark != m.code_mark and not enter_other_code(m, pc, mark):
        return False
    m.instruction = location | m.overlay_bits
    return True


@cold
def enter_other_code(m: System, pc: int, mark: int) -> bool:
    """The slow half of `begin_instruction`, for a byte whose mark differs from the last one's."""
    if not is_code(mark) and mark != PADDING:
        mark = classify(m, pc, mark)
        if mark == NO_MARK:
            stop_run(m, Stop.UNKNOWN_CODE)
            return False
    if mark != m.code_mark:
        note_departure(m)
    m.overlay_bits = overlay_of(mark) << OVERLAY_SHIFT
    if m.code_mark >= FIRST_STAMP and not is_code(mark):
        log_hazard(m, Kind.DATA_EXECUTED, locate(m, pc) | m.overlay_bits, mark, 0)
    m.code_mark = mark if is_code(mark) else NO_MARK
    return True


@hot
def is_code(mark: int) -> bool:
    return mark == SYSTEM_CODE or (mark >= FIRST_STAMP and not mark & IS_DATA)


@hot
def note_departure(m: System) -> None:
    if m.code_mark >= FIRST_STAMP:
        m.trail.instruction, m.trail.is_interrupted = m.instruction, False
    if m.code_mark >= FIRST_OWN:
        m.trail.with_source = m.instruction


@hot
def classify(m: System, pc: int, mark: int) -> int:
    """The mark for a byte that is about to run, or `NO_MARK` if Python must consult the source."""
    claims = byte_at(m.trace.claims, pc)
    if not m.trace.has_program or (claims & IS_SYSTEM and bank_at(m, pc) == NO_BANK):
        found = SYSTEM_CODE
    elif is_filler(m, pc):
        return NO_MARK
    elif mark >= FIRST_STAMP or (mark == UNWRITTEN and not peek(m, pc)):
        return mark
    elif claims & HAS_ENTRY and is_patched_opcode(m, pc):
        found = m.code_mark
    elif claims & HAS_ENTRY or (claims & HAS_PIECE and mark == LOADED):
        return NO_MARK
    else:
        found = STORED_CODE
    mark_code(m, pc, found)
    cancel_skip(m)
    return found


@hot
def is_filler(m: System, pc: int) -> bool:
    byte = peek(m, pc)
    if byte != 0 and byte != 0xFF:
        return False
    for offset in range(1, SHORTEST_FILLER):
        if peek(m, (pc + offset) & 0xFFFF) != byte:
            return False
    return True


@hot
def is_patched_opcode(m: System, pc: int) -> bool:
    """Whether a written opcode is between instructions of one overlay: self-modifying code."""
    if m.code_mark < FIRST_OWN or not 0 < pc - (m.instruction & 0xFFFF) <= LONGEST_INSTRUCTION:
        return False
    for offset in range(1, LONGEST_INSTRUCTION + 1):
        if code_mark(m, (pc + offset) & 0xFFFF) == m.code_mark:
            return True
    return False


@cold
def note_interrupt(m: System, pc: int, stack: int) -> None:
    note_departure(m)
    m.trail.returns_to = pc
    set_item(m.interrupted_trails, stack & 0xFF, m.trail)
    m.trail.is_interrupted, m.code_mark = True, NO_MARK
    if not is_inside(m.interrupted_stack, stack):
        sync_clock(m)
        m.interrupted_stack, m.interrupted_at = level_of(stack), m.clock


@cold
def note_return_from_interrupt(m: System, pc: int, stack: int) -> None:
    """Restore the trail, so that a later crash is not blamed on the handler."""
    trail = item_at(m.interrupted_trails, stack & 0xFF)
    if trail.returns_to == pc:
        m.trail, m.code_mark = trail, NO_MARK
    if not is_inside(m.interrupted_stack, stack):
        m.interrupted_stack = 0
