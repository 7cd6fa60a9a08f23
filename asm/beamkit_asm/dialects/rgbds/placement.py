"""Gives each section its bank and address, as rgblink does."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import cycle

from beamkit_asm.core.flags import Flags
from beamkit_asm.core.reporter import Reporter
from beamkit_asm.diagnostics import count
from beamkit_asm.dialects.rgbds.sections import Section
from beamkit_asm.dialects.rgbds.values import integer_of

_MAX_SCRAMBLED = {"ROMX": 511, "SRAM": 255, "WRAMX": 7}


def scrambling(flags: Flags) -> dict[str, int]:
    """For each region that -S names, the number of banks to use."""
    limits = {}
    for entry in filter(str.strip, ",".join(flags.values("-S")).upper().split(",")):
        name, _, written = (part.strip() for part in entry.partition("="))
        limit = integer_of(written or ("7" if name == "WRAMX" else ""))
        if name not in _MAX_SCRAMBLED or limit is None or limit > _MAX_SCRAMBLED[name]:
            most = ", ".join(f"{name}={most}" for name, most in _MAX_SCRAMBLED.items())
            raise flags.error("-S", f"takes limits of up to {most}, not '{entry.strip()}'")
        limits[name] = limit
    return limits


def place(sections: Iterable[Section], scrambled: Mapping[str, int], reporter: Reporter) -> None:
    """First fit, taking the most constrained first and then the largest, as rgblink does.

    `scrambled` has the number of banks to spread a region's sections over.
    """

    def priority(section: Section) -> tuple[bool, bool, bool, int]:
        fixed = section.address is not None
        return section.bank is not None, fixed, not fixed and section.alignment > 1, section.size

    banks: dict[tuple[str, int], _Bank] = {}
    turns = {name: cycle(reversed(range(limit))) for name, limit in scrambled.items() if limit}
    for section in sorted(sections, key=priority)[::-1]:  # of equals, the last goes first
        region = section.region
        numbers: Sequence[int] = region.banks if section.bank is None else [section.bank]
        if section.bank is None and section.size and region.name in turns:
            numbers = _scrambled(region.banks, next(turns[region.name]), scrambled[region.name])
        for number in numbers:
            bank = banks.get((region.name, number)) or _Bank([(region.start, region.end)])
            banks[region.name, number] = bank
            if bank.take(section):
                break
        else:
            reporter.fail(section.origin, _why_no_room(section, bank.sections))
            section.address = section.address or region.start
        section.bank = number


def _scrambled(banks: range, start: int, limit: int) -> list[int]:
    """Down from the bank whose turn it is, and then up from the limit."""
    return [*banks[start::-1], *(number for number in banks if number > limit)]


@dataclass
class _Bank:
    gaps: list[tuple[int, int]]  # in order, each as its start and end
    sections: list[Section] = field(default_factory=list)

    def take(self, section: Section) -> bool:
        """Give it the first address that suits. An empty one is not even aligned."""
        if not section.size:
            section.address = section.region.start if section.address is None else section.address
            return True
        for index, (start, end) in enumerate(self.gaps):
            aligned = start + (section.alignment_offset - start) % section.alignment
            address = aligned if section.address is None else section.address
            if start <= address <= end - section.size:
                sides = (start, address), (address + section.size, end)
                self.gaps[index : index + 1] = [side for side in sides if side[0] < side[1]]
                self.sections.append(section)
                section.address = address
                return True
        return False


def _why_no_room(section: Section, neighbours: list[Section]) -> str:
    region, start = section.region, section.address
    what = f"section '{section.name}', of {count(section.size, 'byte')},"
    over = (region.start if start is None else start) + section.size - region.end
    if over > 0:
        return f"{what} runs {count(over, 'byte')} past the end of {region.name}"
    for other in neighbours:
        if start is not None and -other.size < (other.address or 0) - start < section.size:
            return f"{what} overlaps '{other.name}' of {other.origin}"
    return f"{what} does not fit in what is left of {region.name}"
