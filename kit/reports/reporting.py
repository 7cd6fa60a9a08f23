"""Runs a build, makes its report, and writes the files that were asked for."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from beamkit_asm.diagnostics import Diagnostic
from kit import png
from kit.analysis import run_analyser
from kit.analysis.handlers import Handler
from kit.analysis.hazards import Hazards, acceptor
from kit.analysis.timing import ENDINGS, Timing
from kit.analysis.trace import AUDIO_RATE, Trace
from kit.errors import RunError, UsageError
from kit.machine.machine import Machine
from kit.project import outputs
from kit.project.atomic_write import Contents
from kit.project.build import Build
from kit.reports.report import Report, Row
from kit.scenes import playing

HAZARDS_BEFORE_A_CRASH = 3


class ExtraOutputs(NamedTuple):
    """What a run does only if asked."""

    timeline: Path | None = None
    profile: bool = False
    routines: Sequence[str] = ()
    html: Path | None = None
    saved_disc: Path | None = None
    saved_ram: Path | None = None
    loops: Sequence[str] = ()
    speedscope: Path | None = None
    audio: Path | None = None


def run(
    build: Build, frames: int | None, screenshot: Path | None, extras: ExtraOutputs | None = None
) -> Report:
    machine, extras = playing.start(build), extras or ExtraOutputs()
    frames = frames or build.project.frames
    if extras.audio:
        from kit.analysis import audio

        audio.check_frames(machine.model, frames)
    trace = _run_noting_hazards(machine, frames)
    report = replace(
        of_run(build, machine, trace, trace.handlers),
        screenshot=screenshot,
        timeline=extras.timeline,
        html=extras.html,
        profile=trace.costs() if extras.profile else None,
        speedscope=extras.speedscope,
        audio=extras.audio,
    )
    if extras.routines or extras.loops:
        from kit.reports import subjects

        report = replace(report, subjects=subjects.named(trace, extras.routines, extras.loops))
    if machine.other and trace.other:
        other = of_run(build, machine.other, trace.other, trace.other.handlers)
        profile = trace.other.costs() if extras.profile else None
        report = replace(report, other=replace(other, profile=profile))
    outputs.write(_files(report, build, machine), build)
    if extras.saved_disc:
        machine.save_disc(extras.saved_disc)
    if extras.saved_ram:
        machine.save_ram(extras.saved_ram)
    return report


def of_run(build: Build, machine: Machine, trace: Trace, handlers: Sequence[Handler]) -> Report:
    """The report of the run that a machine has just made."""
    endings = [name for name in ENDINGS if any(getattr(each.timing, name) for each in handlers)]
    rows = [
        Row(
            handler,
            _per_frame(handler.settled, machine.frame),
            machine.program.source_at(handler.location),
            machine.platform.cycles_per_m_cycle,
            endings,
        )
        for handler in handlers
    ]
    picture, accepted = machine.model.screen(), Counter[int]()
    for each in filter(None, (trace, trace.other)):
        accepted += run_analyser.analysis_of(each.recording).accepted
    return Report(
        machine=machine.name,
        frames=trace.frames,
        clocks=trace.clocks,
        rows=rows,
        hazards=trace.hazards,
        warnings=build.program.warnings,
        picture_digest=None if picture is None else hashlib.sha1(picture.data).hexdigest(),
        trace=trace,
        scene=build.project.scene,
        first_frame=machine.frame - trace.frames,
        **remarks_on(machine, accepted, trace.hazards),
    )


def remarks_on(machine: Machine, accepted: Counter[int], hazards: Hazards) -> dict[str, Any]:
    """The report's warnings and unemulated features, which cover the machine's whole life."""
    warnings = [Diagnostic("warning", each, None) for each in machine.firmware.warnings()]
    warnings += acceptor.idle_entries(machine.firmware.accepted, accepted, hazards)
    return {"run_warnings": warnings, "not_emulated": machine.not_emulated}


def _per_frame(timing: Timing, last_frame: int) -> float:
    return (timing.count + timing.abandoned) / max(1, last_frame - timing.first_frame)


def _files(report: Report, build: Build, machine: Machine) -> dict[Path, Contents]:
    # Every other kind of output has an extension of its own.
    outputs.check_distinct([report.timeline, report.screenshot])
    files: dict[Path, Contents] = {}
    if report.timeline:
        files[report.timeline] = report.trace.timeline().png()
    if report.speedscope:
        from kit.analysis import speedscope

        files[report.speedscope] = speedscope.profile(report.trace.recording, build.project.title)
    if report.audio:
        from kit import wav

        files[report.audio] = wav.encode(report.trace.audio(), AUDIO_RATE)
    if report.html:
        from kit.reports import report_html

        files[report.html] = report_html.page(report, build, machine)
    if report.screenshot:
        if (picture := machine.model.screen()) is None:
            raise UsageError(f"the machine '{machine.name}' has no screen")
        if report.screenshot.suffix.lower() == ".gif":
            from kit.reports import animated_gif

            files[report.screenshot] = animated_gif.gif(report.trace.recording)
        else:
            files[report.screenshot] = png.encode(picture)
    return files


def _run_noting_hazards(machine: Machine, frames: int) -> Trace:
    """A crash often follows from a hazard, such as running into data."""
    try:
        return machine.run(frames, handlers=True)
    except RunError as error:
        hazards = machine.last_trace.hazards if machine.last_trace else []
        for hazard in hazards[-HAZARDS_BEFORE_A_CRASH:]:
            message = f"before that, {hazard.kind}: {hazard.message}"
            error.notes.append(Diagnostic("warning", message, hazard.source))
        raise
