"""What drew a pixel of VERA's. Its layers and sprites were drawn a line before it was shown."""

from typing import Any, NamedTuple

from beamkit_emu.chips.vera import sprites
from beamkit_emu.chips.vera import state as places
from beamkit_emu.chips.vera.state import LINE_CLOCKS, UNSCALED, WIDTH, is_active
from kit.debugger.views.cells import Cell
from kit.debugger.views.chip import Drawn, colour_of, with_remarks
from kit.debugger.views.line_replay import LineReplay, UnexplainedError
from kit.debugger.views.readings import Reading
from kit.debugger.views.vera import memory
from kit.debugger.views.vera.memory import POSITIONS, SPRITE_COUNT, Layer, Sprite


class Candidate(NamedTuple):
    layer: str
    name: str
    text: str
    colour: int  # its place in the palette
    readings: list[Reading]
    rank: int = 0  # the highest is in front


def explain(replay: LineReplay, x: int, y: int) -> Drawn:
    start = replay.in_row(y).line_start
    clock = _clock_of(start, x)
    video = replay.read("what is on", memory.display(places.VIDEO), clock)
    if not video.value & places.OUTPUT_MODE:
        return Drawn("blank", "Black, since the output is turned off", (0, 0, 0), [video])
    if _is_inside(replay.at(clock), x, y):
        front, *hidden = _candidates(replay, x, y, start, video.value)
    else:
        border = replay.read("border", memory.display(places.BORDER), clock)
        front, hidden = Candidate("border", "", "The border", border.value, [border]), []
    low, high = (replay.read(*each, clock) for each in memory.colour_cells(front.colour).items())
    text = f"{front.text}; colour {front.colour}"
    if names := [each.name for each in hidden if each.name]:
        text += f". It hides {', '.join(names)}"
    colour = colour_of(memory.rgb_of(low.value, high.value))
    return Drawn(front.layer, text, colour, [*front.readings, low, high])


def _clock_of(line_start: int, x: int) -> int:
    """The last clock on which a write affects a pixel. VERA draws 25 pixels in 8 clocks."""
    return line_start + (8 * x + 7) // 25


def _is_inside(state: Any, x: int, y: int) -> bool:
    left, right = (4 * state.vera.display[each] for each in (places.X_START, places.X_STOP))
    return is_active(state.vera, y) and left <= x < right


def _candidates(replay: LineReplay, x: int, y: int, start: int, video: int) -> list[Candidate]:
    """The layers and sprites that are not transparent at a pixel, with the front one first."""
    ahead = replay.in_row(y - 1).vera
    row, is_drawn = ahead.source_y // UNSCALED, ahead.is_drawing
    states = ((replay.at(_clock_of(start, each)), each) for each in range(x))
    scales = (
        state.vera.display[places.X_SCALE] for state, at in states if _is_inside(state, at, y)
    )
    column = sum(scales) // UNSCALED
    found = [Candidate("backdrop", "", "Nothing, since every layer is clear here", 0, [])]
    if column >= WIDTH:
        return found
    if not is_drawn and video & (places.LAYER_0_ON | places.LAYER_1_ON):
        raise UnexplainedError("VERA drew nothing for this line, and showed an old one")
    drawn = replay.in_row(y).vera
    depth = (drawn.buffers[drawn.shown].depths[column] & sprites.DEPTH) >> 2
    line = _Line(replay, start - LINE_CLOCKS - 1, column, row)
    for number in range(2):
        if video & places.LAYER_0_ON << number:
            found += [each for each in [line.of_layer(number)] if each.colour]
    if video & places.SPRITES_ON:  # any that is deeper than VERA's choice was out of time
        found += line.of_sprites(depth)
    return sorted(found, key=lambda each: -each.rank)


class _Line:
    """One pixel of a line, as VERA drew it into its line buffers."""

    def __init__(self, replay: LineReplay, clock: int, x: int, y: int) -> None:
        self._replay, self._clock, self._x, self._y = replay, clock, x, y

    def of_layer(self, number: int) -> Candidate:
        layer = Layer(self._replay.at(self._clock), number)
        used = {"mode": places.CONFIG, "data's base": places.TILE_BASE}
        if layer.is_bitmap:
            start, attributes, entry = layer.tile_base, layer.bitmap_attributes, []
            place, text = self._y * layer.bitmap_width + self._x, f"({self._x}, {self._y})"
            used["palette offset"] = places.X_SCROLL_HIGH
        else:
            column, x = divmod(self._x + layer.left, layer.width)
            row, y = divmod(self._y + layer.top, layer.height)
            column, row = column % layer.columns, row % layer.rows
            at = layer.entry(column, row)
            entry = self._read({"map entry": memory.vram(at), "attributes": memory.vram(at + 1)})
            low, attributes = (each.value for each in entry)
            start = layer.tile_base + layer.tile_of(low, attributes) * layer.tile_bytes
            place = _place(x, y, layer.width, layer.height, *layer.flips_of(attributes))
            text = layer.entry_text(column, row, low, attributes)
            text = with_remarks(text, layer.remarks(attributes))
            used["map's base"] = places.MAP_BASE
            scrolls = ("across", places.X_SCROLL, layer.left), ("down", places.Y_SCROLL, layer.top)
            for way, low_byte, scroll in scrolls:
                used[f"scroll {way}"] = low_byte
                used |= {f"high scroll {way}": low_byte + 1} if scroll >> 8 else {}
        pixel, data = self._pixel(start, place, layer.bits)
        own = self._read({role: memory.layer_register(number, at) for role, at in used.items()})
        name, index = f"layer {number}", int(layer.colours_of(pixel, attributes))
        text = f"Layer {number}, {layer.mode}: {text}"
        return Candidate(name, name, text, index, [*entry, data, *own], 2 + 2 * number)

    def of_sprites(self, most_depth: int) -> list[Candidate]:
        found, state = [], self._replay.at(self._clock)
        for sprite in [Sprite.of(state, number) for number in range(SPRITE_COUNT)]:
            x, y = (self._x - sprite.x) % POSITIONS, (self._y - sprite.y) % POSITIONS
            if not (0 < sprite.depth <= most_depth and x < sprite.width and y < sprite.height):
                continue
            place = _place(x, y, sprite.width, sprite.height, *sprite.flips)
            pixel, data = self._pixel(sprite.address, place, sprite.bits)
            if pixel:
                name, index = f"sprite {sprite.number}", memory.with_offset(pixel, sprite.offset)
                text = f"Sprite {sprite.number} at ({sprite.x}, {sprite.y}), depth {sprite.depth}"
                text, readings = with_remarks(text, sprite.remarks), self._read(sprite.cells)
                rank = 2 * sprite.depth - 1
                found.append(Candidate("sprite", name, text, int(index), [data, *readings], rank))
        return found

    def _read(self, cells: dict[str, Cell]) -> list[Reading]:
        return [self._replay.read(role, cell, self._clock) for role, cell in cells.items()]

    def _pixel(self, start: int, place: int, bits: int) -> tuple[int, Reading]:
        offset, used = divmod(place * bits, 8)
        high, low = 7 - used, 8 - used - bits
        role = f"pixel, bit {low}" if bits == 1 else f"pixel, bits {high} to {low}"
        data = self._replay.read(role, memory.vram(start + offset), self._clock)
        return data.value >> low & (1 << bits) - 1, data


def _place(x: int, y: int, width: int, height: int, across: int, down: int) -> int:
    """A pixel's index in the data of a tile or a sprite that may be flipped."""
    return (height - 1 - y if down else y) * width + (width - 1 - x if across else x)
