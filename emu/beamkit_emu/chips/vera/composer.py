"""The beam: when lines begin and interrupts are raised, and how the buffers become pixels."""

from beamkit_emu.arrays import byte_at, fill, item_at, set_item
from beamkit_emu.chips.vera import line_buffers
from beamkit_emu.chips.vera.state import (
    BORDER,
    BUFFER,
    COLLISION,
    HEIGHT,
    LAYER_0_ON,
    LAYER_1_ON,
    LINE,
    LINE_CLOCKS,
    LINES,
    MARGIN,
    OUTPUT_MODE,
    SPRITES_ON,
    UNSCALED,
    VIDEO,
    VSYNC,
    WIDTH,
    X_SCALE,
    X_START,
    X_STOP,
    Vera,
    is_active,
)
from beamkit_emu.compiler import cold, hot
from beamkit_emu.compiler.vectors import LANES, load, store, union, where

FIELD_CLOCKS = 133_392  # the NTSC generator runs on, and gives DC_VIDEO its field bit even for VGA


@hot
def next_flag(vera: Vera) -> int:
    """The clock at which the beam next raises the LINE or VSYNC flag."""
    lines = min((vera.irq_line - vera.line - 1) % LINES, (HEIGHT - vera.line - 1) % LINES) + 1
    return vera.line_start + lines * LINE_CLOCKS


@cold
def next_line(vera: Vera) -> None:
    is_whole = vera.composed == 0
    vera.can_copy_row = compose(vera, WIDTH) and is_whole
    if vera.line < HEIGHT and not vera.is_unseen:
        note_pixel_doubling(vera)
    vera.line_start += LINE_CLOCKS
    vera.line = (vera.line + 1) % LINES
    vera.composed = vera.source_x = 0
    vera.shown ^= 1
    if vera.line == vera.irq_line:
        vera.repeated |= vera.flags & LINE
        vera.flags |= LINE
    if vera.line == HEIGHT:
        vera.repeated |= vera.flags & VSYNC
        vera.flags = vera.flags & 0x0F | VSYNC | vera.collisions | COLLISION * (vera.collisions > 0)
        vera.collisions, vera.frame_ended, vera.is_unchanged = 0, True, False
        vera.drawing ^= 1
    if vera.line == LINES - 1:
        vera.field = ~(vera.line_start // FIELD_CLOCKS) & 1
    line_buffers.draw_ahead(vera)


@hot
def note_pixel_doubling(vera: Vera) -> None:
    """Update the frame's `Detail` from a finished row, while that is still in the host's cache."""
    detail, row = item_at(vera.details, vera.drawing), row_start(vera)
    if vera.line == 0:
        detail.is_fine_across = detail.is_fine_down = False
    if vera.line & 1 and not detail.is_fine_down:
        detail.is_fine_down = any_differ(vera, row, WIDTH, 1)
    if (detail.is_fine_down or not vera.line & 1) and not detail.is_fine_across:
        detail.is_fine_across = any_differ(vera, row + 1, 1, 2)


@hot
def any_differ(vera: Vera, start: int, back: int, step: int) -> bool:
    differ = False
    for index in range(WIDTH // step):
        at = start + step * index
        differ |= item_at(vera.pixels, at) != item_at(vera.pixels, at - back)
    return differ


@hot
def row_start(vera: Vera) -> int:
    return (vera.drawing * HEIGHT + vera.line) * WIDTH


@hot
def end_run(vera: Vera) -> None:
    """Finish the partial lines and clear the caches.

    Python may now change anything, and a snapshot must not depend on which short cuts were taken.
    """
    line_buffers.prepare_for_change(vera)
    vera.sprites_end = vera.most_sprite_time = 0
    vera.can_copy_row = False
    fill(vera.mixed, 0, WIDTH, 0)


@hot
def compose_up_to(vera: Vera, x: int) -> None:
    """Call this before a change to the palette or to the composer's registers."""
    vera.can_copy_row = False
    compose(vera, x)


@cold
def compose(vera: Vera, x: int) -> bool:
    """Draw the line up to `x`. True if its pixels came from the buffers.

    If they mix to the same as in the last row, and no colour or register has changed, that is
    copied.
    """
    first, end = vera.composed, min(x, WIDTH)
    if vera.line >= HEIGHT or end <= first or vera.is_unseen:
        return False
    vera.composed, row = end, row_start(vera)
    is_on = byte_at(vera.display, VIDEO) & OUTPUT_MODE != 0
    left = right = end
    if is_mixed := is_on and is_active(vera, vera.line):
        if not mix(vera) and vera.can_copy_row:
            for at in range(row, row + WIDTH):
                set_item(vera.pixels, at, item_at(vera.pixels, at - WIDTH))
            return True
        left = min(max(first, 4 * byte_at(vera.display, X_START)), end)
        right = min(max(left, 4 * byte_at(vera.display, X_STOP)), end)
        scale(vera, row + left, row + right)
    border = item_at(vera.colours, byte_at(vera.display, BORDER)) if is_on else 0
    for at in range(row + first, row + left):
        set_item(vera.pixels, at, border)
    for at in range(row + right, row + end):
        set_item(vera.pixels, at, border)
    return is_mixed


@hot
def mix(vera: Vera) -> int:
    """Combine the buffers into `mixed`. Gives 0 if that has not changed it.

    From the back, they are: sprites of depth 1, layer 0, depth 2, layer 1, and depth 3.
    """
    buffers, video = item_at(vera.buffers, vera.shown), byte_at(vera.display, VIDEO)
    changes = load(vera.mixed, 0) & 0
    for x in range(0, WIDTH, LANES):
        back = load(buffers.layers, MARGIN + x) & shown_if(video & LAYER_0_ON)
        front = load(buffers.layers, BUFFER + MARGIN + x) & shown_if(video & LAYER_1_ON)
        sprite = load(buffers.sprites, x) & shown_if(video & SPRITES_ON)
        depth = load(buffers.depths, x) >> 2 & shown_if(video & SPRITES_ON)
        colour = where(where(depth & 2, 0, back), back, sprite)
        colour = where(where(depth & depth >> 1 & 1, 0, front), front, colour)
        changes |= colour ^ load(vera.mixed, x)
        store(vera.mixed, x, colour)
    return union(changes)


@hot
def shown_if(is_on: int) -> int:
    return 0xFF if is_on else 0


@hot
def scale(vera: Vera, start: int, end: int) -> None:
    step = byte_at(vera.display, X_SCALE)
    if step == UNSCALED:
        start = widen(vera, start, end, 1)
    elif step == UNSCALED // 2:
        start = widen(vera, start, end, 2)
    source = vera.source_x
    for at in range(start, end):
        set_item(vera.pixels, at, colour_at(vera, min(source >> 7, WIDTH)))
        source += step
    vera.source_x = source


@hot
def widen(vera: Vera, start: int, end: int, times: int) -> int:
    """Scale by a whole number, which is quicker, for as far as that works.

    Gives where it has got to.
    """
    first, fraction = divmod(vera.source_x, UNSCALED)
    count = 0 if fraction else max(0, min((end - start) // times, WIDTH - first))
    for index in range(count):
        colour = colour_at(vera, first + index)
        for time in range(times):
            set_item(vera.pixels, start + times * index + time, colour)
    vera.source_x += count * UNSCALED
    return start + count * times


@hot
def colour_at(vera: Vera, x: int) -> int:
    return item_at(vera.colours, byte_at(vera.mixed, x))
