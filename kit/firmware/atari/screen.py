"""S: sets up a GRAPHICS mode, and reads, plots, draws and fills in it."""

from collections.abc import Iterator

from kit.firmware.atari import characters
from kit.firmware.atari.characters import CLEAR, EOL, INVERSE
from kit.firmware.atari.errors import BAD_MODE, NO_MEMORY, OUT_OF_RANGE, DeviceError
from kit.firmware.atari.modes import MODES, TEXT_ROWS, WINDOW_ROWS, WINDOW_SIZE, display_list
from kit.firmware.atari.workspace import Workspace
from kit.firmware.errors import unsupported

WITH_WINDOW, KEEP_MEMORY = 0x10, 0x20  # bits of ICAX1 in an OPEN
COLOURS = bytes([0x28, 0xCA, 0x94, 0x46, 0x00])
HUES_MODE, HUES_BRIGHTNESS = 11, 0x06
NORMAL_PLAYFIELD = 0x22
FONT_PAGE, SHOW_INVERSE = 0xE0, 0x02

# Offsets from ROWCRS, and from TXTROW, where the text window has the same variables.
_ROW, _COLUMN, _MODE, _MEMORY = 0, 1, 3, 4
_OLD_ROW, _OLD_COLUMN, _UNDER_CURSOR, _CURSOR = 6, 7, 9, 10

Point = tuple[int, int]  # the column and the row


def open_mode(memory: Workspace, number: int, flags: int) -> None:
    if number >= len(MODES):
        open_mode(memory, 0, 0)
        raise DeviceError(BAD_MODE)
    mode, top = MODES[number], memory["RAMTOP"] << 8
    has_window = bool(flags & WITH_WINDOW and number and not mode.gtia)
    start, code = display_list(mode, top, has_window)
    if start <= memory.word("APPMHI"):
        if number:
            open_mode(memory, 0, 0)
        raise DeviceError(NO_MEMORY)
    if memory["FINE"] and (has_window or not number):
        raise unsupported("fine scrolling of text (FINE)")
    memory.write(start, code)
    memory.set_word("SDLSTL", start)
    memory.set_word("MEMTOP", start - 1)
    _reset_settings(memory, number)
    memory["BOTSCR"] = WINDOW_ROWS if has_window else TEXT_ROWS
    screen, window = Screen(memory), Screen(memory, is_window=True)
    screen.reset(number, top - mode.screen_depth)
    window.reset(0, top - WINDOW_SIZE)
    if not flags & KEEP_MEMORY or not number:
        memory.write(top - mode.screen_depth, bytes(mode.screen_depth))
    screen.point_at_cursor()
    if has_window or not number:
        (window if has_window else screen).show_cursor()


def _reset_settings(memory: Workspace, number: int) -> None:
    memory.write("COLOR0", COLOURS)
    if number == HUES_MODE:
        memory["COLOR4"] = HUES_BRIGHTNESS
    memory["GPRIOR"] = memory["GPRIOR"] & 0x3F | MODES[number].gtia
    memory["SDMCTL"] = memory["SDMCTL"] & ~0x03 | NORMAL_PLAYFIELD
    memory["CHBAS"], memory["CHACT"] = FONT_PAGE, SHOW_INVERSE
    memory["CRSINH"] = memory["ESCFLG"] = memory["BUFCNT"] = 0
    memory.write("TABMAP", b"\x01" * 15)
    memory.write("LOGMAP", b"\xff" * 4)


