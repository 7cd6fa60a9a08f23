"""Runs the PPU's own pipeline over a line in Python, and notes what it fetches for each pixel.

A write in mode 3 takes effect on a dot that depends on all the stalls before it. Only the pipeline
knows those, so it is given the line's writes again, with a listener on each of its pins.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from beamkit_emu.chips.cgb_ppu.fetcher import bank_of
from beamkit_emu.chips.cgb_ppu.state import VRAM_BANK
from beamkit_emu.chips.dmg_ppu import fetcher, pipeline, registers, timing
from beamkit_emu.chips.dmg_ppu.state import FLIP_Y, map_address, object_row, tile_row
from beamkit_emu.compiler import wired
from kit.debugger.views.game_boy import memory
from kit.debugger.views.line_replay import LineReplay, UnexplainedError
from kit.debugger.views.readings import Reading

_REGISTERS = "LCDC", "SCY", "SCX", "WY", "WX", *memory.GREY_REGISTERS
_CELLS = {name: memory.register(name) for name in _REGISTERS}


class Registers(NamedTuple):
    """The PPU's registers as the pipeline had them on one dot."""

    values: dict[str, int]
    clock: int  # the end of the last instruction that had written to any

    def read(self, role: str, name: str, replay: LineReplay) -> Reading:
        return Reading(role, _CELLS[name], self.values[name], self.clock, replay.past)


@dataclass
class Tile:
    entry: int  # these are offsets in VRAM
    is_window: bool
    registers: Registers
    planes: dict[int, int] = field(default_factory=dict)
    is_garbled: bool = False  # the Color switched its set of tiles on the dot of a fetch
    shown: set[int] = field(default_factory=set)  # its bits that have left the queue


class Object(NamedTuple):
    offset: int  # in OAM
    planes: int


class Dot(NamedTuple):
    clock: int
    tile: Tile | None  # None for the pixel that a window's fault inserts
    bit: int
    objects: list[Object]  # that had been fetched
    registers: Registers


def dot_at(replay: LineReplay, x: int, y: int) -> Dot:
    before = replay.before_row(y).ppu
    lines = (y - before.line) % (timing.LAST_LINE + 1)
    line_start = before.line_start + lines * timing.LINE_DOTS
    start, end = line_start + timing.DRAWING_STARTS, line_start + timing.LINE_DOTS
    writes = replay.writes({each.address for each in _CELLS.values()}, start, end)
    state = replay.to_modify(start)
    listener = _Listener(state, y)
    with wired(listener.added_to(replay.model.wiring)):  # type: ignore[attr-defined]
        for clock, address, value in writes:
            if clock - registers.EARLY > start:
                timing.draw_up_to(state.ppu, start)  # or it would draw the line whole
            registers.write(state.ppu, address, value, clock)
            listener.written_at = replay.after(clock + 1)
        timing.draw_up_to(state.ppu, start)
        timing.catch_up(state.ppu, end - 1)
    if x not in listener.dots:
        raise UnexplainedError("the PPU did not draw its line")
    return listener.dots[x]


class _Listener:
    def __init__(self, state: Any, line: int) -> None:
        self._state, self._line, self.written_at = state, line, state.clock
        self._fetching: Tile | None = None
        self._queued: Tile | None = None
        self._objects: list[Object] = []
        self.dots: dict[int, Dot] = {}

    def added_to(self, wiring: dict[Any, Any]) -> dict[Any, Any]:
        def both(pin: Any, listen: Callable[..., None]) -> Callable[..., Any]:
            def call(ppu: Any, *arguments: int) -> Any:
                if ppu.line == self._line:
                    listen(ppu, *map(int, arguments))
                return wiring.get(pin, pin.__wrapped__)(ppu, *arguments)

            return call

        listeners: dict[Any, Callable[..., None]] = {
            fetcher.read_tile: self._read_tile,
            fetcher.read_plane: self._read_plane,
            fetcher.fill_queue: self._fill_queue,
            pipeline.put_pixels: self._put_pixel,
        }
        self._state.ppu.is_unseen = True
        replaced = {
            fetcher.lay_object: self._lay_object,
            pipeline.is_at_plain_tile: lambda _: False,
        }
        return wiring | replaced | {pin: both(pin, listen) for pin, listen in listeners.items()}

    def _registers(self) -> Registers:
        values = {name: cell.held(self._state) for name, cell in _CELLS.items()}
        return Registers(values, self.written_at)

    def _read_tile(self, ppu: Any, selector: int, row: int, column: int) -> None:
        entry = map_address(ppu, selector, row, column)
        self._fetching = Tile(entry, ppu.pipeline.in_window, self._registers())

    def _read_plane(self, ppu: Any, row: int, plane: int) -> None:
        if tile := self._fetching:
            attributes = ppu.vram[VRAM_BANK + tile.entry] if memory.is_color(ppu) else 0
            start = tile_row(ppu, ppu.vram[tile.entry], ~row if attributes & FLIP_Y else row)
            tile.planes[plane] = bank_of(attributes) + start + plane
            tile.is_garbled |= memory.is_color(ppu) and ppu.pipeline.clock == ppu.tiles_switched_at

    def _fill_queue(self, ppu: Any) -> None:
        self._queued = self._fetching

    def _lay_object(self, ppu: Any, offset: int, low: int, high: int) -> None:
        bank = bank_of(ppu.oam[offset + 3]) if memory.has_attributes(ppu) else 0
        if ppu.line == self._line:
            self._objects.append(Object(offset, bank + int(object_row(ppu, offset))))

    def _put_pixel(self, ppu: Any, colour: int, count: int) -> None:
        pipe, tile = ppu.pipeline, self._queued
        if not tile or pipe.queued in tile.shown:
            tile = None
        else:
            tile.shown.add(pipe.queued)
        self.dots[pipe.x] = Dot(pipe.clock, tile, pipe.queued, self._objects[:], self._registers())
