"""Gives every segment its addresses, area by area, as ld65 does."""

from collections import Counter
from typing import NamedTuple

from beamkit_asm.core.reporter import SilentError
from beamkit_asm.core.values import resolved
from beamkit_asm.diagnostics import FatalError, StatementError, count
from beamkit_asm.dialects.ca65.config import Area, Config, Segment
from beamkit_asm.dialects.ca65.linker_state import SegmentLinker
from beamkit_asm.dialects.ca65.sections import Section
from beamkit_asm.limits import MAX_OUTPUT


class Span(NamedTuple):
    """A part of an output file: a section, or else padding."""

    area: str
    address: int
    length: int
    fill: int
    section: Section | None = None
    overwrites: bool = False


class Placer:
    def __init__(self, linker: SegmentLinker, config: Config) -> None:
        self.linker, self.config = linker, config
        self.spans: list[Span] = []
        self.padding = 0
        self.file_lengths = Counter[str]()
        self.sections: dict[str, list[Section]] = {}
        for section in linker.module_of:
            self.sections.setdefault(section.segment, []).append(section)

    def place(self) -> list[Span]:
        for name, sections in self.sections.items():
            used = next((section for section in sections if section.origin), None)
            if used and name not in self.config.segments:
                self.linker.fail(used.origin, self._why_unplaced(name))
        for area in self.config.areas.values():
            with self.linker.at(area.origin):
                self._place_area(area)
        return self.spans

    def _why_unplaced(self, name: str) -> str:
        hint = self.linker.suggest(name, self.config.segments)
        if self.config.is_default:
            return f"segment '{name}' needs a place in a --link-config file{hint}"
        return f"segment '{name}' is not in the linker's configuration{hint}"

    def _define(self, owner: Area | Segment, **values: int) -> None:
        for suffix, value in values.items() if owner.defines else ():
            self.linker.provide(f"__{owner.name}_{suffix}__", value)

    def _place_area(self, area: Area) -> None:
        try:
            start = resolved(area.start, self.linker.modules[0])
            self._define(area, START=start)
            size = resolved(area.size, self.linker.modules[0])
        except SilentError as error:
            raise StatementError(f"cannot place '{area.name}': {error.message}") from None
        if start < 0:
            raise StatementError(f"'{area.name}' cannot start below 0")
        self._define(area, SIZE=size, FILEOFFS=self.file_lengths[area.file])
        address = start
        for segment in self.config.segments.values():
            exists = segment.name in self.sections or segment.defines
            if exists and area.name in (segment.load, segment.run):
                before, address = address, self._place_segment(segment, area, start, address)
                if before <= start + size < address:
                    self._overflow(segment, area, address - start - size)
        self._define(area, LAST=address)
        if area.is_filled:
            self._pad(area, address, start + size)

    def _overflow(self, segment: Segment, area: Area, excess: int) -> None:
        origins = (each.origin for each in reversed(self.sections.get(segment.name, [])))
        message = f"segment '{segment.name}' overflows '{area.name}' by {count(excess, 'byte')}"
        self.linker.fail(next(filter(None, origins), segment.origin), message)

    def _pad(self, area: Area, start: int, end: int, fill: int | None = None) -> None:
        if end > start:
            self.padding += end - start
            if self.padding > MAX_OUTPUT:
                raise FatalError(f"padding may come to at most {MAX_OUTPUT >> 20} MiB")
            self._add(Span(area.name, start, end - start, area.fill if fill is None else fill))

    def _add(self, span: Span) -> None:
        self.spans.append(span)
        self.file_lengths[self.config.areas[span.area].file] += span.length * (not span.overwrites)

    def _start_of(self, segment: Segment, area: Area, base: int, address: int) -> int:
        if segment.run != area.name:
            return address + -address % segment.align_load
        wanted = segment.start if segment.offset is None else base + segment.offset
        if wanted is None:
            return address + -address % self._alignment(segment, address)
        lowest = base if segment.overwrites else address
        if wanted < lowest:
            message = f"segment '{segment.name}' starts {count(lowest - wanted, 'byte')} too low"
            self.linker.fail(segment.origin, message)
        return max(wanted, lowest)

    def _alignment(self, segment: Segment, address: int) -> int:
        start = address + -address % segment.align
        for section in self.sections.get(segment.name, []):
            if start % section.alignment:
                self.linker.origin = section.origin
                self.linker.warn(
                    f"segment '{segment.name}' starts at ${start:04X}, which spoils its .align;"
                    f" give it align = {section.alignment} in a --link-config file"
                )
        return segment.align

    def _put(self, section: Section, address: int, bank: int | None, fill: int) -> None:
        module = self.linker.module_of[section]
        module.addresses[section], module.fills[section] = address, fill
        if bank is not None:
            module.banks[section] = bank

    def _place_segment(self, segment: Segment, area: Area, base: int, address: int) -> int:
        is_used = segment.name in self.sections  # If not, it has only its symbols.
        start = self._start_of(segment, area, base, address) if is_used else address
        is_written = segment.is_written and segment.load == area.name
        if is_written or area.is_filled:
            self._pad(area, address, start)
        fill = self.config.areas[segment.load].fill if segment.fill is None else segment.fill
        end = start
        for section in self.sections.get(segment.name, []):
            at = end + (start - end) % section.alignment
            if segment.run == area.name:
                self._put(section, at, area.bank, fill * segment.is_written)
            if is_written:
                if segment.overwrites:
                    self._pad(area, max(address, end), at + section.length)
                    self._add(Span(area.name, end, at - end, fill, overwrites=True))
                else:
                    self._pad(area, end, at, fill)
                self._add(Span(area.name, at, section.length, fill, section, segment.overwrites))
            end = at + section.length
        if area.is_filled and not is_written:
            self._pad(area, start, end, fill)
        if segment.run == area.name:
            self._define(segment, RUN=start, SIZE=end - start)
        if segment.load == area.name:
            self._define(segment, LOAD=start)
        return max(address, end)
