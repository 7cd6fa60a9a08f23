"""What a timeline holds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from beamkit_asm.source import Origin
from beamkit_emu.model.video import Raster
from beamkit_emu.state import Bytes


@dataclass(frozen=True, slots=True)
class BeamPosition:
    frame: int
    line: int
    clock: int


@dataclass(frozen=True, slots=True)
class Span(BeamPosition):
    """A handler's activation, or a stall. It starts at its place, and may run over many lines."""

    name: str
    length: int
    latency: int = 0
    source: Origin | None = None
    ending: str | None = None  # "abandoned" or "unfinished", if the handler did not return


@dataclass(frozen=True, slots=True)
class RegisterWrite(BeamPosition):
    register: str
    value: int
    in_blank: bool
    source: Origin | None


@dataclass(frozen=True)
class TimelineData:
    title: str
    raster: Raster
    frames: range
    picture: Bytes = field(repr=False)  # of the last frame
    handlers: Sequence[Span] = field(repr=False)
    stalls: Sequence[Span] = field(repr=False)  # named for their cause
    writes: Sequence[RegisterWrite] = field(repr=False)

    def pieces(self, span: Span) -> Iterator[tuple[int, int, int]]:
        """The line, first clock and length of each part of a span."""
        line, clock, left = span.line, span.clock, span.length
        for _ in range(self.raster.lines + 1):
            length = min(left, self.raster.line_clocks - clock)
            if length > 0:
                yield line, clock, length
            line, clock, left = (line + 1) % self.raster.lines, 0, left - max(length, 0)
            if not left:
                return
