"""The beam: when lines begin and interrupts are raised, and how the buffers become pixels."""

from beamkit_emu.arrays import byte_at, item_at, set_byte, set_item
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

FIELD_CLOCKS = 133_392  # the NTSC generator runs on, and gives DC_VIDEO its field bit even for VGA


@hot
def next_flag(vera: Vera) -> int:
    """The clock at which a line next raises one."""
    lines = min((vera.irq_line - vera.line - 1) % LINES, (HEIGHT - vera.line - 1) % LINES) + 1
    return vera.line_start + lines * LINE_CLOCKS


@cold
def next_line(vera: Vera) -> None:
    compose_up_to(vera, WIDTH)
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
def end_run(vera: Vera) -> None:
    """Python may now change anything, and a snapshot must not tell what was left undrawn."""
    line_buffers.prepare_for_change(vera)
    vera.sprites_end = vera.busiest = 0
    for x in range(WIDTH):
        set_byte(vera.mixed, x, 0)


@cold
def compose_up_to(vera: Vera, x: int) -> None:
    """Call this before a change to the palette or to the composer's registers."""
    first, end = vera.composed, min(x, WIDTH)
    if vera.line >= HEIGHT or end <= first or vera.is_unseen:
        return
    vera.composed, row = end, (vera.drawing * HEIGHT + vera.line) * WIDTH
    is_on = byte_at(vera.display, VIDEO) & OUTPUT_MODE != 0
    left = right = end
    if is_on and is_active(vera, vera.line):
        left = min(max(first, 4 * byte_at(vera.display, X_START)), end)
        right = min(max(left, 4 * byte_at(vera.display, X_STOP)), end)
        mix(vera)
        scale(vera, row + left, row + right)
    border = item_at(vera.colours, byte_at(vera.display, BORDER)) if is_on else 0
    for at in range(row + first, row + left):
        set_item(vera.pixels, at, border)
    for at in range(row + right, row + end):
        set_item(vera.pixels, at, border)


@hot
def mix(vera: Vera) -> None:
    """From the back: sprites of depth 1, layer 0, depth 2, layer 1, and depth 3."""
    buffers, video = item_at(vera.buffers, vera.shown), byte_at(vera.display, VIDEO)
    has_back, has_front = video & LAYER_0_ON != 0, video & LAYER_1_ON != 0
    has_sprites = video & SPRITES_ON != 0
    for x in range(WIDTH):  # with no branch, so that many pixels are done at once
        back, front = (
            byte_at(buffers.layers, MARGIN + x),
            byte_at(buffers.layers, BUFFER + MARGIN + x),
        )
        sprite, depth = byte_at(buffers.sprites, x), byte_at(buffers.depths, x) >> 2 & 3
        colour = sprite if has_sprites else 0
        colour = back if has_back & (back != 0) & (not has_sprites or depth < 2) else colour
        colour = front if has_front & (front != 0) & (not has_sprites or depth < 3) else colour
        set_byte(vera.mixed, x, colour)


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
    """The quick way, for as long as each pixel is shown that many times. Gives where it ends."""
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
