"""VERA FX: the helpers that steer port 1, and the cache and multiplier behind the data ports."""

from beamkit_emu.arrays import item_at
from beamkit_emu.chips.vera import ports
from beamkit_emu.chips.vera.ports import BY_NIBBLES, DECREMENT, LOW_NIBBLE
from beamkit_emu.chips.vera.state import Axis, Fx, Port, Vera, set_vram, vram_at
from beamkit_emu.compiler import cold, hot

# Registers, counted on from the composer's eight, four to each DCSEL.
CTRL, TILE_BASE, MAP_BASE, MULT, INCREMENTS = range(8, 13)
POSITIONS, FRACTIONS, FILL_LOW, FILL_HIGH, CACHE, END = 16, 20, 22, 23, 24, 28
ACCUM_RESET, ACCUM = CACHE, CACHE + 1  # when they are read
VERSION = 0x02002F56  # "V", 47, 0 and 2, which is what the others read as

NORMAL, LINE, POLYGON, AFFINE = range(4)
HELPER, FOUR_BITS, HOP, CYCLING, CACHE_FILL, CACHE_WRITE, TRANSPARENT = 3, 4, 8, 16, 32, 64, 128
TWO_BITS, CLIP = 0x01, 0x02  # bits of TILE_BASE
TWO_BYTE_CYCLE, MULTIPLY, SUBTRACT, ACCUMULATE, RESET_ACCUMULATOR = 0x01, 0x10, 0x20, 0x40, 0x80
BY_4, BY_320 = 0x30, 0xE0  # the steps that hop

# A position has 11 bits of pixels, and 9 of a fraction.
FRACTION_BITS, HALF, WHOLE, POSITION_MASK = 9, 0x100, 0x200, 0xFFFFF
TIMES_32 = 0x8000


@hot
def reset(fx: Fx) -> None:
    fx.control = fx.tile_base = fx.map_base = fx.options = fx.hop_start = 0
    fx.cache = fx.cache_index = fx.accumulator = 0
    fx.is_poking = fx.has_new_position = False
    for index in range(2):
        axis = item_at(fx.axes, index)
        axis.position, axis.increment = HALF, 0


@hot
def with_bits(whole: int, mask: int, shift: int, bits: int) -> int:
    return whole & ~(mask << shift) | (bits & mask) << shift


@hot
def signed(value: int, bits: int) -> int:
    return (value & (1 << bits) - 1) - ((value >> bits - 1 & 1) << bits)


@cold
def peek(fx: Fx, place: int) -> int:
    if place == CTRL:
        return fx.control
    if place == FILL_LOW:
        return fill_summary(fx)
    return fill_length(fx) >> 3 << 1 if place == FILL_HIGH else VERSION >> 8 * (place & 3) & 0xFF


@hot
def after_read(fx: Fx, place: int) -> None:
    if place == ACCUM_RESET or place == ACCUM:
        fx.accumulator = output(fx) if place == ACCUM else 0


@cold
def write(vera: Vera, place: int, value: int) -> None:
    fx = vera.fx
    if place == CTRL:
        fx.control = value
    elif place == TILE_BASE:
        fx.tile_base = value
    elif place == MAP_BASE:
        fx.map_base = value
    elif place == MULT:
        fx.options, fx.cache_index = value, value >> 1 & 7
        if value & (ACCUMULATE | RESET_ACCUMULATOR):
            fx.accumulator = 0 if value & RESET_ACCUMULATOR else output(fx)
    elif place < POSITIONS:
        write_increment(fx, place - INCREMENTS, value)
    elif place < FRACTIONS:
        write_position(item_at(fx.axes, place >> 1 & 1), place & 1, value)
        fx.has_new_position = True
    elif place < FILL_LOW:
        axis = item_at(fx.axes, place & 1)
        axis.position = with_bits(axis.position, 0xFF, 1, value)
    elif CACHE <= place < END:
        fx.cache = with_bits(fx.cache, 0xFF, 8 * (place - CACHE), value)
    if fx.has_new_position and fx.control & HELPER >= POLYGON:
        point_port_1(vera)


@hot
def write_increment(fx: Fx, index: int, value: int) -> None:
    axis, helper = item_at(fx.axes, index >> 1), fx.control & HELPER
    axis.increment = with_bits(axis.increment, 0xFF, 8 * (index & 1), value)
    if index & 1 and (helper == LINE or helper == POLYGON):  # it starts in the middle of a pixel
        cleared = 2 * WHOLE - 1 if helper == LINE and index == 1 else WHOLE - 1
        axis.position = axis.position & ~cleared | HALF


