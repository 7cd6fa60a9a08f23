"""The CRTC and the Video ULA of the Model B, and of the Master with its shadow screen."""

from collections.abc import Mapping
from functools import partial
from typing import Any, ClassVar, NamedTuple

import numpy as np

from beamkit_asm.location import Location
from beamkit_emu.chips import crtc6845, video_ula
from beamkit_emu.chips.crtc6845 import ADDRESS_MASK
from beamkit_emu.chips.monitor import PIXELS_PER_CLOCK, RGB
from beamkit_emu.compiler import wired
from beamkit_emu.machines.bbc import fetching, memory_map, video
from beamkit_emu.machines.bbc import teletext as teletext_path
from beamkit_emu.machines.bbc.board import OS_ROM
from beamkit_emu.machines.bbc.fetching import TELETEXT_ADDRESSING
from beamkit_emu.machines.bbc.master import banks, board
from beamkit_emu.machines.bbc.master import wiring as master_wiring
from beamkit_emu.state import Bytes
from kit.debugger.views.acorn import teletext
from kit.debugger.views.acorn.screen import (
    BLACK,
    CELL_BYTES,
    COLOUR_NAMES,
    RAM_END,
    AcornVideo,
    Serialiser,
)
from kit.debugger.views.cells import Cell, ChipCell, MemoryCell, RegisterCell, memory
from kit.debugger.views.chip import Drawn, Sheet, Table, View, colour_of
from kit.debugger.views.line_replay import LineReplay
from kit.debugger.views.past import Past
from kit.debugger.views.readings import Reading

CONTROL = RegisterCell("ULA_CONTROL", memory_map.VIDEO_ULA, lambda state: state.ula.control)
USUAL_LINE_WIDTH = 640
SPARE_BIT = 0x10  # of a palette entry, which has four


class Character(NamedTuple):
    """The character cell that the CRTC is at."""

    is_displayed: bool
    column: int
    row: int
    raster: int
    address: int  # the CRTC's own
    half: int
    lag: int  # characters by which teletext's fetch is behind


