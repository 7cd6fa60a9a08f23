"""What the page is told of each save, and of what is being played."""

from collections.abc import Sequence

from beamkit_asm.diagnostics import Diagnostic
from beamkit_asm.source import Origin, printable
from kit import png
from kit.live.latest_messages import Json
from kit.live.messages.timing import likely_loops
from kit.live.play.hazard_follower import HazardFollower
from kit.reports import findings, line_margins
from kit.reports.diagnostics_json import source_json
from kit.reports.findings import Finding
from kit.reports.ranges import number_ranges
from kit.reports.report import Report, Row
from kit.watch.session import Rebuilt

MOST_FINDINGS = 100
LINES_AROUND = 2


def result_message(event: Rebuilt, number: int, before: Report | None) -> Json:
    """A save's errors and report. `number` is the reported build, and `before` the last report."""
    errors, report = sorted(event.errors, key=lambda each: each.severity != "error"), event.report
    message: Json = {
        "build": event.number,
        "milliseconds": round(1000 * event.seconds),
        "errors": list(map(_error, errors[:MOST_FINDINGS])),
        "stopped_at": None
        if event.stopped_at is None
        else png.data_url(png.encode(event.stopped_at)),
    }
    if report:
        found = list(map(_finding, findings.findings_of(report)))
        message["report"] = figures_message(report) | _listed(found) | {"build": number}
    if before and report and event.changes is not None:
        message["comparison"] = comparison_message(before, report, event.changes, is_whole=True)
    return message


def figures_message(report: Report) -> Json:
    handlers = [
        {
            "name": row.handler.name,
            "key": key,
            "within": row.handler.within,
            "interrupts": report.causes_of(row),
            "source": source_json(row.source),
            "figures": _figures(row),
        }
        for key, row in report.rows_by_name().items()
    ]
    return {"frames": frames_of(report), "handlers": handlers, "notes": report.notes}


def comparison_message(
    before: Report, after: Report, changes: Sequence[str], is_whole: bool
) -> Json:
    old, new = (
        {key: _figures(row) for key, row in each.rows_by_name().items()} for each in (before, after)
    )
    return {
        "frames": frames_of(after),
        "changes": changes,
        "before": old,
        "after": new,
        "is_whole": is_whole,
    }


def margins_message(report: Report) -> Json:
    """Most lines of a large program never ran, so only their numbers are sent."""
    costs, idle = report.trace.costs(), line_margins.NEVER_RAN
    files = line_margins.of_run(report.trace, costs)
    return {
        "frames": frames_of(report),
        "likely_loops": likely_loops(report, costs),
        "files": {
            file: {line: vars(margin) for line, margin in lines.items() if margin is not idle}
            for file, lines in files.items()
        },
        "idle_margin": vars(idle),
        "idle_lines": {
            file: [line for line, margin in lines.items() if margin is idle]
            for file, lines in files.items()
        },
    }


def findings_message(follower: HazardFollower, start: int) -> Json:
    """A crash, then the hazards with the most harmful first, and then the warnings."""
    machine, found = follower.machine, []
    if crash := follower.crash:
        text = f"{crash.error.message}; in frame {crash.frame:,}"
        moment = {"frame": crash.frame, "clock": crash.clock + 1}
        found.append(_finding(Finding("crash", text, crash.error.source), moment))
    clocks = {(each.hazard.kind, each.hazard.place): each.clock for each in follower.records()}
    for hazard in follower.hazards().ranked:
        moment = {"frame": hazard.frame, "clock": clocks[hazard.kind, hazard.place]}
        found.append(_finding(findings.of_hazard(hazard), moment))
    remarks = findings.of_remarks(machine.program.warnings, **follower.remarks())
    frames = start, max(start, machine.frame - (not crash))
    return _listed([*found, *map(_finding, remarks)]) | {"frames": frames}


def frames_of(report: Report) -> tuple[int, int]:
    """The first and the last frame that a report covers."""
    return report.first_frame, report.first_frame + max(report.frames - 1, 0)


def _figures(row: Row) -> dict[str, str]:
    return row.figures() | {"end line": number_ranges(row.handler.settled.end_lines) or "-"}


def _listed(found: Sequence[Json]) -> Json:
    return {"finding_count": len(found), "findings": found[:MOST_FINDINGS]}


def _finding(found: Finding, moment: Json | None = None) -> Json:
    calls, others = (list(map(source_json, each)) for each in (found.calls, found.others))
    return found._asdict() | {
        "source": source_json(found.source),
        "calls": calls,
        "moment": moment,
        "others": others,
    }


def _error(diagnostic: Diagnostic) -> Json:
    origin = diagnostic.origin
    chain = origin.chain() if origin else ()
    return {
        "severity": diagnostic.severity,
        "message": printable(diagnostic.message),
        "source": source_json(origin),
        "excerpt": origin and _excerpt(origin),
        "notes": [f"{link.description}, at {link.site}" for link in chain][:MOST_FINDINGS],
        "details": "\n".join(map(printable, diagnostic.details.splitlines())),
    }


def _excerpt(origin: Origin) -> list[tuple[int, str]]:
    """The lines around an error. The page has only the source of the last good build."""
    first = max(1, origin.line - LINES_AROUND)
    lines = origin.source.lines[first - 1 : origin.line + LINES_AROUND]
    return list(enumerate(map(printable, lines), first))
