"""A machine's picture, as Python sees it."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from beamkit_emu.state import NEVER, Bytes
from beamkit_emu.system import System

S = TypeVar("S", bound=System)

FRAMES_TO_REDRAW = 3  # the rest of one, and one for each of the two buffers


class Raster(NamedTuple):
    """A whole frame, blanking included, and where in it `Video.display` lies."""

    lines: int
    line_clocks: int
    top: int
    left: float
    pixels_per_clock: float


class Placement(NamedTuple):
    """Where `Video.display` lies in `Video.screen`, in pixels."""

    x: int
    y: int
    rows_per_line: int


class Video(ABC, Generic[S]):
    raster: ClassVar[Raster]
    pixel_aspect: ClassVar[float] = 1.0  # on a monitor, a pixel's width over its height
    unemulated: ClassVar[Sequence[Any]] = ()  # the features that a picture would lack

    vram: Bytes | None = None
    palette: Bytes | None = None  # RGB for each colour value, where those are fixed

    def __init__(self, state: S) -> None:
        self.state = state

    @abstractmethod
    def screen(self) -> Bytes:
        """The last whole frame as a monitor shows it."""

    @contextmanager
    def unseen(self) -> Iterator[None]:
        """Run without making pixels, which is faster. Nothing that the CPU can read differs.

        Tears are not found meanwhile, and the picture is right after `FRAMES_TO_REDRAW`.
        """
        painter = self._painter()
        was_unseen, painter.is_unseen = painter.is_unseen, True
        try:
            yield
        finally:
            painter.is_unseen = was_unseen

    @property
    def pixels_needed_at(self) -> int:
        """The last clock at which it took pixels to know something that outlasts the frame."""
        return -NEVER

    def forget_workings(self) -> None:
        """Clear what drawing leaves behind, so that a snapshot does not tell what was `unseen`."""

    @abstractmethod
    def _painter(self) -> Any:
        """The part of the state that makes pixels."""

    def canvas(self) -> Bytes | None:
        """The part of the state that frames are drawn in, if it is large and nothing reads it."""
        return None

    def pixels(self) -> Bytes:
        """What `screen` is made from, with a row for each line. It is quicker to get."""
        return self.screen()

    def pixel_size(self) -> tuple[int, int]:
        """`pixels` is made of blocks of one value, which are this many across and down."""
        return 1, 1

    def rgb_tables(self) -> Sequence[Bytes]:
        """The colour of each value in `pixels`, for each row that a line has in `screen`.

        There are none if each pixel starts with its own red, green and blue.
        """
        return () if self.palette is None else [self.palette]

    def display(self) -> Bytes:
        """The same without borders, with a row for each line."""
        return self.screen()

    def placement(self) -> Placement:
        return Placement(0, 0, 1)
