"""Where the PPU's tiles, objects and colours are, on the original and on the Color."""

from typing import Any

import numpy as np

from beamkit_asm.location import Location
from beamkit_emu.chips.cgb_ppu.palettes import UNWRITTEN, stored_colour
from beamkit_emu.chips.cgb_ppu.state import INKS, OBJECT_INKS, PALETTE, VRAM_BANK, WHITE
from beamkit_emu.chips.dmg_ppu import registers
from beamkit_emu.chips.dmg_ppu.state import BEHIND, FLIP_X, FLIP_Y, SECOND_PALETTE
from beamkit_emu.machines.game_boy.board import OAM, VRAM
from beamkit_emu.machines.game_boy.color.screen import RGB, ink_name
from beamkit_emu.machines.game_boy.screen import GREYS
from beamkit_emu.model import Model
from beamkit_emu.state import Bytes
from kit.debugger.views.cells import Cell, ChipCell, MemoryCell, RegisterCell, memory

TILE_BYTES = 16
GREY_REGISTERS = "BGP", "OBP0", "OBP1"


def is_color(ppu: Any) -> bool:
    return len(ppu.vram) > VRAM_BANK


def has_attributes(ppu: Any) -> bool:
    """Whether this is a Color that is running a Color cartridge."""
    return is_color(ppu) and not ppu.is_compatible


def register(name: str) -> RegisterCell:
    address = getattr(registers, name)
    return RegisterCell(name, address, lambda state: registers.read(state.ppu, address))


def vram(ppu: Any, offset: int) -> MemoryCell:
    bank, offset = divmod(int(offset), VRAM_BANK)
    if not is_color(ppu):
        return memory(VRAM + offset)

    def copied_from(model: Model[Any]) -> MemoryCell:
        dma = model.state.vram_dma
        behind = (dma.destination - offset - 1) % VRAM_BANK + 1
        return MemoryCell(model.locate(dma.source - behind & 0xFFFF))

    return MemoryCell(Location(VRAM + offset, bank), copied_from=copied_from)


def object_cells(offset: int) -> dict[str, Cell]:
    roles = "Y", "X", "tile number", "attributes"
    return {role: _oam(at) for at, role in enumerate(roles, offset)}


def _oam(offset: int) -> MemoryCell:
    def copied_from(model: Model[Any]) -> MemoryCell:
        return MemoryCell(model.locate(model.state.dma.source + offset))

    return MemoryCell(Location(OAM + offset), copied_from=copied_from)


def remarks(attributes: int) -> dict[str, object]:
    return {"flipped across": attributes & FLIP_X, "flipped down": attributes & FLIP_Y}


def object_remarks(attributes: int) -> dict[str, object]:
    return remarks(attributes) | {"behind the background": attributes & BEHIND}


def object_ink(ppu: Any, attributes: int) -> int:
    """The ink of an object's colour 0. An ink is an index into all the Color's palettes.

    The original's three palettes are numbered as the Color would have them.
    """
    palette = attributes & PALETTE if has_attributes(ppu) else bool(attributes & SECOND_PALETTE)
    return OBJECT_INKS + 4 * palette


def grey_register(ink: int) -> RegisterCell:
    return register(GREY_REGISTERS[0 if ink < OBJECT_INKS else 1 + (ink >> 2 & 1)])


def palette_name(ppu: Any, ink: int) -> str:
    return ink_name(ink).partition(".")[0] if has_attributes(ppu) else grey_register(ink).name


def grey_of(ink: int, palette: int) -> int:
    return palette >> 2 * (ink & 3) & 3


def colour_cell(ink: int) -> ChipCell:
    """A colour's two bytes. A write to either renews `inks`, which the CPU cannot read."""

    def held(state: Any) -> int:
        return stored_colour(state.ppu, ink)

    def watch(state: Any) -> tuple[Any, int] | None:
        return (state.ppu.inks, ink) if has_attributes(state.ppu) else None

    return ChipCell(ink_name(ink), 2 * ink, held, watch, UNWRITTEN, digits=4)


def colours(state: Any) -> Bytes:
    """The RGB of every ink."""
    ppu, inks = state.ppu, np.arange(INKS)
    if not has_attributes(ppu):
        greys = [grey_of(ink, grey_register(ink).held(state)) for ink in range(INKS)]
        if not is_color(ppu):
            return GREYS[greys]
        inks = inks & ~3 | greys
    stored: Bytes = RGB[np.asarray(ppu.palette_ram).view("<u2")[inks] & WHITE]
    return stored
