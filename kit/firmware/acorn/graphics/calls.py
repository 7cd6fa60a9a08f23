"""Serves the traps of `graphics.asm`."""

import numpy as np

from beamkit_emu.model.memory import Region
from kit.firmware.acorn.graphics import text
from kit.firmware.acorn.graphics.canvas import (
    CURSOR,
    LAST_COLOUR,
    LINES,
    OLD_PIXEL,
    ORIGIN,
    PIXEL,
    UNITS_PER_LINE,
    WINDOW,
    Canvas,
    Point,
)
from kit.firmware.acorn.graphics.plot import Plot
from kit.firmware.acorn.workspace import CALL_X, Workspace

GLYPH, QUEUE_END, VDU_CODE = 0xDE, 0x324, 0x330
OFF_SCREEN = 0xFF
CYCLES_PER_COUNT, LONGEST_COUNT = 32, 0xFEFF  # of the loop that spends the time


class GraphicsCalls:
    def __init__(self, workspace: Workspace, screen: Region, is_master: bool) -> None:
        self.workspace, self.is_master = workspace, is_master
        self.canvas = Canvas(workspace, screen)

    def serve(self, name: str) -> None:
        self.workspace.cpu.pc += 1
        getattr(self, name)()

    def _spend_time(self) -> None:
        count = min(self.canvas.cycles // CYCLES_PER_COUNT, LONGEST_COUNT)
        self.workspace.cpu.y, self.workspace.cpu.x = divmod(count, 256)
        self.workspace.go_to("spend_time")

    def trap_graphics_plot(self) -> None:
        """VDU 25. A shape that the system does not know goes to VDUV, with its code in A."""
        canvas, code = self.canvas, self.workspace.model.peek(QUEUE_END - 5)
        self.workspace.cpu.a = code
        point = canvas[QUEUE_END - 4]
        if canvas.has_pixels and Plot(canvas, self.is_master).perform(code, point):
            self._spend_time()

    def trap_graphics_clear(self) -> None:
        if self.canvas.has_pixels:
            text.clear(self.canvas)
            self._spend_time()

    def trap_graphics_window(self) -> None:
        canvas = self.canvas
        if canvas.has_pixels:
            low, high = (canvas.to_pixel(canvas[QUEUE_END - back]) for back in (8, 4))
            if 0 <= low.x <= high.x < canvas.width and 0 <= low.y <= high.y < LINES:
                canvas[WINDOW], canvas[WINDOW + 4] = low, high

    def trap_graphics_origin(self) -> None:
        canvas = self.canvas
        canvas[ORIGIN] = canvas[QUEUE_END - 4]
        if canvas.has_pixels:
            canvas.move_to_pixel(canvas[PIXEL])

    def trap_graphics_character(self) -> None:
        if self.canvas.has_pixels:
            text.draw(self.canvas, self.workspace.read(self.workspace.number_at(GLYPH), text.SIZE))
            self._spend_time()

    def trap_graphics_control(self) -> None:
        code = self.workspace.model.peek(VDU_CODE)
        parameters = self.workspace.read(QUEUE_END - 2, 2)
        if code == text.TAB and not self.is_master:
            self._spend_time()  # MOS 1.20 ignores it
        elif self.canvas.has_pixels and text.control(self.canvas, code, parameters):
            self._spend_time()

    def trap_graphics_read_point(self) -> None:
        """OSWORD 9."""
        canvas, block, colour = self.canvas, self.workspace.number_at(CALL_X), OFF_SCREEN
        if canvas.has_pixels and canvas.is_inside(*(pixel := canvas.to_pixel(canvas[block]))):
            byte = int(canvas.colours(np.array(pixel.x), np.array(pixel.y)))
            planes = range(canvas.peek(LAST_COLOUR).bit_length())
            colour = sum((byte >> plane * canvas.pixels_per_byte & 1) << plane for plane in planes)
        self.workspace.store(block + 4, bytes([colour]), "OSWORD's answer")

    def trap_graphics_read_cursors(self) -> None:
        """OSWORD 13."""
        canvas, block = self.canvas, self.workspace.number_at(CALL_X)
        across = canvas.units_per_pixel if canvas.has_pixels else 0
        self.workspace.store(block, bytes(8), "OSWORD's answer")
        for place, pixel in (block, canvas[OLD_PIXEL]), (block + 4, canvas[PIXEL]):
            x, y = pixel.x * across - canvas[ORIGIN].x, pixel.y * UNITS_PER_LINE - canvas[ORIGIN].y
            canvas[place] = Point(x, y)
        canvas[CURSOR] = canvas[block + 4]
