"""What one run showed. The terminal, the JSON and the pages are all made from this."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from beamkit_asm.diagnostics import Diagnostic, count
from beamkit_asm.source import Origin
from kit.analysis.handlers import SETTLING_FRAMES, Handler
from kit.analysis.hazards import Hazards
from kit.analysis.timing import Stats
from kit.analysis.trace import Trace
from kit.machine.machine import NotEmulated
from kit.reports.clock_rate import clock_rate
from kit.reports.ranges import number_ranges

if TYPE_CHECKING:
    from kit.analysis.costs import Costs
    from kit.reports.subjects import Subject

NO_HANDLERS = "None of the program's interrupt handlers ran."


@dataclass(frozen=True)
class Row:
    handler: Handler
    per_frame: float  # once it has settled
    source: Origin | None
    cycles_per_m_cycle: int | None
    endings: Sequence[str]  # of ENDINGS, those that any row of the table has

    @property
    def m_cycles(self) -> Stats | None:
        unit = self.cycles_per_m_cycle
        return self.handler.timing.cycles // unit if unit else None

    def figures(self) -> dict[str, str]:
        timing, settled = self.handler.timing, self.handler.settled
        return {
            "per frame": f"{self.per_frame:.1f}" if self.per_frame >= 0.05 else "<0.1",
            "cycles": str(timing.cycles),
            **({"M-cycles": str(self.m_cycles)} if self.m_cycles else {}),
            "elapsed": str(timing.elapsed),
            **({} if self.m_cycles else {"in OS": str(timing.os) if timing.os.max else "-"}),
            **{name: str(getattr(timing, name) or "-") for name in self.endings},
            "latency": str(settled.latency or "-"),
            "line": number_ranges(settled.lines),
        }


@dataclass(frozen=True)
class Report:
    machine: str
    frames: int
    clocks: int
    rows: Sequence[Row]
    hazards: Hazards
    warnings: Sequence[Diagnostic]
    run_warnings: Sequence[Diagnostic]
    not_emulated: Sequence[NotEmulated]
    picture_digest: str | None
    trace: Trace = field(compare=False)  # for questions that come later
    screenshot: Path | None = None
    timeline: Path | None = None
    html: Path | None = None
    profile: "Costs | None" = None
    subjects: "Sequence[Subject]" = ()
    speedscope: Path | None = None
    audio: Path | None = None
    scene: str | None = None
    first_frame: int = 0
    other: "Report | None" = None  # with the handlers of the other processor, if there are two

    @property
    def processor(self) -> str | None:
        return self.trace.processor

    @property
    def parts(self) -> list["Report"]:
        """One for each processor."""
        return [self, self.other] if self.other else [self]

    def causes_of(self, row: Row) -> str:
        if any(each.handler.within == row.handler.name for each in self.rows):
            return "several"
        return ", ".join(sorted(row.handler.settled.interrupts)) or "-"

    def rows_by_name(self) -> dict[str, Row]:
        """Several vectors may lead to one handler, which then has a row for each."""
        names = Counter(row.handler.name for row in self.rows)
        return {
            name if names[name] == 1 else f"{name} ({self.causes_of(row)})": row
            for row in self.rows
            for name in [row.handler.name]
        }

    @property
    def heading(self) -> str:
        length = f"{count(self.frames, 'frame')}, {count(self.clocks, 'clock')}"
        last_frame = self.first_frame + max(self.frames - 1, 0)
        which = f", from frame {self.first_frame:,} to {last_frame:,}" if self.first_frame else ""
        scene = f", after the scene '{self.scene}'" if self.scene else ""
        whose = f"{self.machine}'s {self.processor}" if self.processor else self.machine
        return f"{whose}: {length}{clock_rate(self.trace.recording)}{which}{scene}"

    @property
    def notes(self) -> list[str]:
        """What must be known to read the table of handlers."""
        notes = []
        if any("~" in figure for row in self.rows for figure in row.figures().values()):
            notes.append("~ approximate: it includes time in the built-in operating system")
        if endings := " and ".join(self.rows[0].endings if self.rows else ()):
            notes.append(f"Each maximum includes what {endings} activations had spent so far.")
        if worst := self.start_up_latency:
            notes.append(
                f"The latency and line columns leave out each handler's first {SETTLING_FRAMES} "
                f"frames, when latency reached {worst:,}."
            )
        return notes

    @property
    def start_up_latency(self) -> int | None:
        """The worst latency that the rows leave out, if it is worse than any that they show."""
        handlers = [row.handler for row in self.rows]
        whole = [each.timing.latency.max for each in handlers if each.timing.latency]
        shown = [each.settled.latency.max for each in handlers if each.settled.latency]
        return max(whole) if shown and max(whole, default=0) > max(shown) else None
