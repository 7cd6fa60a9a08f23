"""What the Color's PPU has besides the original's registers and memories."""

from typing import Annotated

from beamkit_emu.chips.dmg_ppu.state import HEIGHT, OBJECT_MARGIN, WIDTH, Ppu
from beamkit_emu.state import Bytes, Uint16

VRAM_BANK = 0x2000
INKS, OBJECT_INKS = 64, 32  # the second is the first of the objects'
WHITE = 0x7FFF

# Bits of a tile's attributes, and of an object's. The rest are as in the original's objects.
PALETTE, SECOND_BANK = 0x07, 0x08


class ColorPpu(Ppu):
    is_compatible: bool  # with an original cartridge: BGP, OBP0 and OBP1 choose among the colours
    is_double_speed: bool  # the CPU is, which moves its accesses against the dots
    palette_indexes: Annotated[list[int], 2]  # BCPS and OCPS
    palette_ram: Annotated[Bytes, 2 * INKS]
    inks: Annotated[list[Uint16], INKS]  # the colour that each shows as
    # The fetcher's.
    attributes: int
    queue_attributes: int
    tiles_switched_at: int  # the dot on which UNSIGNED_TILES last changed
    stale_plane: int  # what a read on that dot may find
    object_owners: Annotated[Bytes, WIDTH + 2 * OBJECT_MARGIN]  # numbers in OAM
    vram: Annotated[Bytes, 2 * VRAM_BANK]
    shades: Annotated[list[Uint16], 2 * WIDTH * HEIGHT]  # type: ignore[assignment]
