"""The result of a search for slack, and its text."""

from dataclasses import dataclass, field
from pathlib import Path

from beamkit_asm.diagnostics import count
from beamkit_asm.source import Origin
from beamkit_emu.state import Bytes
from kit import png
from kit.errors import UsageError
from kit.project import outputs

VISIBLE_KINDS = "picture", "mid-line-write", "lost-write", "lost-read", "frame-length"


@dataclass(frozen=True)
class Fault:
    """What breaks first. `frame`, `line` and `clock` are where the beam was."""

    kind: str  # "picture", "crash", or a hazard's
    message: str
    source: Origin | None
    frame: int
    line: int
    clock: int
    pixels: int  # how many differ in that frame
    picture: Bytes | None = field(repr=False, compare=False)  # that frame, as `machine.screen`
    expected: Bytes | None = field(repr=False, compare=False)

    def __str__(self) -> str:
        place = f"{self.source}: " if self.source else ""
        beam = f"frame {self.frame}, line {self.line}, clock {self.clock}"
        return f"{place}{self.kind}: {self.message}; first in {beam}"

    def comparison(self) -> Bytes:
        """The frame as it was, as it becomes, and the difference, side by side."""
        if self.picture is None or self.expected is None:
            raise UsageError("this fault has no picture")
        return png.comparison(self.expected, self.picture)

    def save(self, path: str | Path) -> None:
        outputs.write({Path(path): png.encode(self.comparison())})


@dataclass(frozen=True)
class Margin:
    """The slack in one direction. With no `fault` it is a lower bound, and `limit` says why."""

    clocks: int
    cycles: int  # the CPU's own, fewer where the display takes clocks, and more at double speed
    fault: Fault | None
    limit: str | None
    # How far the search looked. Of the `shifts` that there are up to `clocks`:
    shifts: int
    tried: int  # on `first_frames` at least
    tried_on_all: int  # on all the `frames`
    first_frames: int
    frames: int

    def __str__(self) -> str:
        cycles = f" ({count(self.cycles, 'cycle')})" if self.cycles != self.clocks else ""
        return f"{'' if self.fault else 'at least '}{count(self.clocks, 'clock')}{cycles}"

    @property
    def outcome(self) -> str:
        """What happens just beyond this margin."""
        return str(self.fault) if self.fault else f"not tried, because {self.limit}"

    @property
    def is_fully_checked(self) -> bool:
        return self.tried_on_all >= self.shifts

    @property
    def coverage(self) -> str:
        frames = count(self.frames, "frame")
        if not self.shifts:
            return f"checked the smallest timing shift on up to {frames}"
        some = "every timing shift"
        if self.tried < self.shifts:
            some = f"{self.tried:,} of the {self.shifts:,} timing shifts"
        if self.tried_on_all == self.tried:
            return f"checked {some} up to this limit, on {frames}"
        return (
            f"checked {some} up to this limit on the first {count(self.first_frames, 'frame')}, "
            f"and rechecked {count(self.tried_on_all, 'shift')} on all {frames}"
        )


@dataclass(frozen=True)
class Slack:
    name: str
    source: Origin | None
    count: int  # arrivals at the label
    sooner: Margin
    later: Margin
    # If `later` ends only because the main program has less time, the margin leaving that aside.
    alone: Margin | None = None

    @property
    def early(self) -> int:
        return self.sooner.clocks

    @property
    def late(self) -> int:
        return self.later.clocks

    @property
    def is_visible(self) -> bool:
        """Whether it is something on the screen that breaks first, in either direction."""
        return any(map(_is_visible, (self.sooner.fault, (self.alone or self.later).fault)))

    @property
    def summary(self) -> str:
        text = f"could come {self.sooner} sooner, or {self.later} later"
        if self.alone:
            text += f", or {self.alone} later if you accept that the main program then draws later"
        is_shown = self.is_visible or _is_visible(self.later.fault)
        return text if is_shown else f"{text}; nothing visible depends on it in that range"

    @property
    def margins(self) -> dict[str, Margin]:
        both = {"If any sooner": self.sooner, "If any later": self.later}
        return both | ({"If later still": self.alone} if self.alone else {})

    def __str__(self) -> str:
        lines = [f"{self.name}: {self.summary}"]
        for heading, margin in self.margins.items():
            lines += [f"  {heading}: {margin.outcome}", f"    ({margin.coverage})"]
        return "\n".join(lines)


def _is_visible(fault: Fault | None) -> bool:
    return bool(fault and (fault.pixels or fault.kind in VISIBLE_KINDS))
