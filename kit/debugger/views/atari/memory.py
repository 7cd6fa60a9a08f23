"""The Atari's video registers, the memory that ANTIC sees, and what its modes are."""

from typing import Any

from beamkit_asm.location import Location
from beamkit_emu.chips.antic.display_list import MISSILE_SECTION, PLAYER_SECTION
from beamkit_emu.chips.antic.state import MISSILE_DMA, PLAYER_DMA, SINGLE_LINE
from beamkit_emu.chips.gtia.state import (
    FIFTH_PLAYER,
    HUES,
    MISSILES,
    NINE_COLOURS,
    PLAYFIELD_COLOURS,
    SHADES,
    TAKE_MISSILES,
    TAKE_PLAYERS,
)
from beamkit_emu.machines.atari import memory_map, register_values
from beamkit_emu.machines.atari.board import WINDOW, WINDOW_SIZE
from beamkit_emu.machines.atari.model import Atari800XL
from beamkit_emu.model import Model
from kit.debugger.views.cells import MemoryCell, RegisterCell

SCREEN_LEFT = 0x2C  # the colour clock at which the screen starts
COLOURS = "COLPM0 COLPM1 COLPM2 COLPM3 COLPF0 COLPF1 COLPF2 COLPF3 COLBK".split()
BIT_WIDTHS = 1, 2, 1, 4  # of an object, in colour clocks, by its size
SPECIAL_MODES = {SHADES: "16 shades", NINE_COLOURS: "9 colours", HUES: "16 hues"}
# By ANTIC's mode.
PIXEL_BITS = 0, 0, 1, 1, 2, 2, 1, 1, 2, 1, 2, 1, 1, 2, 2, 1
HIGH_RESOLUTION = 2, 3, 15

# From these, the system sets the registers in each vertical blank.
_SHADOWS = {name: at for at, name in enumerate(COLOURS, 0x2C0)}
_SHADOWS |= {"DMACTL": 0x22F, "PRIOR": 0x26F, "CHACTL": 0x2F3, "CHBASE": 0x2F4}


def register(name: str) -> RegisterCell:
    def held(state: Any) -> int:
        return (register_values.antic(state.antic) | register_values.gtia(state.gtia))[name]

    def copied_from(model: Model[Any]) -> MemoryCell | None:
        is_in_interrupt = name in _SHADOWS and model.state.trail.is_interrupted
        return MemoryCell(Location(_SHADOWS[name])) if is_in_interrupt else None

    return RegisterCell(name, Atari800XL.registers[name], held, copied_from)


def seen_by_antic(model: Model[Any], address: int) -> MemoryCell:
    location, state = model.locate(address), model.state
    if WINDOW <= address < WINDOW + WINDOW_SIZE:
        location = Location(address, state.extended.for_antic)
    return MemoryCell(location, memory_map.is_among(state.read_only, address))


def in_list(address: int, offset: int) -> int:
    """A display list wraps within its kilobyte."""
    return address & 0xFC00 | (address + offset) & 0x3FF


def in_screen(address: int, offset: int) -> int:
    """The screen wraps within its four kilobytes."""
    return address & 0xF000 | (address + offset) & 0xFFF


def start_of_line(antic: Any) -> int:
    """The screen address of a mode line's first byte. It holds only in its first scan line."""
    return in_screen(antic.scan, -antic.buffered)


def font_size(mode: int) -> int:
    return 0x200 if mode >= 6 else 0x400


def has_dma(state: Any, index: int) -> bool:
    dmactl, gractl = state.antic.dmactl, state.gtia.gractl
    if index >= MISSILES:
        return bool(dmactl & (PLAYER_DMA | MISSILE_DMA) and gractl & TAKE_MISSILES)
    return bool(dmactl & PLAYER_DMA and gractl & TAKE_PLAYERS)


def object_address(antic: Any, index: int, line: int) -> int:
    section = MISSILE_SECTION if index >= MISSILES else PLAYER_SECTION + index
    size = 0x100 if antic.dmactl & SINGLE_LINE else 0x80
    return int((antic.pmbase << 8 & -8 * size) + section * size + line * size // 0x100)


def object_name(index: int) -> str:
    return f"{'missile' if index >= MISSILES else 'player'} {index % MISSILES}"


def object_registers(index: int) -> list[RegisterCell]:
    """The registers for an object's position, size and graphics."""
    if index >= MISSILES:
        return [register(name) for name in (f"HPOSM{index - MISSILES}", "SIZEM", "GRAFM")]
    return [register(f"{name}{index}") for name in ("HPOSP", "SIZEP", "GRAFP")]


def own_bits(index: int, value: int) -> int:
    """The missiles have two bits each of SIZEM and of GRAFM."""
    return value >> 2 * (index - MISSILES) & 3 if index >= MISSILES else value


def colour_register(index: int, prior: int) -> int:
    """An object's colour. Missiles that make a fifth player take COLPF3."""
    is_fifth = index >= MISSILES and prior & FIFTH_PLAYER
    return PLAYFIELD_COLOURS + 3 if is_fifth else index % MISSILES


def bit_count(index: int) -> int:
    return 2 if index >= MISSILES else 8
