"""Reports and diagnostics for a person to read. Users' text is never taken for markup."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from rich.console import Console
from rich.table import Table
from rich.text import Text

from beamkit_asm.diagnostics import Diagnostic, count
from beamkit_asm.program import Program
from beamkit_asm.source import printable

if TYPE_CHECKING:
    from kit.reports.report import Report

_STYLES = {"error": "bold red", "warning": "bold yellow", "note": "cyan"}
_UNWRAPPED = 10_000
MOST_HAZARDS = 12


def _console(stderr: bool = False) -> Console:
    """A figure that is cut short to fit is a wrong figure, so lines are as long as they need."""
    return Console(stderr=stderr, width=_UNWRAPPED, markup=False, emoji=False, highlight=False)


def say(message: str, style: str = "", *, stderr: bool = False) -> None:
    lines = map(printable, message.split("\n"))
    _console(stderr).print(Text("\n".join(lines), style), soft_wrap=True)


def show_table(table: Table) -> None:
    _console().print(table)


def show_diagnostics(diagnostics: Iterable[Diagnostic]) -> None:
    for diagnostic in diagnostics:
        text = Text("\n".join(map(printable, str(diagnostic).split("\n"))))
        for word, style in _STYLES.items():
            text.highlight_regex(re.compile(rf"(?m)(^|(?<=\d: )){word}:"), style)
        text.highlight_regex(r"(?m)(?<=  )\^$", _STYLES[diagnostic.severity])
        _console(stderr=True).print(text, soft_wrap=True)


def show_build_messages(program: Program) -> None:
    if program.printed:
        say(program.printed.removesuffix("\n"), stderr=True)
    show_diagnostics(program.warnings)


def show_report(report: "Report") -> None:
    say(
        f"{report.machine}: {count(report.frames, 'frame')}, {count(report.clocks, 'clock')}", "dim"
    )
    if report.rows:
        show_handlers(report)
    else:
        say("No interrupt handler of the program's ran to its end.")
    show_hazards(report)
    show_diagnostics(report.run_warnings)
    for each in report.not_emulated:
        say(
            f"Not emulated: {each.feature}" + (f", used at {each.source}" if each.source else ""),
            "yellow",
        )
    if report.screenshot:
        say(f"Saved the picture in {report.screenshot}", "dim")
    if report.timeline:
        say(f"Saved the timeline in {report.timeline}", "dim")
    if report.html:
        say(f"Saved the report in {report.html}", "dim")


def show_hazards(report: "Report") -> None:
    shown = report.hazards[:MOST_HAZARDS]
    for index, hazard in enumerate(shown, 1):
        say(str(hazard), "yellow")
        if hazard.source:
            say(f"    {hazard.source.text.strip()}")
            for link in hazard.source.chain():
                if link.is_macro:
                    say(f"    first {link.description}, called at {link.site}", "dim")
        if index == len(shown) or shown[index].kind != hazard.kind:
            say(f"    {hazard.remedy}")
    if any(hazard.source for hazard in shown):
        say("A comment `; @intended` on a line accepts its hazards.", "dim")
    if rest := report.hazards[MOST_HAZARDS:]:
        say(f"and {count(len(rest), 'more hazard')}, which --json lists", "yellow")


def show_handlers(report: "Report") -> None:
    table = Table("handler", "interrupt", box=None, pad_edge=False, header_style="bold")
    for heading in report.rows[0].figures():
        table.add_column(heading, justify="left" if heading == "line" else "right")
    for row in report.rows:
        handler = row.handler
        name = Text(("  " if handler.within else "") + printable(handler.name), "cyan")
        table.add_row(name, report.causes_of(row), *row.figures().values())
    show_table(table)
    for note in report.notes:
        say(note, "dim")
