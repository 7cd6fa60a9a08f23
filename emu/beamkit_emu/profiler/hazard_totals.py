"""Totals of a run's hazards, so that Python need not look at each."""

from typing import Annotated

from beamkit_emu.arrays import item_at
from beamkit_emu.compiler import cold
from beamkit_emu.events import LOG_CAPACITY, Event, Kind
from beamkit_emu.profiler.numbering import Key, Numbering, number_of

CAPACITY = 8 * LOG_CAPACITY
KIND_BITS = 8
BAND = 64  # lines


class HazardTotal:
    """The events of one cause in one band of the screen's lines."""

    cause: int  # a kind, with the rule if it is an annotation's, or else with the instruction
    first: Event
    count: int
    least: int  # these three are of their details
    most: int
    total: int
    bits: int  # of all their values
    last_frame: int
    lines: int  # a bit for each of the band's


class HazardTotals:
    are_wanted: bool
    tells_variables_apart: bool  # keep a total for each unwritten variable that is read
    numbering: Numbering
    keys: Annotated[list[Key], CAPACITY]
    rows: Annotated[list[HazardTotal], CAPACITY]


def is_nearly_full(totals: HazardTotals) -> bool:
    """A log may bring a hazard with each event, and as many findings."""
    return totals.numbering.count > CAPACITY - 2 * LOG_CAPACITY


@cold
def add(totals: HazardTotals, event: Event) -> None:
    if not totals.are_wanted:
        return
    culprit, subject = event.instruction, 0
    if event.kind == Kind.BROKEN_ANNOTATION:
        culprit, subject = event.value, event.instruction
    elif event.kind == Kind.CLOBBER:
        subject = event.registers
    elif event.kind == Kind.UNWRITTEN_READ and totals.tells_variables_apart:
        subject = event.address
    cause, known = culprit << KIND_BITS | event.kind, totals.numbering.count
    number = number_of(totals.numbering, totals.keys, cause, event.line // BAND, subject)
    row = item_at(totals.rows, number)
    if number == known:
        row.cause, row.first, row.least, row.most = cause, event, event.detail, event.detail
        row.count = row.total = row.bits = row.lines = 0
    row.count += 1
    row.least, row.most = min(row.least, event.detail), max(row.most, event.detail)
    row.total += event.detail
    row.bits |= event.value
    row.last_frame = event.frame
    row.lines |= 1 << (event.line & BAND - 1)
