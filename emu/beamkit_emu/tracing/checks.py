"""Checks for hazards that any machine can have. They only log, and cannot change a run."""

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
    """Log a read of unwritten RAM, unless the byte is not 0.

    RAM starts as zeros, so any other value was put there by something that leaves no mark.
    """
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
    """Keep a write aside, on a machine that knows its effect only once the line is drawn."""
    trace = m.trace
    if trace.possible_tear_count < MAX_POSSIBLE_TEARS:
        event = item_at(trace.possible_tears, trace.possible_tear_count)
        describe(m, event, Kind.TORN_LINE, address, changed_bits, 0 if trace.skipping else 1)
        trace.possible_tear_count += 1


@hot
def confirm_tear(m: System, index: int) -> None:
    """Move one of the possible tears into the log."""
    m.trace.events[reserve(m)] = item_at(m.trace.possible_tears, index)


@hot
def hash_with(digest: int, value: int) -> int:
    """Add a value to a digest. Machines compare digests of a line before and after a write."""
    return (digest ^ value ^ digest >> 29) * 0x1F3D5B79 & (1 << 62) - 1
