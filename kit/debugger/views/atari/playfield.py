"""What ANTIC sent GTIA for a colour clock of a line, and the bytes that it came from."""

from typing import NamedTuple

from beamkit_emu.chips.antic import playfield
from beamkit_emu.chips.antic.display_list import INSTRUCTION_CYCLE
from beamkit_emu.chips.antic.dma import (
    BITMAP_DELAY,
    CHARACTER_DELAY,
    LAST_PLAYFIELD_CYCLE,
    NAME_DELAY,
)
from beamkit_emu.chips.antic.registers import WRITE_DELAY
from beamkit_emu.chips.antic.signals import BLANK_INVERSE, INVERT, NOT_BACKGROUND, REFLECT
from beamkit_emu.chips.antic.state import (
    FIRST_BITMAP_MODE,
    JUMP,
    LINE_CYCLES,
    LOAD_SCAN,
    MODE,
    PERIODS,
    SCROLL_ACROSS,
    SCROLL_DOWN,
    WIDTH,
)
from kit.debugger.views.atari import memory
from kit.debugger.views.line_replay import LineReplay, UnexplainedError
from kit.debugger.views.readings import Reading

DESCENDERS = 0x60  # the last quarter of a set


class Signal(NamedTuple):
    code: int  # as `Antic.signal` has it
    text: str
    readings: list[Reading]


