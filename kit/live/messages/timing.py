"""What the page is told of the main loop, and of the routines and spans that the user has named."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from beamkit_asm.errors import KitError
from beamkit_asm.program import Program
from beamkit_emu.model import converted
from kit.analysis.costs import Costs
from kit.analysis.loops.loop import Loop
from kit.analysis.trace import Trace
from kit.errors import UsageError
from kit.live.latest_messages import Json
from kit.reports import subjects
from kit.reports.diagnostics_json import source_json
from kit.reports.report import Report

MOST_NAMED, MOST_PASSES, MOST_SUGGESTIONS = 8, 1000, 100
SLOWEST_LOOP = 10  # frames for a pass
_LIKELY_WORDS = "loop", "main|game|play", "frame|tick|update"


class TimedNames(NamedTuple):
    """The loop, routines and spans that the user has named. Each build looks them up again."""

    loop: str = ""
    others: tuple[str, ...] = ()

    def with_loop(self, text: str, program: Program) -> "TimedNames":
        if text:
            program.address_of(text)
        return self._replace(loop=text)

    def adding(self, text: str, program: Program) -> "TimedNames":
        for label in [text] if program.has_symbol(text) else text.split("..", 1):
            program.address_of(label)
        if len(self.others) == MOST_NAMED:
            raise UsageError(f"at most {MOST_NAMED} can be timed at once; remove one first")
        return self._replace(others=tuple(dict.fromkeys([*self.others, text])))

    def without(self, text: str) -> "TimedNames":
        return self._replace(others=tuple(each for each in self.others if each != text))


def timing_message(trace: Trace, timed_names: TimedNames) -> Json:
    return {
        "loop": _named(trace, timed_names.loop, is_loop=True) if timed_names.loop else None,
        "others": [_named(trace, each, is_loop=False) for each in timed_names.others],
    }


def loop_changes(before: Trace, after: Trace, label: str) -> Iterator[str]:
    """What differs between two runs of a main loop, if both have it."""
    with suppress(KitError):
        old, new = before.loop(label), after.loop(label)
        if old.dropped != new.dropped:
            yield f"{label} dropped {len(old.dropped):,} -> {len(new.dropped):,}"
        if str(old.busy) != str(new.busy):
            yield f"{label} busy {old.busy} -> {new.busy}"


def likely_loops(report: Report, costs: Costs) -> list[str]:
    """Labels that were reached about once a frame, with the most promising names first."""
    program, handlers = report.trace.program, {row.handler.name for row in report.rows}
    labels = (
        program.label_at(program.location_of_piece(index))
        for index, (runs, _) in costs.pieces.items()
        if max(2, report.frames / SLOWEST_LOOP) <= runs <= report.frames + 1
    )
    found = [each for each in dict.fromkeys(labels) if each and each not in handlers]
    return sorted(found, key=_unlikeliness)[:MOST_SUGGESTIONS]


def _unlikeliness(label: str) -> tuple[int, int]:
    own = label.rpartition(".")[2].lower()
    return -sum(bool(re.search(words, own)) for words in _LIKELY_WORDS), len(label)


def _named(trace: Trace, text: str, is_loop: bool) -> Json:
    try:
        found = subjects.named(trace, [] if is_loop else [text], [text] if is_loop else [])[0]
    except KitError as error:
        return {"text": text, "fault": str(error)}
    tables = [
        each._asdict() | {"sources": list(map(source_json, each.sources))} for each in found.tables
    ]
    message = {"text": text, "title": found.title, "summary": found.summary, "tables": tables}
    return message | (_graph(found.timed, trace) if isinstance(found.timed, Loop) else {})


def _graph(loop: Loop, shown: Trace) -> Json:
    """Each pass's `start` is converted to the clock of the processor that the page shows."""
    columns = ["frame", "start", "busy", "period", "frames", "dropped"]
    passes = [
        dict(zip(columns, row, strict=True)) for row in loop.rows[columns][-MOST_PASSES:].tolist()
    ]
    models = loop.recording.firmware.machine, shown.recording.firmware.machine
    for each in passes:
        each["start"] = converted(each["start"], *models)
    return {"passes": passes, "budget": loop.usual.period}
