"""What the Color fetches, and how that becomes a colour. These go to `dmg_ppu.fetcher`'s pins."""

from beamkit_emu.arrays import byte_at, item_at, set_item
from beamkit_emu.chips.cgb_ppu.state import (
    INKS,
    OBJECT_INKS,
    PALETTE,
    SECOND_BANK,
    VRAM_BANK,
    WHITE,
    ColorPpu,
)
from beamkit_emu.chips.dmg_ppu.state import (
    BACKGROUND_ON,
    BEHIND,
    FLIP_Y,
    HEIGHT,
    OBJECT_MARGIN,
    UNSIGNED_TILES,
    WIDTH,
    as_drawn,
    colours_of,
    map_address,
    object_row,
    tile_row,
    where_opaque,
)
from beamkit_emu.chips.eight_pixels import choose, put, repeated, take, where_greater, where_odd
from beamkit_emu.compiler import cold, hot


@hot
def bank_of(attributes: int) -> int:
    return (attributes & SECOND_BANK) * (VRAM_BANK // SECOND_BANK)


@hot
def first_ink(attributes: int) -> int:
    return (attributes & PALETTE) << 2 | attributes & BEHIND


@hot
def planes_address(ppu: ColorPpu, tile: int, attributes: int, row: int) -> int:
    return bank_of(attributes) + tile_row(ppu, tile, ~row if attributes & FLIP_Y else row)


def read_tile(ppu: ColorPpu, selector: int, row: int, column: int) -> None:
    address = map_address(ppu, selector, row, column)
    ppu.pipeline.tile = byte_at(ppu.vram, address)
    ppu.attributes = byte_at(ppu.vram, VRAM_BANK + address)


def read_plane(ppu: ColorPpu, row: int, plane: int) -> int:
    """A read on the dot that UNSIGNED_TILES changes finds something else, as Matt Currie showed."""
    tile = ppu.pipeline.tile
    address = planes_address(ppu, tile, ppu.attributes, row) + plane
    if ppu.pipeline.clock != ppu.tiles_switched_at:
        return byte_at(ppu.vram, address)
    if ppu.lcdc & UNSIGNED_TILES:
        return ppu.stale_plane
    ppu.stale_plane = byte_at(ppu.vram, address & ~0x1000)
    return tile if tile < 0x80 else ppu.stale_plane


def fill_queue(ppu: ColorPpu) -> None:
    pipe, attributes = ppu.pipeline, ppu.attributes
    pipe.queue_low = as_drawn(pipe.low, attributes)
    pipe.queue_high = as_drawn(pipe.high, attributes)
    ppu.queue_attributes = attributes


def has_window_faults(ppu: ColorPpu) -> bool:
    return False


def fetches_objects(ppu: ColorPpu) -> bool:
    """The Color fetches objects even while they are turned off."""
    return True


@hot
def object_attributes(ppu: ColorPpu, offset: int) -> int:
    attributes = byte_at(ppu.oam, offset + 3)
    return attributes & 0xF0 | attributes >> 4 & 1 if ppu.is_compatible else attributes


@hot
def read_object_plane(ppu: ColorPpu, offset: int, plane: int) -> int:
    address = bank_of(object_attributes(ppu, offset)) + object_row(ppu, offset)
    return byte_at(ppu.vram, address + plane)


@cold
def lay_object(ppu: ColorPpu, offset: int, low: int, high: int) -> None:
    """Add an object's pixels to the line.

    The first in OAM is in front, or for an original cartridge the first to be fetched.
    """
    x, attributes = byte_at(ppu.oam, offset + 1), object_attributes(ppu, offset)
    ppu.stale_plane, rank = high, repeated(0 if ppu.is_compatible else offset >> 2)
    if x < WIDTH + OBJECT_MARGIN:
        colours = colours_of(low, high, attributes)
        others, owners = take(ppu.object_pixels, x), take(ppu.object_owners, x)
        shows = where_opaque(colours) & (~where_opaque(others) | where_greater(owners, rank))
        inks = colours | repeated(OBJECT_INKS | first_ink(attributes))
        put(ppu.object_pixels, x, choose(shows, inks, others), 8)
        put(ppu.object_owners, x, choose(shows, rank, owners), 8)


def hides_layers(ppu: ColorPpu) -> bool:
    """For a Color's own cartridge, LCDC's bit only puts every object in front."""
    return ppu.is_compatible and not ppu.lcdc & BACKGROUND_ON


def tile_inks(ppu: ColorPpu, selector: int, row: int, column: int) -> int:
    entry = map_address(ppu, selector, row, column)
    attributes = byte_at(ppu.vram, VRAM_BANK + entry)
    address = planes_address(ppu, byte_at(ppu.vram, entry), attributes, row)
    low, high = byte_at(ppu.vram, address), byte_at(ppu.vram, address + 1)
    return colours_of(low, high, attributes) | repeated(first_ink(attributes))


def queued_inks(ppu: ColorPpu, colours: int) -> int:
    return colours | repeated(first_ink(ppu.queue_attributes))


@hot
def front_inks(ppu: ColorPpu, background: int, covering: int) -> int:
    behind = where_odd((background | covering) >> 7) & where_opaque(background)
    hidden = behind if ppu.lcdc & BACKGROUND_ON else 0
    return choose(where_opaque(covering) & ~hidden, covering, background)


@hot
def colour_of(ppu: ColorPpu, ink: int) -> int:
    return item_at(ppu.inks, ink & INKS - 1)


def show(ppu: ColorPpu, start: int, background: int, covering: int, count: int) -> None:
    inks = front_inks(ppu, background, covering) if covering else background
    for pixel in range(count):
        set_item(ppu.shades, start + pixel, colour_of(ppu, inks >> 8 * pixel))


def clear_frame(ppu: ColorPpu) -> None:
    start = ppu.drawing * WIDTH * HEIGHT
    for at in range(start, start + WIDTH * HEIGHT):
        set_item(ppu.shades, at, WHITE)
