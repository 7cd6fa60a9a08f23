"""GTIA's registers and shifters."""

from typing import Annotated

from beamkit_emu.compiler.vectors import LANES
from beamkit_emu.state import Bytes

COLOUR_CLOCKS = 228
LEFT, RIGHT = 0x22, 0xDE  # outside these, the beam is blanked and nothing collides
WIDTH, HEIGHT = 2 * (RIGHT - LEFT), 240
# Drawing goes by whole vectors. What is drawn past the end of a span is drawn again with the next,
# so a table of colour clocks has some room to spare, and a frame has a row.
ROOM = 0x100 + LANES
FRAME_SIZE = (HEIGHT + 1) * WIDTH
MISSILES, OBJECTS = 4, 8  # players come first

# The colour registers, in the order of their addresses. The players' come first.
PLAYFIELD_COLOURS, BACKGROUND, COLOURS = 4, 8, 9

# Bits of PRIOR.
FIFTH_PLAYER, MULTICOLOUR, SPECIAL_MODE = 0x10, 0x20, 0xC0
SHADES, NINE_COLOURS, HUES = 0x40, 0x80, 0xC0  # GRAPHICS 9, 10 and 11

# Bits of GRACTL.
TAKE_MISSILES, TAKE_PLAYERS, LATCH_TRIGGERS = 1, 2, 4


class Object:
    position: int
    size: int
    graphics: int  # from bit 7 down
    shifter: int
    phase: int  # colour clocks into the present bit


class Gtia:
    is_pal: bool
    prior: int
    vdelay: int
    gractl: int
    console_pulled: int  # a bit for each line that the chip itself holds low
    console_pressed: int
    triggers_pressed: int
    triggers_latched: int
    colours: Annotated[Bytes, COLOURS]
    objects: Annotated[list[Object], OBJECTS]
    high_resolution: bool
    row_start: int  # in `pixels`
    drawn: int
    shifted: int  # the objects run ahead, since a write to them takes longer to show
    objects_repeat: bool  # the last line's are this one's, if no register is written
    objects_left: int  # any that are present are between these
    objects_right: int
    recoloured: int  # a bit for each register that `colours_along` has an older value of
    is_unseen: bool
    drawing: int  # which frame
    present: Annotated[Bytes, ROOM]  # a bit for each object
    colours_along: Annotated[Bytes, COLOURS * ROOM]  # what each register held at each colour clock
    hits: Annotated[Bytes, OBJECTS * LANES]  # the layers that each object has met, in any lane
    pixels: Annotated[Bytes, 2 * FRAME_SIZE]
