"""What one run showed. The terminal and the JSON are both made from this."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from asm.diagnostics import Diagnostic
from asm.source import Origin
from kit import outputs
from kit.build import Build
from kit.errors import UsageError
from kit.handlers import Handler
from kit.hazards import KINDS, Hazard
from kit.machine import Machine, NotEmulated
from kit.timing import Spread


@dataclass(frozen=True)
class Row:
    handler: Handler
    per_frame: float  # once it has settled
    source: Origin | None
    clocks_per_m_cycle: int | None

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

    @property
    def start_up_latency(self) -> int | None:
        """The worst latency that the rows leave out, if it is worse than any that they show."""
        pairs = [(row.handler.timing.latency, row.handler.settled.latency) for row in self.rows]
        worse = [
            whole.max for whole, settled in pairs if whole and settled and whole.max > settled.max
        ]
        return max(worse, default=None)


def run(build: Build, frames: int | None, screenshot: Path | None) -> Report:
    machine = Machine.of(build)
    trace = machine.run(frames or build.project.frames, handlers=True)
    rows = [
        Row(
            handler,
            handler.settled.count / max(1, machine.frame - handler.settled.first_frame),
            machine.source_at(handler.location),
            machine.platform.clocks_per_m_cycle,
        )
        for handler in trace.handlers
    ]
    picture = machine.model.screen()
    if screenshot:
        if picture is None:
            raise UsageError(f"the machine '{machine.name}' has no screen")
        outputs.write({screenshot: outputs.png(picture)}, build)
    return Report(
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
    )


def number_ranges(numbers: Iterable[int], most: int = 4) -> str:
    """Such as "63, 190-191". A longer list is cut to its ends."""
    ordered = sorted(numbers)
    starts = [number for number in ordered if number - 1 not in ordered]
    ends = [number for number in ordered if number + 1 not in ordered]
    ranges = [str(a) if a == b else f"{a}-{b}" for a, b in zip(starts, ends, strict=True)]
    return ", ".join(ranges if len(ranges) <= most else [ranges[0], "...", ranges[-1]])


def changes(before: Report, after: Report) -> list[str]:
    """How the handlers differ, a sentence for each. A change of cycles speaks for the rest."""
    old = {row.handler.name: row.figures() for row in before.rows}
    new = {row.handler.name: row.figures() for row in after.rows}
    found = [f"{name} no longer runs" for name in old if name not in new]
    for name, figures in new.items():
        if name not in old:
            found.append(f"{name} is new: {figures['cycles']} cycles")
            continue
        differing = [key for key, value in figures.items() if value != old[name][key]]
        for key in ["cycles"] if "cycles" in differing else differing:
            change = f"{old[name][key]} -> {figures[key]}"
            is_unit = key in ("cycles", "a frame")
            found.append(f"{name} {change} {key}" if is_unit else f"{name} {key} {change}")
    for kind in KINDS.values():
        was, now = (
            sum(each.count for each in report.hazards if each.kind == kind)
            for report in (before, after)
        )
        found += [f"{kind} {was:,} -> {now:,}"] if was != now else []
    if before.picture_digest != after.picture_digest:
        found.append("the picture changed")
    return found


def as_json(report: Report | None, errors: Sequence[Diagnostic] = ()) -> dict[str, Any]:
    """After a failure, `report` is the last good one, if there was any."""
    result: dict[str, Any] = {"ok": not errors, "errors": list(map(_diagnostic_json, errors))}
    if report:
        result |= {
            "machine": report.machine,
            "frames": report.frames,
            "clocks": report.clocks,
            "handlers": list(map(_row_json, report.rows)),
            "hazards": list(map(_hazard_json, report.hazards)),
            "warnings": list(map(_diagnostic_json, [*report.warnings, *report.run_warnings])),
            "not_emulated": [
                {"feature": each.feature, "source": _source_json(each.source)}
                for each in report.not_emulated
            ],
            "screenshot": report.screenshot and str(report.screenshot),
        }
    return result


def _row_json(row: Row) -> dict[str, Any]:
    handler, timing, settled = row.handler, row.handler.timing, row.handler.settled
    return {
        "name": handler.name,
        "address": handler.address,
        "within": handler.within,
        "source": _source_json(row.source),
        "interrupts": sorted(settled.interrupts),
        "count": timing.count,
        "per_frame": round(row.per_frame, 3),
        "cycles": _spread_json(timing.cycles),
        "m_cycles": row.m_cycles and _spread_json(row.m_cycles),
        "elapsed": _spread_json(timing.elapsed),
        "os": _spread_json(timing.os),
        "latency": settled.latency and _spread_json(settled.latency),
        "lines": sorted(settled.lines),
        "latency_with_start_up": timing.latency and _spread_json(timing.latency),
        "lines_with_start_up": sorted(timing.lines),
    }


def _hazard_json(hazard: Hazard) -> dict[str, Any]:
    return {
        "kind": hazard.kind,
        "count": hazard.count,
        "source": _source_json(hazard.source),
        "place": hazard.place,
        "late": _spread_json(hazard.late),
        "lines": sorted(hazard.lines),
        "first": {key: getattr(hazard, key) for key in ("address", "frame", "line", "clock")},
    }


def _spread_json(spread: Spread) -> dict[str, Any]:
    mean = round(spread.mean, 3)
    return {"min": spread.min, "max": spread.max, "mean": mean, "approximate": spread.approximate}


def _source_json(origin: Origin | None) -> dict[str, Any] | None:
    return origin and {"file": origin.file, "line": origin.line, "column": origin.column + 1}


def _diagnostic_json(diagnostic: Diagnostic) -> dict[str, Any]:
    return {
        "severity": diagnostic.severity,
        "message": diagnostic.message,
        "source": _source_json(diagnostic.origin),
        "text": str(diagnostic),
    }
