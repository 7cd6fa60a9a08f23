"""VDU 25. A code is a shape times eight, plus 4 if its point is absolute, plus how to draw."""

import numpy as np

from kit.firmware.acorn.graphics import shapes
from kit.firmware.acorn.graphics.canvas import (
    BACKGROUND,
    CURSOR,
    FOREGROUND,
    INVERT,
    LEAVE,
    OLD_PIXEL,
    PIXEL,
    SET,
    UNITS_PER_LINE,
    Canvas,
    Ink,
    Numbers,
    Point,
)
from kit.firmware.errors import unsupported

MOVE, IN_FOREGROUND, INVERTING, IN_BACKGROUND = range(4)
ABSOLUTE = 4
OMITS_LAST, DOTTED, OMITS_FIRST = 8, 16, 32  # in a line's code
POINT, TRIANGLE, RECTANGLE, PARALLELOGRAM = 64, 80, 96, 112
CIRCLE, DISC, COPY = 144, 152, 184

# For each fill: the colour that it tests, and whether it stops at that colour or at any other.
BOTH_WAYS = {72: (BACKGROUND, False), 104: (FOREGROUND, True)}
RIGHTWARDS = {88: (BACKGROUND, True), 120: (FOREGROUND, False)}
FLOODS = {128: (BACKGROUND, False), 136: (FOREGROUND, True)}

MODEL_B_SHAPES = {*range(0, 32, 8), POINT, 72, TRIANGLE, 88}
MASTER_SHAPES = set(range(0, 208, 8))
_LACKING = {160: "an arc", 168: "a segment", 176: "a sector", 192: "an ellipse", 200: "an ellipse"}


