"""Draws one line of a layer: text, tiles or a bitmap."""

from beamkit_emu.arrays import byte_at
from beamkit_emu.chips.eight_pixels import choose, mask_of, put, repeated
from beamkit_emu.chips.vera import strips
from beamkit_emu.chips.vera.state import (
    CONFIG,
    MAP_BASE,
    MARGIN,
    TILE_BASE,
    VRAM_SIZE,
    WIDTH,
    X_SCROLL,
    X_SCROLL_HIGH,
    Y_SCROLL,
    Layer,
    Vera,
    vram_at,
)
from beamkit_emu.compiler import cold, hot
from beamkit_emu.state import Bytes

BITMAP, ALL_COLOURS = 0x04, 0x08  # bits of CONFIG
FLIP_X, FLIP_Y = 0x04, 0x08  # bits of a map entry's second byte


@cold
def draw(vera: Vera, layer: Layer, line: int, width: int, out: Bytes, start: int) -> None:
    """Draw `width` pixels.

    Each depth is compiled into its own copy of the loops, with constant shifts.
    """
    depth = byte_at(layer.registers, CONFIG) & 3
    if depth == 0:
        draw_at_depth(vera, layer, 0, line, width, out, start + MARGIN)
    elif depth == 1:
        draw_at_depth(vera, layer, 1, line, width, out, start + MARGIN)
    elif depth == 2:
        draw_at_depth(vera, layer, 2, line, width, out, start + MARGIN)
    else:
        draw_at_depth(vera, layer, 3, line, width, out, start + MARGIN)
    for x in range(0, MARGIN, 8):  # so that the state is the same as when a line is copied
        put(out, start + x, 0, 8)
        put(out, start + MARGIN + WIDTH + x, 0, 8)


@hot
def draw_at_depth(
    vera: Vera, layer: Layer, depth: int, line: int, width: int, out: Bytes, start: int
) -> None:
    if byte_at(layer.registers, CONFIG) & BITMAP:
        draw_bitmap(vera, layer, depth, line, width, out, start)
    else:
        draw_tiles(vera, layer, depth, line, width, out, start)


@hot
def scroll(layer: Layer, place: int) -> int:
    return byte_at(layer.registers, place) | byte_at(layer.registers, place + 1) << 8


@hot
def draw_tiles(
    vera: Vera, layer: Layer, depth: int, line: int, width: int, out: Bytes, start: int
) -> None:
    """Sizes are kept as powers of two. A tile that is the same as the last is not looked up."""
    config, tiles = byte_at(layer.registers, CONFIG), byte_at(layer.registers, TILE_BASE)
    is_wide, height = tiles & 1, 3 + (tiles >> 1 & 1)
    columns, rows = 32 << (config >> 4 & 3), 32 << (config >> 6)
    left, y = scroll(layer, X_SCROLL), line + scroll(layer, Y_SCROLL)
    map_row = (byte_at(layer.registers, MAP_BASE) << 9) + 2 * columns * (y >> height & rows - 1)
    last_row, size = (1 << height) - 1 << is_wide, 3 + is_wide
    row, last_entry, first, second = y << is_wide & last_row, -1, 0, 0
    for column in range(left >> size, (left + width - 1 >> size) + 1):
        at = map_row + 2 * (column & columns - 1) & VRAM_SIZE - 1
        entry = byte_at(vera.vram, at) | byte_at(vera.vram, at + 1) << 8
        if entry != last_entry:
            last_entry, tile, attributes, place = entry, entry & 0xFF, entry >> 8, row
            if depth:
                tile = entry & 0x3FF
                place ^= last_row if attributes & FLIP_Y else 0
                place ^= is_wide if attributes & FLIP_X else 0
            address = ((tiles & 0xFC) << 9) + ((tile << height + is_wide | place) << depth)
            first = colours(vera, address, depth, config, attributes)
            if is_wide:
                second = colours(vera, address ^ 1 << depth, depth, config, attributes)
        put(out, start - left + (column << size), first, 8)
        if is_wide:
            put(out, start - left + (column << size) + 8, second, 8)


@hot
def draw_bitmap(
    vera: Vera, layer: Layer, depth: int, line: int, width: int, out: Bytes, start: int
) -> None:
    config, tiles = byte_at(layer.registers, CONFIG), byte_at(layer.registers, TILE_BASE)
    first = line * (80 if tiles & 1 else 40)
    # With one bit to a pixel, the palette offset does not apply.
    attributes = byte_at(layer.registers, X_SCROLL_HIGH) << 4 if depth else 1
    for strip in range((width + 7) // 8):
        address = ((tiles & 0xFC) << 9) + (first + strip << depth)
        put(out, start + 8 * strip, colours(vera, address, depth, config, attributes), 8)


@hot
def colours(vera: Vera, address: int, depth: int, config: int, attributes: int) -> int:
    if depth:
        offset = attributes & 0xF0 | (0x80 if config & ALL_COLOURS else 0)
        return strips.colours(vera, address, depth, offset, attributes & FLIP_X)
    ink, paper = (attributes, 0) if config & ALL_COLOURS else (attributes & 15, attributes >> 4)
    return choose(mask_of(vram_at(vera, address)), repeated(ink), repeated(paper))
