"""Draws one line of the 128 sprites, and finds their collisions."""

from beamkit_emu.arrays import byte_at, set_byte
from beamkit_emu.chips.vera.state import (
    LAYER_0_ON,
    LAYER_1_ON,
    SPRITES,
    SPRITES_ON,
    VIDEO,
    VRAM_SIZE,
    WIDTH,
    Buffers,
    Vera,
    offset_colour,
    vram_at,
)
from beamkit_emu.compiler import cold, hot

FLIP_X, FLIP_Y, DEPTH = 0x01, 0x02, 0x0C
TIME_FOR_A_LINE = 798  # of VERA's clocks
FETCH_TIME = 2  # for each 32 bits, when the layers leave the memory free
LOST_TO_A_LAYER = 60  # a little over the most that a simulation of the Verilog lost in a line


@cold
def draw(vera: Vera, line: int, out: Buffers) -> None:
    """The search for the next sprite, a clock for each, goes on while one is drawn."""
    searched = drawn = 0
    for sprite in range(SPRITES, VRAM_SIZE, 8):
        searched += 1
        if not vram_at(vera, sprite + 6) & DEPTH:
            continue
        row = (line - word(vera, sprite + 4)) & 0x3FF
        if row < 8 << (vram_at(vera, sprite + 7) >> 6):
            searched = max(searched, drawn + 1) + 1
            drawn = draw_sprite(vera, sprite, row, out, searched + 1)
    video = byte_at(vera.display, VIDEO)
    vera.is_crowded |= video & SPRITES_ON != 0 and drawn > time_beside_layers(video)


@hot
def time_beside_layers(video: int) -> int:
    """How much of a line's time sprites are sure of, since each fetch may wait for the layers'."""
    layers = (video & LAYER_0_ON > 0) + (video & LAYER_1_ON > 0)
    return TIME_FOR_A_LINE - LOST_TO_A_LAYER * layers


@hot
def word(vera: Vera, address: int) -> int:
    return vram_at(vera, address) | vram_at(vera, address + 1) << 8


@hot
def draw_sprite(vera: Vera, sprite: int, row: int, out: Buffers, time: int) -> int:
    """Gives the time at which it is done."""
    look, shape = vram_at(vera, sprite + 6), vram_at(vera, sprite + 7)
    width, height = 8 << (shape >> 4 & 3), 8 << (shape >> 6)
    bits, left = 8 if word(vera, sprite) >> 15 else 4, word(vera, sprite + 2)
    row = height - 1 - row if look & FLIP_Y else row
    start = ((word(vera, sprite) & 0xFFF) << 8) + row * width * bits  # in bits
    for pixel in range(width):
        time += 1 + (FETCH_TIME if pixel * bits & 31 == 0 else 0)
        at = start + bits * (width - 1 - pixel if look & FLIP_X else pixel)
        colour = vram_at(vera, at >> 3) >> 8 - bits - (at & 7) & (1 << bits) - 1
        x = (left + pixel) & 0x3FF
        if colour and x < WIDTH and time <= TIME_FOR_A_LINE:
            put_pixel(vera, out, x, offset_colour(colour, shape << 4 & 0xF0), look)
    return time


@hot
def put_pixel(vera: Vera, out: Buffers, x: int, colour: int, look: int) -> None:
    """A sprite that is hidden at a pixel collides there, but leaves no mask for later ones."""
    under = byte_at(out.depths, x)
    vera.collisions |= under & look & 0xF0
    if look & DEPTH > under & DEPTH:
        set_byte(out.sprites, x, colour)
        set_byte(out.depths, x, under & 0xF0 | look & 0xFC)
