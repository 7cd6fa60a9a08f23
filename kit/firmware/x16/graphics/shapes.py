"""The GRAPH_ calls for lines, rectangles, ovals and images."""

import numpy as np

from beamkit_emu.state import Bytes
from kit.firmware.memory import read_wrapping
from kit.firmware.x16.errors import unsupported
from kit.firmware.x16.graphics import canvas
from kit.firmware.x16.graphics.canvas import HEIGHT, WHOLE, WIDTH, Box, Canvas
from kit.firmware.x16.workspace import Calls, Workspace

SET_UP, FILLED, COPIED, PLOTTED = 600, 8, 24, 240  # cycles, the last three for each pixel


def initialise(workspace: Workspace) -> int:
    if workspace.number("r0"):
        raise unsupported("GRAPH_init with a program's own framebuffer driver")
    canvas.reset(workspace)
    return _cycles(WHOLE, FILLED)


def clear(workspace: Workspace) -> int:
    bitmap = Canvas(workspace)
    bitmap.clear()
    return _cycles(bitmap.window, FILLED)


def set_window(workspace: Workspace) -> int:
    Canvas(workspace).set_window(Box(*workspace.arguments(4)))
    return SET_UP


def set_colours(workspace: Workspace) -> int:
    workspace.array("stroke", 3)[:] = workspace.cpu.a, workspace.cpu.x, workspace.cpu.y
    return 0


def draw_line(workspace: Workspace) -> int:
    """Step along the line's longer axis, and take the nearest pixel on the other."""
    bitmap, ends = Canvas(workspace), np.reshape(workspace.arguments(4), (2, 2))
    longer = int(np.argmax(abs(ends[1] - ends[0])))
    start, end = ends[np.argsort(ends[:, longer])]
    length = int(end[longer] - start[longer])
    steps = np.arange(length + 1)[:, None]
    x, y = (
        start
        + np.sign(end - start) * ((2 * steps * abs(end - start) + length) // max(2 * length, 1))
    ).T
    is_shown = (x >= 0) & (x < WIDTH) & (y >= 0) & (y < HEIGHT)
    bitmap.plot(x[is_shown], y[is_shown])
    return SET_UP + length * (PLOTTED if (start != end).all() else FILLED)


def draw_rectangle(workspace: Workspace) -> int:
    bitmap, box = Canvas(workspace), Box(*workspace.arguments(4))
    x, y, width, height = box
    if width > 0 and height > 0:
        if workspace.cpu.carry:
            bitmap.paint(box, bitmap.fill)
        for top in y, y + height - 1:
            bitmap.paint(Box(x, top, width, 1), bitmap.stroke)
        for left in x, x + width - 1:
            bitmap.paint(Box(left, y, 1, height), bitmap.stroke)
    return _cycles(box, FILLED * workspace.cpu.carry) + 4 * SET_UP


def draw_oval(workspace: Workspace) -> int:
    bitmap, box = Canvas(workspace), Box(*workspace.arguments(4))
    seen = box.within(WHOLE)
    if seen.width and seen.height:
        rows, columns = np.ogrid[
            seen.y - 1 : seen.y + seen.height + 1, seen.x - 1 : seen.x + seen.width + 1
        ]
        across = (2 * (columns - box.x) + 1) / box.width - 1
        down = (2 * (rows - box.y) + 1) / box.height - 1
        inside = across**2 + down**2 <= 1
        core = inside[:-2, 1:-1] & inside[2:, 1:-1] & inside[1:-1, :-2] & inside[1:-1, 2:]
        bitmap.stencil(seen.x, seen.y, inside[1:-1, 1:-1] & ~core, bitmap.stroke)
        if workspace.cpu.carry:
            bitmap.stencil(seen.x, seen.y, core, bitmap.fill)
    return _cycles(box, FILLED * workspace.cpu.carry) + 2 * PLOTTED * (seen.width + seen.height)


def move_rectangle(workspace: Workspace) -> int:
    x, y, to_x, to_y, width, height = workspace.arguments(6)
    Canvas(workspace).move(box := Box(x, y, width, height), to_x, to_y)
    return _cycles(box, COPIED)


def draw_image(workspace: Workspace) -> int:
    x, y, address, width, height = workspace.arguments(5)
    Canvas(workspace).put(x, y, image_at(workspace, address, width, height))
    return _cycles(Box(x, y, width, height), COPIED)


def image_at(workspace: Workspace, address: int, width: int, height: int) -> Bytes:
    width = max(0, width)
    height = max(0, min(height, 0x10000 // max(width, 1)))
    data = read_wrapping(workspace.model, address & 0xFFFF, width * height)
    return np.frombuffer(data, np.uint8).reshape(height, width)


def _cycles(box: Box, each: int) -> int:
    seen = box.within(WHOLE)
    return SET_UP + each * seen.width * seen.height


CALLS: Calls = {
    0xFF20: initialise,
    0xFF23: clear,
    0xFF26: set_window,
    0xFF29: set_colours,
    0xFF2C: draw_line,
    0xFF2F: draw_rectangle,
    0xFF32: move_rectangle,
    0xFF35: draw_oval,
    0xFF38: draw_image,
}
