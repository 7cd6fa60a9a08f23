"""The PPU's registers and memories, and the fetches that both ways of drawing share."""

from typing import Annotated, cast

import numpy as np

from beamkit_emu.arrays import byte_at, fill, item_at, set_item
from beamkit_emu.chips.eight_pixels import where_odd
from beamkit_emu.compiler import hot
from beamkit_emu.state import Bytes

WIDTH, HEIGHT = 160, 144
OBJECTS, OAM_SIZE = 40, 160
OBJECTS_PER_LINE = 10
OBJECT_MARGIN = 8  # an object's X is its column + 8
WINDOW_MARGIN = 7  # and WX is the window's + 7

# Bits of LCDC.
BACKGROUND_ON, OBJECTS_ON, TALL_OBJECTS, BACKGROUND_MAP = 0x01, 0x02, 0x04, 0x08
UNSIGNED_TILES, WINDOW_ON, WINDOW_MAP, LCD_ON = 0x10, 0x20, 0x40, 0x80

# Bits of an object's attributes.
SECOND_PALETTE, FLIP_X, FLIP_Y, BEHIND = 0x10, 0x20, 0x40, 0x80

_BITS = np.unpackbits(np.arange(256, dtype=np.uint8))
_AS_DRAWN = np.append(np.packbits(_BITS), np.packbits(_BITS, bitorder="little"))
_SPREAD = cast(list[int], np.unpackbits(_AS_DRAWN).view("<i8"))  # with a bit to a byte
# Finds which bit is set: each of the first 40 powers of two has a different remainder modulo 53.
_BIT_NUMBERS = np.zeros(53, np.uint8)
_BIT_NUMBERS[(1 << np.arange(OBJECTS)) % len(_BIT_NUMBERS)] = np.arange(OBJECTS)


class Pipeline:
    """The fetcher and the pixel queues, while a line is drawn a dot at a time."""

    active: bool
    clock: int
    x: int  # of the next pixel out; the first eight are off the left edge
    scrolled: int  # pixels dropped for the fine scroll, or -1 once that is done
    step: int
    tile: int
    low: int
    high: int
    queue_low: int
    queue_high: int
    queued: int
    in_window: bool
    window_start: int  # the column at which it last started in this line
    window_column: int
    next_object: int
    object_step: int
    object_low: int


class Ppu:
    lcdc: int
    stat: int  # only the bits that enable interrupts
    scy: int
    scx: int
    ly: int
    lyc: int
    bgp: int
    obp: Annotated[list[int], 2]
    wy: int
    wx: int
    # The sequence of modes.
    line: int
    line_start: int
    phase: int
    due: int  # when that phase begins
    mode: int
    locks: int
    locked_at: int  # the first clock of the present stretch in which VRAM is locked
    oam_locked_at: int
    compared: int  # what LYC is being compared with, or -1
    coincidence: bool
    sources: int  # the conditions that hold, as STAT's enable bits
    stat_line: bool
    requests: int  # interrupts raised since the machine last took them, as IF's bits
    requested_at: int
    frame_ended: bool
    frame_ended_at: int
    # Drawing.
    first_frame: bool  # since the LCD was turned on; it is not shown
    last_frame_was_shown: bool
    oam_busy: bool
    drawing_start: int
    drawing_end: int
    window_reached: bool  # WY has matched in this frame
    window_line: int
    object_count: int
    objects: Annotated[list[int], OBJECTS_PER_LINE]  # OAM offsets, from left to right
    pipeline: Pipeline
    # For each column + 8, an *ink*: a colour, with any palette and priority bits.
    layer_pixels: Annotated[Bytes, WIDTH + 2 * OBJECT_MARGIN]  # when a line is drawn whole
    object_pixels: Annotated[Bytes, WIDTH + 2 * OBJECT_MARGIN]
    oam: Annotated[Bytes, OAM_SIZE]
    vram: Annotated[Bytes, 0x2000]
    is_unseen: bool
    drawing: int  # which half of `shades`; the other is the last whole frame
    shades: Annotated[Bytes, 2 * WIDTH * HEIGHT]


@hot
def object_x(ppu: Ppu, index: int) -> int:
    return byte_at(ppu.oam, item_at(ppu.objects, index) + 1)


@hot
def objects_on_line(ppu: Ppu) -> int:
    """A bit for each object that is on this line.

    The loop has no branch, so it can be vectorised.
    """
    height = 16 if ppu.lcdc & TALL_OBJECTS else 8
    top, found = ppu.line + 16, 0
    for index in range(OBJECTS):
        found |= (top - byte_at(ppu.oam, 4 * index) & 0x1FF < height) << index
    return 0 if ppu.oam_busy else found


@hot
def select_objects(ppu: Ppu) -> None:
    """The first ten in OAM that are on this line, in the order in which they will be fetched."""
    found, count = objects_on_line(ppu), 0
    while found and count < OBJECTS_PER_LINE:
        offset, place = 4 * byte_at(_BIT_NUMBERS, (found & -found) % len(_BIT_NUMBERS)), count
        while place and object_x(ppu, place - 1) > byte_at(ppu.oam, offset + 1):
            set_item(ppu.objects, place, item_at(ppu.objects, place - 1))
            place -= 1
        set_item(ppu.objects, place, offset)
        found, count = found & found - 1, count + 1
    ppu.object_count = count


@hot
def map_address(ppu: Ppu, selector: int, row: int, column: int) -> int:
    base = 0x1C00 if ppu.lcdc & selector else 0x1800
    return base | (row & 0xF8) << 2 | column & 31


@hot
def map_entry(ppu: Ppu, selector: int, row: int, column: int) -> int:
    return byte_at(ppu.vram, map_address(ppu, selector, row, column))


@hot
def tile_row(ppu: Ppu, tile: int, row: int) -> int:
    """Where a background or window tile's row is in VRAM."""
    base = 0 if ppu.lcdc & UNSIGNED_TILES or tile >= 0x80 else 0x1000
    return base | tile << 4 | (row & 7) << 1


@hot
def object_row(ppu: Ppu, offset: int) -> int:
    mask = 15 if ppu.lcdc & TALL_OBJECTS else 7
    row = ppu.line + 16 - byte_at(ppu.oam, offset)
    if byte_at(ppu.oam, offset + 3) & FLIP_Y:
        row = ~row
    return (byte_at(ppu.oam, offset + 2) << 3 & ~mask | row & mask) << 1


@hot
def colour_at(low: int, high: int, bit: int) -> int:
    return (high >> bit & 1) << 1 | low >> bit & 1


@hot
def table_for(attributes: int) -> int:
    return (attributes & FLIP_X) * (256 // FLIP_X)


@hot
def as_drawn(plane: int, attributes: int) -> int:
    """A bit plane, reversed if the attributes flip it."""
    return byte_at(_AS_DRAWN, table_for(attributes) + plane)


@hot
def colours_of(low: int, high: int, attributes: int) -> int:
    """A tile row's eight colours, packed as in `eight_pixels`."""
    table = table_for(attributes)
    return item_at(_SPREAD, table + low) + 2 * item_at(_SPREAD, table + high)


@hot
def where_opaque(inks: int) -> int:
    return where_odd(inks | inks >> 1)


@hot
def clear(inks: Bytes) -> None:
    fill(inks, 0, WIDTH + 2 * OBJECT_MARGIN, 0)


@hot
def line_offset(ppu: Ppu) -> int:
    return (ppu.drawing * HEIGHT + ppu.line) * WIDTH
