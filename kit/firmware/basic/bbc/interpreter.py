"""BBC BASIC's memory, variables and errors.

The program, its pointers and @% to Z% are where the real one has them. Other variables are not in
memory, but take up as much of it, so that DIM gives the same addresses.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from beamkit_asm.diagnostics import suggestion
from beamkit_asm.formats.bbc_basic import HEADER, TOKENS
from kit.firmware.basic.bbc import lexer, tables
from kit.firmware.basic.compiler import Compiler
from kit.firmware.basic.errors import BasicError
from kit.firmware.basic.interpreter import Interpreter
from kit.firmware.basic.state import Call, Line, Place, Position, Registers, State, Task, Value
from kit.firmware.basic.variables import empty

LOMEM, HEAP_END, STACK, HIMEM, TOP, PAGE = 0x00, 0x02, 0x04, 0x06, 0x12, 0x18
CONTROL_BLOCK, ESCAPE_FLAG = 0x37, 0xFF
RESIDENT_INTEGERS, STRING_BUFFER, LINE_BUFFER = 0x0400, 0x0600, 0x0700
OSFIND, OSBPUT, OSBGET, OSARGS, OSFILE, OSRDCH = 0xFFCE, 0xFFD4, 0xFFD7, 0xFFDA, 0xFFDD, 0xFFE0
OSWRCH, OSWORD, OSBYTE, OSCLI = 0xFFEE, 0xFFF1, 0xFFF4, 0xFFF7
RETURN = b"\r"
INDIRECTIONS = "?", "!", "$"
DATA = bytes([TOKENS["DATA"]])
SKIPPED = {TOKENS[name] for name in ("DATA", "DEF", "ELSE", "REM")}  # with the rest of their lines

_RESIDENT = {f"{chr(64 + index)}%": RESIDENT_INTEGERS + 4 * index for index in range(27)}
_DATUM = re.compile(rb', *("(?:[^"]|"")*"[^,]*|[^,]*)')


@dataclass
class BbcState(State):
    seed: int = 0x575241
    repeats: list[Position] = field(default_factory=list)
    string_room: dict[Place, range] = field(default_factory=dict)
    handler: Position | None = None
    error: tuple[int, str, int] = 0, "", 0  # the last: its number, text and line
    options: int | None = None  # OPT, between the assembler's brackets
    width: int = 0
    # Of the PRINT or INPUT that is under way.
    pads: bool = True
    is_hexadecimal: bool = False
    channel: int = 0
    asks: bool = True
    takes_lines: bool = False
    unread: tuple[bytes, ...] = ()


class BbcBasic(Interpreter[BbcState]):
    compiler = Compiler(
        "bbc",
        ("statements", "functions", "program", "printing", "files", "video", "sound", "assembler"),
        lexer.words,
        ("statement", "evaluation", "parameters", "reference"),
        ("if_then", "repeat", "on_error", "begin_assembly", "command_goto"),
        tables.CYCLES,
    )
    errors = tables.ERRORS
    ram_end = 0x8000
    high_address = 0xFFFF0000  # as OSBYTE 130 gives it. A second processor's is 0.
    cycles_per_second = 2_000_000
    most_loops, most_subroutines, has_one_stack = 10, 26, False

    @property
    def first_line(self) -> int:
        return self.model.peek(PAGE) << 8

    def line_at(self, address: int) -> Line | None:
        _, high, low, length = self.read(address, HEADER).ljust(HEADER, b"\xff")
        return None if high & 0x80 else Line(high << 8 | low, address + HEADER, address + length)

    def text_at(self, address: int) -> bytes:
        return self.read(address, 256).partition(RETURN)[0]

    def next_task(self) -> Task:
        state = self.state
        if self.model.peek(ESCAPE_FLAG) & 0x80:
            return Task(b"", "escape", state.position.address)
        while True:
            address, number = state.position
            whole = self.text_at(address)
            text, end = whole.lstrip(b" :"), address + len(whole)
            if text and (state.options is not None or text[0] not in SKIPPED):
                rule = "statement" if state.options is None else "assemble"
                return Task(text, rule, end - len(text))
            line = None if number is None else self.line_at(end)
            if line is None:
                return Task(b"", "prompt", end)
            state.position = Position(line.start, line.number)
            self.spend("line")
            self.spend("byte skipped", len(text))

    def skip_line(self) -> None:
        """Skip to the line's first ELSE, even if that byte is in a string, or else to its end."""
        address, line = self.state.position
        skipped, found, _ = self.text_at(address).partition(bytes([TOKENS["ELSE"]]))
        self.state.position = Position(address + len(skipped + found), line)
        self.spend("byte skipped", len(skipped))

    def data_in(self, line: Line) -> Sequence[bytes]:
        text = self.text_at(line.start).lstrip(b" ")
        return items_in(text[1:]) if text.startswith(DATA) else ()

    def integer(self, number: float) -> int:
        if not -(1 << 31) <= number < 1 << 31:
            raise OverflowError
        return int(number)

    def fetch(self, place: Place) -> Value:
        name, offset, _ = place
        if offset is None:
            if address := _RESIDENT.get(name):
                return int.from_bytes(self.read(address, 4), "little", signed=True)
            value = self.state.variables.get(name)
            return self._unknown(name) if value is None else value
        if name == "$":
            return self.text_at(offset)[:255]
        if name in INDIRECTIONS:
            data = self.peek(offset, 4 if name == "!" else 1)
            return int.from_bytes(data, "little", signed=name == "!")
        return self.state.arrays[name].elements[offset]

    def _unknown(self, name: str) -> Value:
        """On the assembler's first pass, a label that is still to come stands for P%."""
        if self.state.options is not None and not self.state.options & 2:
            return self.fetch(Place("P%"))
        hint = suggestion(name, self.state.variables)
        raise self.error("no such variable", f"'{name}' has no value{hint}")

    def store(self, place: Place, value: Value) -> None:
        name, offset, _ = place
        is_integer = "%" in name or name in ("?", "!")
        given = self.converted(value, bytes if "$" in name else int if is_integer else float)
        if offset is not None and name in INDIRECTIONS:
            size = 4 if name == "!" else 1
            self.poke(offset, given + RETURN if name == "$" else packed(given, size))
        elif address := _RESIDENT.get(name):
            self.write(address, packed(given, 4))
        else:
            self.create(place)
            if "$" in name:
                self._make_room(place, len(given))
            elif not is_integer:
                given = float(given)
            if offset is None:
                self.state.variables[name] = given
            else:
                self.state.arrays[name].elements[offset] = given

    def create(self, place: Place) -> None:
        """A new variable takes a link, its name less the first letter, a zero, and its value."""
        name = place.name
        if place.offset is None and name not in self.state.variables and name not in _RESIDENT:
            self.allocate(len(name) + 2 + size_of(name))
            self.state.variables[name] = empty(name)

    def _make_room(self, place: Place, length: int) -> None:
        """Give a string that has grown new room. The last string on the heap grows in place."""
        room = self.state.string_room.get(place, range(0))
        if length > len(room):
            if room.stop == self.word(HEAP_END):
                self.set_word(HEAP_END, room.start)
            start = self.allocate(size := length if length < 8 else min(length + 8, 255))
            self.state.string_room[place] = range(start, start + size)

    def allocate(self, size: int, fault: str = "no room") -> int:
        start = self.word(HEAP_END)
        if start + size > self.word(HIMEM):
            raise self.error(fault)
        self.set_word(HEAP_END, start + size)
        return start

    def forget_variables(self) -> None:
        super().forget_variables()
        self.state.repeats, self.state.string_room = [], {}
        for pointer in LOMEM, HEAP_END:
            self.set_word(pointer, self.word(TOP))

    def forget_calls(self) -> None:
        state = self.state
        state.callers, state.loops, state.subroutines, state.repeats = [], [], [], []
        state.data = state.options = None
        self.model.state.cpu.s = 0xFF

    def start(self, line: bytes) -> None:
        """Start at the prompt, or with a line that was typed there."""
        self.begin(BbcState(), "start", line)

    def report_errors_of_typed_line(self) -> bool:
        """Make `catch` print the error and return to the prompt. False if a program is running."""
        if self.state.position.line is None:
            self.write(LINE_BUFFER, bytes([TOKENS["REPORT"]]) + RETURN)
            self.state.handler = Position(LINE_BUFFER, None)
        return self.state.position.line is None

    def catch(self, number: int, text: str) -> bool:
        """Pass an error from the system or machine code to ON ERROR. False if there is none."""
        if self.state.handler is None or not number:
            return False
        self.fail(BasicError(number, text))
        self.model.state.cpu.pc = self.labels["trap_basic"]
        return True

    def trap(self, error: BasicError) -> bool:
        state = self.state
        if state.handler is None or not error.number:
            return False
        state.error = error.number, error.text, state.position.line or 0
        self.forget_calls()
        state.position = state.handler
        return True

    def vdu(self, *codes: int) -> None:
        if data := bytes(code & 0xFF for code in codes):
            self.call(Call(OSWRCH, data[0]), data[1:])

    def osbyte(self, number: int, argument: int = 0) -> Registers:
        return self.call(Call(OSBYTE, number, argument & 0xFF, argument >> 8 & 0xFF))

    def osbyte_word(self, number: int, argument: int = 0) -> int:
        _, x, y, _ = self.osbyte(number, argument)
        return x | y << 8

    def call_with(self, entry: int, a: int, data: bytes, address: int = CONTROL_BLOCK) -> Registers:
        """Make a call with X and Y pointing at `data`."""
        self.once(self.write, address, data)
        return self.call(Call(entry, a, address & 0xFF, address >> 8))


@lru_cache(256)
def items_in(text: bytes) -> Sequence[bytes]:
    return _DATUM.findall(b"," + text)


def packed(number: int, size: int) -> bytes:
    return (number % (1 << 8 * size)).to_bytes(size, "little")


def size_of(name: str) -> int:
    return 4 if "%" in name or "$" in name else 5
