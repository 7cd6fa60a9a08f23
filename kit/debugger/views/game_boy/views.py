"""The PPU's tiles, maps, objects and palettes."""

from typing import Any

import numpy as np

from beamkit_emu.chips.cgb_ppu.state import INKS, OBJECT_INKS, PALETTE, SECOND_BANK, VRAM_BANK
from beamkit_emu.chips.dmg_ppu import state as bits
from beamkit_emu.chips.dmg_ppu.state import FLIP_X, FLIP_Y, HEIGHT, OBJECT_MARGIN, WIDTH
from beamkit_emu.machines.game_boy.board import OAM, VRAM
from kit.debugger.views import drawing
from kit.debugger.views.cells import Cell
from kit.debugger.views.chip import Box, Item, Row, Sheet, Table, with_remarks
from kit.debugger.views.drawing import Array
from kit.debugger.views.game_boy import memory
from kit.debugger.views.game_boy.memory import TILE_BYTES
from kit.debugger.views.past import Past
from kit.debugger.views.readings import read_now

MAPS = 0x9800, 0x9C00
MAP_SIDE, TILES, TILE_COLUMNS = 32, 384, 16
BANK_TILES = VRAM_BANK // TILE_BYTES  # here a tile's index is its place in VRAM, over its size
TOP_MARGIN = 16  # an object's Y is its line + 16
SWATCH = 24, 12


def tiles(past: Past) -> Sheet:
    state = past.present.state
    ppu, patterns = state.ppu, _patterns(state.ppu)
    inks = np.zeros(len(patterns), np.uint8)
    for base in MAPS:
        indexes, attributes = _entries(ppu, base)
        inks[indexes] = 4 * (attributes & PALETTE)
    for offset in range(0, bits.OAM_SIZE, 4):
        if _is_on_screen(_object_box(ppu, offset)):
            inks[_object_tiles(ppu, offset)] = memory.object_ink(ppu, ppu.oam[offset + 3])
    banks = (patterns + inks[:, None, None]).reshape(-1, BANK_TILES, 8, 8)[:, :TILES]
    picture = np.hstack([drawing.grid(bank, TILE_COLUMNS) for bank in banks])

    def describe(column: int, row: int) -> Item:
        bank, column = divmod(column, TILE_COLUMNS)
        index = bank * BANK_TILES + row * TILE_COLUMNS + column
        first = memory.vram(ppu, index * TILE_BYTES)
        last = memory.vram(ppu, (index + 1) * TILE_BYTES - 1)
        text = f"Tile ${index & 0xFF:02X} at {first.name}"
        text += f", shown in {memory.palette_name(ppu, int(inks[index]))}"
        return Item(text, read_now(past, {"first byte": first, "last byte": last}))

    note = "Each tile has the palette of an object or a map that uses it."
    note += " Bank 1 is on the right." if len(banks) > 1 else ""
    return Sheet(memory.colours(state)[picture], (8, 8), describe, note)


def tile_map(past: Past, base: int) -> Sheet:
    state = past.present.state
    ppu, (indexes, attributes) = state.ppu, _entries(state.ppu, base)
    patterns = drawing.flipped(_patterns(ppu)[indexes], attributes & FLIP_X, attributes & FLIP_Y)
    picture = drawing.grid(patterns + 4 * (attributes & PALETTE)[:, None, None], MAP_SIDE)

    def describe(column: int, row: int) -> Item:
        entry = row * MAP_SIDE + column
        index, own = int(indexes[entry]), int(attributes[entry])
        cells: dict[str, Cell] = {"tile number": memory.vram(ppu, base - VRAM + entry)}
        if memory.has_attributes(ppu):
            cells["attributes"] = memory.vram(ppu, VRAM_BANK + base - VRAM + entry)
        cells["tile's first byte"] = first = memory.vram(ppu, index * TILE_BYTES)
        text = f"Column {column}, row {row}: tile ${index & 0xFF:02X} at {first.name}"
        text += f", in {memory.palette_name(ppu, 4 * (own & PALETTE))}"
        remarks = memory.remarks(own) | {"over objects": own & bits.BEHIND}
        return Item(with_remarks(text, remarks), read_now(past, cells))

    return Sheet(memory.colours(state)[picture], (8, 8), describe, *_use_of(ppu, base))


def _use_of(ppu: Any, base: int) -> tuple[str, Box | None]:
    uses = {}
    if base == MAPS[bool(ppu.lcdc & bits.BACKGROUND_MAP)]:
        box = Box(ppu.scx, ppu.scy, WIDTH, HEIGHT)
        uses[f"The background, scrolled to ({ppu.scx}, {ppu.scy})."] = box
    left = ppu.wx - bits.WINDOW_MARGIN
    is_window_on = ppu.lcdc & bits.WINDOW_ON and left < WIDTH and ppu.wy < HEIGHT
    if is_window_on and base == MAPS[bool(ppu.lcdc & bits.WINDOW_MAP)]:
        uses[f"The window, at ({left}, {ppu.wy})."] = Box(0, 0, WIDTH - left, HEIGHT - ppu.wy)
    return " ".join(uses) or "LCDC does not show this map.", next(iter(uses.values()), None)


