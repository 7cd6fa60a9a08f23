"""What a timeline holds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from beamkit_asm.source import Origin
from beamkit_emu.events import StallCause
from beamkit_emu.model.video import Raster
from beamkit_emu.state import NEVER, Bytes

STALL_NAMES = {
    StallCause.STRETCH: "slow chip",
    StallCause.DMA: "DMA",
    StallCause.WSYNC: "WSYNC",
    StallCause.HALT: "halted",
}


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
    stall_table: NDArray[np.int64] = field(repr=False)  # frame, line, clock, cause and length
    writes: Sequence[RegisterWrite] = field(repr=False)

    @cached_property
    def stalls(self) -> Sequence[Span]:
        """Each is named for its cause."""
        return _spans(self.stall_table)

    def stalls_in(self, frame: int, start: int = 0, end: int = NEVER) -> Sequence[Span]:
        """Those with any part between two times, which are clocks since line 0."""
        frames, lines, clocks, _, lengths = self.stall_table.T
        times = lines * self.raster.line_clocks + clocks
        return _spans(
            self.stall_table[(frames == frame) & (times < end) & (times + lengths > start)]
        )

    def clocks_stalled(self) -> dict[str, int]:
        *_, causes, lengths = self.stall_table.T
        return {name: int(lengths[causes == cause].sum()) for cause, name in STALL_NAMES.items()}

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


def _spans(stalls: NDArray[np.int64]) -> list[Span]:
    return [
        Span(frame, line, clock, STALL_NAMES[cause], length)
        for frame, line, clock, cause, length in stalls.tolist()
    ]
