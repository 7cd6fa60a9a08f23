"""What the checks for hazards need to know of a picture in colour."""

from beamkit_emu.arrays import item_at
from beamkit_emu.chips.cgb_ppu import fetcher, palettes
from beamkit_emu.chips.cgb_ppu.state import OBJECT_INKS, ColorPpu
from beamkit_emu.chips.dmg_ppu.state import HEIGHT, WIDTH, colour_at
from beamkit_emu.compiler import cold
from beamkit_emu.events import Kind
from beamkit_emu.machines.game_boy.color.board import ColorBoard
from beamkit_emu.tracing.checks import hash_with
from beamkit_emu.tracing.log import log_hazard_of


def with_object(ppu: ColorPpu, offset: int, digest: int) -> int:
    first = OBJECT_INKS | fetcher.first_ink(fetcher.object_attributes(ppu, offset))
    low, high = fetcher.read_object_plane(ppu, offset, 0), fetcher.read_object_plane(ppu, offset, 1)
    for bit in range(8):
        colour = colour_at(low, high, bit)
        digest = hash_with(digest, 1 + fetcher.colour_of(ppu, first | colour)) if colour else digest
    return digest


@cold
def check_palettes(m: ColorBoard) -> None:
    """The background counts once the program has turned the LCD on for itself."""
    ppu, highest = m.ppu, 0
    start = (ppu.drawing ^ 1) * WIDTH * HEIGHT
    for at in range(start, start + WIDTH * HEIGHT):
        highest = max(highest, item_at(ppu.shades, at))
    ink = highest - palettes.UNWRITTEN
    if ink >= OBJECT_INKS:
        log_hazard_of(m, m.objects_shown_by, Kind.UNWRITTEN_PALETTE, 0, ink, 0)
    elif ink >= 0 and m.shown_by:
        log_hazard_of(m, m.shown_by, Kind.UNWRITTEN_PALETTE, 0, ink, 0)
