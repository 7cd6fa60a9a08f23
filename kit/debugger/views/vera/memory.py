"""What VERA's registers and sprite attributes mean, and where its bytes are."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from beamkit_emu.chips.vera import layers, registers, sprites
from beamkit_emu.chips.vera import state as places
from beamkit_emu.chips.vera.state import PALETTE, SPRITES, VRAM_SIZE
from beamkit_emu.machines.x16.board import VERA
from beamkit_emu.state import Bytes
from kit.debugger.views.cells import Cell, ChipCell, RegisterCell

SPRITE_COUNT, SPRITE_BYTES, POSITIONS = 128, 8, 1024
_LAYER = "CONFIG MAPBASE TILEBASE HSCROLL_L HSCROLL_H VSCROLL_L VSCROLL_H".split()
_DISPLAY = "VIDEO HSCALE VSCALE BORDER HSTART HSTOP VSTART VSTOP".split()
_SPRITE = "address low, mode and address, X low, X high, Y low, Y high, depth and flips, size"


def vram(address: int) -> ChipCell:
    address = int(address) % VRAM_SIZE
    return _cell(f"VRAM ${address:05X}", address, lambda state: state.vera.vram[address], address)


def display(place: int) -> ChipCell:
    name, address = f"DC_{_DISPLAY[place]}", VERA + registers.DISPLAY + place % 4
    return _cell(name, address, lambda state: state.vera.display[place], VRAM_SIZE + place)


def _cell(name: str, address: int, held: Callable[[Any], int], watch: int) -> ChipCell:
    return ChipCell(name, address, held, lambda state: (state.vera.watches, watch), 1)


def layer_register(number: int, place: int) -> RegisterCell:
    address = VERA + registers.LAYERS + len(_LAYER) * number + place
    name = f"L{number}_{_LAYER[place]}"
    return RegisterCell(name, address, lambda state: state.vera.layers[number].registers[place])


def colour_cells(index: int) -> dict[str, Cell]:
    return {"green and blue": vram(PALETTE + 2 * index), "red": vram(PALETTE + 2 * index + 1)}


def rgb_of(low: Any, high: Any) -> Bytes:
    return 17 * np.stack([high & 15, low >> 4, low & 15], axis=-1).astype(np.uint8)


def with_offset(colours: Any, offset: Any) -> Any:
    """Apply a palette offset, which affects only colours 1 to 15."""
    return np.where((colours > 0) & (colours < 16), colours | offset, colours)


class Layer:
    def __init__(self, state: Any, number: int) -> None:
        own = list(state.vera.layers[number].registers)
        config, tiles = own[places.CONFIG], own[places.TILE_BASE]
        self.number, self.bits = number, 1 << (config & 3)
        self.is_on = bool(state.vera.display[places.VIDEO] & places.LAYER_0_ON << number)
        self.is_bitmap = bool(config & layers.BITMAP)
        self.is_text = self.bits == 1 and not self.is_bitmap
        self.has_all_colours = bool(config & layers.ALL_COLOURS)
        self.map_base, self.tile_base = own[places.MAP_BASE] << 9, (tiles & 0xFC) << 9
        self.columns, self.rows = 32 << (config >> 4 & 3), 32 << (config >> 6)
        self.width, self.height = 8 << (tiles & 1), 8 << (tiles >> 1 & 1)  # of a tile
        self.tile_bytes = self.width * self.height * self.bits // 8
        self.bitmap_width = 320 << (tiles & 1)
        self.bitmap_attributes = own[places.X_SCROLL_HIGH] << 4
        self.left, self.top = (
            own[place] | own[place + 1] << 8 for place in (places.X_SCROLL, places.Y_SCROLL)
        )

    @property
    def mode(self) -> str:
        if self.is_text:
            return f"text in {256 if self.has_all_colours else 16} colours"
        return f"{'a bitmap' if self.is_bitmap else 'tiles'} of {self.bits} bpp"

    def entry(self, column: int, row: int) -> int:
        return int(self.map_base + 2 * (row * self.columns + column))

    # These take numbers or arrays alike.

    def tile_of(self, low: Any, attributes: Any) -> Any:
        return low if self.is_text else low | (attributes & 3) << 8

    def flips_of(self, attributes: Any) -> tuple[Any, Any]:
        flips = attributes * (not self.is_text)
        return flips & layers.FLIP_X, flips & layers.FLIP_Y

    def colours_of(self, pixels: Any, attributes: Any) -> Any:
        if self.is_text and self.has_all_colours:
            return np.where(pixels, attributes, 0)
        if self.is_text:
            return np.where(pixels, attributes & 15, attributes >> 4)
        offset = attributes & 0xF0 | 0x80 * self.has_all_colours
        return pixels if self.bits == 1 else with_offset(pixels, offset)

    def entry_text(self, column: int, row: int, low: int, attributes: int) -> str:
        noun = "character" if self.is_text else "tile"
        return f"{noun} ${self.tile_of(low, attributes):02X} at column {column}, row {row}"

    def remarks(self, attributes: int) -> dict[str, object]:
        across, down = self.flips_of(attributes)
        offset = {f"palette offset {attributes >> 4}": attributes >> 4 and not self.is_text}
        return offset | {"flipped across": across, "flipped down": down}


@dataclass(frozen=True)
class Sprite:
    number: int
    address: int
    bits: int
    x: int
    y: int
    width: int
    height: int
    depth: int
    offset: int  # in the palette
    flags: int  # its seventh byte: the collision mask, depth and flips

    @classmethod
    def of(cls, state: Any, number: int) -> "Sprite":
        start = SPRITES + SPRITE_BYTES * number
        own: Sequence[int] = state.vera.vram[start : start + SPRITE_BYTES]
        first, x, y = (own[at] | own[at + 1] << 8 for at in (0, 2, 4))
        flags, shape = own[6:]
        size = 8 << (shape >> 4 & 3), 8 << (shape >> 6)
        data = (first & 0xFFF) << 5, 8 if first >> 15 else 4
        place, depth = (x % POSITIONS, y % POSITIONS), (flags & sprites.DEPTH) >> 2
        return cls(number, *data, *place, *size, depth, (shape & 15) << 4, flags)

    @property
    def flips(self) -> tuple[int, int]:
        return self.flags & sprites.FLIP_X, self.flags & sprites.FLIP_Y

    @property
    def remarks(self) -> dict[str, object]:
        return dict(zip(("flipped across", "flipped down"), self.flips, strict=True))

    @property
    def cells(self) -> dict[str, Cell]:
        start = SPRITES + SPRITE_BYTES * self.number
        return {role: vram(at) for at, role in enumerate(_SPRITE.split(", "), start)}