class Screen:
    """The screen or the text window, as the workspace now describes it."""

    def __init__(self, memory: Workspace, is_window: bool = False) -> None:
        self.memory = memory
        self.base = memory.address("TXTROW" if is_window else "ROWCRS")
        self.mode = MODES[memory[self.base + _MODE] & 0x0F]
        self.start = memory.word(self.base + _MEMORY)
        self.rows = WINDOW_ROWS if is_window else self.mode.rows

    def reset(self, number: int, start: int) -> None:
        self.memory.write(self.base, bytes(_CURSOR + 2))
        self.memory[self.base + _MODE] = number
        self.memory.set_word(self.base + _MEMORY, start)
        self.mode, self.start = MODES[number], start
        self.position = (0 if number else self.memory["LMARGN"]), 0

    @property
    def position(self) -> Point:
        return self.memory.word(self.base + _COLUMN), self.memory[self.base + _ROW]

    @position.setter
    def position(self, point: Point) -> None:
        self.memory.set_word(self.base + _COLUMN, point[0])
        self.memory[self.base + _ROW] = point[1]

    def checked_position(self) -> Point:
        """The cursor's position. If it is off the screen, send it home and fail."""
        column, row = self.position
        if column >= self.mode.columns or row >= self.rows:
            self.position = (self.memory["LMARGN"] if self.mode is MODES[0] else 0), 0
            raise DeviceError(OUT_OF_RANGE)
        return column, row

    def address_of(self, point: Point) -> int:
        return self.start + point[1] * self.mode.row_bytes + point[0] * self.mode.bits // 8

    def point_at_cursor(self) -> None:
        address = self.address_of(self.position)
        self.memory.set_word("ADRESS", address)
        self.memory.set_word("OLDADR", address)

    def __getitem__(self, point: Point) -> int:
        value = self.code_at(point)
        return characters.character_of(value) if self.mode.bits == 8 else value

    def __setitem__(self, point: Point, value: int) -> None:
        self.set_code(point, characters.screen_code(value) if self.mode.bits == 8 else value)

    def code_at(self, point: Point) -> int:
        shift, mask = self.field(point[0])
        return self.memory[self.address_of(point)] >> shift & mask

    def set_code(self, point: Point, code: int) -> None:
        (shift, mask), address = self.field(point[0]), self.address_of(point)
        self.memory[address] = self.memory[address] & ~(mask << shift) | (code & mask) << shift

    def field(self, column: int) -> tuple[int, int]:
        bits = self.mode.bits
        return 8 - bits - column * bits % 8, (1 << bits) - 1

    def hide_cursor(self) -> None:
        if address := self.memory.word(self.base + _CURSOR):
            self.memory[address] = self.memory[self.base + _UNDER_CURSOR]

    def show_cursor(self) -> None:
        address = self.address_of(self.position)
        self.memory.set_word(self.base + _CURSOR, address)
        self.memory[self.base + _UNDER_CURSOR] = self.memory[address]
        if not self.memory["CRSINH"]:
            self.memory[address] ^= INVERSE

    def get(self) -> int:
        point = self.checked_position()
        self._step_from(point)
        return self[point]

    def put(self, value: int) -> None:
        """Outside GRAPHICS 0 nothing scrolls: the cursor goes off the bottom."""
        self.memory["ATACHR"] = value
        if value == CLEAR:
            self.memory.write(self.start, bytes(self.rows * self.mode.row_bytes))
            self.position = 0, 0
        elif value == EOL:
            self.position = 0, self.checked_position()[1] + 1
        else:
            point = self.checked_position()
            self[point] = value
            self.point_at_cursor()
            self._remember(point)
            self._step_from(point)

    def draw(self, fills: bool) -> None:
        """A line of ATACHR from the last point to the cursor, filling to its right with FILDAT."""
        point, value = self._last_point, self.memory["ATACHR"]
        for following in _line(point, self.position):
            if following[0] >= self.mode.columns or following[1] >= self.rows:
                self._remember(point)
                self.position = following
                self.checked_position()
            self[following], point = value, following
            if fills:
                self._fill_from(point)
        self._remember(point)

    @property
    def _last_point(self) -> Point:
        return self.memory.word(self.base + _OLD_COLUMN), self.memory[self.base + _OLD_ROW]

    def steps_to_cursor(self) -> int:
        return _steps(self._last_point, self.position)

    def _fill_from(self, point: Point) -> None:
        """Fill rightwards up to a pixel that is set, wrapping from the right edge to the left."""
        for distance in range(1, self.mode.columns):
            here = (point[0] + distance) % self.mode.columns, point[1]
            if self[here] != (ord(" ") if self.mode.bits == 8 else 0):
                break
            self[here] = self.memory["FILDAT"]

    def _remember(self, point: Point) -> None:
        self.memory.set_word(self.base + _OLD_COLUMN, point[0])
        self.memory[self.base + _OLD_ROW] = point[1]

    def _step_from(self, point: Point) -> None:
        column, row = point
        self.position = (column + 1, row) if column + 1 < self.mode.columns else (0, row + 1)


def _steps(start: Point, end: Point) -> int:
    return max(abs(end[0] - start[0]), abs(end[1] - start[1]))


def _line(start: Point, end: Point) -> Iterator[Point]:
    """Every point of a line but the first."""
    steps = _steps(start, end)

    def along(first: int, last: int, step: int) -> int:
        distance = (abs(last - first) * step + steps // 2) // steps
        return first + distance if last > first else first - distance

    for step in range(1, steps + 1):
        yield along(start[0], end[0], step), along(start[1], end[1], step)
