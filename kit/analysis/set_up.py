"""Tells hazards from the glitches of a change of scene, which come only once.

A run that is cut into pieces must find what the whole run does. So what one piece lets pass is held
in doubt, and is reported with any later piece that has it again.
"""

from beamkit_emu.system import Kind
from kit.analysis.hazards import Key, Tallies, Tally

FRAMES_OF_NEW_MODES = 10

Doubts = dict[Key, Tally | None]  # None once it has been reported


def depends_on_the_past(tallies: Tallies) -> bool:
    return any(map(_may_be_set_up, tallies.values()))


def judge(tallies: Tallies, earlier: Doubts) -> tuple[list[Tally], Doubts]:
    """What to report of a run, and the doubts that it leaves."""
    reported, doubts = [], dict(earlier)
    for key, own in tallies.items():
        is_known = key in earlier and earlier[key] is None
        tally = own.after(earlier.get(key))
        if _is_set_up(tally) and not is_known:
            doubts[key] = tally
        else:
            reported.append(tally)
            doubts[key] = None
    return sorted(reported, key=lambda tally: tally.clock), doubts


def _may_be_set_up(tally: Tally) -> bool:
    """A tear that no handler made, or an odd frame that the system made."""
    if tally.kind == Kind.ODD_FRAME:
        return tally.is_systems
    return tally.kind == Kind.TORN_LINE and not tally.details.min


def _is_set_up(tally: Tally) -> bool:
    """A change of scene tears one frame. One of mode spoils a few."""
    if not _may_be_set_up(tally):
        return False
    if tally.kind == Kind.ODD_FRAME:
        return tally.hazard.count < FRAMES_OF_NEW_MODES
    return tally.hazard.frame == tally.last_frame and not tally.details.max
