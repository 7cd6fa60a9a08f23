"""A report's hazards, warnings and what is not emulated, in the one form that pages show."""

from collections.abc import Sequence
from typing import NamedTuple

from beamkit_asm.diagnostics import Diagnostic
from beamkit_asm.source import Origin
from kit.analysis.hazards.hazard import Hazard
from kit.machine.machine import NotEmulated
from kit.reports.report import Report

MOST_OTHERS = 12


class Finding(NamedTuple):
    kind: str
    message: str
    source: Origin | None
    address: str = ""  # of the instruction, where it has no source
    remedy: str = ""
    harm: str = ""
    others: Sequence[Origin] = ()  # some of the other lines that are folded into it

    @property
    def calls(self) -> list[Origin]:
        """The calls of the macros that hold the line, innermost first."""
        return [link.site for link in self.source.chain() if link.is_macro] if self.source else []


def findings_of(report: Report) -> list[Finding]:
    return [*map(of_hazard, report.hazards.ranked), *warnings_of(report)]


def of_hazard(hazard: Hazard) -> Finding:
    address = "" if hazard.source else hazard.place
    others = [each.source for each in hazard.parts[1:] if each.source][:MOST_OTHERS]
    message = hazard.summary if others else f"{hazard.summary}. {hazard.other_places}".rstrip(". ")
    return Finding(hazard.kind, message, hazard.source, address, hazard.remedy, hazard.harm, others)


def warnings_of(report: Report) -> list[Finding]:
    return of_remarks(report.warnings, report.run_warnings, report.not_emulated)


def of_remarks(
    warnings: Sequence[Diagnostic],
    run_warnings: Sequence[Diagnostic],
    not_emulated: Sequence[NotEmulated],
) -> list[Finding]:
    return [
        *(Finding("warning", each.message, each.origin) for each in (*warnings, *run_warnings)),
        *(Finding("not emulated", each.feature, each.source) for each in not_emulated),
    ]
