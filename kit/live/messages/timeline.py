"""The timeline of the frame that the machine is in, for the page to lay over the picture."""

from dataclasses import fields

from kit.analysis import timeline
from kit.analysis.timeline import Timeline
from kit.analysis.timeline.data import RegisterWrite, Span
from kit.debugger import Debugger
from kit.debugger.stepping import video_of
from kit.errors import RunError
from kit.live.latest_messages import Json
from kit.live.replay_worker import Answers, Job
from kit.reports.diagnostics_json import source_json


def timeline_job(number: int, debugger: Debugger) -> Job:
    """The job may run on any thread, even after the machine has moved on."""
    machine, (recording, first_frame) = debugger.machine, debugger.recent_recording()
    frames = machine.frame + 1 - first_frame
    raster = video_of(machine.model).raster
    # Somewhat past the frame's end, for a handler that is running then.
    recording.end += raster.lines * raster.line_clocks * 5 // 4

    def answers() -> Answers:
        try:
            found = _as_json(timeline.gather(recording, 1, frames))
        except RunError:  # the frame never ends
            found = {"handlers": [], "stalls": {}, "writes": []}
        yield "timeline", found | {"build": number}

    return answers


def _as_json(found: Timeline) -> Json:
    stalls: dict[str, list[int]] = {}
    for span in found.stalls:  # an Atari has thousands
        stalls.setdefault(span.name, []).extend((span.line, span.clock, span.length))
    handlers = [_with_source(span) for span in found.handlers]
    return {"handlers": handlers, "stalls": stalls, "writes": list(map(_with_source, found.writes))}


def _with_source(item: Span | RegisterWrite) -> Json:
    plain = {each.name: getattr(item, each.name) for each in fields(item)}
    return plain | {"source": source_json(item.source)}
