"""What drew a pixel of the Atari's: the objects over the playfield, by GTIA's priorities."""

from functools import reduce
from operator import or_
from typing import NamedTuple

from beamkit_emu.chips.antic.state import FIRST_LINE, LINE_CYCLES
from beamkit_emu.chips.gtia import registers as delays
from beamkit_emu.chips.gtia.picture import HUE, LUMINANCE
from beamkit_emu.chips.gtia.state import (
    BACKGROUND,
    HUES,
    LEFT,
    MISSILES,
    MULTICOLOUR,
    NINE_COLOURS,
    OBJECTS,
    PLAYFIELD_COLOURS,
    SHADES,
    SPECIAL_MODE,
)
from kit.debugger.stepping import video_of
from kit.debugger.views.atari import memory
from kit.debugger.views.atari.playfield import ModeLine, Signal
from kit.debugger.views.chip import Drawn, colour_of
from kit.debugger.views.line_replay import LineReplay
from kit.debugger.views.readings import Reading

WIDEST_OBJECT = 32


class Object(NamedTuple):
    name: str
    register: int  # of colour
    readings: list[Reading]


def explain(replay: LineReplay, x: int, y: int) -> Drawn:
    return _Pixel(replay, x, y).drawn()


class _Pixel:
    def __init__(self, replay: LineReplay, x: int, y: int) -> None:
        self._replay, self._y, self._line = replay, y, ModeLine(replay, y)
        self._position, self._is_left = memory.SCREEN_LEFT + x // 2, x % 2 == 0
        self._prior = self._register("priorities", "PRIOR", delays.PRIORITY_DELAY)
        modes = [
            replay.at(self._clock(each, delays.MODE_DELAY)).gtia.prior & SPECIAL_MODE
            for each in range(LEFT, self._position + 1)
        ]
        self._special = modes[-1]
        self._is_high_resolution = self._line.mode in memory.HIGH_RESOLUTION and not any(modes)

    def _clock(self, position: int, delay: int) -> int:
        """The last clock on which a write affects a colour clock, given the register's delay."""
        return int(self._line.start) + (position - delay) // 2

    def _register(self, role: str, name: str, delay: int = delays.COLOUR_DELAY) -> Reading:
        return self._replay.read(role, memory.register(name), self._clock(self._position, delay))

    def drawn(self) -> Drawn:
        signal, playfield, value = self._playfield()
        objects = list(filter(None, map(self._object, range(OBJECTS))))
        asked = {each.register for each in objects} | playfield
        shown = _winners(asked, self._prior.value) if asked else [BACKGROUND]
        colours = [self._register("colour", memory.COLOURS[each]) for each in shown]
        colour = reduce(or_, (each.value for each in colours), 0)
        source = " ORed with ".join(each.name for each in colours) or "black, as PRIOR hides all"
        front = [each for each in objects if each.register in shown]
        is_seen = not front or bool(playfield & set(shown))
        if self._special in (SHADES, HUES) and not any(each < MISSILES for each in asked):
            hue = colour | value << 4 if value else colour & HUE
            colour, is_seen = colour | value if self._special == SHADES else hue, True
            source += f" with {'luminance' if self._special == SHADES else 'hue'} {value}"
        elif self._is_high_resolution and value >> self._is_left & 1:
            colours.append(self._register("luminance", "COLPF1"))
            colour, is_seen = colour & HUE | colours[-1].value & LUMINANCE, True
            source += " with COLPF1's luminance"
        names = [each.name for each in front] + [signal.text] * is_seen
        text = f"{_sentence(names)}; {source}"
        if hidden := [each.name for each in objects if each not in front]:
            text += f". It hides {', '.join(hidden)}"
        readings = [reading for each in front for reading in each.readings]
        readings += signal.readings * is_seen + colours
        readings += [self._prior] * bool(objects or self._special)
        layer = front[0].name.split()[0] if front else "playfield" if signal.code else "background"
        palette = video_of(self._replay.model).palette
        assert palette is not None
        return Drawn(layer, text, colour_of(palette[colour]), readings)

    def _playfield(self) -> tuple[Signal, set[int], int]:
        """ANTIC's signal, the colour register that it selects if any, and the pixel's value."""
        if not self._special:
            signal = self._line.signal(self._position)
            register = PLAYFIELD_COLOURS + (2 if self._is_high_resolution else signal.code & 3)
            return signal, {register} if signal.code else set(), signal.code & 3
        position = self._position - (self._special == NINE_COLOURS)  # it is a colour clock late
        first, second = self._line.signal(position & ~1), self._line.signal(position | 1)
        value, asked = (first.code & 3) << 2 | second.code & 3, set()
        if self._special == NINE_COLOURS and (value < 4 or (value & 4 and second.code)):
            asked = {value & 7}
        text = f"{first.text}, as GTIA's {memory.SPECIAL_MODES[self._special]}: pixel {value}"
        readings = first.readings + [each for each in second.readings if each not in first.readings]
        readings.sort(key=lambda each: "bits" not in each.role)
        return Signal(first.code | second.code, text, readings), asked, value

    def _object(self, index: int) -> Object | None:
        """A player or missile, if it is lit here. It starts when the beam is at its position."""
        replay, (place, size, _) = self._replay, memory.object_registers(index)
        for start in range(self._position - WIDEST_OBJECT + 1, self._position + 1):
            clock = self._clock(start, delays.POSITION_DELAY)
            if replay.at(clock).gtia.objects[index].position != start:
                continue
            bit = self._bit_shown(index, start)
            if bit < 0:
                continue
            graphics = self._graphics(index, self._clock(start, delays.GRAPHICS_DELAY))
            if memory.own_bits(index, graphics.value) >> bit & 1:
                across = replay.read("position", place, clock)
                readings = [graphics, across, self._register("size", size.name, delays.SIZE_DELAY)]
                register = memory.colour_register(index, self._prior.value)
                return Object(memory.object_name(index), register, readings)
        return None

    def _bit_shown(self, index: int, start: int) -> int:
        """Which bit of an object is at the pixel. Its size may change as it is shifted out."""
        bit, phase = memory.bit_count(index) - 1, 0
        for position in range(start + 1, self._position + 1):
            gtia = self._replay.at(self._clock(position, delays.SIZE_DELAY)).gtia
            phase = (phase + 1) & gtia.objects[index].size
            bit -= not phase
        return bit

    def _graphics(self, index: int, clock: int) -> Reading:
        """The byte that DMA gave it, unless the CPU has given it another."""
        replay, register = self._replay, memory.object_registers(index)[2]
        held = replay.read("shape", register, max(clock, replay.after(self._line.start)))
        state = replay.in_row(self._y)
        # VDELAY has the missiles' bits first, and keeps the line before on an even line.
        is_delayed = state.gtia.vdelay >> (index ^ MISSILES) & 1 and not state.line & 1
        state = replay.at(self._line.start - is_delayed * LINE_CYCLES - 1)
        if memory.has_dma(state, index):
            clock, line = state.clock, self._y + FIRST_LINE - is_delayed
            address = memory.object_address(state.antic, index, line)
            cell = memory.seen_by_antic(replay.model, address)
            fetched = replay.read("shape", cell, clock)
            if memory.own_bits(index, fetched.value) == memory.own_bits(index, held.value):
                return fetched
        return held


