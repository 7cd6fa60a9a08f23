"""Groups a program's pieces into *runs* of unbroken addresses, and numbers the overlays."""

from bisect import bisect_right
from collections.abc import Container, Sequence
from dataclasses import dataclass
from functools import cached_property
from heapq import heappop, heappush
from itertools import accumulate, compress, count, groupby, pairwise
from operator import add, attrgetter, ne

from beamkit_asm.location import ANY_OVERLAY, FIRST_OVERLAY, NO_BANK, Location
from beamkit_asm.piece import Piece

_BANK_SPAN = 1 << 17  # so that the end of one bank is never taken for the start of the next


@dataclass(eq=False)
class Run:
    """Pieces at unbroken addresses. Runs that share an address are overlays of each other."""

    addresses: range
    bank: int  # if the source says
    indexes: range  # among the pieces
    data: bytes
    overlay: int = ANY_OVERLAY  # a run of only zeros, such as variables, gets no number
    is_shared: bool = False  # whether another run has different bytes at some of its addresses


class Overlays:
    def __init__(self, pieces: Sequence[Piece]) -> None:
        starts = [piece.bank * _BANK_SPAN + piece.address for piece in pieces]
        contents = list(map(attrgetter("data"), pieces))
        self._ends = list(map(add, starts, map(len, contents)))
        is_first = list(map(ne, starts, [None, *self._ends]))
        self._run_numbers = list(accumulate(is_first, initial=-1))[1:]
        self.runs: list[Run] = []
        for first, end in pairwise([*compress(count(), is_first), len(pieces)]):
            start, data = pieces[first].address, b"".join(contents[first:end])
            addresses = range(start, start + len(data))
            self.runs.append(Run(addresses, pieces[first].bank, range(first, end), data))
        opcodes = compress(self._run_numbers, map(attrgetter("opcode"), pieces))
        with_code = {self.runs[number] for number in set(opcodes)}
        filled = sorted((run for run in self.runs if run in with_code or any(run.data)), key=_place)
        for _, runs in groupby(filled, attrgetter("bank")):
            _number(list(runs), with_code)

    def run_of(self, index: int) -> Run:
        return self.runs[self._run_numbers[index]]

    def runs_at(self, location: Location) -> list[Run]:
        """The runs that hold a location, in any overlay. A run with no bank may be in any bank."""
        return [
            run
            for bank in dict.fromkeys((NO_BANK, location.bank))
            for run in self._runs_by_page.get((bank, location.address >> 8), ())
            if location.address in run.addresses
        ]

    def index_in(self, run: Run, address: int) -> int:
        """The index of the run's piece that holds an address."""
        place = run.bank * _BANK_SPAN + address
        return bisect_right(self._ends, place, run.indexes.start, run.indexes.stop)

    @cached_property
    def _runs_by_page(self) -> dict[tuple[int, int], list[Run]]:
        pages: dict[tuple[int, int], list[Run]] = {}
        for run in self.runs:
            for page in range(run.addresses.start >> 8, (run.addresses.stop + 255) >> 8):
                pages.setdefault((run.bank, page), []).append(run)
        return pages


def _place(run: Run) -> tuple[int, int]:
    return run.bank, run.addresses.start


def _number(runs: Sequence[Run], with_code: Container[Run]) -> None:
    """Numbers one bank's overlays. Identical runs share a number, and code gets the lowest.

    That is because the emulator has room for only the low numbers.
    """
    twins: dict[tuple[int, bytes], Run] = {}
    distinct = [
        run for run in runs if twins.setdefault((run.addresses.start, run.data), run) is run
    ]
    furthest = distinct[0]
    for run in distinct[1:]:
        if run.addresses.start < furthest.addresses.stop:
            run.is_shared = furthest.is_shared = True
        furthest = max(furthest, run, key=lambda each: each.addresses.stop)
    unused = _number_from(FIRST_OVERLAY, [run for run in distinct if run in with_code])
    _number_from(unused, [run for run in distinct if run not in with_code])
    for run in runs:
        first = twins[run.addresses.start, run.data]
        run.overlay, run.is_shared = first.overlay, first.is_shared


def _number_from(first: int, runs: Sequence[Run]) -> int:
    """Each takes the lowest number that no run which it overlaps has. Gives the first unused."""
    open_runs: list[tuple[int, int]] = []  # where each ends, and its number
    free: list[int] = []
    for run in runs:
        while open_runs and open_runs[0][0] <= run.addresses.start:
            heappush(free, heappop(open_runs)[1])
        run.overlay = heappop(free) if free else first + len(open_runs)
        heappush(open_runs, (run.addresses.stop, run.overlay))
    return first + len(open_runs) + len(free)
