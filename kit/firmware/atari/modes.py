"""The sixteen GRAPHICS modes: their shapes, their places below RAMTOP and their display lists."""

from typing import NamedTuple

BLANK_LINES, LOAD_ADDRESS, JUMP_AND_WAIT = 0x70, 0x40, 0x41
TEXT_COLUMNS, TEXT_ROWS, WINDOW_ROWS = 40, 24, 4
WINDOW_SIZE = WINDOW_ROWS * TEXT_COLUMNS


class Mode(NamedTuple):
    antic: int
    columns: int
    rows: int
    bits: int  # of a pixel, or 8 for a character
    screen_depth: int  # how far below RAMTOP the screen starts
    list_depth: int  # and how far below it the display list ends
    gtia: int = 0  # the top two bits of GPRIOR

    @property
    def row_bytes(self) -> int:
        return self.columns * self.bits // 8

    @property
    def rows_above_window(self) -> int:
        return self.rows * (TEXT_ROWS - WINDOW_ROWS) // TEXT_ROWS


MODES = (
    Mode(0x2, 40, 24, 8, 960, 960),
    Mode(0x6, 20, 24, 8, 640, 640),
    Mode(0x7, 20, 12, 8, 400, 400),
    Mode(0x8, 40, 24, 2, 400, 400),
    Mode(0x9, 80, 48, 1, 640, 640),
    Mode(0xA, 80, 48, 2, 1120, 1120),
    Mode(0xB, 160, 96, 1, 2080, 2080),
    Mode(0xD, 160, 96, 2, 4000, 4096),
    Mode(0xF, 320, 192, 1, 7856, 7936),
    Mode(0xF, 80, 192, 4, 7856, 7936, gtia=0x40),
    Mode(0xF, 80, 192, 4, 7856, 7936, gtia=0x80),
    Mode(0xF, 80, 192, 4, 7856, 7936, gtia=0xC0),
    Mode(0x4, 40, 24, 8, 1120, 1120),
    Mode(0x5, 40, 12, 8, 640, 640),
    Mode(0xC, 160, 192, 1, 4000, 4096),
    Mode(0xE, 160, 192, 2, 7856, 7936),
)


def display_list(mode: Mode, top: int, has_window: bool) -> tuple[int, bytes]:
    """A mode's display list, as its address and its bytes, for RAM that ends at `top`."""
    code = bytearray([BLANK_LINES] * 3)
    for row in range(mode.rows_above_window if has_window else mode.rows):
        offset = row * mode.row_bytes - mode.screen_depth
        # ANTIC's address counter does not carry out of a block of 4 KiB.
        if row == 0 or offset == -0x1000:
            code += _with_address(LOAD_ADDRESS | mode.antic, top + offset)
        else:
            code.append(mode.antic)
    if has_window:
        code += _with_address(LOAD_ADDRESS | MODES[0].antic, top - WINDOW_SIZE)
        code += bytes([MODES[0].antic] * (WINDOW_ROWS - 1))
    start = top - mode.list_depth - len(code) - 3
    return start, bytes(code) + _with_address(JUMP_AND_WAIT, start)


def _with_address(instruction: int, address: int) -> bytes:
    return bytes([instruction]) + (address & 0xFFFF).to_bytes(2, "little")