class Plot:
    def __init__(self, canvas: Canvas, is_master: bool) -> None:
        """The Master has more shapes than MOS 1.20, and draws lines and triangles differently."""
        self.canvas, self.is_master = canvas, is_master
        self.old, self.current = canvas[OLD_PIXEL], canvas[PIXEL]

    def perform(self, code: int, point: Point) -> bool:
        """Carry out a PLOT code. Return False if the system has no such shape."""
        canvas, shape, how = self.canvas, code & ~7, code & 3
        if not code & ABSOLUTE:
            point = Point(point.x + canvas[CURSOR].x, point.y + canvas[CURSOR].y)
        new = canvas.to_pixel(point)
        canvas[CURSOR] = point
        if shape not in (MASTER_SHAPES if self.is_master else MODEL_B_SHAPES):
            return False
        canvas[OLD_PIXEL], canvas[PIXEL] = self.current, new
        ink = canvas.ink(BACKGROUND if how == IN_BACKGROUND else FOREGROUND)
        if shape in BOTH_WAYS or shape in RIGHTWARDS:
            self._fill_row(shape, new, None if how == MOVE else _inverting(ink, how))
        elif shape == COPY:
            self._copy(new, clears=how <= IN_FOREGROUND)
        elif how != MOVE:
            self._draw(shape, new, _inverting(ink, how))
        return True

    def _draw(self, shape: int, new: Point, ink: Ink) -> None:
        canvas = self.canvas
        if shape < POINT:
            self._line(shape, new, ink)
        elif shape == POINT:
            canvas.dot(*shapes.line(new, new), ink)
        elif shape in FLOODS:
            self._flood(shape, new, ink)
        elif shape in _LACKING:
            raise unsupported(f"PLOT {shape} to {shape + 7} ({_LACKING[shape]})")
        else:
            for spans in self._spans(shape, new):
                canvas.fill(*spans, ink)

    def _spans(self, shape: int, new: Point) -> list[shapes.Spans]:
        old, current = self.old, self.current
        if shape == RECTANGLE:
            return [shapes.rectangle(current, new)]
        if shape in (CIRCLE, DISC):
            disc = shapes.disc(current, new, self.canvas.units_per_pixel / UNITS_PER_LINE)
            return shapes.outline(disc) if shape == CIRCLE else [disc]
        fourth = Point(old.x - current.x + new.x, old.y - current.y + new.y)
        corners = [old, current, new, *[fourth] * (shape == PARALLELOGRAM)]
        return [shapes.polygon(corners, self.is_master)]

    def _line(self, shape: int, new: Point, ink: Ink) -> None:
        x, y = shapes.line(self.current, new)
        if self.is_master:
            part = slice(bool(shape & OMITS_FIRST), -1 if shape & OMITS_LAST else None)
            x, y = x[part], y[part]
        elif (x[-1] < x[0]) if abs(x[-1] - x[0]) > abs(y[-1] - y[0]) else (y[-1] < y[0]):
            x, y = x[::-1], y[::-1]
        step = 2 if shape & DOTTED else 1
        self.canvas.dot(x[::step], y[::step], ink)
        if shape & OMITS_LAST and not self.is_master:
            # MOS 1.20 draws it twice, which leaves it out only where the ink inverts.
            self.canvas.dot(*shapes.line(new, new), ink)

    def _open_places(self, x: Numbers, y: Numbers, rule: tuple[int, bool]) -> np.ndarray:
        ground, is_wall = rule
        return np.asarray((self.canvas.colours(x, y) == self.canvas.ink(ground).colour) != is_wall)

    def _fill_row(self, shape: int, new: Point, ink: Ink | None) -> None:
        """Fill along a row, and leave the two cursors at its ends for a flood fill to read."""
        canvas, (low, high) = self.canvas, self.canvas.window
        columns = np.arange(low.x, high.x + 1)
        rule = (BOTH_WAYS | RIGHTWARDS)[shape]
        is_inside = canvas.is_inside(*new)
        is_open = self._open_places(columns, np.array(new.y if is_inside else 0), rule)
        if not is_inside or not is_open[new.x - low.x]:
            # The cursors cross, or part in height, to say that nothing was filled.
            is_crossed = is_inside and shape in RIGHTWARDS
            canvas[OLD_PIXEL] = new if is_crossed else new._replace(y=new.y + 1)
            canvas.move_to_pixel(new._replace(x=new.x - 1) if is_crossed else new)
            return
        left, right = (low.x + end for end in shapes.run_at(is_open, new.x - low.x))
        ends = Point(new.x if shape in RIGHTWARDS else left, new.y), Point(right, new.y)
        if ink:
            canvas.fill(*shapes.rectangle(*ends), ink)
        canvas[OLD_PIXEL] = ends[0]
        canvas.move_to_pixel(ends[1])

    def _flood(self, shape: int, new: Point, ink: Ink) -> None:
        canvas, (low, high) = self.canvas, self.canvas.window
        if canvas.is_inside(*new):
            y, x = np.mgrid[low.y : high.y + 1, low.x : high.x + 1]
            is_open = self._open_places(x, y, FLOODS[shape])
            reached = shapes.flood(is_open, new.y - low.y, new.x - low.x)
            canvas.dot(x[reached], y[reached], ink)

    def _copy(self, new: Point, clears: bool) -> None:
        """Copy or move a rectangle. Pixels from outside the window count as background."""
        canvas, (low, high) = self.canvas, self.canvas.window
        rows, lefts, rights = source = shapes.rectangle(self.old, self.current)
        y, x = (each.ravel() for each in np.mgrid[low.y : high.y + 1, low.x : high.x + 1])
        from_x, from_y = x - new.x + lefts[0], y - new.y + rows[0]
        moved = (
            (from_x >= lefts[0])
            & (from_x <= rights[0])
            & (from_y >= rows[0])
            & (from_y <= rows[-1])
        )
        background = canvas.ink(BACKGROUND).colour
        colours, inside = np.full(len(x), background), moved & canvas.is_inside(from_x, from_y)
        colours[inside] = canvas.colours(from_x[inside], from_y[inside])
        canvas.fill(*source, canvas.ink(BACKGROUND) if clears else Ink(background, LEAVE))
        canvas.paint(x[moved], y[moved], (colours[moved], SET))


def _inverting(ink: Ink, how: int) -> Ink:
    return ink._replace(action=INVERT) if how == INVERTING else ink
