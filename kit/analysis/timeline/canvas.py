"""What the parts of a timeline's picture are drawn with."""

from collections import Counter
from itertools import cycle
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from beamkit_asm.source import printable
from kit.analysis.timeline.data import TimelineData

Colour = tuple[int, int, int]

PAPER, BLANKING, SHOWN, GRID = (22, 24, 29), (46, 50, 60), (74, 80, 94), (110, 116, 130)
INK, FAINT_INK = (235, 237, 240), (160, 166, 178)
HANDLER_COLOURS = (255, 176, 46), (70, 200, 255), (120, 225, 110), (255, 120, 200), (190, 160, 255)
MARK_COLOURS = (255, 70, 70), (255, 255, 255), (255, 240, 70), (60, 255, 210), (215, 110, 255)
OTHER_MARKS = 150, 150, 150
STALL_COLOURS = {
    "DMA": (0, 0, 0),
    "WSYNC": (40, 60, 170),
    "slow chip": (150, 40, 20),
    "halted": (20, 70, 70),
}


class ColourKey(NamedTuple):
    """The colour of each handler and register."""

    handlers: dict[str, Colour]
    registers: dict[str, Colour]

    @classmethod
    def of(cls, timeline: TimelineData) -> "ColourKey":
        """Registers that are written while the picture is drawn come first."""
        handlers = dict.fromkeys(span.name for span in timeline.handlers)
        shown = range(timeline.raster.top, timeline.raster.top + len(timeline.picture))
        weights: Counter[str] = Counter()
        for mark in timeline.writes:
            weights[mark.register] += 100 if mark.line in shown else 1
        registers = [name for name, _ in weights.most_common()]
        return cls(
            dict(zip(handlers, cycle(HANDLER_COLOURS), strict=False)),
            dict.fromkeys(registers, OTHER_MARKS)
            | dict(zip(registers, MARK_COLOURS, strict=False)),
        )


class Canvas:
    def __init__(self, width: int, height: int) -> None:
        self.image = Image.new("RGB", (width, height), PAPER)
        self.pen = ImageDraw.Draw(self.image, "RGBA")
        self.fonts = {size: ImageFont.load_default(size) for size in (12, 14, 18)}

    def box(
        self, x: float, y: float, width: float, height: float, colour: Colour, opacity: float = 1
    ) -> None:
        left, top = round(x), round(y)
        right, bottom = max(left, round(x + width) - 1), max(top, round(y + height) - 1)
        self.pen.rectangle((left, top, right, bottom), (*colour, round(255 * opacity)))

    def diamond(self, x: float, y: float, colour: Colour, radius: int = 4) -> None:
        corners = [(x - radius, y), (x, y - radius), (x + radius, y), (x, y + radius)]
        self.pen.polygon(corners, colour, (0, 0, 0))

    def text(
        self,
        x: float,
        y: float,
        words: str,
        colour: Colour = INK,
        size: int = 14,
        anchor: str = "lm",
    ) -> None:
        self.pen.text((x, y), printable(words), colour, self.fonts[size], anchor)
