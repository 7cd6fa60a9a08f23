"""From ANTIC's signal and the objects to colours and collisions."""

from emu.arrays import byte_at, item_at, set_byte
from emu.chips.gtia import objects
from emu.chips.gtia.state import (
    BACKGROUND,
    FIFTH_PLAYER,
    HEIGHT,
    HUES,
    LEFT,
    MISSILES,
    MULTICOLOUR,
    NINE_COLOURS,
    OBJECTS,
    PLAYFIELD_COLOURS,
    RIGHT,
    SHADES,
    SPECIAL_MODE,
    WIDTH,
    Gtia,
)
from emu.compiler import cold, hot
from emu.state import Bytes

HUE, LUMINANCE = 0xF0, 0x0F
PLAYFIELD_3 = 8  # in a set of playfield colours


@hot
def start_line(gtia: Gtia, row: int, high_resolution: bool) -> None:
    """A special mode ends high resolution, and only the horizontal blank can bring it back."""
    is_shown = 0 <= row < HEIGHT
    gtia.row_start = (gtia.drawing * HEIGHT + row if is_shown else 2 * HEIGHT) * WIDTH
    gtia.high_resolution, gtia.drawn = high_resolution, LEFT
    objects.start_line(gtia)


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
        draw_special_mode(gtia, signal, start)
        return
    draw_playfield(gtia, signal, start)
    if gtia.has_objects:
        draw_objects(gtia, signal, start)


@hot
def put(gtia: Gtia, position: int, left: int, right: int) -> None:
    offset = gtia.row_start + 2 * (position - LEFT)
    set_byte(gtia.pixels, offset, left)
    set_byte(gtia.pixels, offset + 1, right)


@hot
def lit(gtia: Gtia, colour: int, pixel: int) -> int:
    """A high-resolution pixel puts COLPF1's luminance on whatever colour has won."""
    if gtia.high_resolution and pixel:
        return colour & HUE | byte_at(gtia.colours, PLAYFIELD_COLOURS + 1) & LUMINANCE
    return colour


@hot
def playfield_of(gtia: Gtia, code: int) -> int:
    """Which of the four colours a code selects."""
    return 2 if gtia.high_resolution else code & 3


@hot
def draw_playfield(gtia: Gtia, signal: Bytes, start: int) -> None:
    for code in range(8):
        register = PLAYFIELD_COLOURS + playfield_of(gtia, code) if code else BACKGROUND
        colour = byte_at(gtia.colours, register)
        set_byte(gtia.plain, 2 * code, lit(gtia, colour, code & 2))
        set_byte(gtia.plain, 2 * code + 1, lit(gtia, colour, code & 1))
    offset = gtia.row_start - 2 * LEFT
    for position in range(start, gtia.drawn):
        code = byte_at(signal, position)
        left, right = byte_at(gtia.plain, 2 * code), byte_at(gtia.plain, 2 * code + 1)
        set_byte(gtia.pixels, offset + 2 * position, left)
        set_byte(gtia.pixels, offset + 2 * position + 1, right)


@cold
def draw_objects(gtia: Gtia, signal: Bytes, start: int) -> None:
    for position in range(start, gtia.drawn):
        present = byte_at(gtia.present, position)
        if present:
            code = byte_at(signal, position)
            playfield = 1 << playfield_of(gtia, code) if code else 0
            collide(gtia, present, 0 if gtia.high_resolution and not code & 3 else playfield)
            colour = mix(gtia, players_of(gtia, present), playfield | fifth_player(gtia, present))
            put(gtia, position, lit(gtia, colour, code & 2), lit(gtia, colour, code & 1))


@cold
def draw_special_mode(gtia: Gtia, signal: Bytes, start: int) -> None:
    """Two colour clocks make a four-bit pixel."""
    mode = gtia.prior & SPECIAL_MODE
    for position in range(start, gtia.drawn):
        first = (position - (mode == NINE_COLOURS)) & ~1  # that mode is a colour clock late
        second_code = byte_at(signal, first + 1)
        value = (byte_at(signal, first) & 3) << 2 | second_code & 3
        present = byte_at(gtia.present, position)
        players, playfield = players_of(gtia, present), 0
        if mode == NINE_COLOURS:
            players |= 1 << value if value < 4 else 0
            playfield = 1 << (value & 3) if value & 4 and second_code else 0
        colour = byte_at(gtia.colours, BACKGROUND)
        if present | players | playfield:
            collide(gtia, present, playfield)
            colour = mix(gtia, players, playfield | fifth_player(gtia, present))
        if mode == SHADES and not players:
            colour |= value
        elif mode == HUES and not players:
            colour = colour | value << 4 if value else colour & HUE
        put(gtia, position, colour, colour)


@hot
def players_of(gtia: Gtia, present: int) -> int:
    """A missile counts as its player, unless the missiles are a fifth player."""
    return present & 15 if gtia.prior & FIFTH_PLAYER else (present | present >> MISSILES) & 15


@hot
def fifth_player(gtia: Gtia, present: int) -> int:
    return PLAYFIELD_3 if gtia.prior & FIFTH_PLAYER and present >> MISSILES else 0


@hot
def collide(gtia: Gtia, present: int, playfield: int) -> None:
    if playfield or present & (present - 1):
        for index in range(OBJECTS):
            if present >> index & 1:
                each = item_at(gtia.objects, index)
                each.hit_playfield |= playfield
                each.hit_players |= present & 15 & ~(1 << index)


@cold
def mix(gtia: Gtia, players: int, playfield: int) -> int:
    """Each priority bit lets some layers hide others. All that is left is ORed together.

    So with no bit set colours can mix, and with several the result can be black.
    """
    if not players | playfield:
        return byte_at(gtia.colours, BACKGROUND)
    prior, shown = gtia.prior, players | playfield << PLAYFIELD_COLOURS
    if players & 0b0011:
        shown &= ~(0x0C | (0x30 if prior & 0b0011 else 0) | (0 if prior & 0b0100 else 0xC0))
    if players & 0b1100:
        shown &= ~((0x30 if prior & 0b0001 else 0) | (0xC0 if prior & 0b1001 else 0))
    if playfield & 0b0011:
        shown &= ~((0x03 if prior & 0b1100 else 0) | (0 if prior & 0b0001 else 0x0C))
    if playfield & 0b1100:
        shown &= ~((0x03 if prior & 0b0100 else 0) | (0x0C if prior & 0b0110 else 0))
    if not prior & MULTICOLOUR:
        shown &= ~((players & 0b0101) << 1)
    if shown >> PLAYFIELD_COLOURS & PLAYFIELD_3:
        shown &= ~0x70
    colour = 0
    for register in range(BACKGROUND):
        colour |= byte_at(gtia.colours, register) if shown >> register & 1 else 0
    return colour
