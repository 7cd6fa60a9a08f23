"""A report as JSON."""

from collections.abc import Sequence
from typing import Any

from beamkit_asm.diagnostics import Diagnostic
from kit.analysis.costs import CAUSES, Causes, Costs
from kit.analysis.hazards.hazard import Hazard
from kit.analysis.loops.loop import Loop
from kit.analysis.timed import Span
from kit.reports.diagnostics_json import diagnostic_json, outcome_json, source_json
from kit.reports.report import Report, Row
from kit.reports.subjects import Subject
from kit.reports.subjects_json import activations_json, loop_json, span_json, stats_json


def as_json(report: Report | None, errors: Sequence[Diagnostic] = ()) -> dict[str, Any]:
    """After a failure, `report` is the last good one, if there was any."""
    result = outcome_json(errors)
    if report:
        result |= {
            "machine": report.machine,
            "processor": report.processor,
            "other_processor": report.other and _other_json(report.other),
            "scene": report.scene,
            "first_frame": report.first_frame,
            "frames": report.frames,
            "clocks": report.clocks,
            "handlers": list(map(_row_json, report.rows)),
            "hazards": list(map(_hazard_json, report.hazards.ranked)),
            "warnings": list(map(diagnostic_json, [*report.warnings, *report.run_warnings])),
            "not_emulated": [
                {"feature": each.feature, "source": source_json(each.source)}
                for each in report.not_emulated
            ],
            "screenshot": report.screenshot and str(report.screenshot),
            "timeline": report.timeline and str(report.timeline),
            "html": report.html and str(report.html),
            "profile": report.profile and _profile_json(report.profile),
            "speedscope": report.speedscope and str(report.speedscope),
            "audio": report.audio and str(report.audio),
            **_subjects_json(report.subjects),
        }
    return result


def _other_json(report: Report) -> dict[str, Any]:
    handlers = list(map(_row_json, report.rows))
    profile = report.profile and _profile_json(report.profile)
    return {
        "processor": report.processor,
        "clocks": report.clocks,
        "handlers": handlers,
        "profile": profile,
    }


def _subjects_json(subjects: Sequence[Subject]) -> dict[str, Any]:
    found: dict[str, Any] = {"routines": [], "spans": [], "loops": []}
    for timed, comparison, costs in subjects:
        if isinstance(timed, Loop):
            found["loops"].append(loop_json(timed, comparison))
        elif isinstance(timed, Span):
            found["spans"].append(span_json(timed, comparison))
        elif costs:
            found["routines"].append(activations_json(timed, comparison) | _costs_json(costs))
    return found


def _row_json(row: Row) -> dict[str, Any]:
    handler, timing, settled = row.handler, row.handler.timing, row.handler.settled
    return {
        "name": handler.name,
        "address": handler.address,
        "within": handler.within,
        "source": source_json(row.source),
        "interrupts": sorted(settled.interrupts),
        "count": timing.count,
        "abandoned": timing.abandoned,
        "unfinished": timing.unfinished,
        "per_frame": round(row.per_frame, 3),
        "cycles": stats_json(timing.cycles),
        "m_cycles": row.m_cycles and stats_json(row.m_cycles),
        "elapsed": stats_json(timing.elapsed),
        "os": stats_json(timing.os),
        "latency": settled.latency and stats_json(settled.latency),
        "lines": sorted(settled.lines),
        "end_lines": sorted(settled.end_lines),
        "latency_with_start_up": timing.latency and stats_json(timing.latency),
        "lines_with_start_up": sorted(timing.lines),
    }


def _hazard_json(hazard: Hazard) -> dict[str, Any]:
    return {
        "kind": hazard.kind,
        "harm": hazard.harm,
        "count": hazard.count,
        "processor": hazard.processor,
        "places": [
            {"place": each.place, "source": source_json(each.source), "count": each.count}
            for each in hazard.places
        ],
        "source": source_json(hazard.source),
        "place": hazard.place,
        "message": hazard.message,
        "remedy": hazard.remedy,
        "late": hazard.late and stats_json(hazard.late),
        "lines": sorted(hazard.lines),
        "first": {key: getattr(hazard, key) for key in ("address", "frame", "line", "clock")},
    }


def _profile_json(costs: Costs) -> dict[str, Any]:
    return _costs_json(costs) | {
        "routines": [vars(share) for share in costs.routines],
        "never_ran": list(map(source_json, costs.never_ran)),
    }


def _costs_json(costs: Costs) -> dict[str, Any]:
    lines = [
        {"source": source_json(line.source), "place": line.place, "count": line.count}
        | _causes_json(line)
        for line in costs.lines
    ]
    return {**_causes_json(costs), "approximate": costs.approximate, "lines": lines}


def _causes_json(causes: Causes) -> dict[str, int]:
    return {name: getattr(causes, name) for name in [*CAUSES, "cycles", "elapsed"]}
