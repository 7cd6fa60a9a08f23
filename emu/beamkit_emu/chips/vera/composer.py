"""The beam: when lines are drawn and interrupts raised, and how the buffers become pixels."""

from beamkit_emu.arrays import byte_at, item_at, set_byte, set_item
from beamkit_emu.chips.vera import layers, sprites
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
    VIDEO,
    VSYNC,
    WIDTH,
    X_SCALE,
    X_START,
    X_STOP,
    Y_SCALE,
    Y_START,
    Y_STOP,
    Vera,
)
from beamkit_emu.compiler import cold, hot
from beamkit_emu.state import Bytes

UNSCALED = 128
FIELD_CLOCKS = 133_392  # the NTSC generator runs on, and gives DC_VIDEO its field bit even for VGA


@hot
def beam_x(vera: Vera, now: int) -> int:
    return (now - vera.line_start) * 25 // 8


@hot
def is_active(vera: Vera, line: int) -> bool:
    return 2 * byte_at(vera.display, Y_START) <= line < 2 * byte_at(vera.display, Y_STOP)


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
    draw_ahead(vera)


@hot
def step_down(vera: Vera, line: int) -> bool:
    """Move on to the line that is to be drawn. False if there is none, in a border or the blank."""
    vera.has_started &= line != 0
    if not vera.has_started:
        vera.has_started, vera.source_y = line >= 2 * byte_at(vera.display, Y_START), 0
        return vera.has_started
    goes_on = vera.source_y < HEIGHT * UNSCALED and is_active(vera, line - 1)
    vera.source_y += byte_at(vera.display, Y_SCALE) if goes_on else 0
    return goes_on


@hot
def draw_ahead(vera: Vera) -> None:
    """Sprites are drawn, and so collide, even while they are not enabled.

    Scaling often asks for the same line again, and that is copied if it would come out the same.
    """
    out, video = item_at(vera.buffers, vera.shown ^ 1), byte_at(vera.display, VIDEO)
    for x in range(WIDTH):
        set_byte(out.depths, x, 0)
        set_byte(out.sprites, x, 0)
    last = vera.source_y // UNSCALED if vera.is_drawing and vera.is_unchanged else -1
    vera.is_drawing, vera.is_unchanged = step_down(vera, (vera.line + 1) % LINES), True
    if not vera.is_drawing:
        return
    line, shown = vera.source_y // UNSCALED, item_at(vera.buffers, vera.shown)
    for index in range(2):
        if video & LAYER_0_ON << index and not vera.is_unseen:
            if line == last:
                copy(shown.layers, out.layers, index * BUFFER + MARGIN)
            else:
                layers.draw(vera, item_at(vera.layers, index), line, out.layers, index * BUFFER)
    if line == last:
        copy(shown.sprites, out.sprites, 0)
        copy(shown.depths, out.depths, 0)
    else:
        sprites.draw(vera, line, out)


@hot
def copy(source: Bytes, out: Bytes, start: int) -> None:
    for x in range(start, start + WIDTH):
        set_byte(out, x, byte_at(source, x))


@cold
def would_tear_next_line(vera: Vera, index: int, now: int) -> bool:
    """After a change to a layer. VERA is still drawing the next line, at about the beam's pace."""
    start, video = beam_x(vera, now), byte_at(vera.display, VIDEO)
    if not vera.is_drawing or start >= WIDTH or not video & LAYER_0_ON << index:
        return False
    vera.layer_changed_at = now
    if vera.is_unseen:
        return False
    layers.draw(vera, item_at(vera.layers, index), vera.source_y // UNSCALED, vera.redrawn, 0)
    drawn = item_at(vera.buffers, vera.shown ^ 1).layers
    shown = min(WIDTH, WIDTH * byte_at(vera.display, X_SCALE) // UNSCALED)
    for x in range(MARGIN + start, MARGIN + shown):
        if byte_at(vera.redrawn, x) != byte_at(drawn, index * BUFFER + x):
            return True
    return False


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
