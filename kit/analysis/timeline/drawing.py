"""A timeline as a picture: the whole frame, a legend, and a close-up of each handler."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from PIL import Image

from beamkit_emu.state import Bytes
from kit.analysis.timeline import close_up
from kit.analysis.timeline.canvas import (
    BLANKING,
    FAINT_INK,
    GRID,
    INK,
    STALL_COLOURS,
    Canvas,
    Colour,
    ColourKey,
)
from kit.analysis.timeline.data import RegisterWrite, Span, TimelineData

MARGIN, TOP, MAP_WIDTH, MAP_HEIGHT, SIDE_WIDTH = 56, 84, 760, 640, 680
SIDE = MARGIN + MAP_WIDTH + 60
ROW, THINNEST_HANDLER = 22, 3
MOST_IN_LEGEND = 8
PICTURE_BRIGHTNESS = 0.6


def draw(timeline: TimelineData) -> Bytes:
    canvas, key = Canvas(SIDE + SIDE_WIDTH, 4000), ColourKey.of(timeline)
    first, last = timeline.frames[0], timeline.frames[-1]
    canvas.text(MARGIN, 22, f"{timeline.title}, frame {last}".removeprefix(", "), size=18)
    earlier = f" Frames {first} to {last - 1} show faintly behind it." if first < last else ""
    canvas.text(MARGIN, 44, f"The beam goes across, then down.{earlier}", FAINT_INK)
    bottom = _Map(canvas, timeline, key).draw()
    y = _legend(canvas, timeline, key)
    y = close_up.draw_all(canvas, timeline, key, SIDE, y + ROW, SIDE_WIDTH - 30)
    return np.asarray(canvas.image.crop((0, 0, canvas.image.width, round(max(bottom, y)) + 24)))


class _Map:
    def __init__(self, canvas: Canvas, timeline: TimelineData, key: ColourKey) -> None:
        self.canvas, self.timeline, self.key = canvas, timeline, key
        self.across = MAP_WIDTH / timeline.raster.line_clocks
        self.down = round(MAP_HEIGHT / timeline.raster.lines)  # whole pixels, so that rows are even

    def draw(self) -> int:
        timeline, last = self.timeline, self.timeline.frames[-1]
        height = self.down * timeline.raster.lines
        self.canvas.box(MARGIN, TOP, MAP_WIDTH, height, BLANKING)
        self._picture()
        self._axes(height)
        for span in timeline.handlers:
            self._span(span, self.key.handlers[span.name], 1 if span.frame == last else 0.15)
        for span in timeline.stalls_in(last):
            self._span(span, STALL_COLOURS[span.name], 0.45)
        for mark in timeline.writes:
            x, y = MARGIN + mark.clock * self.across, TOP + (mark.line + 0.5) * self.down
            radius = 4 if mark.frame == last else 2
            self.canvas.diamond(x, y, self.key.registers[mark.register], radius)
        return TOP + height

    def _picture(self) -> None:
        raster, picture = self.timeline.raster, self.timeline.picture
        if not picture.size:
            return
        width = round(picture.shape[1] / raster.pixels_per_clock * self.across)
        dimmed = Image.fromarray(picture).point(lambda level: int(level * PICTURE_BRIGHTNESS))
        scaled = dimmed.resize((width, len(picture) * self.down), Image.Resampling.BOX)
        x, y = round(MARGIN + raster.left * self.across), TOP + raster.top * self.down
        self.canvas.image.paste(scaled, (x, y))
        self.canvas.pen.rectangle((x - 1, y - 1, x + width, y + scaled.height), outline=GRID)

    def _axes(self, height: int) -> None:
        raster, canvas = self.timeline.raster, self.canvas
        for clock in range(0, raster.line_clocks, close_up.round_step(raster.line_clocks / 12)):
            canvas.text(MARGIN + clock * self.across, TOP - 12, str(clock), FAINT_INK, 12, "mm")
            canvas.box(MARGIN + clock * self.across, TOP - 4, 1, 4, GRID)
        for line in range(0, raster.lines, close_up.round_step(raster.lines / 20)):
            canvas.text(MARGIN - 8, TOP + (line + 0.5) * self.down, str(line), FAINT_INK, 12, "rm")
            canvas.box(MARGIN - 4, TOP + (line + 0.5) * self.down, 4, 1, GRID)
        canvas.text(MARGIN + MAP_WIDTH + 4, TOP - 12, "clock", FAINT_INK, 12)
        canvas.text(MARGIN - 8, TOP + height + 12, "line", FAINT_INK, 12, "rm")

    def _span(self, span: Span, colour: Colour, opacity: float) -> None:
        height = self.down if span.name in STALL_COLOURS else max(self.down, THINNEST_HANDLER)
        for line, clock, length in self.timeline.pieces(span):
            x, y = MARGIN + clock * self.across, TOP + line * self.down
            self.canvas.box(x, y, length * self.across, height, colour, opacity)


def _legend(canvas: Canvas, timeline: TimelineData, key: ColourKey) -> float:
    y, frames = TOP - 12.0, len(timeline.frames)

    def entry(name: str, note: str) -> None:
        nonlocal y
        canvas.text(SIDE + 28, y, name[:34], INK)
        canvas.text(SIDE + 270, y, note, FAINT_INK)
        y += ROW

    for name, colour in list(key.handlers.items())[:MOST_IN_LEGEND]:
        spans = [span for span in timeline.handlers if span.name == name]
        canvas.box(SIDE, y - 5, 20, 10, colour)
        entry(name, f"{_rate(spans, frames)}, {_lengths(spans)}")
    for name, colour in list(key.registers.items())[:MOST_IN_LEGEND]:
        marks = [mark for mark in timeline.writes if mark.register == name]
        canvas.diamond(SIDE + 10, y, colour, 5)
        entry(f"write to {name}", f"{_rate(marks, frames)}, {_where(marks)}")
    if len(key.registers) > MOST_IN_LEGEND:
        entry(f"and {len(key.registers) - MOST_IN_LEGEND} more registers", "")
    stalled = timeline.clocks_stalled()
    for name, colour in STALL_COLOURS.items():
        if clocks := stalled[name]:
            canvas.box(SIDE - 1, y - 6, 22, 12, GRID)
            canvas.box(SIDE, y - 5, 20, 10, colour)
            entry(f"CPU held: {name}", f"{clocks // frames:,} clocks a frame")
    return y


def _rate(things: Sequence[object], frames: int) -> str:
    mean = len(things) / frames
    return f"{mean:.3g} a frame" if mean < 100 else f"{mean:,.0f} a frame"


def _lengths(spans: Sequence[Span]) -> str:
    """As in the table, those that did not return count only towards the maximum."""
    lengths = [span.length for span in spans]
    whole = [span.length for span in spans if not span.ending] or lengths
    endings = Counter(span.ending for span in spans if span.ending)
    counts = (f"{number} {ending}" for ending, number in endings.items())
    return ", ".join([f"{_ends([*whole, max(lengths)])} clocks each", *counts])


def _ends(numbers: Iterable[int]) -> str:
    ordered = sorted(numbers)
    return str(ordered[0]) if ordered[0] == ordered[-1] else f"{ordered[0]}-{ordered[-1]}"


def _where(marks: Sequence[RegisterWrite]) -> str:
    shown = [mark.line for mark in marks if not mark.in_blank]
    if not shown:
        return "all in the blank"
    return f"{len(shown) / len(marks):.0%} in the picture, line {_ends(shown)}"
