"""The `[[accept]]` tables of `kit.toml`, which do for an image what `@intended` does in source."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from beamkit_asm.annotations import HAZARD_KINDS
from beamkit_asm.diagnostics import Diagnostic, suggestion
from beamkit_asm.errors import KitError
from beamkit_asm.location import NO_BANK, Location
from beamkit_asm.program import Program
from beamkit_asm.source import Origin
from kit.errors import SettingsError
from kit.project import defines

_BANKED = re.compile(r"\$([0-9A-Fa-f]{1,3}):([0-9A-Fa-f]{4})")  # as reports write it
_PLACES = 'a label, an address such as "$2000", or a range such as "$2000..$20FF"'


class Place(NamedTuple):
    start: Location
    last: int


class Acceptance(NamedTuple):
    kinds: Sequence[str]
    places: Sequence[str | int]  # as they are written. With none, it is everywhere.
    origin: Origin

    @classmethod
    def of(cls, table: Mapping[str, Any], origin: Origin) -> "Acceptance":
        return cls(listed(table["kind"]), listed(table.get("at", [])), origin)

    def __str__(self) -> str:
        names = (each if isinstance(each, str) else f"${each:04X}" for each in self.places)
        return " or ".join(self.kinds) + (f" at {' or '.join(names)}" if self.places else "")

    def check(self, program: Program) -> None:
        try:
            for each in self.places:
                place_of(each, program)
        except KitError as error:
            raise SettingsError([Diagnostic("error", str(error), self.origin)]) from None


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def faults_in(table: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """What is wrong with an `[[accept]]` table, each with the key to blame."""
    kinds = f"The kinds are {', '.join(HAZARD_KINDS)}"
    for key in sorted(table.keys() - {"kind", "at"}):
        yield key, f"[[accept]] takes `kind` and `at`, and not '{key}'; settings go above it"
    if not listed(table.get("kind", [])):
        yield "accept", f'this names no kind of hazard, as in kind = "mid-line-write". {kinds}'
    for kind in map(str, listed(table.get("kind", []))):
        if kind not in HAZARD_KINDS:
            hint = suggestion(kind, HAZARD_KINDS) or f". {kinds}"
            yield "kind", f"there is no kind of hazard called '{kind}'{hint}"
    places = listed(table.get("at", "anywhere"))
    if not places or not all(type(each) in (str, int) for each in places):
        yield "at", f"'at' must be {_PLACES}, or a list of those"


def place_of(written: str | int, program: Program) -> Place:
    """A label stands for the addresses up to the next label that is not inside its scope."""
    first, is_range, last = str(written).partition("..")
    if not is_range or program.has_symbol(str(written)):
        start = _location(str(written), program)
        return Place(start, _end_of(str(written), start, program))
    start, end = _location(first, program), _location(last, program)
    if end.address < start.address:
        raise KitError(f"the range '{written}' ends before it starts")
    return Place(start, end.address)


def _location(text: str, program: Program) -> Location:
    if banked := _BANKED.fullmatch(text := text.strip()):
        return Location(int(banked[2], 16), int(banked[1], 16))
    if not text:
        raise KitError(f"'at' must be {_PLACES}")
    number = None if program.has_symbol(text) else defines.whole_number(text)
    return program.location_of(text if number is None else number)


def _end_of(text: str, start: Location, program: Program) -> int:
    name = next((each for each in program.labels if f".{each}".endswith(f".{text}")), None)
    if name is None:
        return start.address
    run = program.run_of(name)
    ends = [run.addresses.stop] if run else []
    for other, address in program.labels.items():
        if address > start.address and not other.startswith(f"{name}."):
            there = program.location_of(other)
            is_beside = start.bank in (there.bank, NO_BANK) and program.run_of(other) is run
            ends += [address] * is_beside
    return max(min(ends, default=0x10000) - 1, start.address)
