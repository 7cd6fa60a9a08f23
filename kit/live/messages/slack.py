"""What the page is told of each handler's slack, of what breaks first, and of its proof."""

from beamkit_asm.diagnostics import count
from beamkit_asm.errors import KitError
from kit import png
from kit.analysis.proof.verdict import Verdict
from kit.analysis.slack.result import Margin
from kit.live.latest_messages import Json
from kit.live.messages.reports import frames_of
from kit.reports.diagnostics_json import source_json
from kit.reports.report import Report
from kit.reports.slack_report import verdict_json
from kit.watch.handler_slack import SlackFound


class SlackMessage:
    """The message grows as each handler's slack is found."""

    def __init__(self, number: int, report: Report) -> None:
        self.report = report
        self._handlers: Json = dict.fromkeys(report.rows_by_name())
        self._rest = {"build": number, "frames": frames_of(report)}

    @property
    def so_far(self) -> Json:
        return self._rest | {"handlers": self._handlers}

    def with_one_more(self, found: SlackFound) -> Json:
        self._handlers[found.name] = _of_handler(found)
        return self.so_far


def _of_handler(found: SlackFound) -> Json:
    slack = found.slack
    if isinstance(slack, KitError):
        return {"summary": str(slack), "margins": []}
    return {
        "source": source_json(slack.source),
        "figure": " / ".join(map(_brief, (slack.sooner, slack.later))),
        "summary": slack.summary,
        "margins": [_margin(heading, margin) for heading, margin in slack.margins.items()],
        "is_provable": bool(slack.handler),
        "verdict": found.verdict and _verdict(found.verdict),
    }


def _verdict(verdict: Verdict) -> Json:
    """The reason is sent without its line, which the page shows as a link."""
    clocks = count(verdict.clocks or 0, "clock")
    headings = {"safe": f"Safe by {clocks}", "late": f"Can be late by up to {clocks}"}
    heading = headings.get(verdict.kind, "Unknown")
    return verdict_json(verdict) | {"heading": heading, "reason": verdict.reason}


def _brief(margin: Margin) -> str:
    return f"{margin.clocks:,}{'' if margin.fault else '+'}"


def _margin(heading: str, margin: Margin) -> Json:
    message: Json = {"heading": heading, "text": margin.outcome, "coverage": margin.coverage}
    if fault := margin.fault:
        beam = f"frame {fault.frame:,}, line {fault.line}, clock {fault.clock}"
        message["text"] = f"{fault.kind}: {fault.message}; first in {beam}"
        message["source"] = source_json(fault.source)
        message["picture"] = png.data_url(png.encode(fault.comparison())) if fault.pixels else None
    return message