def objects(past: Past) -> Table:
    state = past.present.state
    ppu, patterns, colours = state.ppu, _patterns(state.ppu), memory.colours(state)
    rows = []
    for offset in range(0, bits.OAM_SIZE, 4):
        y, x, tile, attributes = ppu.oam[offset : offset + 4]
        ink, box = memory.object_ink(ppu, attributes), _object_box(ppu, offset)
        pixels = np.vstack([*patterns[_object_tiles(ppu, offset)]])
        pixels = pixels[:: -1 if attributes & FLIP_Y else 1, :: -1 if attributes & FLIP_X else 1]
        second_bank = {"bank 1": memory.has_attributes(ppu) and attributes & SECOND_BANK}
        values = {"Object": str(offset // 4), "Address": f"${OAM + offset:04X}"}
        values |= {"X": str(x), "Y": str(y), "Tile": f"${tile:02X}"}
        values |= {"Palette": memory.palette_name(ppu, ink)}
        values |= {"Flags": with_remarks("", second_bank | memory.object_remarks(attributes))}
        text = f"Object {offset // 4}: tile ${tile:02X}, at ({box.x}, {box.y}) on the screen"
        item = Item(text, read_now(past, memory.object_cells(offset)), box)
        picture = drawing.cut_out(colours[ink + pixels], pixels)
        is_shown = _is_on_screen(box)
        rows.append(
            Row(values, item, picture, is_shown, is_shown and 0 <= ppu.line - box.y < box.height)
        )
    return Table(rows, "" if ppu.lcdc & bits.OBJECTS_ON else "LCDC has objects turned off.")


def palettes(past: Past) -> Sheet:
    state = past.present.state
    ppu, colours = state.ppu, memory.colours(state)
    inks = np.r_[:4, OBJECT_INKS : OBJECT_INKS + 8].reshape(3, 4)
    note = "BGP, OBP0 and OBP1, from the top."
    if memory.has_attributes(ppu):
        inks = np.hstack([*np.arange(INKS).reshape(2, -1, 4)])
        note = "The background's eight are on the left, and the objects' on the right."

    def describe(column: int, row: int) -> Item:
        ink = stored = int(inks[row, column])
        text, cells = f"Colour {ink & 3} of {memory.palette_name(ppu, ink)}", dict[str, Cell]()
        if not memory.has_attributes(ppu):
            cells["palette"] = memory.grey_register(ink)
            stored = ink & ~3 | memory.grey_of(ink, cells["palette"].read(past.present))
            text += f": shade {stored & 3}"
        if memory.is_color(ppu):
            cells["colour"] = memory.colour_cell(stored)
            text += ": red {}, green {}, blue {}".format(*colours[ink] >> 3)
        return Item(text, read_now(past, cells))

    return Sheet(drawing.swatches(colours[inks], inks.shape[1], SWATCH), SWATCH, describe, note)


def _patterns(ppu: Any) -> Array:
    planes = np.unpackbits(np.asarray(ppu.vram).reshape(-1, 8, 2, 1), axis=3)
    return planes[:, :, 0] | planes[:, :, 1] << 1


def _entries(ppu: Any, base: int) -> tuple[Array, Array]:
    """The index of each tile of a map, and its attributes."""
    banks = np.asarray(ppu.vram).reshape(-1, VRAM_BANK)[:, base - VRAM :][:, : MAP_SIDE**2]
    attributes = banks[1] if memory.has_attributes(ppu) else np.zeros_like(banks[0])
    starts = np.array([bits.tile_row(ppu, tile, 0) for tile in range(256)])
    second_bank = np.where(attributes & SECOND_BANK, BANK_TILES, 0)
    return starts[banks[0]] // TILE_BYTES + second_bank, attributes


def _object_tiles(ppu: Any, offset: int) -> list[int]:
    tile, attributes = ppu.oam[offset + 2 : offset + 4]
    tile += BANK_TILES if memory.has_attributes(ppu) and attributes & SECOND_BANK else 0
    return [tile & ~1, tile | 1] if ppu.lcdc & bits.TALL_OBJECTS else [tile]


def _object_box(ppu: Any, offset: int) -> Box:
    height = 8 * len(_object_tiles(ppu, offset))
    return Box(ppu.oam[offset + 1] - OBJECT_MARGIN, ppu.oam[offset] - TOP_MARGIN, 8, height)


def _is_on_screen(box: Box) -> bool:
    return -box.width < box.x < WIDTH and -box.height < box.y < HEIGHT
