"""What drew a pixel of the Game Boy's."""

from typing import NamedTuple

from beamkit_emu.chips.cgb_ppu.state import PALETTE, VRAM_BANK
from beamkit_emu.chips.dmg_ppu.state import (
    BACKGROUND_ON,
    BEHIND,
    FLIP_X,
    OBJECT_MARGIN,
    OBJECTS_ON,
    colour_at,
)
from beamkit_emu.machines.game_boy.color.screen import RGB
from beamkit_emu.machines.game_boy.screen import GREYS
from kit.debugger.views.chip import Colour, Drawn, colour_of, with_remarks
from kit.debugger.views.game_boy import fetches, memory
from kit.debugger.views.game_boy.fetches import Dot, Object
from kit.debugger.views.line_replay import LineReplay, UnexplainedError
from kit.debugger.views.readings import Reading


class Candidate(NamedTuple):
    layer: str
    name: str
    text: str
    ink: int
    attributes: int
    readings: list[Reading]


def explain(replay: LineReplay, x: int, y: int) -> Drawn:
    dot, ppu = fetches.dot_at(replay, x, y), replay.model.state.ppu
    control = dot.registers.read("control", "LCDC", replay)
    front = background = _background(replay, dot, control.value)
    fetched = sorted(dot.objects) if memory.has_attributes(ppu) else dot.objects
    objects = [_object(replay, dot, each, x) for each in fetched if control.value & OBJECTS_ON]
    hidden = [each for each in objects if each and each.ink & 3]
    if hidden:
        is_behind = (hidden[0].attributes | background.attributes) & BEHIND
        if not (is_behind and background.ink & 3 and control.value & BACKGROUND_ON):
            front = hidden.pop(0)
    colour, palette = _colour(replay, dot, front.ink)
    text = f"{front.text}; colour {front.ink & 3} of {memory.palette_name(ppu, front.ink)}"
    if hidden:
        text += f". It hides {', '.join(each.name for each in hidden)}"
    return Drawn(front.layer, text, colour, [*front.readings, *palette, control])


def _background(replay: LineReplay, dot: Dot, control: int) -> Candidate:
    ppu, tile = replay.model.state.ppu, dot.tile
    if not (control & BACKGROUND_ON or memory.has_attributes(ppu)):
        return Candidate("background", "", "The background, which is turned off", 0, 0, [])
    if not tile:
        edge = dot.registers.read("window across", "WX", replay)
        text = "A pixel that the PPU inserts where WX matches and no window starts"
        return Candidate("background", "", text, 0, 0, [edge])
    if tile.is_garbled:
        raise UnexplainedError("LCDC switched tiles as it was fetched, so the PPU read other data")
    readings = [replay.read("tile number", memory.vram(ppu, tile.entry), dot.clock)]
    attributes = 0
    if memory.has_attributes(ppu):
        cell = memory.vram(ppu, VRAM_BANK + tile.entry)
        readings.append(replay.read("attributes", cell, dot.clock))
        attributes = readings[-1].value
    bit = 7 - dot.bit if attributes & FLIP_X else dot.bit
    colour, planes = _planes(replay, dot, tile.planes[0], tile.planes[1], bit)
    layer = "window" if tile.is_window else "background"
    places = {"window across": "WX", "window down": "WY"}
    places = places if tile.is_window else {"scroll across": "SCX", "scroll down": "SCY"}
    scroll = [tile.registers.read(role, name, replay) for role, name in places.items()]
    row, column = divmod(tile.entry & 0x3FF, 32)
    text = f"{layer.title()}: tile ${readings[0].value:02X} at column {column}, row {row}"
    remarks = memory.remarks(attributes) | {"over objects": attributes & BEHIND}
    ink = 4 * (attributes & PALETTE) + colour
    readings += [*planes, *scroll]
    return Candidate(layer, "", with_remarks(text, remarks), ink, attributes, readings)


def _object(replay: LineReplay, dot: Dot, fetched: Object, x: int) -> Candidate | None:
    cells = memory.object_cells(fetched.offset)
    readings = [replay.read(role, cell, dot.clock) for role, cell in cells.items()]
    _, left, tile, attributes = (each.value for each in readings)
    column = x + OBJECT_MARGIN - left
    if column not in range(8):
        return None
    bit = column if attributes & FLIP_X else 7 - column
    colour, planes = _planes(replay, dot, fetched.planes, fetched.planes + 1, bit)
    name = f"object {fetched.offset // 4}"
    text = with_remarks(f"{name.title()}: tile ${tile:02X}", memory.object_remarks(attributes))
    ink = memory.object_ink(replay.model.state.ppu, attributes) + colour
    return Candidate("object", name, text, ink, attributes, readings + planes)


def _planes(
    replay: LineReplay, dot: Dot, low: int, high: int, bit: int
) -> tuple[int, list[Reading]]:
    ppu = replay.model.state.ppu
    readings = [
        replay.read(f"{half} plane, bit {bit}", memory.vram(ppu, offset), dot.clock)
        for half, offset in (("low", low), ("high", high))
    ]
    return colour_at(readings[0].value, readings[1].value, bit), readings


def _colour(replay: LineReplay, dot: Dot, ink: int) -> tuple[Colour, list[Reading]]:
    ppu, greys = replay.model.state.ppu, []
    if not memory.has_attributes(ppu):
        greys = [dot.registers.read("palette", memory.grey_register(ink).name, replay)]
        ink = ink & ~3 | memory.grey_of(ink, greys[0].value)
    if not memory.is_color(ppu):
        return colour_of(GREYS[ink & 3]), greys
    colour = replay.read("colour", memory.colour_cell(ink), dot.clock)
    return colour_of(RGB[colour.value]), [*greys, colour]
