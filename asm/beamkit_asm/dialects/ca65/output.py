"""From placed sections to the contents of ld65's files."""

from collections.abc import Iterable, Sequence

from beamkit_asm.core.values import resolved
from beamkit_asm.dialects.ca65.config import Config
from beamkit_asm.dialects.ca65.linker_state import SegmentLinker
from beamkit_asm.dialects.ca65.placement import Span
from beamkit_asm.dialects.ca65.values import Value
from beamkit_asm.formats import xex

Part = tuple[int, bytes]  # an address, and what is loaded there


class OutputFiles:
    def __init__(self, linker: SegmentLinker, config: Config, spans: Iterable[Span]) -> None:
        self.linker, self.config = linker, config
        self.areas: dict[str, list[Part]] = {name: [] for name in config.areas}
        for span in spans:
            parts, part = self.areas[span.area], (span.address, self._contents(span))
            if span.overwrites:
                parts[:] = [_overwritten(each, part) for each in parts]
            elif span.length:
                parts.append(part)

    def _contents(self, span: Span) -> bytes:
        if span.section is None:
            return bytes((span.fill,)) * span.length
        module = self.linker.module_of[span.section]
        fragments = module.unit.layout.fragments_of.get(span.section, ())
        return b"".join(module.filled[each].data for each in fragments if each in module.filled)

    def _areas_of(self, file: str) -> list[str]:
        return [name for name, area in self.config.areas.items() if area.file == file]

    def parts(self, file: str) -> list[Part]:
        return [part for name in self._areas_of(file) for part in self.areas[name]]

    def data(self, file: str) -> bytes:
        if file in self.config.atari_files:
            return self._atari_executable(file)
        return b"".join(data for _, data in self.parts(file))

    def _atari_executable(self, file: str) -> bytes:
        segments, waiting = list[xex.Segment](), list[Part]()
        joins_areas = any(module.unit.layout.is_later_version for module in self.linker.modules)
        for name in self._areas_of(file):
            waiting += self.areas[name]
            has_init = self.areas[name] and name in self.config.init_addresses
            if has_init or not joins_areas:
                segments, waiting = segments + _joined(waiting), []
            if has_init:
                segments.append(self._vector(xex.INITAD, self.config.init_addresses[name]))
        segments += _joined(waiting)
        if self.config.run_address is not None:
            segments.append(self._vector(xex.RUNAD, self.config.run_address))
        return xex.write(segments) if segments else b""

    def _vector(self, address: int, target: Value) -> xex.Segment:
        word = resolved(target, self.linker.modules[0]) & 0xFFFF
        return xex.Segment(address, word.to_bytes(2, "little"))


def _overwritten(part: Part, patch: Part) -> Part:
    (address, data), (start, new) = part, patch
    first, last = max(address, start), min(address + len(data), start + len(new))
    if first >= last:
        return part
    before, after = data[: first - address], data[last - address :]
    return address, before + new[first - start : last - start] + after


def _joined(parts: Sequence[Part]) -> list[xex.Segment]:
    """Parts that are adjacent in memory share one header."""
    segments: list[xex.Segment] = []
    for address, data in parts:
        if segments and segments[-1].end == address:
            segments[-1] = segments[-1]._replace(data=segments[-1].data + data)
        else:
            segments.append(xex.Segment(address, data))
    return segments
