"""What `kit slack` found, for a person to read and as JSON."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from beamkit_asm.diagnostics import count
from beamkit_asm.errors import KitError
from beamkit_asm.location import Location
from kit import console, png
from kit.analysis.proof.verdict import Delay, Remark, Verdict
from kit.analysis.provable_slack import ProvableSlack
from kit.analysis.slack.arrivals import arrivals_at
from kit.analysis.slack.result import Fault, Margin
from kit.analysis.trace import Trace
from kit.machine.machine import Machine
from kit.project import outputs
from kit.project.build import Build
from kit.reports.diagnostics_json import outcome_json, source_json
from kit.scenes import playing

_STYLES = {"safe": "bold green", "late": "bold red", "unknown": "bold yellow"}


class SlackReport(NamedTuple):
    frames: int
    scene: str | None
    found: list[ProvableSlack]
    picture: Path | None  # if one was asked for
    rows: list[str]  # what each row of that shows. With none, nothing was drawn.


def run(
    build: Build,
    labels: Sequence[str | int],
    frames: int | None,
    is_thorough: bool,
    picture: Path | None,
) -> SlackReport:
    for label in labels:
        build.program.address_of(label)  # a misspelling need not wait for a run
    machine, opening = past_opening(build)
    trace = machine.run(frames or build.project.frames, handlers=True)
    places = labels or _handlers_of(trace)
    found = [_reaching(each, trace, opening).slack(each, thorough=is_thorough) for each in places]
    faults = list(_visible_faults(found)) if picture else []
    if picture and faults:
        rows = [fault.comparison() for _, fault in faults]
        outputs.write({picture: png.encode(np.vstack(rows))}, build)
    captions = [caption for caption, _ in faults]
    return SlackReport(trace.frames, build.project.scene, found, picture, captions)


def _visible_faults(found: Sequence[ProvableSlack]) -> Iterator[tuple[str, Fault]]:
    for slack in found:
        for heading, margin in slack.margins.items():
            if (fault := margin.fault) and fault.pixels:
                pixels = count(fault.pixels, "pixel")
                yield f"{slack.name}, {heading.lower()}: {pixels} in frame {fault.frame}", fault


def past_opening(build: Build) -> tuple[Machine, Trace | None]:
    """With no scene to take it further, a program is given time to draw its first picture."""
    machine = playing.start(build)
    return machine, None if build.project.scene else machine.run(build.project.frames)


def _reaching(label: str | int | Location, trace: Trace, opening: Trace | None) -> Trace:
    """A label that only sets things up is measured in the frames before the run."""
    if opening is None or isinstance(label, Location):
        return trace
    own = trace.owner_of(label)
    return trace if arrivals_at(own.program.location_of(label), own.recording) else opening


def _handlers_of(trace: Trace) -> Sequence[Location]:
    if not trace.handlers:
        frames = count(trace.frames, "frame")
        raise KitError(f"no interrupt handler ran in {frames}, so name a label to measure")
    return list(dict.fromkeys(each.location for each in trace.handlers))


def show(report: SlackReport, as_json: bool) -> None:
    if as_json:
        result = {
            "frames": report.frames,
            "scene": report.scene,
            "slack": list(map(slack_json, report.found)),
            "picture": str(report.picture) if report.rows else None,
            "picture_rows": report.rows,
        }
        print(json.dumps(outcome_json(()) | result), flush=True)
        return
    for index, slack in enumerate(report.found):
        headline, details = str(slack).split("\n", 1)
        console.echo("\n" * (index > 0) + headline, "bold")
        console.echo(details)
        if verdict := slack.verdict:
            headline, *lines = str(verdict).split("\n")
            console.echo(f"  Verdict: {headline}", _STYLES[verdict.kind])
            for line in lines:
                console.echo(f"  {line}")
    if report.scene:
        frames = count(report.frames, "frame")
        console.echo(f"\nMeasured on {frames} after the scene '{report.scene}'")
    if report.rows:
        console.echo(f"\nSaved each broken frame, beside the right one, in {report.picture}")
        for number, caption in enumerate(report.rows, 1):
            console.echo(f"  Row {number}: {caption}")
    elif report.picture:
        console.echo(f"\nNo pixel changed, so {report.picture} was not written")


def slack_json(slack: ProvableSlack) -> dict[str, Any]:
    return {
        "label": slack.name,
        "source": source_json(slack.source),
        "count": slack.count,
        "early": slack.early,
        "late": slack.late,
        "is_visible": slack.is_visible,
        "sooner": _margin_json(slack.sooner),
        "later": _margin_json(slack.later),
        "alone": slack.alone and _margin_json(slack.alone),
        "verdict": slack.verdict and verdict_json(slack.verdict),
    }


def verdict_json(verdict: Verdict) -> dict[str, Any]:
    return {
        "kind": verdict.kind,
        "clocks": verdict.clocks,
        "source": source_json(verdict.source),
        "text": verdict.summary,
        "delays": [{"cycles": each.cycles} | _remark_json(each) for each in verdict.delays],
        "doubts": list(map(_remark_json, verdict.doubts)),
        "assumed": list(map(_remark_json, verdict.assumed)),
    }


def _remark_json(remark: Remark | Delay) -> dict[str, Any]:
    return {"source": source_json(remark.source), "text": remark.text}


def _margin_json(margin: Margin) -> dict[str, Any]:
    return vars(margin) | {"fault": margin.fault and _fault_json(margin.fault)}


def _fault_json(fault: Fault) -> dict[str, Any]:
    names = "kind", "message", "frame", "line", "clock", "pixels"
    return {name: getattr(fault, name) for name in names} | {"source": source_json(fault.source)}
