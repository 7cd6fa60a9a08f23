"""The Atari's character sets, players and missiles, and colour registers."""

from typing import Any

import numpy as np

from beamkit_emu.chips.antic.state import (
    FIRST_BITMAP_MODE,
    JUMP,
    MODE,
    SINGLE_LINE,
)
from beamkit_emu.chips.gtia import state as gtia
from beamkit_emu.chips.gtia.state import BACKGROUND, MISSILES, OBJECTS, PLAYFIELD_COLOURS
from beamkit_emu.model import Model
from beamkit_emu.state import Bytes
from kit.debugger.stepping import video_of
from kit.debugger.views import drawing
from kit.debugger.views.atari import display_list, memory
from kit.debugger.views.chip import Box, Item, Row, Sheet, Table, with_remarks
from kit.debugger.views.past import Past
from kit.debugger.views.readings import read_now

CHARACTER_COLUMNS, MOST_SETS = 32, 32
LINES, STRIP_WIDTH, BIT_WIDTH = 256, 40, 4  # of an object in memory's picture
UNLIT, GAP = 24, 0
ORDERS = {
    0: "none, so colours mix",
    1: "players over the playfield",
    2: "players 0 and 1, the playfield, players 2 and 3",
    4: "the playfield over players",
    8: "playfield 0 and 1, players, playfield 2 and 3",
}


def characters(past: Past) -> Sheet:
    """The set that CHBASE has at the beam, and then the others that the frame's lines use."""
    model = past.present
    antic = model.state.antic
    uses = [(each.chbase, each.mode) for each in display_list.entries(past)[1]]
    uses = [each for each in [(antic.chbase, antic.instruction & MODE), *uses] if _is_text(each[1])]
    uses.sort(key=lambda each: each[0] != antic.chbase)
    if not any(chbase == antic.chbase for chbase, _ in uses):
        uses.insert(0, (antic.chbase, 2))
    sets = [(chbase << 8 & -memory.font_size(mode), mode & ~1) for chbase, mode in uses]
    sets = list(dict.fromkeys(sets))[:MOST_SETS]
    starts = [(base, at) for base, mode in sets for at in range(0, memory.font_size(mode), 8)]

    def describe(column: int, row: int) -> Item:
        base, offset = starts[row * CHARACTER_COLUMNS + column]
        cells = {f"row {at}": memory.seen_by_antic(model, base + offset + at) for at in range(8)}
        text = f"Character ${offset // 8:02X} of the set at ${base:04X}"
        return Item(text, read_now(past, cells))

    picture = np.vstack([_character_set(model, *each) for each in sets])
    names = ", ".join(f"${base:04X} in mode {mode}" for base, mode in sets)
    note = f"{names}. The first is CHBASE's at the beam, and this frame's lines use any others."
    return Sheet(picture, (8, 8), describe, note)


def _is_text(mode: int) -> bool:
    return JUMP < mode < FIRST_BITMAP_MODE


def _character_set(model: Model[Any], base: int, mode: int) -> Bytes:
    """Four-colour modes use the colour registers, and the others are white on black."""
    data = _bytes(model, base, memory.font_size(mode)).reshape(-1, 8, 1)
    bits, colours = memory.PIXEL_BITS[mode], np.array([[0] * 3, [255] * 3], np.uint8)
    if bits == 2:
        colours = _colours(model)[[BACKGROUND, *range(PLAYFIELD_COLOURS, PLAYFIELD_COLOURS + 3)]]
    pixels = drawing.unpacked(data, bits).repeat(bits, axis=2)
    picture: Bytes = colours[drawing.grid(pixels, CHARACTER_COLUMNS)]
    return picture


