"""Something that a program did, and probably did not mean to."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

from beamkit_asm.diagnostics import Diagnostic, Severity, count, first_few
from beamkit_asm.source import Origin
from kit.analysis.timing import Stats

HIGH, MEDIUM, LOW = HARMS = "high", "medium", "low"
MOST_PLACES = 4


@dataclass(frozen=True, repr=False)
class Hazard:
    """`address`, `frame`, `line` and `clock` are those of the first time that it happened."""

    kind: str
    count: int
    source: Origin | None  # None for an image's code
    place: str  # the source line, or else the instruction's address and the label before it
    message: str
    remedy: str
    late: Stats | None  # how many clocks sooner a lost access had to be
    lines: frozenset[int]
    address: int
    frame: int
    line: int
    clock: int
    last_frame: int
    harm: str  # one of HARMS
    processor: str | None  # in a machine with two
    subject: str  # the words of `message` that may differ from place to place
    causes: frozenset[Hashable] = field(compare=False)  # see `causes.py`
    is_beam_stopped: bool  # a Game Boy's LCD was off, so `clock` counts from when it went off
    parts: tuple["Hazard", ...] = ()  # if several places are folded into this

    def __str__(self) -> str:
        return f"{self.place}: {self.kind}: {self.summary}"

    def __repr__(self) -> str:
        return f"<{self}>"

    def diagnostic(self, severity: Severity = "warning") -> Diagnostic:
        place = "" if self.source else f" at {self.place}"
        return Diagnostic(severity, f"{self.kind}{place}: {self.summary}", self.source)

    def for_editors(self, severity: Severity = "warning") -> str:
        """One line as compilers write it, which is what problem matchers read."""
        return str(self.diagnostic(severity)).partition("\n")[0]

    @property
    def places(self) -> Sequence["Hazard"]:
        """A hazard for each place that this one stands for."""
        return self.parts or [self]

    @property
    def other_places(self) -> str:
        """A sentence that lists the other places that are folded into this, if there are any."""
        others = [each.place for each in self.parts[1:]]
        return f"Also at {first_few(others, MOST_PLACES)}." if others else ""

    @property
    def summary(self) -> str:
        at = f"at ${self.address:04X} " if self.late else ""
        where = f" in {len(self.parts):,} places" if self.parts else ""
        beam = (
            "with the LCD off" if self.is_beam_stopped else f"line {self.line}, clock {self.clock}"
        )
        return (
            f"{count(self.count, 'time')}{where}, {self.message}; "
            f"first {at}in frame {self.frame}, {beam}"
        )
