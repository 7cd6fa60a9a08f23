"""The value that a video chip found in a cell at some moment, and who had put it there."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from kit.debugger.views import writers
from kit.debugger.views.cells import Cell
from kit.debugger.views.past import Past
from kit.debugger.views.writers import Query, Writer


@dataclass(frozen=True)
class Reading:
    role: str  # what it is to the picture, such as "tile number"
    cell: Cell
    value: int
    clock: int  # the end of the last instruction whose writes count
    past: Past = field(compare=False)

    @property
    def name(self) -> str:
        return self.cell.name

    @property
    def address(self) -> int:
        return self.cell.address

    @property
    def text(self) -> str:
        return f"{self.name} = ${self.value:0{self.cell.digits}X}"

    @property
    def writer(self) -> Writer:
        """What last wrote the cell. This replays the past, as far back as the write."""
        return dict(writers_of([self]))[0]

    def __repr__(self) -> str:
        return f"<{self.role}: {self.text}>"


def read_now(past: Past, cells: Mapping[str, Cell]) -> list[Reading]:
    """Read some cells as they are at the pause. The keys of `cells` are their roles."""
    return [
        Reading(role, cell, cell.read(past.present), past.clock, past)
        for role, cell in cells.items()
    ]


def writers_of(readings: Sequence[Reading]) -> Iterator[tuple[int, Writer]]:
    """Yields each reading's index and writer as they are found, in one search for all."""
    queries = [Query(each.cell, each.clock) for each in readings]
    for query, writer in writers.find(readings[0].past, queries) if readings else ():
        yield from ((index, writer) for index, each in enumerate(queries) if each == query)


def text_with_writers(heading: str, readings: Sequence[Reading]) -> str:
    found = dict(writers_of(readings))
    lines = (f"{each.role}: {each.text}, {found[index]}" for index, each in enumerate(readings))
    return "\n  ".join([heading, *lines])
