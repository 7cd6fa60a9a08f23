"""What the viewers need of each machine's video, and what it gives them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple

import numpy as np

from beamkit_emu.state import Bytes
from kit import tables
from kit.debugger.views.line_replay import LineReplay
from kit.debugger.views.past import Past
from kit.debugger.views.readings import Reading, text_with_writers
from kit.errors import UsageError

Colour = tuple[int, ...]  # red, green and blue


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int


@dataclass(frozen=True)
class Item:
    """A tile, a sprite, a colour, or an instruction of a display list."""

    text: str
    readings: Sequence[Reading] = ()
    on_screen: Box | None = None

    @property
    def address(self) -> int | None:
        return self.readings[0].address if self.readings else None

    def __str__(self) -> str:
        return text_with_writers(self.text, self.readings)


@dataclass(frozen=True)
class Sheet:
    """A picture that is a grid of items."""

    picture: Bytes = field(repr=False)
    cell_size: tuple[int, int]
    describe: Callable[[int, int], Item] = field(repr=False)  # given a column and a row
    note: str = ""
    outline: Box | None = None  # the part that the screen shows. It wraps round the edges.

    def at(self, x: int, y: int) -> Item:
        """The item at a pixel of `picture`."""
        check_place(x, y, self.picture)
        return self.describe(x // self.cell_size[0], y // self.cell_size[1])


@dataclass(frozen=True)
class Row:
    values: Mapping[str, str]  # by column
    item: Item
    picture: Bytes | None = field(default=None, repr=False)
    is_shown: bool = True
    is_at_beam: bool = False


@dataclass(frozen=True)
class Table:
    rows: Sequence[Row] = field(repr=False)
    note: str = ""

    def __str__(self) -> str:
        lines = [list(row.values) for row in self.rows[:1]]
        lines += [list(row.values.values()) for row in self.rows]
        text = tables.lines("<" * len(lines[0]), lines) if lines else []
        return "\n".join([self.note, *text]).strip()


View = Sheet | Table


class Drawn(NamedTuple):
    """A pixel as it is worked out from the readings, and not from the picture."""

    layer: str
    text: str
    colour: Colour
    readings: Sequence[Reading] = ()


class Chip(ABC):
    views: Mapping[str, Callable[[Past], View]]
    lead: ClassVar[int] = 1  # the most lines by which a row's bytes are fetched before it is shown
    rows_per_line: ClassVar[int] = 1

    @abstractmethod
    def row_of(self, state: Any) -> int:
        """The beam's line, counted from the top of the screen, and negative above that."""

    @abstractmethod
    def explain(self, replay: LineReplay, x: int, y: int) -> Drawn:
        """Work out what drew a pixel. Raises UnexplainedError."""

    def explain_blank(self, state: Any) -> Drawn | None:
        """Why a whole frame was blank, if it was. `state` is from the frame's end."""
        return None


def check_place(x: int, y: int, picture: Bytes) -> None:
    height, width = picture.shape[:2]
    if not all(isinstance(each, int | np.integer) for each in (x, y)):
        raise UsageError(f"a pixel's place is two whole numbers, not ({x!r}, {y!r})")
    if not (0 <= x < width and 0 <= y < height):
        raise UsageError(f"({x}, {y}) is outside the picture, which is {width} by {height}")


def colour_of(rgb: Iterable[int]) -> Colour:
    return tuple(map(int, rgb))


def with_remarks(text: str, remarks: Mapping[str, object]) -> str:
    """The text, followed by each remark whose value is true."""
    return ", ".join(filter(None, [text, *(each for each, holds in remarks.items() if holds)]))
