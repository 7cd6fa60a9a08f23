"""Whether a write to the PPU tears a line, or cuts a frame short."""

from beamkit_emu.arrays import byte_at, item_at, set_item
from beamkit_emu.chips.dmg_ppu import registers, timing
from beamkit_emu.chips.dmg_ppu.state import (
    HEIGHT,
    LCD_ON,
    OBJECT_MARGIN,
    OBJECTS_ON,
    WIDTH,
    Ppu,
    colour_at,
    object_row,
    object_x,
)
from beamkit_emu.chips.dmg_ppu.whole_line import draw_layers, window_left
from beamkit_emu.compiler import cold, hot, pin
from beamkit_emu.events import Kind
from beamkit_emu.machines.game_boy.board import Board
from beamkit_emu.tracing.checks import hash_with, is_checking, report_tear
from beamkit_emu.tracing.log import log_hazard

FETCHED_AHEAD = 8  # pixels


@hot
def write_ppu(m: Board, address: int, value: int) -> None:
    if is_checking(m) and address != registers.STAT and address != registers.LYC:
        write_and_check(m, address, value)
    else:
        registers.write(m.ppu, address, value, m.clock)


@cold
def write_and_check(m: Board, address: int, value: int) -> None:
    ppu, changed = m.ppu, registers.read(m.ppu, address) ^ value
    if address != registers.LY:
        timing.draw_up_to(ppu, m.clock - registers.EARLY)  # as the write itself does first
    turns_off = address == registers.LCDC and changed & ~value & LCD_ON != 0
    if turns_off and ppu.line < HEIGHT and not ppu.first_frame:
        log_hazard(m, Kind.ODD_FRAME, address, ppu.line * timing.LINE_DOTS, ppu.line)
    is_palette = registers.BGP <= address <= registers.OBP1
    start = ppu.pipeline.x + (0 if is_palette else FETCHED_AHEAD)
    is_shown = ppu.mode == timing.DRAWING and ppu.pipeline.x > 0 and not ppu.first_frame
    can_tear = changed != 0 and is_shown and not turns_off and address != registers.WY
    before = 0
    if can_tear:
        before = objects_ahead(ppu, start)
        layers_have_changed(m, start)
    registers.write(ppu, address, value, m.clock)
    if can_tear and (objects_ahead(ppu, start) != before or layers_have_changed(m, start)):
        report_tear(m, address)


@cold
def layers_have_changed(m: Board, start: int) -> bool:
    """Whether the background or window differs, from some column on, since the last call.

    SCX's low bits are left out, since they act only as a line starts.
    """
    ppu, changes = m.ppu, 0
    draw_layers(ppu, ppu.scx & ~7, window_left(ppu), m.line_inks)
    for x in range(start, WIDTH):
        colour = layer_colour(ppu, byte_at(m.line_inks, x + OBJECT_MARGIN))
        changes |= colour ^ item_at(m.line_colours, x)
        set_item(m.line_colours, x, colour)
    return changes != 0


@cold
def objects_ahead(ppu: Ppu, start: int) -> int:
    """A digest of the pixels of the objects that the line has yet to show."""
    digest = 0
    for index in range(ppu.object_count if ppu.lcdc & OBJECTS_ON else 0):
        if start < object_x(ppu, index) - OBJECT_MARGIN < WIDTH:
            digest = with_object(ppu, item_at(ppu.objects, index), digest)
    return digest


@hot
def colour_in(ppu: Ppu, address: int, pixel: int) -> int:
    return colour_at(byte_at(ppu.vram, address), byte_at(ppu.vram, address + 1), 7 - pixel)


@pin
def layer_colour(ppu: Ppu, ink: int) -> int:
    return ppu.bgp >> 2 * ink & 3


@pin
def with_object(ppu: Ppu, offset: int, digest: int) -> int:
    """Add an object's pixels in this line to a digest."""
    palette = item_at(ppu.obp, byte_at(ppu.oam, offset + 3) >> 4 & 1)
    for pixel in range(8):
        colour = colour_in(ppu, object_row(ppu, offset), pixel)
        digest = hash_with(digest, 4 | palette >> 2 * colour & 3) if colour else digest
    return digest
