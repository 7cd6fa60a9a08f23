"""Which pixels a shape has."""

from collections.abc import Sequence
from itertools import pairwise
from math import isqrt

import numpy as np
from numpy.typing import NDArray

from kit.firmware.acorn.graphics.canvas import Numbers, Point

Spans = tuple[Numbers, Numbers, Numbers]  # the rows, and each one's left and right ends


def _follow(start: int, end: int, steps: int) -> Numbers:
    """One coordinate of each step of a line, as Bresenham's method rounds it."""
    moved = (np.arange(steps + 1) * abs(end - start) + max(steps - 1, 0) // 2) // max(steps, 1)
    return start + (moved if end > start else -moved)


def line(start: Point, end: Point) -> tuple[Numbers, Numbers]:
    """A line's pixels, always worked out from the low end of its longer axis."""
    across, up = abs(end.x - start.x), abs(end.y - start.y)
    if end.x < start.x if across > up else end.y < start.y:
        x, y = line(end, start)
        return x[::-1], y[::-1]
    return _follow(start.x, end.x, max(across, up)), _follow(start.y, end.y, max(across, up))


def _edge(start: Point, end: Point) -> tuple[Numbers, Numbers]:
    """A polygon's side, with only one pixel in each row."""
    low, high = sorted((start, end), key=lambda point: point.y)
    return _follow(low.x, high.x, high.y - low.y), np.arange(low.y, high.y + 1)


def polygon(corners: Sequence[Point], has_whole_edges: bool) -> Spans:
    """A convex polygon. Without whole edges, a shallow side loses the pixels outside it."""
    side = line if has_whole_edges else _edge
    sides = [side(*ends) for ends in pairwise([*corners, corners[0]])]
    x, y = (np.concatenate(each) for each in zip(*sides, strict=True))
    rows = np.arange(y.min(), y.max() + 1)
    lefts, rights = np.full(len(rows), x.max()), np.full(len(rows), x.min())
    np.minimum.at(lefts, y - rows[0], x)
    np.maximum.at(rights, y - rows[0], x)
    return rows, lefts, rights


def rectangle(first: Point, second: Point) -> Spans:
    (left, right), (bottom, top) = sorted((first.x, second.x)), sorted((first.y, second.y))
    rows = np.arange(bottom, top + 1)
    return rows, np.full(len(rows), left), np.full(len(rows), right)


def disc(centre: Point, rim: Point, aspect: float) -> Spans:
    """`aspect` is a pixel's width over its height."""
    across, up = max(aspect, 1), max(1 / aspect, 1)
    squared = int(((rim.x - centre.x) * across) ** 2 + ((rim.y - centre.y) * up) ** 2)
    limit = squared + isqrt(squared)
    reach = isqrt(limit) // int(up)
    heights = np.arange(-reach, reach + 1)
    halves = (np.sqrt(limit - (heights * up) ** 2) // across).astype(np.int64)
    return centre.y + heights, centre.x - halves, centre.x + halves


def outline(spans: Spans) -> list[Spans]:
    """The pixels of a disc that have a neighbour outside it: those on the left, then the rest."""
    rows, lefts, rights = spans
    beside = np.pad(lefts, 1, constant_values=rights.max() + 1)
    inner = np.clip(np.maximum(beside[:-2], beside[2:]) - 1, lefts, rights)
    mirrored = np.maximum(lefts + rights - inner, inner + 1)
    return [(rows, lefts, inner), (rows, mirrored, rights)]


def flood(is_open: NDArray[np.bool_], row: int, column: int) -> NDArray[np.bool_]:
    """Every open pixel that can be reached from a start, by steps across, up and down."""
    reached, seeds = np.zeros_like(is_open), [(row, column)]
    while seeds:
        row, column = seeds.pop()
        if 0 <= row < len(is_open) and is_open[row, column] and not reached[row, column]:
            left, right = run_at(is_open[row], column)
            reached[row, left : right + 1] = True
            for near in {max(row - 1, 0), min(row + 1, len(is_open) - 1)}:
                starts = np.diff(is_open[near, left : right + 1].astype(int), prepend=0) > 0
                seeds += [(near, left + int(at)) for at in np.flatnonzero(starts)]
    return reached


def run_at(is_open: NDArray[np.bool_], column: int) -> tuple[int, int]:
    """The first and last columns of the run of open pixels that includes `column`."""
    walls = np.flatnonzero(~np.pad(is_open, 1)) - 1
    return int(walls[walls < column][-1]) + 1, int(walls[walls > column][0]) - 1
