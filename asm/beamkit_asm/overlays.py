"""Tells which of several things that were assembled to one address is in memory."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import accumulate, compress, count, groupby, pairwise, starmap
from operator import add, attrgetter, ne
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from beamkit_asm.program import Piece

Peek = Callable[[int], int]

BYTES_COMPARED = 32
SHIFT = 32  # a location may say from this bit up which overlay it is in


def plain(location: int) -> int:
    return location & (1 << SHIFT) - 1


class Overlays:
    """A run is pieces at unbroken addresses, and an overlay is one that shares some of those."""

    def __init__(self, pieces: Sequence["Piece"]) -> None:
        self._pieces = pieces
        self._differences: dict[tuple[int, int], list[tuple[int, int, int]]] = {}
        starts = [piece.bank << 16 | piece.address for piece in pieces]
        self._ends = list(map(add, starts, map(len, map(attrgetter("data"), pieces))))
        is_first = list(map(ne, starts, [-1, *self._ends]))
        self.run_of = list(accumulate(is_first, initial=0))[1:]  # for each piece, from 1
        firsts = [*compress(count(), is_first), len(pieces)]
        self._indexes = dict(enumerate(starmap(range, pairwise(firsts)), 1))
        self._spans = {
            run: range(starts[indexes[0]], self._ends[indexes[-1]])
            for run, indexes in self._indexes.items()
        }

    def indexes_at(self, location: int) -> list[int]:
        """Of the pieces that hold a location."""
        return [
            bisect_right(self._ends, location, self._indexes[run].start, self._indexes[run].stop)
            for run in self._runs_by_page.get(location >> 8, ())
            if location in self._spans[run]
        ]

    @cached_property
    def _runs_by_page(self) -> dict[int, list[int]]:
        pages: dict[int, list[int]] = {}
        for run, span in self._spans.items():
            for page in range(span.start >> 8, (span.stop + 255) >> 8):
                pages.setdefault(page, []).append(run)
        return pages

    @cached_property
    def runs(self) -> frozenset[int]:
        """Those that are overlays. Variables that only share with each other are not."""
        with_code = set(compress(self.run_of, map(attrgetter("opcode"), self._pieces)))
        found: set[int] = set()
        open_runs: list[int] = []
        for run, span in sorted(self._spans.items(), key=lambda item: item[1].start):
            open_runs = [each for each in open_runs if self._spans[each].stop > span.start]
            if span and open_runs and not with_code.isdisjoint([run, *open_runs]):
                found.update([run, *open_runs])
            open_runs.append(run)
        return frozenset(found)

    def qualify(self, location: int, index: int) -> int:
        """A location in a piece, with that piece's overlay if it is in one."""
        run = self.run_of[index]
        return run << SHIFT | plain(location) if run in self.runs else location

    def lead(self, index: int, other: int, location: int, peek: Peek) -> int:
        """How much more memory is like one piece's run than another's, where they differ nearby."""
        runs = self.run_of[index], self.run_of[other]
        if runs not in self._differences:
            self._differences[runs] = self._compare(*runs)
        differences = self._differences[runs]
        middle = bisect_left(differences, (location, 0, 0))
        around = differences[max(0, middle - BYTES_COMPARED) : middle + BYTES_COMPARED]
        nearest = sorted(around, key=lambda each: abs(each[0] - location))[:BYTES_COMPARED]
        found = ((peek(at & 0xFFFF), own, rival) for at, own, rival in nearest)
        return sum((byte == own) - (byte == rival) for byte, own, rival in found)

    def _compare(self, first: int, second: int) -> list[tuple[int, int, int]]:
        start = max(self._spans[first].start, self._spans[second].start)
        own, rival = (self._data[run][start - self._spans[run].start :] for run in (first, second))
        pairs = enumerate(zip(own, rival, strict=False), start)
        return [(location, *pair) for location, pair in pairs if pair[0] != pair[1]]

    @cached_property
    def _data(self) -> dict[int, bytes]:
        groups = groupby(zip(self.run_of, self._pieces, strict=True), lambda pair: pair[0])
        return {run: b"".join(piece.data for _, piece in group) for run, group in groups}
