"""The proof's verdict, and the delays, doubts and assumptions that make it up."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from beamkit_asm.diagnostics import count
from beamkit_asm.source import Origin


class Remark(NamedTuple):
    source: Origin | None
    text: str

    def __str__(self) -> str:
        return f"{self.source}: {self.text}" if self.source else self.text


class Delay(NamedTuple):
    """Something that can make a handler later. Cycles are the CPU's, as in `routine.cycles`."""

    cycles: int
    source: Origin | None
    text: str
    is_rare: bool = True  # it is not part of every interrupt

    def __str__(self) -> str:
        return f"{count(self.cycles, 'cycle')}: {Remark(self.source, self.text)}"


def total_of(delays: Iterable[Delay]) -> int:
    return sum(each.cycles for each in delays)


@dataclass
class Findings:
    delays: list[Delay] = field(default_factory=list)
    doubts: list[Remark] = field(default_factory=list)
    assumed: list[Remark] = field(default_factory=list)

    @property
    def cycles(self) -> int:
        return total_of(self.delays)

    def __add__(self, other: "Findings") -> "Findings":
        return Findings(
            self.delays + other.delays, self.doubts + other.doubts, self.assumed + other.assumed
        )

    def without_delays(self) -> "Findings":
        return Findings([], self.doubts, self.assumed)


@dataclass(frozen=True)
class Verdict:
    kind: Literal["safe", "late", "unknown"]
    clocks: int | None  # to spare if it is safe, or too many if it can be late
    source: Origin | None  # the line that can make it late, or that leaves it unknown
    reason: str
    delays: tuple[Delay, ...] = ()  # the worst case for the write with least to spare
    doubts: tuple[Remark, ...] = ()  # each keeps it from being called safe
    assumed: tuple[Remark, ...] = ()

    @property
    def is_safe(self) -> bool:
        return self.kind == "safe"

    @property
    def summary(self) -> str:
        if self.kind == "unknown":
            return f"unknown: {Remark(self.source, self.reason)}"
        clocks = count(self.clocks or 0, "clock")
        if self.is_safe:
            return f"safe by {clocks}, under the assumptions listed"
        return f"can be late, by up to {clocks}, because of {Remark(self.source, self.reason)}"

    def __str__(self) -> str:
        lines = [self.summary, *(f"  Possible delay of {each}" for each in self.delays)]
        lines += [f"  Not known: {each}" for each in self.doubts[self.kind == "unknown" :]]
        lines += [f"  Assumed: {each}" for each in self.assumed if self.is_safe]
        return "\n".join(lines)


def unknown(*doubts: Remark, delays: Sequence[Delay] = ()) -> Verdict:
    return Verdict("unknown", None, doubts[0].source, doubts[0].text, tuple(delays), doubts)
