"""The bitmap, with the window and the colours that drawing uses."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from beamkit_emu.chips.vera.registers import DISPLAY, LAYERS
from beamkit_emu.chips.vera.state import LAYER_0_ON, TILE_BASE, UNSCALED, X_SCALE, X_SCROLL_HIGH
from beamkit_emu.state import Bytes
from kit.firmware.x16.errors import unsupported
from kit.firmware.x16.video import Video
from kit.firmware.x16.workspace import Workspace

WIDTH, HEIGHT, BITMAP_CONFIG = 320, 240, 0x07
FIRST_COLOURS = 0, 10, 1  # black lines and a pink fill, on white
DRIVER_SIZE = 28  # the bytes of a framebuffer driver's vectors


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    def within(self, other: "Box") -> "Box":
        x, y = max(self.x, other.x), max(self.y, other.y)
        right = min(self.x + self.width, other.x + other.width)
        bottom = min(self.y + self.height, other.y + other.height)
        return Box(x, y, max(0, right - x), max(0, bottom - y))

    def part_of(self, pixels: Bytes, x: int = 0, y: int = 0) -> Bytes:
        """This box's part of `pixels`, whose top left corner is at `x`, `y`."""
        return pixels[self.y - y :][: self.height, self.x - x :][:, : self.width]


WHOLE = Box(0, 0, WIDTH, HEIGHT)


def show_bitmap(video: Video) -> None:
    video[LAYERS], video[LAYERS + TILE_BASE], video[LAYERS + X_SCROLL_HIGH] = BITMAP_CONFIG, 0, 0
    video[DISPLAY] |= LAYER_0_ON
    video.set_from(DISPLAY + X_SCALE, UNSCALED // 2, UNSCALED // 2)


def reset(workspace: Workspace) -> None:
    """As GRAPH_init does, with the KERNAL's own driver."""
    workspace.array("driver", DRIVER_SIZE)[:] = workspace.array("own_driver", DRIVER_SIZE)
    show_bitmap(Video(workspace.model))
    workspace.set_words("window", WHOLE)
    workspace.array("stroke", 3)[:] = FIRST_COLOURS
    workspace.set_words("font", [0])
    workspace["text_style"] = 0
    Canvas(workspace).clear()


class Canvas:
    def __init__(self, workspace: Workspace) -> None:
        if bytes(workspace.array("driver", DRIVER_SIZE)) != bytes(
            workspace.array("own_driver", DRIVER_SIZE)
        ):
            raise unsupported("drawing through a program's own framebuffer driver")
        self.workspace = workspace
        self.pixels = workspace.model.video.vram[: WIDTH * HEIGHT].reshape(HEIGHT, WIDTH)
        watches = np.asarray(workspace.model.state.vera.watches)
        self._watches = watches[: WIDTH * HEIGHT].reshape(HEIGHT, WIDTH)
        self.window = Box(*workspace.words("window", 4)).within(WHOLE)
        self.stroke, self.fill, self.background = workspace.array("stroke", 3).tolist()

    def set_window(self, box: Box) -> None:
        self.window = box.within(WHOLE) if any(box) else WHOLE
        self.workspace.set_words("window", self.window)

    def clear(self) -> None:
        self.paint(self.window, self.background)

    def paint(self, box: Box, colour: int) -> None:
        self._write(box.within(WHOLE), colour)

    def put(self, x: int, y: int, image: Bytes) -> None:
        box = Box(x, y, image.shape[1], image.shape[0]).within(WHOLE)
        self._write(box, box.part_of(image, x, y))

    def stencil(self, x: int, y: int, shape: Bytes, colour: int, limits: Box = WHOLE) -> None:
        box = Box(x, y, shape.shape[1], shape.shape[0]).within(limits)
        self._write(box, colour, box.part_of(shape, x, y) != 0)

    def plot(self, x: NDArray[Any], y: NDArray[Any]) -> None:
        self._write(WHOLE, self.stroke, (y, x))

    def _write(self, box: Box, colours: int | Bytes, places: Any = ...) -> None:
        box.part_of(self.pixels)[places] = colours
        box.part_of(self._watches)[places] = 0

    def move(self, source: Box, x: int, y: int) -> None:
        self.put(x, y, source.within(WHOLE).part_of(self.pixels).copy())
