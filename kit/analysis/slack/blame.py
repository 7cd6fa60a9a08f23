"""Says what broke in a trial, where the beam was, and which line of source did it."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from beamkit_asm.diagnostics import count
from beamkit_asm.location import Location
from beamkit_asm.source import Origin
from beamkit_emu.model.video import Video
from kit.analysis.slack.replay import Baseline, Difference, FrameCapture, Trial
from kit.analysis.slack.result import Fault

NEARBY_LINES = 2  # a chip may fetch a line's settings this long before it shows them

Play = Callable[[Trial], object]  # takes a trial to its end


def fault_of(baseline: Baseline, difference: Difference, failing: Play, passing: Play) -> Fault:
    """`passing` plays the trial that is most like the failing one but has the right pictures."""
    frame, hazard, crash = difference
    bad, good = (_captured(baseline, frame, play) for play in (failing, passing))
    pictures = bad.picture, good.picture
    differs = np.zeros((1, 1), np.bool_)
    if good.picture is not None and bad.picture is not None:
        differs = (good.picture != bad.picture).any(axis=2)
    pixels, state = int(differs.sum()), baseline.model.state
    if crash:
        beam = frame, state.line, state.clock - state.line_start
        return Fault("crash", crash.message, crash.source, *beam, 0, None, None)
    if hazard:
        beam = hazard.frame, hazard.line, hazard.clock
        return Fault(hazard.kind, hazard.message, hazard.source, *beam, pixels, *pictures)
    video = baseline.model.video
    assert video
    line, clock = _beam_at(video, *divmod(int(differs.argmax()), differs.shape[1]))
    cause, source = _cause(baseline, good.writes, bad.writes, line, clock)
    message = f"{count(pixels, 'pixel')} changed, {cause}"
    return Fault("picture", message, source, frame, line, clock, pixels, *pictures)


def _captured(baseline: Baseline, frame: int, play: Play) -> FrameCapture:
    capture = FrameCapture(baseline, frame)
    play(capture)
    return capture


def _beam_at(video: Video[Any], row: int, column: int) -> tuple[int, int]:
    raster, placement = video.raster, video.placement()
    line = raster.top + (row - placement.y) // placement.rows_per_line
    clock = round(raster.left + (column - placement.x) / raster.pixels_per_clock)
    return divmod(
        (line * raster.line_clocks + clock) % (raster.lines * raster.line_clocks),
        raster.line_clocks,
    )


def _cause(
    baseline: Baseline, good: Sequence[Any], bad: Sequence[Any], line: int, clock: int
) -> tuple[str, Origin | None]:
    """Blame a write near the wrong pixel: one that changed line, or else the nearest that moved."""
    model, program = baseline.model, baseline.firmware.code.program
    assert model.video
    lines, line_clocks = model.video.raster[:2]

    def distance(write: Any) -> int:
        ahead = (int(write["line"]) - line) * line_clocks + int(write["line_clock"]) - clock
        return min(ahead % (lines * line_clocks), -ahead % (lines * line_clocks))

    before = dict(_numbered(good))
    moved = [
        (before[key], write)
        for key, write in _numbered(bad)
        if key in before and before[key]["clock"] != write["clock"]
        if min(distance(write), distance(before[key])) <= NEARBY_LINES * line_clocks
    ]
    if not moved:
        return "with no video write nearby, so the program may have drawn at another time", None
    slipped = [write for old, write in moved if old["line"] != write["line"]]
    write = min(slipped or [write for _, write in moved], key=distance)
    address = int(write["address"])
    register = model.register_name(address) or f"${address:04X}"
    cause = f"because {register} was written at line {write['line']}, clock {write['line_clock']}"
    return cause, program.source_at(Location.unpack(write["instruction"]))


def _numbered(writes: Sequence[Any]) -> Iterator[tuple[tuple[int, int], Any]]:
    """Key each write by its instruction, and by how many that instruction has made."""
    seen = Counter[int]()
    for write in writes:
        instruction = int(write["instruction"])
        seen[instruction] += 1
        yield (instruction, seen[instruction]), write
