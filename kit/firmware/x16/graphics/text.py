"""The GRAPH_ calls for text, in the kit's own font made proportional, or in a GEOS font."""

import struct
from typing import NamedTuple

import numpy as np

from beamkit_emu.state import Bytes
from kit.firmware.memory import read_wrapping
from kit.firmware.petscii import COLOUR_CODES
from kit.firmware.x16 import glyphs
from kit.firmware.x16.graphics.canvas import Box, Canvas
from kit.firmware.x16.workspace import Calls, Workspace

UNDERLINE, BOLD, REVERSE, ITALIC, OUTLINE = 0x80, 0x40, 0x20, 0x10, 0x08
STYLES = {0x04: UNDERLINE, 0x06: BOLD, 0x0B: ITALIC, 0x0C: OUTLINE, 0x12: REVERSE}
LINE_FEED, RETURNS, PLAIN, SWAP_COLOURS = 0x0A, (0x0D, 0x8D), 0x92, 0x01
BACKSPACES, DOWN, UP, HOME, CLEAR, SPACE = (0x08, 0x14), 0x11, 0x91, 0x13, 0x93, 0x20
OWN_BASELINE, OWN_HEIGHT, SPACE_WIDTH = 6, 9, 3
GEOS_HEADER = struct.Struct("<BHBHH")  # baseline, row's bytes, height, where the edges and bits are
CHARACTER_CYCLES = 3000


class Glyph(NamedTuple):
    baseline: int
    shape: Bytes


def is_control(code: int) -> bool:
    return code & 0x7F < SPACE


def style_after(code: int, style: int) -> int:
    return 0 if code in (PLAIN, *RETURNS) else style | STYLES.get(code, 0)


def glyph_of(workspace: Workspace, code: int, style: int) -> Glyph:
    font = workspace.number("font")
    baseline, shape = _geos_glyph(workspace, font, code) if font else _own_glyph(code)
    if style & BOLD:
        shape = np.pad(shape, [(0, 0), (0, 1)]) | np.pad(shape, [(0, 0), (1, 0)])
    if style & OUTLINE:
        inner = np.pad(shape, 1)
        spread = inner | np.roll(inner, 1, 0) | np.roll(inner, -1, 0)
        baseline, shape = (
            baseline + 1,
            (spread | np.roll(spread, 1, 1) | np.roll(spread, -1, 1)) ^ inner,
        )
    return Glyph(baseline, shape)


def _own_glyph(code: int) -> Glyph:
    rows = glyphs.of(bytes([code]).decode("iso8859_15")).ljust(OWN_HEIGHT, b"\0")
    shape = np.unpackbits(np.frombuffer(rows, np.uint8)[:, None], axis=1)
    used = np.flatnonzero(shape.any(axis=0))
    return Glyph(
        OWN_BASELINE, shape[:, used[0] : used[-1] + 2] if len(used) else shape[:, :SPACE_WIDTH]
    )


def _geos_glyph(workspace: Workspace, font: int, code: int) -> Glyph:
    """A GEOS font has its characters side by side in one bitmap, with a table of their edges."""

    def read(offset: int, count: int) -> bytes:
        return read_wrapping(workspace.model, (font + offset) & 0xFFFF, count)

    baseline, row_size, height, edges, bits = GEOS_HEADER.unpack(read(0, GEOS_HEADER.size))
    left, right = struct.unpack("<HH", read(edges + 2 * ((code & 0x7F) - SPACE), 4))
    width = max(0, min(right - left, 255))
    rows = b"".join(
        read(bits + row * row_size + left // 8, width // 8 + 2) for row in range(height)
    )
    shape = np.unpackbits(np.frombuffer(rows, np.uint8).reshape(height, width // 8 + 2), axis=1)
    return Glyph(baseline, shape[:, left % 8 :][:, :width])


class Pen:
    """Draws text. `x` and `y` are the left end of the next character's baseline."""

    def __init__(self, workspace: Workspace, x: int, y: int) -> None:
        self.workspace, self.canvas, self.x, self.y = workspace, Canvas(workspace), x, y

    def glyph(self, code: int = SPACE) -> Glyph:
        return glyph_of(self.workspace, code, self.workspace["text_style"])

    def put(self, code: int) -> bool:
        """Draw a character. Return False if it does not fit before the window's right edge."""
        if is_control(code):
            self._control(code)
            return True
        canvas, style, (baseline, shape) = (
            self.canvas,
            self.workspace["text_style"],
            self.glyph(code),
        )
        box = Box(self.x, self.y - baseline, shape.shape[1], len(shape))
        self.x += box.width
        self.workspace["last_width"] = box.width
        if self.x > canvas.window.x + canvas.window.width:
            return False
        if style & REVERSE:
            canvas.paint(box.within(canvas.window), canvas.fill)
        if style & UNDERLINE:
            canvas.paint(Box(box.x, self.y + 1, box.width, 1).within(canvas.window), canvas.fill)
        for row in range(len(shape)):
            lean = (baseline - row) // 2 if style & ITALIC else 0
            canvas.stencil(
                box.x + lean, box.y + row, shape[row : row + 1], canvas.stroke, canvas.window
            )
        return True

    def _control(self, code: int) -> None:
        workspace, window, height = self.workspace, self.canvas.window, len(self.glyph().shape)
        workspace["text_style"] = style_after(code, workspace["text_style"])
        if code in COLOUR_CODES:
            workspace["stroke"] = COLOUR_CODES.index(code)
        elif code == SWAP_COLOURS:
            workspace["stroke"], workspace["fill"] = workspace["fill"], workspace["stroke"]
        elif code in BACKSPACES:
            self.x -= workspace["last_width"]
        elif code in (LINE_FEED, *RETURNS):
            self.x, self.y = window.x, self.y + height + 1
        elif code in (UP, DOWN):
            self.y += height + 1 if code == DOWN else -height
        elif code in (HOME, CLEAR):
            self.x, self.y = window.x, window.y + height
        if code == CLEAR:
            self.canvas.clear()


def set_font(workspace: Workspace) -> int:
    workspace.set_words("font", workspace.addresses(1))
    return 100


def measure(workspace: Workspace) -> int:
    cpu = workspace.cpu
    cpu.carry = int(is_control(cpu.a))
    if cpu.carry:
        cpu.x = cpu.y = style_after(cpu.a, cpu.x)
    else:
        baseline, shape = glyph_of(workspace, cpu.a, cpu.x)
        cpu.a, cpu.y, cpu.x = (each & 0xFF for each in (baseline, *shape.shape))
    return 200


def put_character(workspace: Workspace) -> int:
    pen = Pen(workspace, *workspace.arguments(2))
    workspace.cpu.carry = int(not pen.put(workspace.cpu.a))
    workspace.set_words("r0", [pen.x, pen.y])
    return CHARACTER_CYCLES


CALLS: Calls = {0xFF3B: set_font, 0xFF3E: measure, 0xFF41: put_character}
