"""From ANTIC's signal and the objects to pixels.

A write to a colour register is only noted in `colours_along`, which has each register's value for
every colour clock. So a line is drawn in one span, unless PRIOR is written or a collision is read.
"""

from beamkit_emu.arrays import byte_at, fill, set_byte
from beamkit_emu.chips.gtia import layers, objects
from beamkit_emu.chips.gtia.layers import PLAYERS, PLAYFIELD
from beamkit_emu.chips.gtia.state import (
    BACKGROUND,
    COLOURS,
    FRAME_SIZE,
    HEIGHT,
    HUES,
    LEFT,
    NINE_COLOURS,
    PLAYFIELD_COLOURS,
    RIGHT,
    ROOM,
    SHADES,
    SPECIAL_MODE,
    WIDTH,
    Gtia,
)
from beamkit_emu.compiler import cold, hot
from beamkit_emu.compiler.vectors import LANES, Vector, load, store_pairs, where
from beamkit_emu.state import Bytes

HUE, LUMINANCE = 0xF0, 0x0F
NOT_SHOWN = -1


@hot
def start_line(gtia: Gtia, row: int, high_resolution: bool) -> None:
    """A special mode ends high resolution, and only the horizontal blank can bring it back."""
    gtia.row_start = gtia.drawing * FRAME_SIZE + row * WIDTH if 0 <= row < HEIGHT else NOT_SHOWN
    gtia.high_resolution, gtia.drawn, gtia.shifted = high_resolution, LEFT, 0
    if gtia.recoloured and not gtia.is_unseen:
        forget_old_colours(gtia)


@hot
def end_frame(gtia: Gtia) -> None:
    """Swap the frames.

    What was drawn past the last row is cleared, so that snapshots are repeatable.
    """
    end = gtia.drawing * FRAME_SIZE + HEIGHT * WIDTH
    fill(gtia.pixels, end, end + 2 * LANES, 0)
    gtia.drawing ^= 1


@cold
def forget_old_colours(gtia: Gtia) -> None:
    """Fill the whole line with each register's present value."""
    for register in range(COLOURS):
        if gtia.recoloured >> register & 1:
            start = register * ROOM
            fill(gtia.colours_along, start, start + ROOM, byte_at(gtia.colours, register))
    gtia.recoloured = 0


@hot
def set_colour(gtia: Gtia, register: int, colour: int, position: int) -> None:
    if colour != byte_at(gtia.colours, register):
        set_byte(gtia.colours, register, colour)
        gtia.recoloured |= 1 << register
        if position < RIGHT and not gtia.is_unseen:
            fill(gtia.colours_along, register * ROOM + position, (register + 1) * ROOM, colour)


@hot
def skip_up_to(gtia: Gtia, position: int) -> None:
    """In the vertical blank the objects still shift, but nothing is drawn and nothing collides."""
    objects.shift_up_to(gtia, position)
    gtia.drawn = max(gtia.drawn, min(position, RIGHT))


@hot
def draw_up_to(gtia: Gtia, signal: Bytes, position: int) -> None:
    start = gtia.drawn
    skip_up_to(gtia, position)
    if gtia.drawn == start:
        return
    if gtia.prior & SPECIAL_MODE:
        gtia.high_resolution = False
    if not gtia.is_unseen and gtia.row_start != NOT_SHOWN:
        paint(gtia, signal, start)
    left, right = max(start, gtia.objects_left), min(gtia.drawn, gtia.objects_right)
    if left < right:
        layers.collide(gtia, signal, left, right)


@cold
def paint(gtia: Gtia, signal: Bytes, position: int) -> None:
    mode, row = gtia.prior & SPECIAL_MODE, gtia.row_start - 2 * LEFT
    while position < gtia.drawn:
        left = right = winning_colours(gtia, signal, position)
        if mode == SHADES or mode == HUES:
            left = right = with_four_bits(gtia, signal, position, left)
        elif gtia.high_resolution:  # a lit pixel takes COLPF1's luminance
            lit = left & HUE | colours_at(gtia, PLAYFIELD_COLOURS + 1, position) & LUMINANCE
            codes = load(signal, position)
            left, right = where(codes & 2, lit, left), where(codes & 1, lit, right)
        store_pairs(gtia.pixels, row + 2 * position, left, right)
        position += LANES


@hot
def colours_at(gtia: Gtia, register: int, position: int) -> Vector:
    return load(gtia.colours_along, register * ROOM + position)


@hot
def winning_colours(gtia: Gtia, signal: Bytes, position: int) -> Vector:
    """The players' colours and priority matter only where objects are, and for nine colours."""
    playfield, prior = layers.of_playfield(gtia, signal, position), gtia.prior
    has_objects = gtia.objects_left - LANES < position < gtia.objects_right
    if not has_objects and prior & SPECIAL_MODE != NINE_COLOURS:
        return mix(gtia, position, playfield, playfield & PLAYFIELD)
    every = playfield | layers.of_objects(load(gtia.present, position), prior)
    return mix(gtia, position, every, layers.shown_among(every, prior))


@hot
def mix(gtia: Gtia, position: int, every: Vector, shown: Vector) -> Vector:
    colours = where(every, 0, colours_at(gtia, BACKGROUND, position))
    for register in range(BACKGROUND):
        colours |= where(shown & 1 << register, colours_at(gtia, register, position), 0)
    return colours


@hot
def with_four_bits(gtia: Gtia, signal: Bytes, position: int, colours: Vector) -> Vector:
    """Colour a mode of 16 shades or hues, where a pixel tints everything except the players."""
    first, second = layers.halves(signal, position)
    value = (first & 3) << 2 | second & 3
    changed = colours | value
    if gtia.prior & SPECIAL_MODE == HUES:
        changed = where(value, colours | value << 4, colours & HUE)
    players = layers.of_objects(load(gtia.present, position), gtia.prior) & PLAYERS
    return where(players, colours, changed)