def _winners(asked: set[int], prior: int) -> list[int]:
    """The colour registers that show, by the priority equations of the Altirra manual."""
    p0, p1, p2, p3, f0, f1, f2, f3 = (each in asked for each in range(BACKGROUND))
    p01, p23, f01, f23 = p0 or p1, p2 or p3, f0 or f1, f2 or f3
    mixes = prior & MULTICOLOUR
    first_pair = not (f01 and prior & 0b1100) and not (f23 and prior & 0b0100)
    second_pair = not p01 and not (f23 and prior & 0b0110) and not (f01 and not prior & 0b0001)
    back = not (p23 and prior & 0b1001) and not (p01 and not prior & 0b0100)
    front = not (p23 and prior & 0b0001) and not (p01 and prior & 0b0011)
    fifth = f3 and back
    shown = [
        *(p0 and first_pair, p1 and first_pair and (mixes or not p0)),
        *(p2 and second_pair, p3 and second_pair and (mixes or not p2)),
        *(f0 and front and not fifth, f1 and front and not fifth, f2 and back and not fifth, fifth),
    ]
    return [register for register, is_shown in enumerate(shown) if is_shown]


def _sentence(names: list[str]) -> str:
    text = " with ".join(each[0].lower() + each[1:] for each in names)
    return text[0].upper() + text[1:]
