"""Text at the graphics cursor, which is a character's top left pixel. Nothing ever scrolls."""

import numpy as np

from kit.firmware.acorn.graphics import shapes
from kit.firmware.acorn.graphics.canvas import (
    BACKGROUND,
    FOREGROUND,
    PIXEL,
    SET,
    Canvas,
    Ink,
    Point,
)

SIZE = 8
CYCLES_PER_CHARACTER = 9000  # besides its pixels
LEFT, RIGHT, DOWN, UP, CLEAR, RETURN, HOME, TAB, DELETE = *range(8, 14), 30, 31, 32


def draw(canvas: Canvas, glyph: bytes) -> None:
    row, column = np.nonzero(np.unpackbits(np.frombuffer(glyph, np.uint8)).reshape(SIZE, SIZE))
    at = canvas[PIXEL]
    canvas.dot(at.x + column, at.y - row, canvas.ink(FOREGROUND))
    canvas.cycles += CYCLES_PER_CHARACTER
    _step(canvas, RIGHT)


def control(canvas: Canvas, code: int, parameters: bytes) -> bool:
    """Obey a control code. Return False if it means the same as it does at the text cursor."""
    low, high = canvas.window
    if code in (LEFT, RIGHT, DOWN, UP):
        _step(canvas, code)
    elif code == RETURN:
        canvas.move_to_pixel(canvas[PIXEL]._replace(x=low.x))
    elif code in (CLEAR, HOME, TAB):
        column, row = parameters if code == TAB else (0, 0)
        canvas.move_to_pixel(Point(low.x + SIZE * column, high.y - SIZE * row))
        if code == CLEAR:
            clear(canvas)
    elif code == DELETE:
        _step(canvas, LEFT)
        at = canvas[PIXEL]
        cell = shapes.rectangle(at, Point(at.x + SIZE - 1, at.y - SIZE + 1))
        canvas.fill(*cell, Ink(canvas.ink(BACKGROUND).colour, SET))
    else:
        return False
    return True


def clear(canvas: Canvas) -> None:
    canvas.fill(*shapes.rectangle(*canvas.window), canvas.ink(BACKGROUND))


def _step(canvas: Canvas, code: int) -> None:
    """Move by one character. The cursor wraps at the window's edges, unless it was outside them."""
    (low, high), (x, y) = canvas.window, canvas[PIXEL]
    wraps = canvas.is_inside(x, y)
    if code in (LEFT, RIGHT):
        x += SIZE if code == RIGHT else -SIZE
        if wraps and not low.x <= x <= high.x:
            x, code = (low.x, DOWN) if code == RIGHT else (high.x - SIZE + 1, UP)
    if code in (DOWN, UP):
        y += SIZE if code == UP else -SIZE
        if wraps and not low.y <= y <= high.y:
            y = high.y if code == DOWN else low.y + SIZE - 1
    canvas.move_to_pixel(Point(x, y))
