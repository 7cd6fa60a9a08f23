"""What one run showed. The terminal, the JSON and the pages are all made from this."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from beamkit_asm.diagnostics import Diagnostic
from beamkit_asm.source import Origin
from beamkit_emu.state import Bytes
from kit.analysis.costs import Costs
from kit.analysis.handlers import Handler
from kit.analysis.hazards import Hazard
from kit.analysis.timing import ENDINGS, Spread, Timing
from kit.analysis.trace import Routine, Trace
from kit.errors import RunError, UsageError
from kit.machine.machine import Machine, NotEmulated
from kit.project import outputs
from kit.project.build import Build

HAZARDS_BEFORE_A_CRASH = 3


@dataclass(frozen=True)
class Row:
    handler: Handler
    per_frame: float  # once it has settled
    source: Origin | None
    clocks_per_m_cycle: int | None
    endings: Sequence[str]  # of ENDINGS, those that any row of the table has

    @property
    def m_cycles(self) -> Spread | None:
        return (
            self.handler.timing.cycles // self.clocks_per_m_cycle
            if self.clocks_per_m_cycle
            else None
        )

    def figures(self) -> dict[str, str]:
        timing, settled = self.handler.timing, self.handler.settled
        return {
            "a frame": f"{self.per_frame:.1f}" if self.per_frame >= 0.05 else "<0.1",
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
    hazards: Sequence[Hazard]
    warnings: Sequence[Diagnostic]
    run_warnings: Sequence[Diagnostic]
    not_emulated: Sequence[NotEmulated]
    picture_digest: str | None
    screenshot: Path | None
    timeline: Path | None
    html: Path | None
    profile: Costs | None
    routines: Sequence[tuple[Routine, Costs]]
    trace: Trace = field(compare=False)  # for questions that come later

    def causes_of(self, row: Row) -> str:
        if any(each.handler.within == row.handler.name for each in self.rows):
            return "any below"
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
    def notes(self) -> list[str]:
        """What must be known to read the table of handlers."""
        notes = []
        if any("~" in figure for row in self.rows for figure in row.figures().values()):
            notes.append("~ approximate: it includes time in the built-in operating system")
        if endings := " and ".join(self.rows[0].endings if self.rows else ()):
            notes.append(f"Each maximum covers {endings} activations, with what they had spent.")
        if worst := self.start_up_latency:
            notes.append(f"Latency and line leave out start-up, when latency reached {worst:,}.")
        return notes

    @property
    def start_up_latency(self) -> int | None:
        """The worst latency that the rows leave out, if it is worse than any that they show."""
        handlers = [row.handler for row in self.rows]
        whole = max(
            (each.timing.latency.max for each in handlers if each.timing.latency), default=0
        )
        shown = [each.settled.latency.max for each in handlers if each.settled.latency]
        return whole if shown and whole > max(shown) else None


class Extras(NamedTuple):
    """What a run does only if asked."""

    timeline: Path | None = None
    profile: bool = False
    routines: Sequence[str] = ()
    html: Path | None = None
    saved_disc: Path | None = None


def run(
    build: Build, frames: int | None, screenshot: Path | None, extras: Extras | None = None
) -> Report:
    machine, extras = Machine.of(build), extras or Extras()
    trace = _run_with_hindsight(machine, frames or build.project.frames)
    handlers = trace.handlers
    endings = [name for name in ENDINGS if any(getattr(each.timing, name) for each in handlers)]
    rows = [
        Row(
            handler,
            _per_frame(handler.settled, machine.frame),
            machine.program.source_at(handler.location),
            machine.platform.clocks_per_m_cycle,
            endings,
        )
        for handler in handlers
    ]
    picture = machine.model.screen()
    routines = [trace.routine(label) for label in extras.routines]
    report = Report(
        machine=machine.name,
        frames=trace.frames,
        clocks=trace.clocks,
        rows=rows,
        hazards=trace.hazards,
        warnings=build.program.warnings,
        run_warnings=[Diagnostic("warning", each, None) for each in machine.firmware.warnings()],
        not_emulated=machine.not_emulated,
        picture_digest=None if picture is None else hashlib.sha1(picture.data).hexdigest(),
        screenshot=screenshot,
        timeline=extras.timeline,
        html=extras.html,
        profile=trace.costs() if extras.profile else None,
        routines=[(routine, routine.costs()) for routine in routines],
        trace=trace,
    )
    outputs.write(_files(report, build, machine, picture), build)
    if extras.saved_disc:
        machine.save_disc(extras.saved_disc)
    return report


def _per_frame(timing: Timing, last_frame: int) -> float:
    return (timing.count + timing.abandoned) / max(1, last_frame - timing.first_frame)


def _files(
    report: Report, build: Build, machine: Machine, picture: Bytes | None
) -> dict[Path, outputs.Contents]:
    outputs.check_distinct([report.timeline, report.html, report.screenshot])
    files: dict[Path, outputs.Contents] = {}
    if report.timeline:
        files[report.timeline] = report.trace.timeline().png()
    if report.html:
        from kit.reports import report_html

        files[report.html] = report_html.page(report, build, machine)
    if report.screenshot:
        if picture is None:
            raise UsageError(f"the machine '{machine.name}' has no screen")
        if report.screenshot.suffix.lower() == ".gif":
            from kit.reports import animation

            files[report.screenshot] = animation.gif(report.trace.recording)
        else:
            files[report.screenshot] = outputs.png(picture)
    return files


def _run_with_hindsight(machine: Machine, frames: int) -> Trace:
    """A crash often follows from a hazard, such as running into data."""
    try:
        return machine.run(frames, handlers=True)
    except RunError as error:
        for hazard in (
            machine.last_trace.hazards[-HAZARDS_BEFORE_A_CRASH:] if machine.last_trace else ()
        ):
            message = f"before that, {hazard.kind}: {hazard.message}"
            error.notes.append(Diagnostic("warning", message, hazard.source))
        raise


def number_ranges(numbers: Iterable[int], most: int = 4) -> str:
    """Such as "63, 190-191". A longer list is cut to its ends."""
    ordered = sorted(numbers)
    starts = [number for number in ordered if number - 1 not in ordered]
    ends = [number for number in ordered if number + 1 not in ordered]
    ranges = [str(a) if a == b else f"{a}-{b}" for a, b in zip(starts, ends, strict=True)]
    return ", ".join(ranges if len(ranges) <= most else [ranges[0], "...", ranges[-1]])
