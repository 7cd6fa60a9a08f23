"""VERA's layers, their tiles, its sprites and its palette."""

from typing import Any

import numpy as np

from beamkit_emu.chips.vera import state as places
from beamkit_emu.chips.vera.state import HEIGHT, PALETTE, UNSCALED, WIDTH
from beamkit_emu.state import Bytes
from kit.debugger.views import drawing
from kit.debugger.views.cells import Cell
from kit.debugger.views.chip import Box, Item, Row, Sheet, Table, View, with_remarks
from kit.debugger.views.drawing import Array
from kit.debugger.views.past import Past
from kit.debugger.views.readings import read_now
from kit.debugger.views.vera import memory
from kit.debugger.views.vera.memory import POSITIONS, SPRITE_COUNT, Layer, Sprite

CHARACTERS, TILES, TILE_COLUMNS = 256, 1024, 32
WHITE_ON_BLACK = 0x01
SWATCH = 16, 8


def layer(past: Past, number: int) -> Sheet:
    own = Layer(past.present.state, number)
    return _bitmap(past, own) if own.is_bitmap else _map(past, own)


def _bitmap(past: Past, layer: Layer) -> Sheet:
    state = past.present.state
    row_bytes, height = layer.bitmap_width * layer.bits // 8, max(1, _shown_size(state)[1])
    data = _bytes(state, layer.tile_base, row_bytes * height).reshape(height, row_bytes)
    indexes = layer.colours_of(drawing.unpacked(data, layer.bits), layer.bitmap_attributes)

    def describe(x: int, y: int) -> Item:
        index, cell = int(indexes[y, x]), layer.tile_base + y * row_bytes + x * layer.bits // 8
        cells = {"pixel": memory.vram(cell), **memory.colour_cells(index)}
        return Item(f"({x}, {y}): colour {index}", read_now(past, cells))

    note = f"{layer.mode} at ${layer.tile_base:05X}, {layer.bitmap_width} wide"
    return Sheet(_colours(state).take(indexes, axis=0), (1, 1), describe, _note(layer, note))


def _map(past: Past, layer: Layer) -> Sheet:
    state = past.present.state
    numbers, attributes = _entries(state, layer)
    # A map may have 65,536 entries, but few that differ.
    _, firsts, kinds = np.unique(numbers << 8 | attributes, return_index=True, return_inverse=True)
    own = attributes[firsts].astype(np.uint8)
    patterns = drawing.flipped(_patterns(state, layer)[numbers[firsts]], *layer.flips_of(own))
    drawn = _colours(state).take(layer.colours_of(patterns, own[:, None, None]), axis=0)

    def describe(column: int, row: int) -> Item:
        at, entry = layer.entry(column, row), row * layer.columns + column
        tile, second = int(numbers[entry]), int(attributes[entry])
        cells: dict[str, Cell] = {"map entry": memory.vram(at), "attributes": memory.vram(at + 1)}
        cells["tile's first byte"] = memory.vram(layer.tile_base + tile * layer.tile_bytes)
        text = layer.entry_text(column, row, tile & 0xFF, second)
        text = with_remarks(text[0].upper() + text[1:], layer.remarks(second))
        return Item(text, read_now(past, cells))

    picture = drawing.grid(drawn.take(kinds, axis=0), layer.columns)
    note = f"{layer.mode}, {layer.columns} by {layer.rows} at ${layer.map_base:05X}"
    note += f", scrolled to ({layer.left}, {layer.top})"
    shown = Box(layer.left % picture.shape[1], layer.top % len(picture), *_shown_size(state))
    return Sheet(picture, (layer.width, layer.height), describe, _note(layer, note), shown)


def tiles(past: Past, number: int) -> View:
    state = past.present.state
    layer = Layer(state, number)
    if layer.is_bitmap:
        return Table([], f"Layer {number} is a bitmap, and has no tiles.")
    patterns = _patterns(state, layer)
    attributes = np.full(len(patterns), WHITE_ON_BLACK * layer.is_text, np.uint8)
    if not layer.is_text:
        numbers, used = _entries(state, layer)
        attributes[numbers] = used
    indexes = drawing.grid(layer.colours_of(patterns, attributes[:, None, None]), TILE_COLUMNS)

    def describe(column: int, row: int) -> Item:
        tile = row * TILE_COLUMNS + column
        start = layer.tile_base + tile * layer.tile_bytes
        first, last = memory.vram(start), memory.vram(start + layer.tile_bytes - 1)
        text = f"{'Character' if layer.is_text else 'Tile'} ${tile:02X} at {first.name}"
        return Item(text, read_now(past, {"first byte": first, "last byte": last}))

    picture = _colours(state).take(indexes, axis=0)
    if layer.is_text:  # the palette's first two colours may be alike
        picture = np.dstack([255 * indexes] * 3).astype(np.uint8)
    note = f"{layer.mode}, each {layer.width} by {layer.height}, from ${layer.tile_base:05X}"
    return Sheet(picture, (layer.width, layer.height), describe, _note(layer, note))


