"""Removes the hazards that `kit.toml` accepts, and counts how often each entry was used."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from beamkit_asm.diagnostics import Diagnostic
from beamkit_asm.errors import KitError
from beamkit_asm.location import ADDRESS_BITS
from beamkit_asm.program import Program
from beamkit_emu.events import Kind
from kit.analysis.hazards.hazard import Hazard
from kit.analysis.hazards.kinds import HAZARD_TYPES
from kit.firmware.base import Firmware
from kit.project.accepted import Acceptance, Place, place_of


class Acceptor:
    def __init__(self, firmware: Firmware) -> None:
        self.uses = Counter[int]()  # by each entry's index
        self._rules = [
            (_kinds_of(each), _places_of(each, firmware.code.program)) for each in firmware.accepted
        ]

    def without_accepted(self, totals: NDArray[Any], are_counted: bool) -> NDArray[Any]:
        """An entry may match an unwritten read by the instruction or by the variable."""
        if not self._rules:
            return totals
        is_kept, events = np.ones(len(totals), np.bool_), totals["first"]
        for index, (kinds, places) in enumerate(self._rules):
            matches = np.isin(events["kind"], kinds)
            if places is not None:
                is_read = events["kind"] == Kind.UNWRITTEN_READ
                is_variable = is_read & _are_in(events["address"], places)
                matches &= is_variable | _are_in(events["instruction"], places)
            self.uses[index] += int(totals["count"][matches].sum()) * are_counted
            is_kept &= ~matches
        return totals.compress(is_kept)


def idle_entries(
    accepted: Sequence[Acceptance], uses: Counter[int], hazards: Sequence[Hazard]
) -> Iterator[Diagnostic]:
    """A warning for each entry that matched no hazard."""
    for index, entry in enumerate(accepted):
        if not uses[index]:
            alike = [each.place for each in hazards if each.kind in entry.kinds]
            hint = f", but has one at {alike[0]}" if alike else ""
            message = f"this accepts nothing: the run has no {entry}{hint}"
            yield Diagnostic("warning", message, entry.origin)


def _kinds_of(entry: Acceptance) -> list[Kind]:
    return [kind for kind, known in HAZARD_TYPES.items() if known.name in entry.kinds]


def _places_of(entry: Acceptance, program: Program) -> list[Place] | None:
    places = []
    for each in entry.places:
        with suppress(KitError):  # it is the other processor's
            places.append(place_of(each, program))
    return places if entry.places else None


def _are_in(locations: NDArray[np.int64], places: list[Place]) -> NDArray[np.bool_]:
    found, addresses = np.zeros(len(locations), np.bool_), locations & ADDRESS_BITS
    for start, last in places:
        is_same_memory = (locations ^ start.packed) & start.stated_bits & ~ADDRESS_BITS == 0
        found |= is_same_memory & (addresses >= start.address) & (addresses <= last)
    return found