class BbcVideo(AcornVideo):
    wiring: ClassVar[Mapping[Any, Any]] = {}

    def __init__(self) -> None:
        self.views = {
            "Screen": self.screen,
            "Memory": partial(self.memory, is_shadow=False),
            "Palette": self.palette,
        }

    def shows_shadow(self, state: Any) -> bool:
        return False

    def serialiser(self, state: Any) -> Serialiser:
        byte_width = PIXELS_PER_CLOCK * video_ula.clocks_per_byte(state.ula)
        return Serialiser(byte_width, 8 >> (state.ula.control >> 2 & 3))

    def colour(self, state: Any, entry: int) -> int:
        stored = state.ula.palette[entry]
        is_flashed = stored & video_ula.FLASHING_COLOUR and state.ula.control & video_ula.FLASH
        return int(stored if is_flashed else ~stored) & 7

    def palette_cells(self, entry: int) -> dict[str, Cell]:
        def held(state: Any) -> int:
            return int(state.ula.palette[entry]) & 15

        name = f"ULA palette {entry}"
        return {"palette": ChipCell(name, entry, held, lambda m: (m.ula.palette, entry), SPARE_BIT)}

    def screen(self, past: Past) -> View:
        state = past.present.state
        held, is_shadow = state.crtc.registers, self.shows_shadow(state)
        columns, rows = held[crtc6845.HORIZONTAL_DISPLAYED], held[crtc6845.VERTICAL_DISPLAYED]
        rows = max(1, min(rows, held[crtc6845.VERTICAL_TOTAL] + 1))
        if not columns:
            return Table([], "The CRTC displays no columns.")
        start = held[crtc6845.START_HIGH] << 8 | held[crtc6845.START_LOW]
        with wired(self.wiring):
            each = (at & ADDRESS_MASK for at in range(start, start + rows * columns))
            starts = np.array([fetching.ram_address(state, at) for at in each]).reshape(rows, -1)
        if not start & TELETEXT_ADDRESSING:
            starts &= -CELL_BYTES
        ram, cell_at = _ram(past, is_shadow), partial(_cell, is_shadow=is_shadow)
        note = f"{columns} columns by {rows} rows from {cell_at(int(starts[0, 0])).name}"
        note += f"{', in shadow RAM' * is_shadow}, as the CRTC is set at the beam."
        if state.ula.control & video_ula.TELETEXT:
            return teletext.page(past, starts, ram, cell_at, note)
        rasters = np.arange(min(CELL_BYTES, held[crtc6845.LAST_RASTER] + 1))[:, None]
        addresses = starts[:, None] + rasters * (not start & TELETEXT_ADDRESSING)
        return self.bitmap(past, addresses.reshape(-1, columns), ram, cell_at, note)

    def memory(self, past: Past, is_shadow: bool) -> Sheet:
        state = past.present.state
        columns = state.crtc.registers[crtc6845.HORIZONTAL_DISPLAYED]
        columns = columns if columns >= 16 else USUAL_LINE_WIDTH // self.serialiser(state)[0]
        cell_at = partial(_cell, is_shadow=is_shadow)
        return self.whole_ram(past, columns, _ram(past, is_shadow), cell_at)

    def explain_clock(self, replay: LineReplay, clock: int, pixel: int, half_line: int) -> Drawn:
        control = replay.read("mode", CONTROL, clock)
        if control.value & video_ula.TELETEXT:
            drawn = self._teletext(replay, clock, pixel, half_line)
        else:
            drawn = self._bitmap(replay, clock, pixel)
        drawn = drawn._replace(readings=[*drawn.readings, control] if drawn.readings else [])
        start = replay.at(replay.after(clock + 1)).video.cursor_start
        ula = replay.at(clock).ula
        character = (clock - start) // video_ula.clocks_per_byte(ula)
        if 0 <= character < video_ula.CURSOR_CHARACTERS and video_ula.cursor_covers(ula, character):
            inverse = tuple(255 - each for each in drawn.colour)
            return Drawn(
                "cursor", f"The cursor inverts this. {drawn.text}", inverse, drawn.readings
            )
        return drawn

    def _character_at(self, replay: LineReplay, clock: int) -> Character:
        """Runs the CRTC alone, from the end of an instruction to the exact clock."""
        state = replay.to_modify(clock)
        crtc, state.clock = state.crtc, clock
        with wired(self.wiring), replay.model.unseen():
            video.catch_up(state)
        place = crtc.column, crtc.row, crtc6845.raster_address(crtc), crtc.address
        half, lag = fetching.half_at(state, clock), teletext_path.lag(state)
        return Character(crtc6845.displaying(crtc), *place, half, lag)

    def _fetch(self, replay: LineReplay, role: str, address: int, raster: int, at: int) -> Reading:
        state = replay.at(at)
        with wired(self.wiring):
            place = int(fetching.ram_address(state, address))
        if not address & TELETEXT_ADDRESSING:
            place = place & -CELL_BYTES | raster
        return replay.read(role, _cell(place, self.shows_shadow(state)), at)

    def _bitmap(self, replay: LineReplay, clock: int, pixel: int) -> Drawn:
        shown = self._character_at(replay, clock)
        if not shown.is_displayed:
            return Drawn("border", "The border", BLACK)
        if shown.raster & fetching.BLANK_RASTERS:
            return Drawn("border", f"The gap under row {shown.row}", BLACK)
        serialiser, across = (
            self.serialiser(replay.at(clock)),
            shown.half * PIXELS_PER_CLOCK + pixel,
        )
        role = serialiser.role(across)
        byte = self._fetch(replay, role, shown.address, shown.raster & 7, clock - shown.half)
        entry = serialiser.entry(byte.value, across)
        palette = [replay.read(*each, clock) for each in self.palette_cells(entry).items()]
        colour = self.colour(replay.at(clock), entry)
        text = f"Column {shown.column}, row {shown.row}, raster {shown.raster}"
        text += f"; palette entry {entry}, {COLOUR_NAMES[colour]}"
        text += ", flashing" if palette[0].value & video_ula.FLASHING_COLOUR else ""
        return Drawn("bitmap", text, colour_of(RGB[colour]), [byte, *palette])

    def _teletext(self, replay: LineReplay, clock: int, pixel: int, half_line: int) -> Drawn:
        """The chip takes a byte on each odd clock, and its dots come out some clocks later."""
        skew = min(1, crtc6845.display_skew(replay.at(clock).crtc))
        half = (clock + 1) & 1
        taken = clock - half - teletext_path.DELAY + 2 * skew
        shown = self._character_at(replay, taken)
        if not shown.is_displayed:
            return Drawn("border", "The border", BLACK)
        state = replay.model.state
        chip, step = teletext.copy_of(state.teletext), 2 // video_ula.clocks_per_byte(state.ula)
        if not crtc6845.video_is_interlaced(state.crtc):
            half_line = shown.raster & 1
        if not shown.address & TELETEXT_ADDRESSING:
            return Drawn("teletext", "Teletext, with no bytes from the CRTC's address", BLACK)
        column, address = (shown.column - shown.lag) // step, shown.address - shown.lag
        row = [
            self._fetch(replay, "character", address - step * back, 0, taken - 2 * back)
            for back in range(column, -1, -1)
        ]
        drawn = teletext.explain(chip, row, half * PIXELS_PER_CLOCK + pixel, half_line)
        return drawn._replace(text=f"Teletext: column {column}, row {shown.row}, {drawn.text}")


class MasterVideo(BbcVideo):
    wiring = master_wiring.WIRING

    def __init__(self) -> None:
        super().__init__()
        self.views = {**self.views, "Shadow memory": partial(self.memory, is_shadow=True)}

    def shows_shadow(self, state: Any) -> bool:
        return bool(state.access_control & banks.SHADOW_SHOWN)


def _ram(past: Past, is_shadow: bool) -> Bytes:
    """The 32 KiB that the video sees."""
    starts = (0, board.FILING_AT, banks.SHADOW_START) if is_shadow else (0,)
    regions = (past.present.region_at(_cell(each, is_shadow).location) for each in starts)
    return np.concatenate([each.data for each in regions])[:RAM_END]


def _cell(address: int, is_shadow: bool) -> MemoryCell:
    """With shadow RAM shown, lower addresses reach the private and filing system RAM."""
    if not is_shadow:
        return memory(address)
    if address < board.FILING_AT:
        return MemoryCell(Location(RAM_END + address, banks.PRIVATE_RAM))
    address += OS_ROM - board.FILING_AT if address < banks.SHADOW_START else 0
    return MemoryCell(Location(address, banks.COVERING_BANK))