@hot
def write_position(axis: Axis, is_high: int, value: int) -> None:
    if is_high:
        axis.position = with_bits(axis.position, 7, FRACTION_BITS + 8, value) & ~1 | value >> 7
    else:
        axis.position = with_bits(axis.position, 0xFF, FRACTION_BITS, value)


@hot
def low_address(fx: Fx, port: Port, value: int) -> int:
    """What a write to port 1's ADDR_L leaves there.

    For 2-bit polygons, it chooses one byte of four.
    """
    if fx.control & HOP:
        fx.hop_start = value & 3
    if not has_two_bit_polygons(fx):
        return value
    fx.is_poking = True
    return port.address & 0xFC | value & 3


@cold
def after_data_read(vera: Vera, index: int) -> None:
    fx, helper = vera.fx, vera.fx.control & HELPER
    if fx.control & CACHE_FILL:
        fill_cache(fx, item_at(vera.ports, index))
    elif fx.control & CYCLING and helper == POLYGON and index == 0:
        next_cache_byte(fx)
    if helper != POLYGON:
        step(vera, index)
    elif index == 0:
        move(fx)
        step(vera, 0)
    elif not fx.is_poking:
        move(fx)
        point_port_1(vera)


@cold
def write_data(vera: Vera, index: int, value: int) -> None:
    """Write through a data port, to VRAM below the registers of the sound, palette and sprites."""
    fx, port = vera.fx, item_at(vera.ports, index)
    cached = fx.cache >> 8 * (fx.cache_index >> 1) & 0xFF
    if fx.is_poking and fx.control & HELPER == POLYGON and index == 1:
        shift, fx.is_poking = 6 - 2 * (value >> 6), False
        set_vram(vera, port.address, with_bits(port.fetched, 3, shift, cached >> shift))
        return
    data = cached if fx.control & CYCLING else value
    if fx.control & CACHE_WRITE:
        write_cache(vera, port.address & ~3, data, value)
    else:
        nibble = 0x0F if port.mode & LOW_NIBBLE else 0xF0
        mask = (nibble if fx.control & FOUR_BITS else 0xFF) & opaque_bits(fx, data)
        blend(vera, port.address, data, mask)
    step(vera, index)


@hot
def write_cache(vera: Vera, start: int, cycled: int, kept_nibbles: int) -> None:
    """Write the cache's four bytes. With transparency, the mask that the CPU wrote is ignored."""
    fx = vera.fx
    word = cycled * 0x01010101 if fx.control & CYCLING else output(fx)
    for index in range(4):
        data, kept = word >> 8 * index & 0xFF, kept_nibbles >> 2 * index
        mask = (0 if kept & 1 else 0x0F) | (0 if kept & 2 else 0xF0)
        blend(
            vera, start + index, data, opaque_bits(fx, data) if fx.control & TRANSPARENT else mask
        )


@hot
def opaque_bits(fx: Fx, data: int) -> int:
    if not fx.control & TRANSPARENT:
        return 0xFF
    if fx.control & FOUR_BITS:
        return (0x0F if data & 0x0F else 0) | (0xF0 if data & 0xF0 else 0)
    return 0xFF if data else 0


@hot
def blend(vera: Vera, address: int, data: int, mask: int) -> None:
    set_vram(vera, address, vram_at(vera, address) & ~mask | data & mask)


@hot
def output(fx: Fx) -> int:
    if not fx.options & MULTIPLY:
        return fx.cache
    product = signed(fx.cache, 16) * signed(fx.cache >> 16, 16)
    return fx.accumulator + (-product if fx.options & SUBTRACT else product) & 0xFFFFFFFF


@hot
def fill_cache(fx: Fx, port: Port) -> None:
    """The index counts nibbles, from the high one of the low byte."""
    if fx.control & FOUR_BITS:
        nibble = port.fetched if port.mode & LOW_NIBBLE else port.fetched >> 4
        fx.cache = with_bits(fx.cache, 0x0F, 4 * (fx.cache_index ^ 1), nibble)
        fx.cache_index = fx.cache_index + 1 & 7
    else:
        fx.cache = with_bits(fx.cache, 0xFF, 8 * (fx.cache_index >> 1), port.fetched)
        next_cache_byte(fx)


