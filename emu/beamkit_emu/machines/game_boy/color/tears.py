"""What the check for tears needs to know of objects in colour."""

from beamkit_emu.chips.cgb_ppu import fetcher
from beamkit_emu.chips.cgb_ppu.state import OBJECT_INKS, ColorPpu
from beamkit_emu.chips.dmg_ppu.state import colour_at
from beamkit_emu.tracing.checks import hash_with


def with_object(ppu: ColorPpu, offset: int, digest: int) -> int:
    first = OBJECT_INKS | fetcher.first_ink(fetcher.object_attributes(ppu, offset))
    low, high = fetcher.read_object_plane(ppu, offset, 0), fetcher.read_object_plane(ppu, offset, 1)
    for bit in range(8):
        colour = colour_at(low, high, bit)
        digest = hash_with(digest, 1 + fetcher.colour_of(ppu, first | colour)) if colour else digest
    return digest
