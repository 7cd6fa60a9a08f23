"""A report for a person to read."""

from itertools import zip_longest
from typing import TYPE_CHECKING, cast

from beamkit_asm.diagnostics import Severity, count
from kit.analysis.hazards.hazard import Hazard
from kit.console import echo, show_diagnostics, show_table
from kit.reports.report import NO_HANDLERS, Report

if TYPE_CHECKING:
    from kit.analysis.timed import Routine
    from kit.reports.subjects import Subject

MOST_HAZARDS = 12
MOST_UNFOLDED = 2  # lines of source, since to fold so few would save no room


def show_report(report: Report, severity: Severity = "warning") -> None:
    for part in report.parts:
        echo(part.heading, "dim")
        if part.rows:
            show_handlers(part)
        else:
            echo(NO_HANDLERS)
    show_hazards(report, severity)
    show_diagnostics(report.run_warnings)
    for each in report.not_emulated:
        place = f", used at {each.source}" if each.source else ""
        echo(f"Not emulated: {each.feature}{place}", "yellow")
    saved = {"picture": report.screenshot, "timeline": report.timeline, "report": report.html}
    saved |= {"profile": report.speedscope, "sound": report.audio}
    for name, path in saved.items():
        if path:
            echo(f"Saved the {name} in {path}", "dim")
    for part in report.parts:
        if part.profile and part.processor:
            echo(f"\n{part.heading}", "bold")
        if part.profile:
            from kit.reports import cost_tables

            cost_tables.show_run(part.profile, part.frames)
    for subject in report.subjects:
        show_subject(subject)


def show_subject(subject: "Subject") -> None:
    echo(f"\n{subject.title}", "bold")
    echo("\n".join(subject.summary))
    for table in subject.tables:
        headings, *rows = table.as_lines()
        echo(f"\n{table.title}\n{headings}", "bold")
        echo("\n".join(rows))
    if subject.costs:
        from kit.reports import cost_tables

        timed = cast("Routine", subject.timed)  # since only a routine has costs
        # If none returned, the costs are those of the others.
        measured = timed.count or timed.abandoned + timed.unfinished
        cost_tables.show_routine(timed.name, measured, subject.costs)


def show_hazards(report: Report, severity: Severity) -> None:
    """Hazards that are errors are listed line by line, so that an editor can mark each."""
    ranked = report.hazards.ranked
    shown, harms = ranked if severity == "error" else ranked[:MOST_HAZARDS], set()
    for hazard, following in zip_longest(shown, shown[1:]):
        if hazard.harm not in harms:
            harms.add(hazard.harm)
            echo(f"Hazards of {hazard.harm} harm", "bold")
        _show_hazard(hazard, severity)
        if not following or following.kind != hazard.kind:
            echo(f"    {hazard.remedy}")
    if rest := ranked[len(shown) :]:
        echo(f"and {count(len(rest), 'more hazard')}, which --json lists", "yellow")
    if any(hazard.source for hazard in shown):
        echo("If a hazard is deliberate, add the comment `; @intended` to its line.", "dim")
    elif shown:
        echo("If a hazard is deliberate, list it in an [[accept]] table in kit.toml.", "dim")


def _show_hazard(hazard: Hazard, severity: Severity) -> None:
    is_by_line = hazard.source and (severity == "error" or len(hazard.places) <= MOST_UNFOLDED)
    for each in hazard.places if is_by_line else [hazard]:
        echo(each.for_editors(severity), "red" if severity == "error" else "yellow")
        if each.source:
            echo(f"    {each.source.text.strip()}")
            for link in each.source.chain():
                if link.is_macro:
                    echo(f"    first {link.description}, called at {link.site}", "dim")
        if each.other_places:
            echo(f"    {each.other_places}", "dim")


def show_handlers(report: Report) -> None:
    headings = report.rows[0].figures()
    aligns = "".join("<" if heading == "line" else ">" for heading in headings)
    rows = (
        [
            "  " * bool(row.handler.within) + row.handler.name,
            report.causes_of(row),
            *row.figures().values(),
        ]
        for row in report.rows
    )
    show_table(f"<<{aligns}", ["handler", "interrupt", *headings], *rows)
    for note in report.notes:
        echo(note, "dim")
