"""Sections, and their placement in banked memory, for the dialects that have a linker."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from asm.diagnostics import StatementError, count
from asm.reporter import Reporter
from asm.source import Origin


@dataclass(frozen=True)
class Region:
    name: str
    start: int
    size: int
    banks: range
    is_rom: bool = False

    @property
    def end(self) -> int:
        return self.start + self.size


@dataclass(eq=False)
class Section:
    """`address` and `bank` are None while they are left to the linker."""

    name: str
    region: Region
    origin: Origin | None
    modifier: str = ""
    address: int | None = None
    bank: int | None = None
    alignment: int = 1
    alignment_offset: int = 0
    size: int = 0
    data: bytearray = field(default_factory=bytearray)

    def fix(self, offset: int, address: int) -> None:
        """Require the byte at `offset` to have this address."""
        start = address - offset
        if self.address not in (None, start) or start % self.alignment != self.alignment_offset:
            raise StatementError(f"${address:04X} conflicts with where '{self.name}' must be")
        self.address = start

    def align(self, offset: int, alignment: int, remainder: int) -> None:
        """Require the byte at `offset` to be `remainder` past a multiple of `alignment`."""
        wanted = (remainder - offset) % alignment
        if self.address is not None:
            conflicts = self.address % alignment != wanted
        else:
            conflicts = (wanted - self.alignment_offset) % min(alignment, self.alignment) != 0
        if conflicts:
            raise StatementError(f"this alignment conflicts with where '{self.name}' must be")
        if alignment > self.alignment:
            self.alignment, self.alignment_offset = alignment, wanted
        if alignment > 0xFFFF:  # only one address will do
            self.address = wanted


def place(sections: Iterable[Section], reporter: Reporter) -> None:
    """First fit, taking the most constrained first and then the largest, as rgblink does."""

    def urgency(section: Section) -> tuple[bool, bool, bool, int]:
        fixed = section.address is not None
        return section.bank is not None, fixed, not fixed and section.alignment > 1, section.size

    placed: dict[tuple[str, int], list[Section]] = {}
    for section in sorted(sections, key=urgency)[::-1]:  # of equals, the last goes first
        for bank in section.region.banks if section.bank is None else [section.bank]:
            neighbours = placed.setdefault((section.region.name, bank), [])
            address = _first_fit(section, neighbours)
            if address is not None:
                section.address, section.bank = address, bank
                neighbours += [section] * bool(section.size)
                break
        else:
            reporter.origin = section.origin
            reporter.report(StatementError(_why_no_room(section, neighbours)))
            section.address, section.bank = section.address or section.region.start, bank


def _gaps(region: Region, neighbours: list[Section]) -> Iterator[tuple[int, int]]:
    start = region.start
    for address, size in sorted((each.address or 0, each.size) for each in neighbours):
        yield start, address
        start = address + size
    yield start, region.end


def _first_fit(section: Section, neighbours: list[Section]) -> int | None:
    for start, end in _gaps(section.region, neighbours if section.size else []):
        aligned = start + (section.alignment_offset - start) % section.alignment
        address = aligned if section.address is None else section.address
        if start <= address <= end - section.size:
            return address
    return None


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
