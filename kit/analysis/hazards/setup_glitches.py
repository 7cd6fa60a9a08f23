"""Tells real hazards from the one-off glitches of a change of screen or mode.

Several short runs must find what one long run does. So a glitch is kept as unconfirmed, and is
reported with any later run that repeats it.
"""

from beamkit_emu.events import Kind
from kit.analysis.hazards.collector import HazardRecord, HazardRecords, Key

FRAMES_OF_NEW_MODES = 10

Unconfirmed = dict[Key, HazardRecord | None]  # None once it has been reported


def depends_on_the_past(records: HazardRecords) -> bool:
    return any(map(_may_be_glitch, records.values()))


def judge(records: HazardRecords, earlier: Unconfirmed) -> tuple[list[HazardRecord], Unconfirmed]:
    """The records to report for a run, and those that are still unconfirmed after it."""
    reported, unconfirmed = [], dict(earlier)
    for key, own in records.items():
        is_known = key in earlier and earlier[key] is None
        record = own.after(earlier.get(key))
        if _is_glitch(record) and not is_known:
            unconfirmed[key] = record
        else:
            reported.append(record)
            unconfirmed[key] = None
    return sorted(reported, key=lambda record: record.clock), unconfirmed


def _may_be_glitch(record: HazardRecord) -> bool:
    """A tear that no handler made, or an odd frame that the system made."""
    if record.kind == Kind.ODD_FRAME:
        return record.is_from_system
    return record.kind == Kind.TORN_LINE and not record.details.min


def _is_glitch(record: HazardRecord) -> bool:
    """A change of screen tears one frame, and a change of mode spoils a few."""
    if not _may_be_glitch(record):
        return False
    if record.kind == Kind.ODD_FRAME:
        return record.hazard.count < FRAMES_OF_NEW_MODES
    return record.hazard.frame == record.hazard.last_frame and not record.details.max