def sprites(past: Past) -> Table:
    state = past.present.state
    colours = _colours(state)
    rows = [_sprite_row(past, Sprite.of(state, each), colours) for each in range(SPRITE_COUNT)]
    is_on = state.vera.display[places.VIDEO] & places.SPRITES_ON
    return Table(rows, "" if is_on else "DC_VIDEO has sprites turned off.")


def _sprite_row(past: Past, sprite: Sprite, colours: Bytes) -> Row:
    state, (across, down) = past.present.state, sprite.flips
    data = _bytes(state, sprite.address, sprite.width * sprite.height * sprite.bits // 8)
    pixels = drawing.unpacked(data.reshape(sprite.height, -1), sprite.bits)
    pixels = pixels[:: -1 if down else 1, :: -1 if across else 1]
    picture = drawing.cut_out(colours[memory.with_offset(pixels, sprite.offset)], pixels)
    values = {"Sprite": str(sprite.number), "X": str(sprite.x), "Y": str(sprite.y)}
    values |= {"Depth": str(sprite.depth or "off"), "Size": f"{sprite.width}x{sprite.height}"}
    values |= {"Data": f"${sprite.address:05X}", "Bpp": str(sprite.bits)}
    values |= {"Palette": str(sprite.offset >> 4), "Collides": f"{sprite.flags >> 4:04b}"}
    values |= {"Flags": with_remarks("", sprite.remarks)}
    box = _on_screen(state, sprite) if sprite.depth else None
    text = f"Sprite {sprite.number} at ({sprite.x}, {sprite.y})"
    cells = sprite.cells | {"image's first byte": memory.vram(sprite.address)}
    is_at_beam = box is not None and 0 <= state.line - box.y < box.height
    return Row(values, Item(text, read_now(past, cells), box), picture, bool(box), is_at_beam)


def _on_screen(state: Any, sprite: Sprite) -> Box | None:
    display, sides = state.vera.display, []
    for start, size, edge, scale, most in (
        (sprite.x, sprite.width, 4 * display[places.X_START], display[places.X_SCALE], WIDTH),
        (sprite.y, sprite.height, 2 * display[places.Y_START], display[places.Y_SCALE], HEIGHT),
    ):
        start -= POSITIONS if start + size > POSITIONS else 0
        if not scale or edge + start * UNSCALED // scale >= most:
            return None
        sides.append((edge + start * UNSCALED // scale, size * UNSCALED // scale))
    (x, width), (y, height) = sides
    return Box(x, y, width, height)


def palette(past: Past) -> Sheet:
    colours = _colours(past.present.state)

    def describe(column: int, row: int) -> Item:
        index = 16 * row + column
        text = "Colour {}: red {}, green {}, blue {}".format(index, *colours[index] >> 4)
        return Item(text, read_now(past, memory.colour_cells(index)))

    note = "Each row is a palette offset."
    return Sheet(drawing.swatches(colours, 16, SWATCH), SWATCH, describe, note)


def _note(layer: Layer, mode: str) -> str:
    return f"Layer {layer.number} {'has' if layer.is_on else 'is turned off. It has'} {mode}."


def _bytes(state: Any, start: int, length: int) -> Bytes:
    return np.asarray(state.vera.vram).take(np.arange(start, start + length), mode="wrap")


def _colours(state: Any) -> Bytes:
    return memory.rgb_of(*_bytes(state, PALETTE, 2 * 256).reshape(-1, 2).T)


def _patterns(state: Any, layer: Layer) -> Bytes:
    count = CHARACTERS if layer.is_text else TILES
    data = _bytes(state, layer.tile_base, count * layer.tile_bytes)
    return drawing.unpacked(data.reshape(count, layer.height, -1), layer.bits)


def _entries(state: Any, layer: Layer) -> tuple[Array, Array]:
    """The number of each tile of the map, and its attributes."""
    data = _bytes(state, layer.map_base, 2 * layer.columns * layer.rows)
    low, attributes = data.astype(int).reshape(-1, 2).T
    return layer.tile_of(low, attributes), attributes


def _shown_size(state: Any) -> tuple[int, int]:
    """The width and height that the screen shows, in a layer's pixels."""
    display = state.vera.display
    width = min(4 * display[places.X_STOP], WIDTH) - 4 * display[places.X_START]
    height = min(2 * display[places.Y_STOP], HEIGHT) - 2 * display[places.Y_START]
    scaled = width * display[places.X_SCALE], height * display[places.Y_SCALE]
    return max(0, min(scaled[0] // UNSCALED, WIDTH)), max(0, min(scaled[1] // UNSCALED, HEIGHT))
