"""The screen as pixels, counted from the bottom left, and the VDU variables that describe it."""

import struct
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from beamkit_emu.machines.bbc.board import RAM_END
from beamkit_emu.model.memory import Region
from beamkit_emu.tracing.marks import WRITTEN
from kit.firmware.acorn.workspace import Workspace
from kit.firmware.errors import unsupported

Numbers = NDArray[np.int64]

WINDOW, ORIGIN, CURSOR, OLD_PIXEL, PIXEL = 0x300, 0x30C, 0x310, 0x314, 0x324
SCREEN_START, BYTES_PER_ROW, SCREEN_PAGES = 0x350, 0x352, 0x354
COLOURS, ACTIONS = 0x359, 0x35B  # each has a byte for the foreground and one for the background
LAST_COLOUR, LAST_PIXEL = 0x360, 0x361
FOREGROUND, BACKGROUND = 0, 1
SET, OR, AND, EOR, INVERT, LEAVE = range(6)

LINES, UNITS_ACROSS, UNITS_PER_LINE = 256, 1280, 4
LEFTMOST_BITS = {8: 0x80, 4: 0x88, 2: 0xAA}  # by the number of pixels in a byte
_PAIR = struct.Struct("<2h")

# About what MOS 1.20 takes.
CYCLES_PER_PIXEL, CYCLES_PER_SPAN, CYCLES_PER_BYTE = 110, 800, 30


class Point(NamedTuple):
    x: int
    y: int


class Ink(NamedTuple):
    colour: int  # a screen byte with every pixel in this colour
    action: int


class Canvas:
    def __init__(self, workspace: Workspace, screen: Region) -> None:
        self.workspace, self.screen, self.peek = workspace, screen, workspace.model.peek
        self.pixels_per_byte = self.peek(LAST_PIXEL) + 1
        self.width = workspace.number_at(BYTES_PER_ROW) // 8 * self.pixels_per_byte
        self.cycles = 0

    @property
    def has_pixels(self) -> bool:
        return self.pixels_per_byte in LEFTMOST_BITS and 0 < self.width <= UNITS_ACROSS

    @property
    def units_per_pixel(self) -> int:
        return UNITS_ACROSS // self.width

    def __getitem__(self, variable: int) -> Point:
        return Point(*_PAIR.unpack(self.workspace.read(variable, _PAIR.size)))

    def __setitem__(self, variable: int, point: Point) -> None:
        self.workspace.model.write_block(variable, _PAIR.pack(*map(signed, point)))

    @property
    def window(self) -> tuple[Point, Point]:
        """The graphics window's bottom left and top right pixels."""
        low, high = self[WINDOW], self[WINDOW + _PAIR.size]
        # A program may have kept anything at all in these variables.
        low = Point(min(max(low.x, 0), self.width - 1), min(max(low.y, 0), LINES - 1))
        x, y = min(high.x, self.width - 1), min(high.y, LINES - 1)
        return low, Point(max(x, low.x - 1), max(y, low.y - 1))

    def to_pixel(self, point: Point) -> Point:
        x, y = (signed(own + origin) for own, origin in zip(point, self[ORIGIN], strict=True))
        return Point(x // self.units_per_pixel, y // UNITS_PER_LINE)

    def move_to_pixel(self, pixel: Point) -> None:
        origin = self[ORIGIN]
        x, y = pixel.x * self.units_per_pixel - origin.x, pixel.y * UNITS_PER_LINE - origin.y
        self[PIXEL], self[CURSOR] = pixel, Point(x, y)

    def ink(self, ground: int) -> Ink:
        return Ink(self.peek(COLOURS + ground), self.peek(ACTIONS + ground))

    def is_inside(self, x: Numbers | int, y: Numbers | int) -> NDArray[np.bool_]:
        low, high = self.window
        return np.asarray((low.x <= x) & (x <= high.x) & (low.y <= y) & (y <= high.y))

    def colours(self, x: Numbers, y: Numbers) -> Numbers:
        """The colour of each pixel, as a screen byte with every pixel in that colour."""
        bits = self.screen.data[self._places(x, y)].astype(np.int64) << x % self.pixels_per_byte
        bits &= LEFTMOST_BITS[self.pixels_per_byte]
        return np.asarray(sum(bits >> shift for shift in range(self.pixels_per_byte)))

    def dot(self, x: Numbers, y: Numbers, ink: Ink) -> None:
        self.cycles += CYCLES_PER_PIXEL * len(x)
        inside = self.is_inside(x, y)
        self.paint(x[inside], y[inside], ink)

    def fill(self, rows: Numbers, lefts: Numbers, rights: Numbers, ink: Ink) -> None:
        """Fill a span on each row, including both its ends."""
        low, high = self.window
        shown, columns = (low.y <= rows) & (rows <= high.y), np.arange(low.x, high.x + 1)
        row, column = np.nonzero((lefts[shown, None] <= columns) & (columns <= rights[shown, None]))
        self.cycles += CYCLES_PER_SPAN * int(shown.sum())
        self.cycles += CYCLES_PER_BYTE * len(row) // self.pixels_per_byte
        self.paint(columns[column], rows[shown][row], ink)

    def paint(self, x: Numbers, y: Numbers, ink: Ink | tuple[Numbers, int]) -> None:
        """Paint pixels that are on the screen, with none repeated. Each may have its own colour."""
        colour, action = ink
        if action > LEAVE:
            raise unsupported(f"plotting with GCOL {action} (a pattern)")
        places, data = self._places(x, y), self.screen.data
        bits = LEFTMOST_BITS[self.pixels_per_byte] >> x % self.pixels_per_byte
        old = data[places]
        new = (colour, old | colour, old & colour, old ^ colour, ~old, old)[action]
        np.bitwise_xor.at(data, places, ((old ^ new) & bits).astype(np.uint8))
        self.screen.marks[places] = WRITTEN

    def _places(self, x: Numbers, y: Numbers) -> Numbers:
        """Each pixel's index in `screen`. A scrolled screen runs off the top of RAM, and wraps."""
        row, line = np.divmod(LINES - 1 - y, 8)
        start, size = self.workspace.number_at(SCREEN_START), self.peek(SCREEN_PAGES) << 8
        row_start = start + row * self.workspace.number_at(BYTES_PER_ROW)
        address = row_start + x // self.pixels_per_byte * 8 + line
        lowest = self.screen.addresses.start
        address = np.where(address < RAM_END, address, address - size)
        return np.asarray(address.clip(lowest, RAM_END - 1) - lowest)


def signed(number: int) -> int:
    return (number + 0x8000) % 0x10000 - 0x8000
