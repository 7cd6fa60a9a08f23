"""The hazards that any CPU can meet. A check only logs, and cannot change what the machine does."""

from beamkit_emu.arrays import byte_at, item_at
from beamkit_emu.banking import locate, mark_index, peek
from beamkit_emu.compiler import cold, hot
from beamkit_emu.events import MAX_POSSIBLE_TEARS, Kind, Logging
from beamkit_emu.system import System
from beamkit_emu.tracing.log import describe, log_hazard, reserve
from beamkit_emu.tracing.marks import UNWRITTEN


@hot
def is_checking(m: System) -> bool:
    return m.trace.logging == Logging.HANDLERS


@hot
def may_be_unwritten(m: System, address: int) -> bool:
    return is_checking(m) and byte_at(m.marks, mark_index(m, address)) == UNWRITTEN


@cold
def report_read(m: System, address: int) -> None:
    """RAM starts as zeros, so anything else was put there by some means."""
    if not peek(m, address):
        log_hazard(m, Kind.UNWRITTEN_READ, locate(m, address), 0, 0)


@hot
def check_read(m: System, address: int) -> None:
    if may_be_unwritten(m, address):
        report_read(m, address)


@hot
def in_handler(m: System) -> int:
    return 1 if m.trace.handler_stack else 0


@cold
def report_tear(m: System, address: int) -> None:
    log_hazard(m, Kind.TORN_LINE, address, 0, in_handler(m))


@cold
def note_possible_tear(m: System, address: int, changed_bits: int) -> None:
    """For a machine that cannot tell what a write has changed until the line is drawn."""
    trace = m.trace
    if trace.possible_tear_count < MAX_POSSIBLE_TEARS:
        event = item_at(trace.possible_tears, trace.possible_tear_count)
        describe(m, event, Kind.TORN_LINE, address, changed_bits, 0 if trace.skipping else 1)
        trace.possible_tear_count += 1


@hot
def confirm_tear(m: System, index: int) -> None:
    m.trace.events[reserve(m)] = item_at(m.trace.possible_tears, index)


@hot
def hash_with(digest: int, value: int) -> int:
    """For telling whether the rest of a line is the same before and after a write."""
    return (digest ^ value ^ digest >> 29) * 0x1F3D5B79 & (1 << 62) - 1
