"""What the Acorn machines share: a monitor, cells of eight bytes, and a palette of sixteen."""

from abc import abstractmethod
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from beamkit_emu.chips.monitor import PIXELS_PER_CLOCK, RGB
from beamkit_emu.state import Bytes
from kit.debugger.views import drawing
from kit.debugger.views.cells import Cell
from kit.debugger.views.chip import Chip, Drawn, Item, Row, Sheet, Table, colour_of
from kit.debugger.views.drawing import Array
from kit.debugger.views.line_replay import LineReplay
from kit.debugger.views.past import Past
from kit.debugger.views.readings import read_now

RAM_END, CELL_BYTES, ENTRIES = 0x8000, 8, 16
COLOUR_NAMES = "black red green yellow blue magenta cyan white".split()
BLACK = colour_of(RGB[0])


class Serialiser(NamedTuple):
    """How a byte becomes pixels. Widths are in the monitor's pixels."""

    byte_width: int
    pixel_width: int
    entry_bits: int = 0b1111  # which of a byte's bits 7, 5, 3 and 1 choose the palette's entry

    @property
    def pixels(self) -> int:
        return max(1, self.byte_width // self.pixel_width)

    def entry(self, byte: Any, across: Any) -> Any:
        """A pixel's palette entry, for numbers or arrays. The shift register fills with ones."""
        shifted = ((byte + 1) << across // self.pixel_width) - 1
        entry = shifted >> 4 & 8 | shifted >> 3 & 4 | shifted >> 2 & 2 | shifted >> 1 & 1
        return entry & self.entry_bits

    def role(self, across: int) -> str:
        bits = [str(bit) for bit in range(7 - across // self.pixel_width, -1, -self.pixels)]
        return f"screen, bit{'s' * (len(bits) > 1)} {' '.join(bits)}" if bits else "screen"


class AcornVideo(Chip):
    lead = rows_per_line = 2

    def row_of(self, state: Any) -> int:
        return int(state.monitor.row)

    def explain(self, replay: LineReplay, x: int, y: int) -> Drawn:
        clock = replay.in_row(y // 2).monitor.left_edge + x // PIXELS_PER_CLOCK
        return self.explain_clock(replay, clock, x % PIXELS_PER_CLOCK, y % 2)

    @abstractmethod
    def explain_clock(self, replay: LineReplay, clock: int, pixel: int, half_line: int) -> Drawn:
        """Explain one of the eight pixels that a clock draws, in one of the line's two rows."""

    @abstractmethod
    def serialiser(self, state: Any) -> Serialiser: ...

    @abstractmethod
    def colour(self, state: Any, entry: int) -> int: ...

    @abstractmethod
    def palette_cells(self, entry: int) -> dict[str, Cell]: ...

    def bitmap(
        self, past: Past, addresses: Array, ram: Bytes, cell_at: Callable[[int], Cell], note: str
    ) -> Sheet:
        """Draw the bytes at `addresses`, which has a row for each scan line. Rows are doubled."""
        state = past.present.state
        serialiser, colours = self.serialiser(state), self._colours(state)
        bytes_by_pixels = np.arange(256)[:, None], np.arange(serialiser.byte_width)
        entries = serialiser.entry(*bytes_by_pixels)
        if (colours[entries] == colours[0]).all():  # as in teletext, or while a program loads
            width = serialiser.byte_width
            entries = Serialiser(width, width // 8, 0b1000).entry(*bytes_by_pixels)
            colours = RGB[[0] * 8 + [7] * 8]
            note += " The palette has one colour, so each bit is shown in black or white."
        else:
            note += f" A byte has {serialiser.pixels} pixels, in the palette as it is at the beam."
        lines = colours[entries].take(ram[addresses], axis=0).reshape(len(addresses), -1, 3)

        def describe(column: int, line: int) -> Item:
            readings = read_now(past, {"screen": cell_at(int(addresses[line, column]))})
            return Item(f"Column {column}, line {line}", readings)

        return Sheet(lines.repeat(2, axis=0), (serialiser.byte_width, 2), describe, note)

    def whole_ram(
        self, past: Past, columns: int, ram: Bytes, cell_at: Callable[[int], Cell]
    ) -> Sheet:
        """All of RAM as a bitmap. Rows are counted back from its end, as a screen's are."""
        rows = -(-RAM_END // (columns * CELL_BYTES))
        cells = np.arange(RAM_END - rows * columns * CELL_BYTES, RAM_END) % RAM_END
        addresses = drawing.grid(cells.reshape(-1, CELL_BYTES, 1), columns)
        return self.bitmap(past, addresses, ram, cell_at, "All 32 KiB, as if it were the screen.")

    def palette(self, past: Past) -> Table:
        state, rows = past.present.state, []
        used = self.serialiser(state).entry_bits
        for entry, rgb in enumerate(self._colours(state)):
            readings = read_now(past, self.palette_cells(entry))
            name = COLOUR_NAMES[self.colour(state, entry)]
            values = {"Entry": str(entry), "Bits 7 5 3 1": " ".join(f"{entry:04b}"), "Colour": name}
            values["From"] = ", ".join(each.text for each in readings)
            item = Item(f"Palette entry {entry}: {name}", readings)
            rows.append(Row(values, item, drawing.swatch(rgb), not entry & ~used))
        return Table(rows, "Bits 7, 5, 3 and 1 of a byte choose an entry, as it is shifted left.")

    def _colours(self, state: Any) -> Bytes:
        colours: Bytes = RGB[[self.colour(state, entry) for entry in range(ENTRIES)]]
        return colours
