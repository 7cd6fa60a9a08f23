"""A handler's lines laid end to end, with a row for each frame, so that jitter can be seen."""

from collections.abc import Sequence

from kit.analysis.timeline.canvas import (
    BLANKING,
    FAINT_INK,
    GRID,
    INK,
    SHOWN,
    STALL_COLOURS,
    Canvas,
    Colour,
    ColourKey,
)
from kit.analysis.timeline.data import BeamPosition, Span, TimelineData

MOST_HANDLERS = 4
ROW, LABEL_WIDTH = 15, 36


def round_step(least: float) -> int:
    steps = (step * int(10**power) for power in range(9) for step in (1, 2, 5))
    return next(step for step in steps if step >= least)


def draw_all(
    canvas: Canvas, timeline: TimelineData, key: ColourKey, x: int, y: float, width: int
) -> float:
    if key.handlers:
        canvas.text(x, y, "Close-ups", size=18)
        legend = (
            "A row is a frame. The thin line is latency, and the lighter ground is the picture."
        )
        canvas.text(x, y + 22, legend, FAINT_INK)
        y += 52
    for name in list(key.handlers)[:MOST_HANDLERS]:
        firsts = {span.frame: span for span in reversed(timeline.handlers) if span.name == name}
        spans = [firsts[frame] for frame in sorted(firsts)]
        y = _CloseUp(canvas, timeline, key, spans, x + LABEL_WIDTH, width - LABEL_WIDTH).draw(y)
    return y


class _CloseUp:
    """Time here is clocks since line 0."""

    def __init__(
        self,
        canvas: Canvas,
        timeline: TimelineData,
        key: ColourKey,
        spans: Sequence[Span],
        x: int,
        width: int,
    ) -> None:
        self.canvas, self.timeline, self.key, self.spans, self.x = canvas, timeline, key, spans, x
        self.line_clocks = timeline.raster.line_clocks
        waits = (self._time(span) - min(span.latency, 4 * self.line_clocks) for span in spans)
        self.lines = range(
            min(waits) // self.line_clocks,
            max(self._time(span) + span.length for span in spans) // self.line_clocks + 1,
        )
        self.start = self.lines.start * self.line_clocks
        self.end = self.lines.stop * self.line_clocks
        self.scale = width / (self.end - self.start)

    def draw(self, y: float) -> float:
        spans, canvas = self.spans, self.canvas
        spread = max(map(self._time, spans)) - min(map(self._time, spans))
        canvas.text(self.x - LABEL_WIDTH, y, spans[0].name, self.key.handlers[spans[0].name])
        note = f"its start moves by {spread:,} clocks"
        canvas.text(self._x(self.end), y, note if spread else "no jitter", FAINT_INK, 12, "rm")
        top, height = y + 28, ROW * len(spans)
        self._ground(top, height)
        for index, span in enumerate(spans):
            self._row(span, top + ROW * index)
        return top + height + 26

    def _time(self, place: BeamPosition) -> int:
        return place.line * self.line_clocks + place.clock

    def _x(self, time: float) -> float:
        return self.x + (min(max(time, self.start), self.end) - self.start) * self.scale

    def _bar(
        self,
        start: float,
        length: float,
        y: float,
        height: float,
        colour: Colour,
        opacity: float = 1,
    ) -> None:
        if start < self.end and start + length > self.start:
            x = self._x(start)
            self.canvas.box(x, y, self._x(start + length) - x, height, colour, opacity)

    def _ground(self, top: float, height: float) -> None:
        raster, picture, canvas = self.timeline.raster, self.timeline.picture, self.canvas
        canvas.box(self.x, top, self._x(self.end) - self.x, height, BLANKING)
        shown = picture.shape[1] / raster.pixels_per_clock
        for line in self.lines:
            start = line * self.line_clocks
            if 0 <= line % raster.lines - raster.top < len(picture):
                self._bar(start + raster.left, shown, top, height, SHOWN)
            if line % round_step(len(self.lines) / 8) == 0:
                canvas.box(self._x(start), top - 14, 1, height + 14, GRID)
                canvas.text(self._x(start) + 4, top - 8, f"line {line % raster.lines}", INK, 12)

    def _row(self, span: Span, y: float) -> None:
        canvas, colour, start = self.canvas, self.key.handlers[span.name], self._time(span)
        canvas.text(self.x - 6, y + ROW / 2, str(span.frame), FAINT_INK, 12, "rm")
        self._bar(start - span.latency, span.latency, y + ROW // 2, 1, colour)
        self._bar(start, span.length, y + 2, ROW - 4, colour)
        for stall in self.timeline.stalls_in(span.frame, self.start, self.end):
            shade = STALL_COLOURS[stall.name]
            self._bar(self._time(stall), stall.length, y + 2, ROW - 4, shade, 0.6)
        for mark in self.timeline.writes:
            if mark.frame == span.frame and self.start <= (time := self._time(mark)) < self.end:
                canvas.diamond(self._x(time), y + ROW // 2, self.key.registers[mark.register])
