"""Palette RAM, and the colour that each ink shows as.

A colour has 15 bits. An ink that the program has never set shows as `UNWRITTEN` plus its number,
so that a finished frame says which of those it has used.
"""

from beamkit_emu.arrays import byte_at, item_at, set_byte, set_item
from beamkit_emu.chips.cgb_ppu.state import INKS, OBJECT_INKS, WHITE, ColorPpu
from beamkit_emu.compiler import hot

BCPS, BCPD, OCPS, OCPD = range(0xFF68, 0xFF6C)
STEPS, INDEX = 0x80, 0x3F
UNWRITTEN = 0x8000


@hot
def is_data(address: int) -> bool:
    return address == BCPD or address == OCPD


@hot
def half_of(address: int) -> int:
    return address >> 1 & 1


@hot
def selected(ppu: ColorPpu, address: int) -> int:
    return half_of(address) * INKS + (item_at(ppu.palette_indexes, half_of(address)) & INDEX)


@hot
def read(ppu: ColorPpu, address: int) -> int:
    if not is_data(address):
        return item_at(ppu.palette_indexes, half_of(address)) | 0x40
    return 0xFF if ppu.is_compatible else byte_at(ppu.palette_ram, selected(ppu, address))


@hot
def write(ppu: ColorPpu, address: int, value: int) -> None:
    if not is_data(address):
        set_item(ppu.palette_indexes, half_of(address), value & (STEPS | INDEX))
    elif not ppu.is_compatible:
        offset = selected(ppu, address)
        set_byte(ppu.palette_ram, offset, value)
        set_item(ppu.inks, offset >> 1, stored_colour(ppu, offset >> 1))
        step(ppu, address)


@hot
def step(ppu: ColorPpu, address: int) -> None:
    """Advance the index, as any write of data does, even one that is lost."""
    index = item_at(ppu.palette_indexes, half_of(address))
    if index & STEPS:
        set_item(ppu.palette_indexes, half_of(address), STEPS | index + 1 & INDEX)


@hot
def stored_colour(ppu: ColorPpu, ink: int) -> int:
    return (byte_at(ppu.palette_ram, 2 * ink) | byte_at(ppu.palette_ram, 2 * ink + 1) << 8) & WHITE


@hot
def follow_greys(ppu: ColorPpu) -> None:
    """For an original cartridge, each grey is a colour of the first palette or two."""
    for colour in range(4 if ppu.is_compatible else 0):
        set_item(ppu.inks, colour, stored_colour(ppu, ppu.bgp >> 2 * colour & 3))
        for palette in range(2):
            first, grey = OBJECT_INKS + 4 * palette, item_at(ppu.obp, palette) >> 2 * colour & 3
            set_item(ppu.inks, first + colour, stored_colour(ppu, first + grey))
