"""Draws each line into a buffer, during the line before it.

Two short cuts rely on a line coming out the same at any time, until something is written. A line
that scaling repeats is copied. And the part of a line that scaling or the borders hide is not drawn
until `prepare_for_change`, which comes before any write.
"""

from beamkit_emu.arrays import byte_at, item_at, set_byte
from beamkit_emu.chips.vera import layers, sprites
from beamkit_emu.chips.vera.state import (
    BUFFER,
    HEIGHT,
    LAYER_0_ON,
    LINES,
    MARGIN,
    UNSCALED,
    VIDEO,
    WIDTH,
    X_SCALE,
    X_START,
    X_STOP,
    Y_SCALE,
    Y_START,
    Buffers,
    Vera,
    beam_x,
    is_active,
)
from beamkit_emu.compiler import cold, hot
from beamkit_emu.state import Bytes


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
    out, shown = item_at(vera.buffers, vera.shown ^ 1), item_at(vera.buffers, vera.shown)
    for x in range(WIDTH):
        set_byte(out.depths, x, 0)
        set_byte(out.sprites, x, 0)
    is_quiet, was_drawing = vera.is_unchanged, vera.is_drawing
    vera.is_drawing, vera.is_unchanged = step_down(vera, (vera.line + 1) % LINES), True
    if not vera.is_drawing:
        return
    note_layers_on(vera)
    out.line = vera.source_y // UNSCALED
    if is_quiet and was_drawing and out.line == shown.line:
        repeat(vera, shown, out)
    else:
        draw_layers(vera, out, needed_width(vera) if is_quiet else WIDTH)
        sprites.draw(vera, out.line, out)


@hot
def note_layers_on(vera: Vera) -> None:
    """Note when a layer goes off.

    It keeps its last lines, and shows them if it comes on in mid-frame.
    """
    layers_on = byte_at(vera.display, VIDEO) & (LAYER_0_ON | LAYER_0_ON << 1)
    if vera.layers_on & ~layers_on:
        vera.layer_changed_at = vera.line_start
    vera.layers_on = layers_on


@hot
def shown_width(vera: Vera) -> int:
    return min(WIDTH, WIDTH * byte_at(vera.display, X_SCALE) // UNSCALED)


@hot
def needed_width(vera: Vera) -> int:
    """How many of a layer's pixels fill the room between the borders."""
    room = 4 * max(0, byte_at(vera.display, X_STOP) - byte_at(vera.display, X_START))
    return min(WIDTH, min(room, WIDTH) * byte_at(vera.display, X_SCALE) // UNSCALED + 1)


@hot
def is_drawn(vera: Vera, index: int) -> bool:
    return byte_at(vera.display, VIDEO) & LAYER_0_ON << index != 0 and not vera.is_unseen


@cold
def draw_layers(vera: Vera, out: Buffers, width: int) -> None:
    out.is_partial = width < WIDTH
    for index in range(2):
        if is_drawn(vera, index):
            layer = item_at(vera.layers, index)
            layers.draw(vera, layer, out.line, width, out.layers, index * BUFFER)


@hot
def prepare_for_change(vera: Vera) -> None:
    """Call this before a write, and as a run ends."""
    vera.is_unchanged = False
    for index in range(2):
        if item_at(vera.buffers, index).is_partial:
            draw_layers(vera, item_at(vera.buffers, index), WIDTH)


@hot
def repeat(vera: Vera, shown: Buffers, out: Buffers) -> None:
    out.is_partial = shown.is_partial
    for index in range(2):
        if is_drawn(vera, index):
            copy(shown.layers, out.layers, index * BUFFER + MARGIN)
    copy(shown.sprites, out.sprites, 0)
    copy(shown.depths, out.depths, 0)


@hot
def copy(source: Bytes, out: Bytes, start: int) -> None:
    for x in range(start, start + WIDTH):
        set_byte(out, x, byte_at(source, x))


@cold
def would_tear_next_line(vera: Vera, index: int, now: int) -> bool:
    """Whether a change to a layer alters the part of the next line that VERA has yet to draw.

    VERA draws that line at about the beam's pace.
    """
    start, video = beam_x(vera, now), byte_at(vera.display, VIDEO)
    if not vera.is_drawing or start >= WIDTH or not video & LAYER_0_ON << index:
        return False
    vera.layer_changed_at = now
    if vera.is_unseen:
        return False
    drawn, width = item_at(vera.buffers, vera.shown ^ 1), shown_width(vera)
    layers.draw(vera, item_at(vera.layers, index), drawn.line, width, vera.redrawn, 0)
    for x in range(MARGIN + start, MARGIN + width):
        if byte_at(vera.redrawn, x) != byte_at(drawn.layers, index * BUFFER + x):
            return True
    return False
