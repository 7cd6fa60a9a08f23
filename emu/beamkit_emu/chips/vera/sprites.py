"""Draws one line of the 128 sprites, and finds their collisions."""

from beamkit_emu.arrays import byte_at, item_at, set_item
from beamkit_emu.chips.eight_pixels import ONES, choose, mask_of, put, repeated, take, where_greater
from beamkit_emu.chips.vera import strips
from beamkit_emu.chips.vera.state import (
    BAND_LINES,
    BANDS,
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
HAND_OVER = 3  # clocks from the end of one sprite to the start of the next, at the least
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
    if is_too_long(vera, drawn):
        vera.is_crowded, vera.is_unchanged = True, False  # so that the next says so too


@hot
def end_of_enabled(vera: Vera) -> int:
    end = VRAM_SIZE
    while end > SPRITES and not vram_at(vera, end - 2) & DEPTH:
        end -= 8
    return end


@hot
def is_too_long(vera: Vera, time: int) -> bool:
    """Sprites are not sure of all a line's time, since each fetch may wait for the layers'."""
    video = byte_at(vera.display, VIDEO)
    layers = (video & LAYER_0_ON > 0) + (video & LAYER_1_ON > 0)
    return video & SPRITES_ON != 0 and time > TIME_FOR_A_LINE - LOST_TO_A_LAYER * layers


@hot
def may_be_crowded(vera: Vera) -> bool:
    """Whether any line could have more sprites than there is time for, while nothing is written."""
    vera.most_sprite_time = vera.most_sprite_time or most_time(vera)
    return is_too_long(vera, vera.most_sprite_time)


@cold
def most_time(vera: Vera) -> int:
    """An upper bound on the sprites' time in a line.

    It is as if all the sprites that touch a band of lines were on one, and found after a whole
    search.
    """
    for sprite in range(SPRITES, end_of_enabled(vera), 8):
        if vram_at(vera, sprite + 6) & DEPTH:
            top, shape = word(vera, sprite + 4), vram_at(vera, sprite + 7)
            time = HAND_OVER + (strip_time(word(vera, sprite) >> 15) << (shape >> 4 & 3))
            for band in range(top // BAND_LINES, (top + (8 << (shape >> 6)) - 1) // BAND_LINES + 1):
                set_item(
                    vera.band_times, band % BANDS, item_at(vera.band_times, band % BANDS) + time
                )
    most = 0
    for band in range(BANDS):
        most = max(most, item_at(vera.band_times, band))
        set_item(vera.band_times, band, 0)
    return (VRAM_SIZE - SPRITES) // 8 + most


@hot
def strip_time(is_deep: int) -> int:
    return 8 + (FETCH_TIME << is_deep)


@hot
def word(vera: Vera, address: int) -> int:
    return vram_at(vera, address) | vram_at(vera, address + 1) << 8


@hot
def draw_sprite(vera: Vera, sprite: int, row: int, out: Buffers, time: int) -> int:
    """Draw one row of a sprite, from a time in the line. Gives the time at which it is done."""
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
        time += strip_time(is_deep)
    return time


@hot
def pixels_in_time(time: int, is_deep: int) -> int:
    """How many of a strip's pixels there is time for.

    Each takes a clock, and at eight bits the fifth needs a fetch of its own.
    """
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