class ModeLine:
    """A mode line, as one of its scan lines showed it."""

    def __init__(self, replay: LineReplay, y: int) -> None:
        self._replay, antic = replay, replay.in_row(y).antic
        self.start, self._instruction, self._row = antic.line_start, antic.instruction, antic.row
        self.mode, self.readings = antic.instruction & MODE, list[Reading]()
        first = next(each for each in range(y, -1, -1) if self._is_first(each))
        antic = replay.in_row(first).antic
        self._first_start, self._scan = antic.line_start, memory.start_of_line(antic)
        if antic.early_fetches >> INSTRUCTION_CYCLE & 1:
            address = replay.before_row(first).antic.display_list
            roles = ["display list"]
            roles += ["LMS low", "LMS high"] * (self.mode > JUMP and self._has(LOAD_SCAN))
            self.readings = [
                self._fetch(role, memory.in_list(address, index), self._first_start - 1)
                for index, role in enumerate(roles)
            ]

    def _is_first(self, y: int) -> bool:
        return y == 0 or bool(self._replay.in_row(y).antic.is_first_row)

    def _has(self, bit: int) -> bool:
        return bool(self._instruction & bit)

    def _fetch(self, role: str, address: int, clock: int) -> Reading:
        self._replay.at(clock)
        return self._replay.read(role, memory.seen_by_antic(self._replay.model, address), clock)

    def _register(self, role: str, name: str, cycle: int) -> Reading:
        return self._replay.read(role, memory.register(name), self.start + cycle)

    def signal(self, position: int) -> Signal:
        control = self._register("width", "DMACTL", position // 2 - WRITE_DELAY)
        if not control.value & WIDTH:
            return Signal(0, "The playfield is turned off", [control])
        if self.mode <= JUMP:
            return Signal(0, "A blank line", self.readings)
        left, right = playfield.window(control.value & WIDTH)
        if not left <= position < right:
            return Signal(0, "The border", [control])
        inside = NOT_BACKGROUND if self.mode in memory.HIGH_RESOLUTION else 0
        scroll = [self._register("scroll across", "HSCROL", position // 2 - 8)]
        scroll *= self._has(SCROLL_ACROSS)
        delay = playfield.TICK_TO_PIXEL + (scroll[0].value & 1 if scroll else 0)
        clocks = 2 * int(PERIODS[self.mode])  # for each byte
        for index, tick in reversed(list(enumerate(self._ticks(self.start)))):
            if (across := position - 2 * tick - delay) in range(clocks):
                code, text, readings = self._of_byte(index, tick, 8 * across // clocks)
                scroll += [self._register("scroll down", "VSCROL", 0)] * self._has(SCROLL_DOWN)
                return Signal(code | inside, text, readings + self.readings + scroll)
        return Signal(inside, f"Mode {self.mode:X}, beyond its bytes", self.readings + scroll)

    def _ticks(self, start: int) -> list[int]:
        """The cycles of the playfield's DMA ticks, in the line that begins at `start`."""
        antic = self._replay.at(start + LINE_CYCLES - 1).antic
        if antic.line_start != start:
            raise UnexplainedError("no instruction ended while its line was drawn")
        return list(antic.plan.ticks[: antic.plan.tick_count])

    def _of_byte(self, index: int, tick: int, bits_used: int) -> Signal:
        mode, is_bitmap = self.mode, self.mode >= FIRST_BITMAP_MODE
        first_ticks = self._ticks(self._first_start)
        if index >= len(first_ticks):
            raise UnexplainedError("ANTIC showed what an earlier line had left in its buffer")
        cycle = first_ticks[index] + (BITMAP_DELAY if is_bitmap else NAME_DELAY)
        if max(cycle, 0 if is_bitmap else tick + CHARACTER_DELAY) > LAST_PLAYFIELD_CYCLE:
            raise UnexplainedError(
                "it came too late in the line for DMA, so ANTIC took the CPU's data"
            )
        bits = 2 if mode in memory.HIGH_RESOLUTION else memory.PIXEL_BITS[mode]
        shift = 8 - bits - bits_used // bits * bits
        which = f"bits {shift + 1} and {shift}" if bits == 2 else f"bit {shift}"
        address = memory.in_screen(self._scan, index)
        role = f"screen, {which}" if is_bitmap else "character"
        byte = self._fetch(role, address, self._first_start + cycle)
        if is_bitmap:
            data, readings = byte.value, list[Reading]()
            text = f"Mode {mode:X}: byte {index} of its line"
        else:
            data, readings = self._of_character(byte.value, tick + CHARACTER_DELAY, which)
            text = f"Mode {mode:X}: character ${byte.value:02X} at column {index}"
        code = code_of(mode, byte.value, data >> shift & (1 << bits) - 1)
        return Signal(code, text, [byte, *readings])

    def _of_character(self, name: int, cycle: int, which: str) -> tuple[int, list[Reading]]:
        base = self._register("character set", "CHBASE", cycle - WRITE_DELAY)
        control = self._register("character control", "CHACTL", cycle)
        row = (self._row >> 1 if self.mode in (5, 7) else self._row) & 7
        row ^= 7 if control.value & REFLECT else 0
        size = memory.font_size(self.mode)
        address = (base.value << 8 & -size) + (8 * name + row) % size
        shape = self._fetch(f"shape, {which}", address, self.start + cycle)
        data = shape.value
        if self.mode in memory.HIGH_RESOLUTION:
            descends = name & DESCENDERS == DESCENDERS
            is_gap = self.mode == 3 and self._row < 2 if descends else self._row in (8, 9)
            data = 0 if is_gap or (name >> 7 and control.value & BLANK_INVERSE) else data
            data ^= 0xFF if name >> 7 and control.value & INVERT else 0
        is_controlled = control.value & REFLECT or (name >> 7 and self.mode < 4)
        return data, [shape, base, control] if is_controlled else [shape, base]


def code_of(mode: int, name: int, pixel: int) -> int:
    """ANTIC's signal for the bits `pixel` of one colour clock, in the character `name`."""
    if mode in memory.HIGH_RESOLUTION:
        return NOT_BACKGROUND | pixel
    if not pixel:
        return 0
    if mode in (6, 7):
        return NOT_BACKGROUND | name >> 6
    return NOT_BACKGROUND | (3 if mode in (4, 5) and pixel == 3 and name >> 7 else pixel - 1)
