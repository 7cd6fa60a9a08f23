"""Finds colours that a frame has shown but that the program never wrote."""

from beamkit_emu.arrays import item_at
from beamkit_emu.chips.cgb_ppu import palettes
from beamkit_emu.chips.cgb_ppu.state import OBJECT_INKS
from beamkit_emu.chips.dmg_ppu.state import HEIGHT, WIDTH
from beamkit_emu.compiler import cold
from beamkit_emu.events import Kind
from beamkit_emu.machines.game_boy.color.board import ColorBoard
from beamkit_emu.tracing.log import log_hazard_of


@cold
def check_palettes(m: ColorBoard) -> None:
    """The background's colours count only once the program has turned the LCD on for itself."""
    ppu, highest = m.ppu, 0
    start = (ppu.drawing ^ 1) * WIDTH * HEIGHT
    for at in range(start, start + WIDTH * HEIGHT):
        highest = max(highest, item_at(ppu.shades, at))
    ink = highest - palettes.UNWRITTEN
    if ink >= OBJECT_INKS:
        log_hazard_of(m, m.objects_shown_by, Kind.UNWRITTEN_PALETTE, 0, ink, 0)
    elif ink >= 0 and m.shown_by:
        log_hazard_of(m, m.shown_by, Kind.UNWRITTEN_PALETTE, 0, ink, 0)
