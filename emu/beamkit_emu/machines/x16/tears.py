"""Whether a write to VERA tears a line. Only the palette and the composer act at the beam."""

from beamkit_emu.arrays import byte_at, item_at
from beamkit_emu.chips.vera import composer, fx, line_buffers, registers
from beamkit_emu.chips.vera.state import HEIGHT, PALETTE, SPRITES, WIDTH, beam_x
from beamkit_emu.compiler import cold, hot
from beamkit_emu.machines.x16.board import FM_SOUND, VERA, Board
from beamkit_emu.tracing.checks import hash_with, is_checking

LAYER_REGISTERS = 7


@hot
def is_in_blank(m: Board) -> bool:
    return m.vera.line >= HEIGHT or beam_x(m.vera, m.clock) >= WIDTH


@hot
def can_tear(m: Board, address: int, value: int) -> bool:
    register = address & 31
    if not (is_checking(m) and VERA <= address < FM_SOUND) or is_in_blank(m):
        return False
    if registers.DATA0 <= register <= registers.DATA1:
        at = item_at(m.vera.ports, register - registers.DATA0).address
        return PALETTE <= at < SPRITES
    is_display = registers.DISPLAY <= register < registers.LAYERS
    place = registers.display_place(m.vera, register)
    return is_display and place < fx.CTRL and byte_at(m.vera.display, place) != value


@hot
def tears_a_layer(m: Board, address: int) -> bool:
    """Whether a write just made would tear the next line, which VERA is drawing.

    Our picture does not show that tear, since each line is drawn whole.
    """
    place = address - VERA - registers.LAYERS
    is_layer = 0 <= place < 2 * LAYER_REGISTERS
    return is_layer and line_buffers.would_tear_next_line(m.vera, place // LAYER_REGISTERS, m.clock)


@cold
def rest_of_line(m: Board) -> int:
    """A digest of the pixels that the line has yet to show. They are composed again later."""
    vera, digest = m.vera, 0
    composer.compose_up_to(vera, beam_x(vera, m.clock))
    start, source_x = vera.composed, vera.source_x
    composer.compose_up_to(vera, WIDTH)
    vera.composed, vera.source_x = start, source_x
    row = composer.row_start(vera)
    for x in range(start, WIDTH if start else 0):
        digest = hash_with(digest, item_at(vera.pixels, row + x))
    return digest
