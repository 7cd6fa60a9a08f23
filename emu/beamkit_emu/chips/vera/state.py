"""VERA's registers, memories and line buffers."""

from typing import Annotated

from beamkit_emu.arrays import byte_at, set_byte
from beamkit_emu.chips.vera.pcm import Pcm
from beamkit_emu.chips.vera.psg import REGISTERS, Psg
from beamkit_emu.compiler import hot
from beamkit_emu.state import Bytes, Uint16

WIDTH, HEIGHT, LINES = 640, 480, 525
LINE_CLOCKS = 256  # 800 pixels at 25 MHz, counted at the CPU's 8
VRAM_SIZE = 0x20000
SOUND, PALETTE, SPRITES = REGISTERS, 0x1FA00, 0x1FC00
MARGIN = 16  # of a line buffer, for the parts of tiles that are off either edge
BUFFER = WIDTH + 2 * MARGIN
BANDS, BAND_LINES = 32, 32  # of all the lines that a sprite can be on
UNSCALED = 128

VSYNC, LINE, COLLISION, AUDIO_LOW = 1, 2, 4, 8  # bits of IEN and ISR
OUTPUT_MODE, LAYER_0_ON, LAYER_1_ON, SPRITES_ON = 0x03, 0x10, 0x20, 0x40  # bits of DC_VIDEO
PROGRESSIVE = 0x08  # another, which VGA output ignores

# Places in `Vera.display`, the registers that DCSEL 0 and 1 select.
VIDEO, X_SCALE, Y_SCALE, BORDER, X_START, X_STOP, Y_START, Y_STOP = range(8)
# Places among a layer's registers.
CONFIG, MAP_BASE, TILE_BASE, X_SCROLL, X_SCROLL_HIGH, Y_SCROLL, Y_SCROLL_HIGH = range(7)


class Port:
    address: int
    mode: int  # the top seven bits of ADDR_H
    fetched: int  # a read gives what was there when the address last changed


class Axis:
    position: int
    increment: int  # as its two registers were written


class Fx:
    control: int
    tile_base: int
    map_base: int
    options: int  # FX_MULT
    axes: Annotated[list[Axis], 2]
    has_new_position: bool  # a position has been written, and no helper has yet acted on it
    is_poking: bool  # the next write to port 1 is of two bits
    hop_start: int
    cache: int
    cache_index: int
    accumulator: int


class Layer:
    """A layer's registers."""

    registers: Annotated[Bytes, 7]


class Buffers:
    """One line, before it is scaled."""

    layers: Annotated[Bytes, 2 * BUFFER]
    line: int  # the layers' line that it holds
    is_partial: bool  # the layers have been drawn only as far as they show
    sprites: Annotated[Bytes, WIDTH + 8]
    depths: Annotated[Bytes, WIDTH + 8]  # of the sprite at each pixel, under its collision mask


class Detail:
    """Whether a frame has pairs of pixels that differ.

    Most programs double theirs, across and down.
    """

    is_fine_across: bool
    is_fine_down: bool


class Vera:
    ports: Annotated[list[Port], 2]
    fx: Fx
    control: int
    enabled: int
    flags: int
    repeated: int  # flags that were raised again before they had been cleared
    irq_line: int
    display: Annotated[Bytes, 8]
    layers: Annotated[list[Layer], 2]
    psg: Psg
    pcm: Pcm
    field: int
    line: int
    line_start: int
    composed: int  # pixels of this line so far
    source_x: int  # in 128ths of a pixel
    source_y: int
    has_started: bool  # on the active lines of this frame
    collisions: int  # so far in this frame
    is_crowded: bool  # a line's sprites have taken all of its time, or nearly
    frame_ended: bool
    shown: int  # which of the buffers; the other is being drawn
    buffers: Annotated[list[Buffers], 2]
    redrawn: Annotated[Bytes, BUFFER]  # a layer, to compare with the one that was drawn
    is_drawing: bool  # whether a line is being drawn, which it is not in a border or the blank
    layer_changed_at: int  # the last clock at which a layer changed while being drawn, or went off
    layers_on: int  # for the last line that was drawn
    # These four are forgotten as a run ends.
    can_copy_row: bool  # the last row came from `mixed`, and no colour or register has changed
    is_unchanged: bool  # nothing that a line is drawn from has been written since the last one
    sprites_end: int  # no sprite is enabled from this address on. 0 if that is not known.
    most_sprite_time: int  # the most that sprites could take in a line. 0 if that is not known.
    band_times: Annotated[list[int], BANDS]  # for working that out
    mixed: Annotated[Bytes, WIDTH + 1]
    colours: Annotated[list[Uint16], 256]  # $RGB
    vram: Annotated[Bytes, VRAM_SIZE]
    # A flag for each byte of VRAM, and then of `display`. A debugger sets one, and a write clears
    # it.
    watches: Annotated[Bytes, VRAM_SIZE + 8]
    is_unseen: bool
    details: Annotated[list[Detail], 2]
    drawing: int  # which half of `pixels`; the other is the last whole frame
    pixels: Annotated[list[Uint16], 2 * WIDTH * HEIGHT]


@hot
def vram_at(vera: Vera, address: int) -> int:
    return byte_at(vera.vram, address & VRAM_SIZE - 1)


@hot
def set_vram(vera: Vera, address: int, value: int) -> None:
    set_byte(vera.vram, address, value)
    set_byte(vera.watches, address, 0)


@hot
def beam_x(vera: Vera, now: int) -> int:
    return (now - vera.line_start) * 25 // 8


@hot
def is_active(vera: Vera, line: int) -> bool:
    return 2 * byte_at(vera.display, Y_START) <= line < 2 * byte_at(vera.display, Y_STOP)
