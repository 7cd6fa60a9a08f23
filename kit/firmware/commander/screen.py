"""The text screen: its modes, and what CHROUT does to it."""

from collections.abc import Mapping

from beamkit_emu.machines.x16.board import VERA
from beamkit_emu.machines.x16.model import CommanderX16
from kit.firmware.commander import characters

TEXT, CHARACTERS, MAP_ROWS = 0x1B000, 0x1F000, 64
CTRL, DISPLAY, LAYER_0, LAYER_1 = VERA + 0x05, VERA + 0x09, VERA + 0x0D, VERA + 0x14
BITMAP_MODE, BITMAP_SIZE = 0x80, 320 * 240
WHITE_ON_BLUE = 0x61
SPACE = 0x20

# For each mode: its columns and rows, and how many times it is magnified each way.
MODES = {
    0: (80, 60, 1, 1),
    1: (80, 30, 1, 2),
    2: (40, 60, 2, 1),
    3: (40, 30, 2, 2),
    4: (40, 15, 2, 4),
    5: (20, 30, 4, 2),
    6: (20, 15, 4, 4),
    7: (22, 23, 2, 2),
    8: (64, 50, 1, 1),
    9: (64, 25, 1, 2),
    10: (32, 50, 2, 1),
    11: (32, 25, 2, 2),
    BITMAP_MODE: (40, 30, 2, 2),
}
COLOUR_CODES = bytes.fromhex("90 05 1C 9F 9C 1E 1F 9E 81 95 96 97 98 99 9A 9B")
MOVES = {0x11: (0, 1), 0x91: (0, -1), 0x1D: (1, 0), 0x9D: (-1, 0)}
CHARACTER_SETS = {0x0E: characters.MIXED_CASE, 0x8E: characters.UPPER_CASE}
HOME, CLEAR, SWAP_COLOURS, DELETE, ISO_ON, ISO_OFF = 0x13, 0x93, 0x01, 0x14, 0x0F, 0x8F
REVERSE_ON, REVERSE_OFF, RETURNS = 0x12, 0x92, (0x0D, 0x8D)
WITHOUT_EFFECT = 0x00, 0x07, 0x08, 0x09, 0x0A


class Screen:
    """Its variables are in the KERNAL's RAM, under their labels."""

    def __init__(self, model: CommanderX16, labels: Mapping[str, int]) -> None:
        self.model = model
        self.labels = labels
        self.cells = model.vram[TEXT:CHARACTERS].reshape(MAP_ROWS, 128, 2)

    def __getitem__(self, name: str) -> int:
        return int(self.model.memory[self.labels[name]])

    def __setitem__(self, name: str, value: int) -> None:
        self.model.memory[self.labels[name]] = value

    def reset(self) -> None:
        self.choose_characters(characters.UPPER_CASE)
        self.set_mode(0)

    def choose_characters(self, which: int) -> None:
        self.model.write_vram(CHARACTERS, characters.glyphs(which))
        self["is_iso"] = which == characters.ISO

    def set_mode(self, mode: int) -> None:
        columns, rows, wide, tall = MODES[mode]
        self["mode"], self["columns"], self["rows"] = mode, columns, rows
        left, top = (160 - 2 * columns * wide) // 2, (240 - 4 * rows * tall) // 2
        has_bitmap = mode == BITMAP_MODE
        for address, values in [
            (CTRL, [2]),
            (DISPLAY, [left, 160 - left, top, 240 - top]),
            (CTRL, [0]),
            (DISPLAY, [0x31 if has_bitmap else 0x21, 128 // wide, 128 // tall]),
            (LAYER_0, [0x07, 0, 0, 0, 0, 0, 0] if has_bitmap else []),
            (LAYER_1, [0x60, TEXT >> 9, CHARACTERS >> 9, 0, 0, 0, 0]),
        ]:
            self.model.write_block(address, bytes(values))
        if has_bitmap:
            self.model.vram[:BITMAP_SIZE] = 1
        self["colour"] = 0x0E if has_bitmap else WHITE_ON_BLUE
        self.clear()

    def clear(self) -> None:
        self.cells[:] = SPACE, self["colour"]
        self["column"] = self["row"] = 0

    def print(self, code: int) -> bool:
        """False for a control code that is not known."""
        if code & 0x7F < SPACE:
            return self._control(code)
        shape = code if self["is_iso"] else characters.screen_code(code) | self["reversed"]
        self._put(shape)
        self._move(1, 0)
        return True

    def _control(self, code: int) -> bool:
        if code in COLOUR_CODES:
            self["colour"] = self["colour"] & 0xF0 | COLOUR_CODES.index(code)
        elif code in MOVES:
            self._move(*MOVES[code])
        elif code in RETURNS:
            self["column"] = self["reversed"] = 0
            self._move(0, 1)
        elif code in (REVERSE_ON, REVERSE_OFF):
            self["reversed"] = 0x80 * (code == REVERSE_ON)
        elif code == SWAP_COLOURS:
            self["colour"] = self["colour"] >> 4 | self["colour"] << 4 & 0xF0
        elif code == HOME:
            self["column"] = self["row"] = 0
        elif code == DELETE:
            self._move(-1, 0)
            self._put(SPACE)
        elif code in CHARACTER_SETS:
            self.choose_characters(characters.ISO if self["is_iso"] else CHARACTER_SETS[code])
        elif code in (ISO_ON, ISO_OFF):
            self.choose_characters(characters.ISO if code == ISO_ON else characters.UPPER_CASE)
            self.clear()
        elif code == CLEAR:
            self.clear()
        else:
            return code in WITHOUT_EFFECT
        return True

    def _put(self, shape: int) -> None:
        self.cells[self["row"] % MAP_ROWS, self["column"] % 128] = shape, self["colour"]

    def _move(self, right: int, down: int) -> None:
        columns, rows = max(1, self["columns"]), min(max(1, self["rows"]), MAP_ROWS)
        position = (self["row"] + down) * columns + self["column"] + right
        row, column = divmod(position if position >= 0 else self["column"], columns)
        if row >= rows:
            self.cells[: rows - 1] = self.cells[1:rows].copy()
            self.cells[rows - 1] = SPACE, self["colour"]
        self["row"], self["column"] = min(row, rows - 1), column
