"""Draws one line of a layer: text, tiles or a bitmap."""

from beamkit_emu.arrays import byte_at, set_byte
from beamkit_emu.chips.eight_pixels import choose, mask_of, put, repeated
from beamkit_emu.chips.vera.state import (
    CONFIG,
    MAP_BASE,
    MARGIN,
    TILE_BASE,
    WIDTH,
    X_SCROLL,
    X_SCROLL_HIGH,
    Y_SCROLL,
    Layer,
    Vera,
    offset_colour,
    vram_at,
)
from beamkit_emu.compiler import cold, hot
from beamkit_emu.state import Bytes

BITMAP, ALL_COLOURS = 0x04, 0x08  # bits of CONFIG
FLIP_X, FLIP_Y = 0x04, 0x08  # bits of a map entry's second byte


@cold
def draw(vera: Vera, layer: Layer, line: int, out: Bytes, start: int) -> None:
    config = byte_at(layer.registers, CONFIG)
    if config & BITMAP:
        draw_bitmap(vera, layer, line, out, start + MARGIN)
    else:
        draw_tiles(vera, layer, line, out, start + MARGIN)


@hot
def scroll(layer: Layer, place: int) -> int:
    return byte_at(layer.registers, place) | byte_at(layer.registers, place + 1) << 8


@hot
def draw_tiles(vera: Vera, layer: Layer, line: int, out: Bytes, start: int) -> None:
    """Sizes are kept as powers of two. The line is drawn in strips of eight pixels."""
    config, tiles = byte_at(layer.registers, CONFIG), byte_at(layer.registers, TILE_BASE)
    depth, width, height = config & 3, 3 + (tiles & 1), 3 + (tiles >> 1 & 1)
    columns, rows = 32 << (config >> 4 & 3), 32 << (config >> 6)
    left, y = scroll(layer, X_SCROLL), line + scroll(layer, Y_SCROLL)
    map_row = (byte_at(layer.registers, MAP_BASE) << 9) + 2 * columns * (y >> height & rows - 1)
    for x in range(left & ~7, left + WIDTH, 8):
        entry = map_row + 2 * (x >> width & columns - 1)
        tile, attributes = vram_at(vera, entry), vram_at(vera, entry + 1)
        flips = attributes if depth else 0
        tile |= (flips & 3) << 8
        row = (~y if flips & FLIP_Y else y) & (1 << height) - 1
        strip = ((~x if flips & FLIP_X else x) & (1 << width) - 1) >> 3
        address = ((tiles & 0xFC) << 9) + ((((tile << height | row) << width - 3) + strip) << depth)
        if depth:
            draw_strip(vera, address, config, attributes, out, start + x - left)
        elif config & ALL_COLOURS:
            draw_text(vram_at(vera, address), attributes, 0, out, start + x - left)
        else:
            draw_text(
                vram_at(vera, address), attributes & 15, attributes >> 4, out, start + x - left
            )


@hot
def draw_bitmap(vera: Vera, layer: Layer, line: int, out: Bytes, start: int) -> None:
    config, tiles = byte_at(layer.registers, CONFIG), byte_at(layer.registers, TILE_BASE)
    depth, strips = config & 3, 80 if tiles & 1 else 40
    attributes = byte_at(layer.registers, X_SCROLL_HIGH) << 4
    for strip in range(WIDTH // 8):
        address = ((tiles & 0xFC) << 9) + (line * strips + strip << depth)
        if depth:
            draw_strip(vera, address, config, attributes, out, start + 8 * strip)
        else:  # the palette offset does not apply
            draw_text(vram_at(vera, address), 1, 0, out, start + 8 * strip)


@hot
def draw_text(bits: int, ink: int, paper: int, out: Bytes, start: int) -> None:
    put(out, start, choose(mask_of(bits), repeated(ink), repeated(paper)), 8)


@hot
def draw_strip(
    vera: Vera, address: int, config: int, attributes: int, out: Bytes, start: int
) -> None:
    """Each depth gets a copy of the loop, with its shifts as constants."""
    offset = attributes & 0xF0 | (0x80 if config & ALL_COLOURS else 0)
    mirror = 7 if attributes & FLIP_X else 0
    if config & 3 == 1:
        unpack(vera, address, 2, offset, mirror, out, start)
    elif config & 3 == 2:
        unpack(vera, address, 4, offset, mirror, out, start)
    else:
        unpack(vera, address, 8, offset, mirror, out, start)


@hot
def unpack(
    vera: Vera, address: int, bits: int, offset: int, mirror: int, out: Bytes, start: int
) -> None:
    packed = 0
    for index in range(bits):
        packed = packed << 8 | vram_at(vera, address + index)
    for pixel in range(8):
        colour = packed >> bits * (7 - pixel ^ mirror) & (1 << bits) - 1
        set_byte(out, start + pixel, offset_colour(colour, offset))
