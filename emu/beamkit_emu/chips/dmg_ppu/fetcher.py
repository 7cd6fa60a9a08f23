"""What the original fetches, and how that becomes a grey. The Color wires its own to these pins."""

from beamkit_emu.arrays import byte_at, fill
from beamkit_emu.chips.dmg_ppu.state import (
    BACKGROUND_ON,
    BEHIND,
    HEIGHT,
    OBJECT_MARGIN,
    OBJECTS_ON,
    SECOND_PALETTE,
    WIDTH,
    Ppu,
    colours_of,
    map_entry,
    object_row,
    tile_row,
    where_opaque,
)
from beamkit_emu.chips.eight_pixels import choose, put, repeated, take, where_odd
from beamkit_emu.compiler import cold, hot, pin


@pin
def read_tile(ppu: Ppu, selector: int, row: int, column: int) -> None:
    ppu.pipeline.tile = map_entry(ppu, selector, row, column)


@pin
def read_plane(ppu: Ppu, row: int, plane: int) -> int:
    return byte_at(ppu.vram, tile_row(ppu, ppu.pipeline.tile, row) + plane)


@pin
def fill_queue(ppu: Ppu) -> None:
    pipe = ppu.pipeline
    pipe.queue_low, pipe.queue_high = pipe.low, pipe.high


@pin
def has_window_faults(ppu: Ppu) -> bool:
    """Whether a window that is turned off can add a pixel, and one at WX = 166 goes wrong."""
    return True


@pin
def fetches_objects(ppu: Ppu) -> bool:
    return ppu.lcdc & OBJECTS_ON != 0


@pin
def read_object_plane(ppu: Ppu, offset: int, plane: int) -> int:
    return byte_at(ppu.vram, object_row(ppu, offset) + plane)


@pin
def lay_object(ppu: Ppu, offset: int, low: int, high: int) -> None:
    lay_under_others(ppu, offset, low, high)


@cold
def lay_under_others(ppu: Ppu, offset: int, low: int, high: int) -> None:
    """An object shows only where those fetched before it are transparent."""
    x, attributes = byte_at(ppu.oam, offset + 1), byte_at(ppu.oam, offset + 3)
    if x < WIDTH + OBJECT_MARGIN:
        colours = colours_of(low, high, attributes)
        inks = colours | repeated(attributes & (SECOND_PALETTE | BEHIND))
        others = take(ppu.object_pixels, x)
        put(ppu.object_pixels, x, choose(where_opaque(others), others, inks), 8)


@pin
def tile_inks(ppu: Ppu, selector: int, row: int, column: int) -> int:
    address = tile_row(ppu, map_entry(ppu, selector, row, column), row)
    return colours_of(byte_at(ppu.vram, address), byte_at(ppu.vram, address + 1), 0)


@pin
def hides_layers(ppu: Ppu) -> bool:
    return not ppu.lcdc & BACKGROUND_ON


@pin
def queued_inks(ppu: Ppu, colours: int) -> int:
    """The inks for some colours of the tile in the queue."""
    return colours


@hot
def greys(inks: int, palette: int) -> int:
    low, high = where_odd(inks), where_odd(inks >> 1)
    upper = choose(low, repeated(palette >> 6), repeated(palette >> 4 & 3))
    return choose(high, upper, choose(low, repeated(palette >> 2 & 3), repeated(palette & 3)))


@pin
def show(ppu: Ppu, start: int, background: int, covering: int, count: int) -> None:
    """Draw up to eight pixels, from the inks of the layers and of the objects."""
    shades = greys(background, ppu.bgp)
    if covering:
        hidden = where_odd(covering >> 7) & where_opaque(background)
        first, second = greys(covering, ppu.obp[0]), greys(covering, ppu.obp[1])
        objects = choose(where_odd(covering >> 4), second, first)
        shades = choose(where_opaque(covering) & ~hidden, objects, shades)
    put(ppu.shades, start, shades, count)


@pin
def clear_frame(ppu: Ppu) -> None:
    start = ppu.drawing * WIDTH * HEIGHT
    fill(ppu.shades, start, start + WIDTH * HEIGHT, 0)
