"""Draws one line of the 128 sprites, and finds their collisions."""

from beamkit_emu.arrays import byte_at
from beamkit_emu.chips.eight_pixels import ONES, choose, mask_of, put, repeated, take, where_greater
from beamkit_emu.chips.vera import strips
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
    vera.sprites_end = vera.sprites_end or end_of_enabled(vera)
    searched = drawn = 0
    for sprite in range(SPRITES, vera.sprites_end, 8):
        searched += 1
        if not vram_at(vera, sprite + 6) & DEPTH:
            continue
        row = (line - word(vera, sprite + 4)) & 0x3FF
        if row < 8 << (vram_at(vera, sprite + 7) >> 6):
            searched = max(searched, drawn + 1) + 1
            drawn = draw_sprite(vera, sprite, row, out, searched + 1)
    video = byte_at(vera.display, VIDEO)
    if video & SPRITES_ON and drawn > time_beside_layers(video):
        vera.is_crowded, vera.is_unchanged = True, False  # so that the next says so too


@hot
def end_of_enabled(vera: Vera) -> int:
    end = VRAM_SIZE
    while end > SPRITES and not vram_at(vera, end - 2) & DEPTH:
        end -= 8
    return end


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
    is_deep, left = word(vera, sprite) >> 15, word(vera, sprite + 2)
    row, count = height - 1 - row if look & FLIP_Y else row, width // 8
    start, offset = (word(vera, sprite) & 0xFFF) << 5, shape << 4 & 0xF0
    for strip in range(count):
        place = row * count + (count - 1 - strip if look & FLIP_X else strip)
        if is_deep:
            pixels = strips.colours(vera, start + 8 * place, 3, offset, look & FLIP_X)
        else:
            pixels = strips.colours(vera, start + 4 * place, 2, offset, look & FLIP_X)
        pixels &= leftmost(pixels_in_time(time, is_deep))
        x = (left + 8 * strip + 7 & 0x3FF) - 7
        if pixels and x < WIDTH:
            on_screen = (
                pixels >> -8 * x & leftmost(8 + x) if x < 0 else pixels & leftmost(WIDTH - x)
            )
            lay(vera, out, max(x, 0), on_screen, look)
        time += 8 + (FETCH_TIME << is_deep)
    return time


@hot
def pixels_in_time(time: int, is_deep: int) -> int:
    """Of a strip. Each takes a clock, and at eight bits the fifth has a fetch of its own."""
    spare = TIME_FOR_A_LINE - FETCH_TIME - time
    return max(4, spare - FETCH_TIME) if is_deep and spare > 4 else spare


@hot
def leftmost(count: int) -> int:
    return mask_of(0xFF00 >> max(0, min(count, 8)) & 0xFF)


@hot
def lay(vera: Vera, out: Buffers, x: int, pixels: int, look: int) -> None:
    """A sprite that is hidden at a pixel collides there, but leaves no mask for later ones."""
    under, opaque = take(out.depths, x), strips.where_opaque(pixels)
    met = under & opaque
    for halving in range(3):
        met |= met >> (32 >> halving)
    vera.collisions |= met & look & 0xF0
    shows = opaque & where_greater(repeated(look & DEPTH), under & DEPTH * ONES)
    depths = under & ~strips.NIBBLES | repeated(look & 0xFC)
    put(out.sprites, x, choose(shows, pixels, take(out.sprites, x)), 8)
    put(out.depths, x, choose(shows, depths, under), 8)
