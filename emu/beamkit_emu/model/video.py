"""A machine's picture, as Python sees it."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from beamkit_emu.state import NEVER, Bytes
from beamkit_emu.system import System

S = TypeVar("S", bound=System)

FRAMES_TO_REDRAW = 3  # the rest of the present frame, and one for each of the two buffers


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
    can_stop: ClassVar[bool] = False  # and then its line goes on for as long as it is stopped
    unemulated: ClassVar[Sequence[Any]] = ()  # the features that a picture would lack

    vram: Bytes | None = None
    palette: Bytes | None = None  # RGB for each colour value, where those are fixed

    def __init__(self, state: S) -> None:
        self.state = state

    @abstractmethod
    def pixels(self) -> Bytes:
        """The last whole frame as the machine's own colour values, with a row for each line."""

    @abstractmethod
    def rgb_tables(self) -> Sequence[Bytes]:
        """The colour of each value in `pixels`.

        A table for each row that a line has in `screen`.
        """

    def screen(self) -> Bytes:
        """The last whole frame in RGB, as a monitor shows it."""
        return self.rgb_tables()[0].take(self.pixels(), axis=0)

    @contextmanager
    def unseen(self) -> Iterator[None]:
        """Run without making pixels, which is faster. Nothing that the CPU can read differs.

        Tears are not found meanwhile, and the picture is right after `FRAMES_TO_REDRAW`.
        """
        painter = self._renderer()
        was_unseen, painter.is_unseen = painter.is_unseen, True
        try:
            yield
        finally:
            painter.is_unseen = was_unseen

    @property
    def pixels_needed_at(self) -> int:
        """The last clock at which `unseen` may have lost something that later frames depend on.

        If this moves during an unseen run, that run must be repeated with pixels.
        """
        return -NEVER

    def clear_caches(self) -> None:
        """Clear what drawing leaves behind, so that a snapshot is the same after an unseen run."""

    @abstractmethod
    def _renderer(self) -> Any:
        """The part of the state that has `is_unseen`."""

    def frame_buffers(self) -> Bytes | None:
        """The part of the state that holds pixels, if it is large and nothing reads it."""
        return None

    def pixel_size(self) -> tuple[int, int]:
        """The width and height of the blocks of one value that `pixels` is made of."""
        return 1, 1

    def display(self) -> Bytes:
        """The `screen` without borders, and with one row for each line."""
        return self.screen()

    def placement(self) -> Placement:
        return Placement(0, 0, 1)
