"""The hazards that any CPU can meet. A check only logs, and cannot change what the machine does."""

from beamkit_emu.arrays import byte_at, item_at
from beamkit_emu.banking import cell_of, locate, peek
from beamkit_emu.compiler import cold, hot
from beamkit_emu.marks import UNWRITTEN
from beamkit_emu.system import MAX_SUSPECTS, Kind, Logging, System, describe, log_hazard, reserve


@hot
def is_checking(m: System) -> bool:
    return m.probe.logging == Logging.HANDLERS


@hot
def may_be_unwritten(m: System, address: int) -> bool:
    return is_checking(m) and byte_at(m.marks, cell_of(m, address)) == UNWRITTEN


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
    return 1 if m.probe.handler_stack else 0


@cold
def report_tear(m: System, address: int) -> None:
    log_hazard(m, Kind.TORN_LINE, address, 0, in_handler(m))


@cold
def suspect_tear(m: System, address: int, changed_bits: int) -> None:
    """For a machine that cannot tell what a write has changed until the line is drawn."""
    probe = m.probe
    if probe.suspect_count < MAX_SUSPECTS:
        event = item_at(probe.suspects, probe.suspect_count)
        describe(m, event, Kind.TORN_LINE, address, changed_bits, 0 if probe.skipping else 1)
        probe.suspect_count += 1


@hot
def confirm_tear(m: System, index: int) -> None:
    m.probe.events[reserve(m)] = item_at(m.probe.suspects, index)
    m.probe.hazard_count += 1


@hot
def mixed_in(digest: int, value: int) -> int:
    """For telling whether the rest of a line is the same before and after a write."""
    return (digest ^ value ^ digest >> 29) * 0x1F3D5B79 & (1 << 62) - 1
