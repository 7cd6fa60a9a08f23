"""What is known of a byte or a flag is the set of values that it may have."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import chain, product, starmap
from math import prod
from operator import add

Values = frozenset[int]
Addresses = Values | None  # None if it could be any
Operation = Callable[..., tuple[int, ...]]

ANY_BYTE: Values = frozenset(range(256))
ANY_BIT: Values = frozenset((0, 1))
MOST_COMBINATIONS = 1024  # beyond this, trying each is slow and seldom tells anything


@lru_cache(maxsize=1024)
def exactly(value: int) -> Values:
    return frozenset((value,))


def only(values: Values | None) -> int | None:
    """The value, if there is just one."""
    return next(iter(values)) if values is not None and len(values) == 1 else None


def either(first: Values, second: Values) -> Values:
    return first if first is second or first >= second else first | second


def words(high: Values, low: Values) -> Addresses:
    if len(high) * len(low) > MOST_COMBINATIONS:
        return None
    return frozenset(upper << 8 | lower for upper in high for lower in low)


def sums(bases: Addresses, offsets: Values, mask: int = 0xFFFF) -> Addresses:
    if bases is None or len(bases) * len(offsets) > MOST_COMBINATIONS:
        return None
    return _sums(bases, offsets, mask)


@lru_cache(maxsize=1024)
def _sums(bases: Values, offsets: Values, mask: int) -> Values:
    found = frozenset(chain(*[map(base.__add__, offsets) for base in bases]))
    return found if max(found) <= mask else frozenset(map(mask.__and__, found))


class TruthTable:
    """An operation, tried on all that its inputs may be. A row is inputs and then outputs."""

    __slots__ = "_given", "_inputs", "_operation", "_order", "columns"

    def __init__(self, operation: Operation, inputs: tuple[Values, ...], order: tuple[int, ...]):
        self._operation, self._inputs, self._order = operation, inputs, order
        self._given: dict[tuple[int, int], tuple[Values, ...]] = {}
        self.columns = _columns(self._rows())

    def given(self, column: int, value: int) -> tuple[Values, ...]:
        """The columns, of only those rows that have a value in one of them."""
        if (column, value) not in self._given:
            rows = (row for row in self._rows() if row[column] == value)
            self._given[column, value] = _columns(rows)
        return self._given[column, value]

    def _rows(self) -> Iterable[tuple[int, ...]]:
        rows = arguments = list(product(*self._inputs))
        if len(set(self._order)) < len(self._order):
            arguments = [tuple(row[index] for index in self._order) for row in rows]
        return map(add, rows, starmap(self._operation, arguments))


@lru_cache(maxsize=8192)
def tabulate(
    operation: Operation, inputs: tuple[Values, ...], order: tuple[int, ...]
) -> TruthTable | None:
    """`order` gives the input for each argument, since `xor a` has one input twice."""
    if prod(map(len, inputs)) > MOST_COMBINATIONS:
        return None
    return TruthTable(operation, inputs, order)


def _columns(rows: Iterable[tuple[int, ...]]) -> tuple[Values, ...]:
    columns = map(frozenset, zip(*rows, strict=True))
    return tuple(ANY_BYTE if column == ANY_BYTE else column for column in columns)
