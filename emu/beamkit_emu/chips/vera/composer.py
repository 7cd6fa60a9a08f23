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

UNSCALED = 128
FIELD_CLOCKS = 133_392  # the NTSC generator runs on, and gives DC_VIDEO its field bit even for VGA


@hot
def beam_x(vera: Vera, now: int) -> int:
    return (now - vera.line_start) * 25 // 8


@hot
def is_active(vera: Vera, line: int) -> bool:
    return 2 * byte_at(vera.display, Y_START) <= line < 2 * byte_at(vera.display, Y_STOP)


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
        vera.collisions, vera.frame_ended = 0, True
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
    """Sprites are drawn, and so collide, even while they are not enabled."""
    out, video = item_at(vera.buffers, vera.shown ^ 1), byte_at(vera.display, VIDEO)
    for x in range(WIDTH):
        set_byte(out.depths, x, 0)
    vera.is_drawing = step_down(vera, (vera.line + 1) % LINES)
    if not vera.is_drawing:
        return
    for index in range(2):
        if video & LAYER_0_ON << index and not vera.is_unseen:
            layer = item_at(vera.layers, index)
            layers.draw(vera, layer, vera.source_y // UNSCALED, out.layers, index * BUFFER)
    sprites.draw(vera, vera.source_y // UNSCALED, out)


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
    back_mask, front_mask = 0xFF * (video & LAYER_0_ON > 0), 0xFF * (video & LAYER_1_ON > 0)
    for x in range(WIDTH):
        back = byte_at(buffers.layers, MARGIN + x) & back_mask
        front = byte_at(buffers.layers, BUFFER + MARGIN + x) & front_mask
        set_byte(vera.mixed, x, front if front else back)
    for x in range(WIDTH if video & SPRITES_ON else 0):
        depth = byte_at(buffers.depths, x) >> 2 & 3
        if depth:
            back = byte_at(buffers.layers, MARGIN + x) & back_mask
            front = byte_at(buffers.layers, BUFFER + MARGIN + x) & front_mask
            if depth > (2 if front else 1 if back else 0):
                set_byte(vera.mixed, x, byte_at(buffers.sprites, x))


@hot
def scale(vera: Vera, start: int, end: int) -> None:
    source, step = vera.source_x, byte_at(vera.display, X_SCALE)
    for at in range(start, end):
        colour = byte_at(vera.mixed, min(source >> 7, WIDTH))
        set_item(vera.pixels, at, item_at(vera.colours, colour))
        source += step
    vera.source_x = source