@hot
def next_cache_byte(fx: Fx) -> None:
    fx.cache_index = fx.cache_index ^ 2 if fx.options & TWO_BYTE_CYCLE else fx.cache_index + 2 & 7


@cold
def step(vera: Vera, index: int) -> None:
    """A line goes on by port 1's step, and also by port 0's when its fraction overflows."""
    fx, port = vera.fx, item_at(vera.ports, index)
    helper = fx.control & HELPER if index else NORMAL
    if helper == LINE or helper == AFFINE:
        move(fx)
    if helper == AFFINE:
        point_port_1(vera)
        return
    size = distance(fx, port)
    if goes_by_nibbles(fx, port):
        port.mode ^= LOW_NIBBLE
    if index and fx.control & HOP and (port.mode & 0xF8 == BY_4 or port.mode & 0xF8 == BY_320):
        size = 1 if port.address & 3 == fx.hop_start else size - 1
    if helper == LINE and fx.axes[0].position & WHOLE:
        fx.axes[0].position &= ~WHOLE
        size += distance(fx, vera.ports[0])  # so a step of half a byte never changes the nibble
    ports.move_to(vera, port, port.address + size)


@hot
def goes_by_nibbles(fx: Fx, port: Port) -> bool:
    return fx.control & FOUR_BITS != 0 and port.mode & (0xF0 | BY_NIBBLES) == BY_NIBBLES


@hot
def distance(fx: Fx, port: Port) -> int:
    """The bytes that a port's next step moves it by."""
    if not goes_by_nibbles(fx, port):
        return ports.step_of(port)
    return (1 if port.mode & LOW_NIBBLE else 0) - (1 if port.mode & DECREMENT else 0)


@hot
def move(fx: Fx) -> None:
    for index in range(2):
        axis = item_at(fx.axes, index)
        change = signed(axis.increment, 15) * (32 if axis.increment & TIMES_32 else 1)
        axis.position = axis.position + change & POSITION_MASK


@cold
def point_port_1(vera: Vera) -> None:
    """Point port 1 at the start of a polygon's line, or at the map's pixel."""
    fx, port = vera.fx, vera.ports[1]
    x, y = fx.axes[0].position >> FRACTION_BITS, fx.axes[1].position >> FRACTION_BITS
    if fx.control & HELPER == POLYGON:
        start, pixel = vera.ports[0].address, signed(x, 11)
    else:
        start, pixel = fx.tile_base >> 2 << 11, tile_at(vera, x, y) << 6 | (y & 7) << 3 | x & 7
    halves = 1 if fx.control & FOUR_BITS else 0
    port.mode, fx.has_new_position = port.mode & ~LOW_NIBBLE | LOW_NIBBLE * (pixel & halves), False
    ports.move_to(vera, port, start + (pixel >> halves))


@hot
def tile_at(vera: Vera, x: int, y: int) -> int:
    fx = vera.fx
    size, column, row = 2 << 2 * (fx.map_base & 3), x >> 3, y >> 3
    if fx.tile_base & CLIP and (column >= size or row >= size):
        return 0
    return vram_at(vera, (fx.map_base >> 2 << 11) + (row & size - 1) * size + (column & size - 1))


@hot
def has_two_bit_polygons(fx: Fx) -> bool:
    is_set = fx.tile_base & TWO_BITS != 0
    return is_set and fx.control & (HELPER | FOUR_BITS) == POLYGON | FOUR_BITS


@hot
def fill_length(fx: Fx) -> int:
    return (fx.axes[1].position >> FRACTION_BITS) - (fx.axes[0].position >> FRACTION_BITS) & 0x3FF


@hot
def fill_summary(fx: Fx) -> int:
    """FX_POLY_FILL_L, for a jump table: where the line starts in its four bytes, and its length."""
    length, left, right = fill_length(fx), fx.axes[0].position, fx.axes[1].position
    x, short = left >> FRACTION_BITS, 7 if fx.control & FOUR_BITS else 15
    middle = (x & 3) << 5 | (length & short) << 1 | ((x & 4) << 2 if short == 7 else 0)
    middle = 0 if length >> 8 == 3 else middle  # which is a negative length
    if has_two_bit_polygons(fx):
        return (right & HALF) >> 1 | middle | (left & HALF) >> 8
    return middle | (0x80 if length > short else 0)