def players(past: Past) -> Table:
    state, rows = past.present.state, []
    for index in range(OBJECTS):
        cells = dict(
            zip(("position", "size", "shape"), memory.object_registers(index), strict=True)
        )
        cells["colour"] = memory.register(
            memory.COLOURS[memory.colour_register(index, state.gtia.prior)]
        )
        readings = read_now(past, cells)
        position, size, shape, colour = (each.value for each in readings)
        if memory.has_dma(state, index):  # which writes the register in every line
            address = memory.object_address(state.antic, index, state.line % LINES)
            readings[2:3] = read_now(past, {"shape": memory.seen_by_antic(past.present, address)})
        count, width = memory.bit_count(index), memory.BIT_WIDTHS[memory.own_bits(index, size) & 3]
        shape, name = memory.own_bits(index, shape), memory.object_name(index).title()
        values = {"Object": name, "Position": f"${position:02X}", "Width": f"x{width}"}
        values |= {"Shape": f"{shape:0{count}b}", "Colour": f"{readings[3].name} ${colour:02X}"}
        values["Flags"] = with_remarks("", {"VDELAY": state.gtia.vdelay >> (index ^ MISSILES) & 1})
        pixels = np.tile(np.unpackbits(np.uint8(shape))[-count:].repeat(BIT_WIDTH), (BIT_WIDTH, 1))
        rgb = _colours(past.present)[memory.colour_register(index, state.gtia.prior)]
        picture = drawing.cut_out(np.tile(rgb, (*pixels.shape, 1)), pixels)
        box = Box(2 * (position - memory.SCREEN_LEFT), 0, 2 * count * width, gtia.HEIGHT)
        is_shown = gtia.LEFT - count * width < position < gtia.RIGHT
        rows.append(Row(values, Item(f"{name}, at the beam", readings, box), picture, is_shown))
    return Table(rows, f"GTIA's registers at the beam. {_dma_note(state)}")


def player_memory(past: Past) -> Sheet:
    model = past.present
    antic, colours = model.state.antic, _colours(model)
    rows = 1 if antic.dmactl & SINGLE_LINE else 2  # to a byte
    picture = np.full((LINES, (MISSILES + 1) * STRIP_WIDTH, 3), GAP, np.uint8)
    for strip in range(MISSILES + 1):
        data = _bytes(model, memory.object_address(antic, strip, 0), LINES // rows)
        owners = [strip] * 8 if strip < MISSILES else [OBJECTS - 1 - bit // 2 for bit in range(8)]
        inks = colours[[memory.colour_register(each, model.state.gtia.prior) for each in owners]]
        inks[inks.max(axis=1) <= 2 * UNLIT] = 255  # its colour may be black at the beam
        drawn = np.where(np.unpackbits(data).reshape(-1, 8, 1), inks, UNLIT)
        left = strip * STRIP_WIDTH
        picture[:, left : left + 8 * BIT_WIDTH] = drawn.repeat(rows, 0).repeat(BIT_WIDTH, 1)

    def describe(strip: int, row: int) -> Item:
        address = memory.object_address(antic, strip, row * rows)
        name = f"Player {strip}" if strip < MISSILES else "Missiles 3 to 0"
        readings = read_now(past, {"shape": memory.seen_by_antic(model, address)})
        return Item(f"{name}, for line {row * rows}", readings)

    note = f"Players 0 to 3, and the missiles. {_dma_note(model.state)}"
    beam = Box(0, antic.line, picture.shape[1], 1) if antic.line < LINES else None
    return Sheet(picture, (STRIP_WIDTH, rows), describe, note, beam)


def _dma_note(state: Any) -> str:
    kinds = {"players": 0, "missiles": MISSILES}
    if not (names := [name for name, index in kinds.items() if memory.has_dma(state, index)]):
        return "DMA is off."
    lines = "each line" if state.antic.dmactl & SINGLE_LINE else "each two lines"
    return f"DMA gives {' and '.join(names)} a byte for {lines}."


def colours(past: Past) -> Table:
    rows, prior = [], past.present.state.gtia.prior
    for name, rgb in zip(memory.COLOURS, _colours(past.present), strict=True):
        cell = memory.register(name)
        [reading] = readings = read_now(past, {"colour": cell})
        values = {"Register": name, "Address": f"${cell.address:04X}"}
        values |= {"Value": f"${reading.value:02X}", "Hue": str(reading.value >> 4)}
        values |= {"Luminance": str(reading.value & 15)}
        rows.append(Row(values, Item(f"{name}, at the beam", readings), drawing.swatch(rgb)))
    special = memory.SPECIAL_MODES.get(prior & gtia.SPECIAL_MODE)
    remarks = {
        "missiles as a fifth player": prior & gtia.FIFTH_PLAYER,
        "multicolour players": prior & gtia.MULTICOLOUR,
        f"GTIA's {special}": special,
    }
    order = ORDERS.get(prior & 15, "several, so some overlaps are black")
    return Table(rows, with_remarks(f"PRIOR is ${prior:02X}. Priority: {order}", remarks) + ".")


def _colours(model: Model[Any]) -> Bytes:
    palette = video_of(model).palette
    assert palette is not None
    return palette[list(model.state.gtia.colours)]


def _bytes(model: Model[Any], start: int, length: int) -> Bytes:
    """Memory as ANTIC sees it. The bytes must all be in one kilobyte."""
    addresses, data, _ = model.region_at(memory.seen_by_antic(model, start).location)
    return data[start - addresses.start :][:length]
