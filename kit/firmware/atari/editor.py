"""E: prints and edits text, in GRAPHICS 0 or in another mode's text window.

Up to three rows make one logical line. LOGMAP has a bit for each row that starts one.
"""

from collections.abc import Callable

from beamkit_emu.machines.atari.board import Unemulated
from beamkit_emu.system import note_unemulated
from kit.firmware.atari import characters, screen
from kit.firmware.atari.characters import CLEAR, EOL
from kit.firmware.atari.modes import TEXT_COLUMNS, TEXT_ROWS, WINDOW_ROWS
from kit.firmware.atari.screen import Point, Screen
from kit.firmware.atari.workspace import Workspace

ESCAPE = 0x1B
LONGEST_LINE = 3  # rows
TAB_BYTES = LONGEST_LINE * TEXT_COLUMNS // 8


def active(memory: Workspace) -> "Editor":
    """The editor for the text area. A mode with no text window is replaced by GRAPHICS 0."""
    has_window = memory["BOTSCR"] == WINDOW_ROWS
    if not has_window and memory["DINDEX"]:
        screen.open_mode(memory, 0, 0)
    return Editor(Screen(memory, has_window))


class Editor:
    def __init__(self, surface: Screen) -> None:
        self.surface = surface
        self.memory = surface.memory
        self.rows = min(surface.rows, TEXT_ROWS)
        self.right = min(self.memory["RMARGN"], TEXT_COLUMNS - 1)
        self.left = min(self.memory["LMARGN"], self.right)
        self.width = self.right + 1 - self.left
        self.column, self.row = surface.checked_position()
        self.row %= self.rows
        self.wants_buzzer = False

    def put(self, character: int) -> None:
        """Obey a control character, unless it follows ESC or DSPFLG is set."""
        is_literal = (self.memory["ESCFLG"] or self.memory["DSPFLG"]) and character != EOL
        self.memory["ESCFLG"] = 0
        self._put(character, None if is_literal else _CONTROLS.get(character))

    def put_plainly(self, character: int) -> None:
        """Print as S: does in GRAPHICS 0, where only EOL and CLEAR are control characters."""
        self._put(character, _CONTROLS[character] if character in (EOL, CLEAR) else None)

    def begin_input(self) -> None:
        self.memory.write("BUFSTR", bytes([self.row, self.column]))

    def end_input(self) -> bytes:
        """Return the cursor's logical line, without any prompt that was there before the typing."""
        self.surface.hide_cursor()
        cells = self._cells()
        row, column = self.memory.read("BUFSTR", 2)
        cells = cells[cells.index((column, row)) :] if (column, row) in cells else cells
        text = bytes(self.surface[cell] for cell in cells).rstrip(b" ")
        self.row = self._line_rows()[-1]
        self.put(EOL)
        return text + bytes([EOL])

    def _put(self, character: int, control: Callable[["Editor"], None] | None) -> None:
        self.memory["ATACHR"] = character
        self.surface.hide_cursor()
        if control:
            control(self)
        else:
            self._print(character)
        self.surface.position = self.column, self.row
        self.memory["LOGCOL"] = self._logical_column()
        self.surface.show_cursor()

    def _print(self, character: int) -> None:
        self.memory[self._address((self.column, self.row))] = characters.screen_code(character)
        if self.column < self.right:
            self.column += 1
        elif self.row < self._line_rows()[-1]:
            self.column, self.row = self.left, self.row + 1
        elif len(self._line_rows()) < LONGEST_LINE:
            self._next_row()
            self._insert_row(self.row, starts_line=False)
        else:
            self._next_row()

    def _address(self, cell: Point) -> int:
        return self.surface.start + cell[1] * TEXT_COLUMNS + cell[0]

    def _bits(self, name: str, length: int) -> list[bool]:
        data = self.memory.read(name, length)
        return [bool(byte << bit & 0x80) for byte in data for bit in range(8)]

    def _set_bits(self, name: str, bits: list[bool]) -> None:
        value = sum(bit << place for place, bit in enumerate(reversed(bits)))
        self.memory.write(name, value.to_bytes(len(bits) // 8))

    def _line_rows(self) -> range:
        starts = self._bits("LOGMAP", TEXT_ROWS // 8)
        first = next((row for row in range(self.row, 0, -1) if starts[row]), 0)
        end = next((row for row in range(self.row + 1, self.rows) if starts[row]), self.rows)
        first += (self.row - first) // LONGEST_LINE * LONGEST_LINE  # if a program spoilt LOGMAP
        return range(first, min(end, first + LONGEST_LINE))

    def _cells(self) -> list[Point]:
        columns = range(self.left, self.right + 1)
        return [(column, row) for row in self._line_rows() for column in columns]

    def _cells_from_cursor(self) -> list[Point]:
        return [cell for cell in self._cells() if cell[::-1] >= (self.row, self.column)]

    def _logical_column(self) -> int:
        return (self.row - self._line_rows()[0]) * TEXT_COLUMNS + self.column

    def _insert_row(self, row: int, starts_line: bool) -> None:
        start = self._address((0, row))
        kept = self.memory.read(start, (self.rows - 1 - row) * TEXT_COLUMNS)
        self.memory.write(start, bytes(TEXT_COLUMNS) + kept)
        starts = self._bits("LOGMAP", TEXT_ROWS // 8)
        self._set_bits("LOGMAP", [*starts[:row], starts_line, *starts[row:-1]])

    def _delete_row(self, row: int) -> None:
        start = self._address((0, row))
        kept = self.memory.read(start + TEXT_COLUMNS, (self.rows - 1 - row) * TEXT_COLUMNS)
        self.memory.write(start, kept + bytes(TEXT_COLUMNS))
        starts = self._bits("LOGMAP", TEXT_ROWS // 8)
        below = [True] * (TEXT_ROWS + 1 - self.rows)
        self._set_bits("LOGMAP", [*starts[:row], *starts[row + 1 : self.rows], *below])

    def _next_row(self) -> None:
        """At the bottom, a whole logical line scrolls off the top."""
        self.column, row = self.left, self.row + 1
        if row == self.rows:
            self.row = 0
            for _ in self._line_rows():
                self._delete_row(0)
                self.memory["BUFSTR"] -= 1
                row -= 1
        self.row = row

    def _buzz(self) -> None:
        self.wants_buzzer = True

    def _escape(self) -> None:
        self.memory["ESCFLG"] = 0x80

    def _move(self, right: int, down: int) -> None:
        """The cursor wraps round within its row or its column."""
        self.row = (self.row + down) % self.rows
        if right:
            self.column = self.left + (self.column + right - self.left) % self.width

    def _clear(self) -> None:
        self.memory.write(self.surface.start, bytes(self.rows * TEXT_COLUMNS))
        self.memory.write("LOGMAP", b"\xff" * 4)
        self.column, self.row = self.left, 0

    def _backspace(self) -> None:
        if self.column == self.left and self.row == self._line_rows()[-1]:
            self._note_emptied_row()
        if before := [cell for cell in self._cells() if cell[::-1] < (self.row, self.column)]:
            self.column, self.row = before[-1]
            self.memory[self._address(before[-1])] = 0

    def _tab(self) -> None:
        stops, rows = self._bits("TABMAP", TAB_BYTES), self._line_rows()
        for column, row in self._cells_from_cursor()[1:]:
            if stops[(row - rows[0]) * TEXT_COLUMNS + column]:
                self.column, self.row = column, row
                return
        self.row = rows[-1]
        self._next_row()

    def _set_tab(self, is_set: bool) -> None:
        stops = self._bits("TABMAP", TAB_BYTES)
        stops[self._logical_column() % len(stops)] = is_set
        self._set_bits("TABMAP", stops)

    def _delete_line(self) -> None:
        rows = self._line_rows()
        for _ in rows:
            self._delete_row(rows[0])
        self.column, self.row = self.left, rows[0]

    def _insert_line(self) -> None:
        self._insert_row(self.row, starts_line=True)
        self.column = self.left

    def _shift(self, inserts: bool) -> None:
        """Open or close a gap at the cursor. A line that is full grows if it can."""
        rows = self._line_rows()
        is_full = self.memory[self._address((self.right, rows[-1]))]
        if inserts and is_full and len(rows) < LONGEST_LINE:
            if rows.stop < self.rows:
                self._insert_row(rows.stop, starts_line=False)
            else:
                note_unemulated(self.memory.model.state, Unemulated.LINE_RESIZING)
        addresses = [self._address(cell) for cell in self._cells_from_cursor()]
        codes = [self.memory[address] for address in addresses]
        shifted = [0, *codes] if inserts else [*codes[1:], 0]
        for address, code in zip(addresses, shifted, strict=False):
            self.memory[address] = code
        if not inserts:
            self._note_emptied_row()

    def _note_emptied_row(self) -> None:
        *above, last = self._line_rows()
        if above and not any(self.memory.read(self._address((self.left, last)), self.width)):
            note_unemulated(self.memory.model.state, Unemulated.LINE_RESIZING)


_CONTROLS: dict[int, Callable[[Editor], None]] = {
    ESCAPE: Editor._escape,
    0x1C: lambda editor: editor._move(0, -1),
    0x1D: lambda editor: editor._move(0, 1),
    0x1E: lambda editor: editor._move(-1, 0),
    0x1F: lambda editor: editor._move(1, 0),
    CLEAR: Editor._clear,
    0x7E: Editor._backspace,
    0x7F: Editor._tab,
    EOL: Editor._next_row,
    0x9C: Editor._delete_line,
    0x9D: Editor._insert_line,
    0x9E: lambda editor: editor._set_tab(False),
    0x9F: lambda editor: editor._set_tab(True),
    0xFD: Editor._buzz,
    0xFE: lambda editor: editor._shift(inserts=False),
    0xFF: lambda editor: editor._shift(inserts=True),
}
