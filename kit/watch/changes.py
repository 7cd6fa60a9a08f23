"""How one report differs from the last, a sentence for each difference."""

from collections import Counter
from collections.abc import Callable, Iterator

from beamkit_asm.source import printable
from kit.analysis.hazards.hazard import Hazard
from kit.analysis.timing import ENDINGS
from kit.debugger.line_tracking import Edit
from kit.reports.findings import Finding, warnings_of
from kit.reports.report import Report

NO_CHANGE = "no change in the handlers, hazards, warnings or picture"
MOST_ROUTINES = 5
_UNITS = "cycles", "per frame"
_SHOWN_WITH_CYCLES = "cycles", "interrupt", *ENDINGS


def between(before: Report, after: Report) -> list[str]:
    found = [
        *_of_hazards(before, after, lambda hazard: f"{hazard.count} {hazard.message}"),
        *_of_run(before, after),
        *_of_handlers(before, after),
        *_of_warnings(before, after),
        *(["the picture changed"] if before.picture_digest != after.picture_digest else []),
    ]
    return found or list(_of_details(before, after))


def of_routines(before: Report, after: Report) -> list[str]:
    """The routines whose own clocks a frame changed most. This replays both reports' runs."""
    old, new = (_clocks_a_frame(each) for each in (before, after))
    changed = [name for name in new | old if old[name] != new[name]]
    changed.sort(key=lambda name: -abs(new[name] - old[name]))
    shown = changed[:MOST_ROUTINES]
    return [f"{name} {old[name]:,} -> {new[name]:,} clocks a frame" for name in shown]


def _clocks_a_frame(report: Report) -> Counter[str]:
    shares, frames = report.trace.costs().routines, max(report.frames, 1)
    return Counter({each.name: round(each.elapsed / frames) for each in shares})


def _of_run(before: Report, after: Report) -> Iterator[str]:
    if before.machine != after.machine:
        yield f"machine {before.machine} -> {after.machine}"
    if before.scene != after.scene:
        yield f"scene {before.scene or 'none'} -> {after.scene or 'none'}"
    if before.frames != after.frames:
        yield f"{before.frames:,} -> {after.frames:,} frames"


def _of_handlers(before: Report, after: Report) -> Iterator[str]:
    old, new = _figures(before), _figures(after)
    yield from (f"{name} no longer runs" for name in old if name not in new)
    for name, figures in new.items():
        if name in old:
            yield from (f"{name} {each}" for each in _of_figures(old[name], figures))
        else:
            yield f"{name} is new: {figures['cycles']} cycles"


def _of_figures(old: dict[str, str], new: dict[str, str]) -> Iterator[str]:
    """If the cycles changed, the other times are left out, since they follow from that."""
    for key in new | old if old["cycles"] == new["cycles"] else _SHOWN_WITH_CYCLES:
        was, now = ("none" if each.get(key, "-") == "-" else each[key] for each in (old, new))
        if was != now:
            yield f"{was} -> {now} {key}" if key in _UNITS else f"{key} {was} -> {now}"


def _figures(report: Report) -> dict[str, dict[str, str]]:
    rows = report.rows_by_name().items()
    return {name: {"interrupt": report.causes_of(row)} | row.figures() for name, row in rows}


def _of_hazards(before: Report, after: Report, text_of: Callable[[Hazard], str]) -> Iterator[str]:
    """For each kind, the change in its count, or if there is none, the places that changed."""
    edit = Edit(before.trace.program, after.trace.program)
    for kind in dict.fromkeys(each.kind for each in (*before.hazards, *after.hazards)):
        old, new = ([each for each in one.hazards if each.kind == kind] for one in (before, after))
        was, now = (sum(each.count for each in hazards) for hazards in (old, new))
        if was != now:
            yield f"{kind} {was:,} -> {now:,}"
            continue
        texts = {_place_after(edit, each): text_of(each) for each in old}
        for each in new:
            if texts.get(each.place) != text_of(each):
                yield f"{kind} at {each.place} {'changed' if each.place in texts else 'is new'}"


def _place_after(edit: Edit, hazard: Hazard) -> str | None:
    if not hazard.source:
        return hazard.place
    line = edit.follow(hazard.source.file, hazard.source.line)
    return line and f"{line.source.name}:{line.number}"


def _of_warnings(before: Report, after: Report) -> Iterator[str]:
    """Warnings are matched by their lines' text, since an edit above them moves their lines."""
    old, new = (Counter(map(_identity, warnings_of(each))) for each in (before, after))
    yield from (f"new: {kind}: {message}" for kind, message, _ in new - old)
    yield from (f"gone: {kind}: {message}" for kind, message, _ in old - new)


def _identity(warning: Finding) -> tuple[str, str, str]:
    statement = warning.source.text.partition(";")[0].strip() if warning.source else ""
    return warning.kind, printable(warning.message), statement


def _of_details(before: Report, after: Report) -> Iterator[str]:
    """Most other changes cause these too, so they are shown only when there is no other."""
    yield from _of_hazards(before, after, lambda hazard: hazard.summary)
    was, now = before.start_up_latency or "-", after.start_up_latency or "-"
    if was != now:
        yield f"latency at start-up {was} -> {now}"
    if before.clocks != after.clocks:
        yield f"the run {before.clocks:,} -> {after.clocks:,} clocks"
