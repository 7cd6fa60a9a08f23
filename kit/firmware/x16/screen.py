"""The text screen and its cursor. Rows that text has run across make one logical line."""

import numpy as np

from beamkit_emu.chips.vera.registers import CTRL
from kit.firmware.x16.video import SECOND_PORT, Video
from kit.firmware.x16.workspace import Workspace

TEXT, MAP_ROWS, ROW_SIZE = 0x1B000, 64, 256
LONGEST_LINE = 80
SPACE, REVERSE = 0x20, 0x80
ISO_MODE = 0x40
BLINK_FRAMES = 20
ALL_ROWS = (1 << MAP_ROWS) - 1


class Screen:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.video = Video(workspace.model)

    # A program may have stored anything in these.
    @property
    def columns(self) -> int:
        return min(max(1, self.workspace["columns"]), ROW_SIZE // 2)

    @property
    def rows(self) -> int:
        return min(max(1, self.workspace["rows"]), MAP_ROWS)

    @property
    def is_iso(self) -> bool:
        return bool(self.workspace["characters"] & ISO_MODE)

    @property
    def cursor(self) -> tuple[int, int]:
        """Its row, and its column in that row."""
        return self.workspace["row"], self.workspace["column"] % self.columns

    def cell(self, column: int) -> bytes:
        """The screen code and the colour at a place in the cursor's logical line."""
        return self.video.read(self._address(column), 2)

    def set_cell(self, column: int, cell: bytes) -> None:
        self.video.write(self._address(column), cell)

    def place(self, row: int, column: int) -> None:
        first = row
        while first > 0 and self._continues(first):
            first -= 1
        workspace, columns = self.workspace, self.columns
        workspace["row"], workspace["line_row"] = row, first
        workspace["column"] = column + (row - first) * columns
        workspace["last_column"] = (self._line_after(row) - first) * columns - 1

    def next_line(self, column: int = 0) -> None:
        row = self._line_after(self.workspace["row"])
        self.place(row - self._scroll_up() if row == self.rows else row, column)

    def move_right(self) -> None:
        column, columns = self.workspace["column"], self.columns
        if column >= self.workspace["last_column"]:
            self.next_line()
        else:
            down, across = divmod(column % columns + 1, columns)
            self.place(self.workspace["row"] + down, across)

    def move_left(self) -> None:
        row, column = self.cursor
        self.place(*divmod(max(0, row * self.columns + column - 1), self.columns))

    def move_down(self) -> None:
        row, column = self.cursor
        if self._continues(row + 1):
            self.place(row + 1, column)
        else:
            self.next_line(column)

    def move_up(self) -> None:
        row, column = self.cursor
        if row == 0:
            self._open_row(0)
        self.place(max(0, row - 1), column)

    def put(self, code: int, *, is_typed: bool = False) -> None:
        """Print a character. A full line joins the next row, which typing first pushes down."""
        workspace = self.workspace
        self.set_cell(workspace["column"], bytes([code, workspace["colour"]]))
        workspace["blink_count"] = 1
        if workspace["column"] < workspace["last_column"] or (
            workspace["last_column"] >= LONGEST_LINE - 1
        ):
            self.move_right()
            return
        self.place(self._join_row(workspace["row"] + 1, opens=is_typed), 0)

    def delete(self) -> None:
        """The character before the cursor goes, and the rest of its line closes up."""
        if self.cursor != (0, 0):
            self.move_left()
            self.delete_forwards()

    def delete_forwards(self) -> None:
        last = self.workspace["last_column"]
        for column in range(self.workspace["column"], last):
            self.set_cell(column, self.cell(column + 1))
        self.set_cell(last, bytes([SPACE, self.workspace["colour"]]))

    def insert(self) -> None:
        """Open a gap at the cursor. A full line gains a row, up to the longest allowed."""
        workspace, (row, column) = self.workspace, self.cursor
        last = workspace["last_column"]
        if self.cell(last)[0] != SPACE or workspace["column"] == last:
            if last >= LONGEST_LINE - 1:
                return
            below = self._line_after(row)
            self.place(row - (below - self._join_row(below, opens=True)), column)
        for each in range(workspace["last_column"], workspace["column"], -1):
            self.set_cell(each, self.cell(each - 1))
        self.set_cell(workspace["column"], bytes([SPACE, workspace["colour"]]))
        workspace["inserts"] += 1

    def text_end(self) -> int:
        """The column after the last of the logical line that is not a space."""
        columns = range(self.workspace["last_column"], -1, -1)
        return next((each + 1 for each in columns if self.cell(each)[0] != SPACE), 0)

    def move_to_end(self) -> None:
        down, column = divmod(min(self.text_end(), self.workspace["last_column"]), self.columns)
        self.place(self.workspace["line_row"] + down, column)

    def resize(self, columns: int, rows: int) -> None:
        self.workspace["columns"], self.workspace["rows"] = columns, rows
        self.clear()

    def clear(self) -> None:
        self._line_starts = ALL_ROWS
        for row in reversed(range(self.rows)):
            self._clear_row(row)
        self.place(0, 0)

    def blink(self) -> None:
        with self.video.borrowed():  # since it comes in an interrupt
            if self.workspace["cursor_is_drawn"]:
                self.hide_cursor()
            else:
                self._draw_cursor()
        self.workspace["blink_count"] = BLINK_FRAMES

    def hide_cursor(self) -> None:
        workspace = self.workspace
        if workspace["cursor_is_drawn"]:
            cell = workspace["code_under_cursor"], workspace["colour_under_cursor"]
            self.set_cell(workspace["column"], bytes(cell))
            workspace["cursor_is_drawn"], workspace["blink_count"] = 0, 1

    def _draw_cursor(self) -> None:
        workspace = self.workspace
        code, colour = self.cell(workspace["column"])
        workspace["code_under_cursor"], workspace["colour_under_cursor"] = code, colour
        shape = workspace["iso_cursor"] if self.is_iso else code ^ REVERSE
        self.set_cell(workspace["column"], bytes([shape, workspace["colour"]]))
        workspace["cursor_is_drawn"] = 1

    @property
    def _line_starts(self) -> int:
        return self.workspace.number("line_starts", MAP_ROWS // 8)

    @_line_starts.setter
    def _line_starts(self, bits: int) -> None:
        self.workspace.set_number("line_starts", bits, MAP_ROWS // 8)

    def _continues(self, row: int) -> bool:
        return not self._line_starts >> row & 1 and row < self.rows

    def _line_after(self, row: int) -> int:
        row += 1
        while self._continues(row):
            row += 1
        return row

    def _join_row(self, row: int, *, opens: bool) -> int:
        """Make a row part of the line above it. Return where the row is, after any scroll."""
        if row >= self.rows:
            row -= self._scroll_up()
        elif opens:
            self._open_row(row)
        self._line_starts = self._line_starts & ~(1 << row) | 2 << row
        return row

    def _address(self, column: int) -> int:
        down, across = divmod(column, self.columns)
        return TEXT + (self.workspace["line_row"] + down) * ROW_SIZE + 2 * across

    def _clear_row(self, row: int) -> None:
        blank = bytes([SPACE, self.workspace["colour"]])
        self.video.write(TEXT + row * ROW_SIZE, blank * self.columns)

    def _scroll_up(self) -> int:
        """Scroll the whole top logical line off the screen. Return how many rows it had."""
        count = self._line_after(0)
        for _ in range(count):
            self._move_rows(range(1, self.rows), -1)
            self._clear_row(self.rows - 1)
        self._line_starts = self._line_starts >> count | ~(ALL_ROWS >> count)
        self.workspace["input_row"] -= count
        return count

    def _open_row(self, row: int) -> None:
        self._move_rows(range(self.rows - 2, row - 1, -1), 1)
        self._clear_row(row)
        starts, above = self._line_starts, (1 << row) - 1
        self._line_starts = starts & above | 1 << row | (starts & ~above) << 1 | -1 << self.rows

    def _move_rows(self, rows: range, down: int) -> None:
        """The real KERNAL copies from port 1 to port 0, and leaves port 0 selected."""
        if rows:
            cells, watches = (
                np.asarray(each)[TEXT:][: MAP_ROWS * ROW_SIZE].reshape(-1, ROW_SIZE)
                for each in (self.video.vera.vram, self.video.vera.watches)
            )
            width, targets = 2 * self.columns, [row + down for row in rows]
            cells[targets, :width], watches[targets, :width] = cells[list(rows), :width], 0
            self.video[CTRL] = SECOND_PORT
            self.video.seek(TEXT + rows[-1] * ROW_SIZE + width)
            self.video[CTRL] = 0
