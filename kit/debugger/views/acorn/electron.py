"""The Electron's ULA."""

from typing import Any

import numpy as np

from beamkit_emu.chips.electron_ula import beam, pixels, registers
from beamkit_emu.chips.electron_ula import state as ula_state
from beamkit_emu.chips.electron_ula.state import PICTURE_CLOCKS, clocks_per_byte, is_text, mode
from beamkit_emu.chips.monitor import PIXELS_PER_CLOCK, RGB
from beamkit_emu.machines.electron import video
from beamkit_emu.machines.electron.board import ULA
from kit.debugger.views import drawing
from kit.debugger.views.acorn.screen import (
    BLACK,
    CELL_BYTES,
    COLOUR_NAMES,
    AcornVideo,
    Serialiser,
)
from kit.debugger.views.cells import Cell, RegisterCell, memory
from kit.debugger.views.chip import Drawn, Sheet, colour_of
from kit.debugger.views.line_replay import LineReplay
from kit.debugger.views.past import Past

CONTROL = RegisterCell("ULA_CONTROL", ULA + registers.CONTROL, lambda state: state.ula.control)
ENTRY_BITS = {1: 0b1000, 2: 0b1010, 4: 0b1111}  # by the bits of a pixel
TEXT_ROWS, GRAPHICS_ROWS = 25, 32


class ElectronVideo(AcornVideo):
    def __init__(self) -> None:
        self.views = {"Screen": self.screen, "Memory": self.memory, "Palette": self.palette}

    def serialiser(self, state: Any) -> Serialiser:
        bits, clocks = int(pixels.BITS_PER_PIXEL[mode(state.ula)]), clocks_per_byte(state.ula)
        return Serialiser(PIXELS_PER_CLOCK * clocks, bits * clocks, ENTRY_BITS[bits])

    def colour(self, state: Any, entry: int) -> int:
        return int(pixels.colour(state.ula, entry))

    def palette_cells(self, entry: int) -> dict[str, Cell]:
        first = int(pixels.PAIRS[entry >> 1 & 2 | entry & 1])
        return {"palette": _palette(first), "palette's pair": _palette(first + 1)}

    def screen(self, past: Past) -> Sheet:
        ula = past.present.state.ula
        columns = PICTURE_CLOCKS // clocks_per_byte(ula)
        starts = [int(beam.wrapped(ula, ula.screen_start))]
        for _ in range(columns * (TEXT_ROWS if is_text(ula) else GRAPHICS_ROWS) - 1):
            starts.append(int(beam.wrapped(ula, starts[-1] + CELL_BYTES)))
        cells = np.array(starts)[:, None, None] + np.arange(CELL_BYTES)[:, None]
        note = f"Mode {mode(ula)}, from ${starts[0]:04X}."
        return self.bitmap(past, drawing.grid(cells, columns), past.present.memory, memory, note)

    def memory(self, past: Past) -> Sheet:
        columns = PICTURE_CLOCKS // clocks_per_byte(past.present.state.ula)
        return self.whole_ram(past, columns, past.present.memory, memory)

    def explain_clock(self, replay: LineReplay, clock: int, pixel: int, half_line: int) -> Drawn:
        state = replay.to_modify(clock)
        with replay.model.unseen():
            while (due := beam.next_event(state.ula)) <= clock:
                video.take_event(state, due)
        ula = state.ula
        start, line, raster, address = ula.line_start, ula.line, ula.raster, ula.row_address
        if clock - start >= PICTURE_CLOCKS or line >= ula_state.GRAPHICS_LINES:
            return Drawn("border", "The border", BLACK)
        if not ula_state.shows_line(ula):
            control = replay.read("mode", CONTROL, clock)
            return Drawn("border", f"A blank line of mode {mode(ula)}", BLACK, [control])
        fetches = []
        for each in range(start, clock + 1):  # a change of mode changes the pace
            ula = replay.at(each).ula
            if (each - start) % clocks_per_byte(ula) == 0:
                fetches.append((each, address | raster))
                address = int(beam.wrapped(ula, address + CELL_BYTES))
        serialiser, (fetched, address) = self.serialiser(replay.at(clock)), fetches[-1]
        across = (clock - fetched) * PIXELS_PER_CLOCK + pixel
        byte = replay.read(serialiser.role(across), memory(address), fetched)
        entry = serialiser.entry(byte.value, across)
        cells = self.palette_cells(entry) | {"mode": CONTROL}
        readings = [byte, *(replay.read(role, cell, clock) for role, cell in cells.items())]
        colour = self.colour(replay.at(clock), entry)
        text = f"Mode {mode(ula)}: column {len(fetches) - 1}, line {line}"
        text += f"; palette entry {entry}, {COLOUR_NAMES[colour]}"
        return Drawn("bitmap", text, colour_of(RGB[colour]), readings)


def _palette(index: int) -> RegisterCell:
    address = ULA + registers.PALETTE + index
    return RegisterCell(f"ULA_PALETTE_{index}", address, lambda state: state.ula.palette[index])
