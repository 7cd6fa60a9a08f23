"""Teletext, by the SAA5050's own decoder, with a note of which control code set what."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from beamkit_emu.chips.monitor import RGB
from beamkit_emu.chips.saa5050 import decoder
from beamkit_emu.chips.saa5050.shapes import HALF_LINES, PIXELS, SPACE
from beamkit_emu.state import Block, Bytes
from kit.debugger.views.acorn.screen import COLOUR_NAMES
from kit.debugger.views.cells import Cell
from kit.debugger.views.chip import Drawn, Item, Sheet, colour_of, with_remarks
from kit.debugger.views.drawing import Array
from kit.debugger.views.past import Past
from kit.debugger.views.readings import Reading, read_now

ROWS_KEPT = 256
_CONTROL_CODES = {
    **{code: f"{name} letters" for code, name in enumerate(COLOUR_NAMES) if code},
    **{
        decoder.MOSAIC_COLOURS + code: f"{name} mosaics"
        for code, name in enumerate(COLOUR_NAMES)
        if code
    },
    decoder.FLASH: "flash",
    decoder.STEADY: "steady",
    decoder.NORMAL_HEIGHT: "normal height",
    decoder.DOUBLE_HEIGHT: "double height",
    decoder.CONCEAL: "conceal",
    decoder.JOIN: "contiguous mosaics",
    decoder.SEPARATE: "separated mosaics",
    decoder.BLACK_BACKGROUND: "black background",
    decoder.NEW_BACKGROUND: "new background",
    decoder.HOLD: "hold mosaics",
    decoder.RELEASE: "release mosaics",
}
_EFFECTS = "foreground", "background", "separated", "flashing", "concealed", "double_height", "held"


def copy_of(chip: Any) -> Any:
    return type(chip).from_buffer_copy(chip)


def explain(chip: Any, row: list[Reading], across: int, half_line: int) -> Drawn:
    """Explain one pixel. `row` has the line's bytes, up to the pixel's own."""
    decoder.start_line(chip)
    setters: dict[str, Reading] = {}
    for byte in row:
        before = {name: getattr(chip, name) for name in _EFFECTS}
        decoder.take(chip, byte.value, half_line, half_line)
        if byte is not row[-1] or chip.background != before["background"]:
            setters |= {name: byte for name in _EFFECTS if getattr(chip, name) != before[name]}
    is_lit = chip.upper_dots >> (PIXELS - 1 - across) & 1
    colour, part = (chip.ink, "foreground") if is_lit else (chip.background, "background")
    is_held = row[-1].value & 0x7F < SPACE and before["held"] != SPACE
    effects = [name for name in _EFFECTS[2:-1] if before[name]] + ["held"] * is_held
    readings = [
        replace(setters[name], role=name.replace("_", " "))
        for name in [part, *effects]
        if name in setters
    ]
    text = f"{_character(row[-1].value, chip.mosaics)}; {COLOUR_NAMES[colour]} {part}"
    text = with_remarks(text, {"under a row of double height": chip.is_lower_row})
    return Drawn("teletext", text, colour_of(RGB[colour]), [row[-1], *readings])


def page(
    past: Past, addresses: Array, ram: Bytes, cell_at: Callable[[int], Cell], note: str
) -> Sheet:
    """Draw a whole screen of teletext, with flashing characters visible."""
    drawn, mosaics, is_lower = [], [], False
    for row in ram[addresses]:
        pixels, are_mosaics, has_double_height = _row(row.tobytes(), is_lower)
        drawn.append(pixels)
        mosaics.append(are_mosaics)
        is_lower = has_double_height and not is_lower

    def describe(column: int, row: int) -> Item:
        [byte] = read_now(past, {"character": cell_at(int(addresses[row, column]))})
        text = f"Column {column}, row {row}: {_character(byte.value, mosaics[row][column])}"
        return Item(text, [byte])

    picture = RGB.take(np.vstack(drawn), axis=0)
    return Sheet(picture, (PIXELS, HALF_LINES), describe, f"Teletext: {note}")


@lru_cache(ROWS_KEPT)
def _row(codes: bytes, is_lower: bool) -> tuple[Array, list[bool], bool]:
    """A row's pixels, whether each cell is in mosaic mode, and whether it has double height."""
    chip, cells, mosaics = Block(decoder.Teletext).state, [], []
    chip.is_lower_row, chip.fields = is_lower, decoder.HIDDEN_FIELDS
    for chip.line in range(decoder.LINES):
        decoder.start_line(chip)
        for code in codes:
            mosaics.append(chip.mosaics)
            decoder.take(chip, code, 0, 1)
            cells.append((chip.upper_dots, chip.lower_dots, chip.ink, chip.background))
    table = np.array(cells).reshape(decoder.LINES, len(codes), 4).swapaxes(1, 2)[..., None]
    is_lit = table[:, :2] >> np.arange(PIXELS - 1, -1, -1) & 1
    pixels = np.where(is_lit, table[:, 2:3], table[:, 3:]).astype(np.uint8)
    return pixels.reshape(HALF_LINES, -1), mosaics[: len(codes)], chip.has_double_height


def _character(byte: int, is_among_mosaics: bool) -> str:
    code = byte & 0x7F
    if code < SPACE:
        return f"the control code for {_CONTROL_CODES.get(code, 'nothing')}"
    if is_among_mosaics and code & decoder.IS_MOSAIC:
        return f"mosaic ${code:02X}"
    return f"character ${code:02X}" + (f" ({chr(code)})" if chr(code).isalnum() else "")
