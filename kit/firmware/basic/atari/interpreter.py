"""Atari BASIC's memory, variables and errors.

The program, its tables and its strings are in memory as the real one has them, so that a program
may point a string at a player or at the screen. Numbers are not, though arrays take up their room.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from beamkit_asm.formats import atari_basic, atari_numbers
from beamkit_asm.formats.atari_basic import (
    EOL,
    HEADER,
    IS_DIMENSIONED,
    IS_STRING,
    TYPED_LINE,
    VALUE_SIZE,
)
from kit.firmware.basic.atari import lexer, tables
from kit.firmware.basic.compiler import Compiler
from kit.firmware.basic.errors import BasicError
from kit.firmware.basic.interpreter import Interpreter
from kit.firmware.basic.state import AT_PROMPT, Line, Place, Position, State, Task, Value

LOMEM, VNTP, VNTD, VVTP, STMTAB, STMCUR, STARP, RUNSTK, PROGRAM_END = range(0x80, 0x92, 2)
STOPLN, ERRSAV = 0xBA, 0xC3
APPMHI, MEMTOP, MEMLO = 0x0E, 0x2E5, 0x2E7
OFFSET, LENGTH, SIZE = 2, 4, 6  # in a string's entry among the values
LINE_HEADER = 3
DATA = atari_basic.STATEMENTS.index("DATA")


@dataclass
class AtariState(State):
    seed: int = 0x1FFFF
    handler: int | None = None  # the line that TRAP named
    in_degrees: bool = False
    stopped_at: Position = AT_PROMPT
    input: int = 0  # the channel that lines are typed on
    last_read: Place | None = None
    # Of the PRINT or INPUT that is under way.
    channel: int = 0
    unread: bytes | None = None


class AtariBasic(Interpreter[AtariState]):
    compiler = Compiler(
        "atari",
        ("statements", "functions", "program", "printing", "files", "video", "sound"),
        lexer.words,
        ("statement",),
        (),
        tables.CYCLES,
    )
    errors = tables.ERRORS
    ram_end = 0xA000
    missing_rom = range(0xA000, 0xC000)  # BASIC's own
    cycles_per_second = 1_773_447
    true = 1
    most_loops = most_subroutines = 2000

    def start(self, program: bytes) -> None:
        """Run a program that is in SAVE's format, or start at the prompt if it is empty."""
        self.begin(AtariState(), "start", program)

    def install(self, saved: bytes) -> None:
        """Put a program that is in SAVE's format into memory."""
        self.set_word(LOMEM, self.word(MEMLO))
        start = self.place_tables(saved[:HEADER])
        self.write(start, saved[HEADER:][: self.word(STARP) - start])
        self.forget_variables()

    def place_tables(self, header: bytes) -> int:
        """Set the pointers from a saved program's header. Return where the rest of it goes."""
        offsets = [int.from_bytes(header[at : at + 2], "little") for at in range(0, HEADER, 2)]
        if offsets[0] or offsets != sorted(offsets) or not offsets[1]:
            raise self.error("bad program", "the file is not a saved program")
        base = self.word(LOMEM)
        if base + offsets[-1] > self.word(MEMTOP):
            raise self.error("program too long")
        for pointer, offset in zip(range(LOMEM, RUNSTK, 2), offsets, strict=True):
            self.set_word(pointer, base + offset)
        self.state.found_lines, self.state.position = {}, AT_PROMPT
        self.state.programs += 1
        return base + offsets[1]

    @property
    def first_line(self) -> int:
        return self.word(STMTAB)

    def line_at(self, address: int) -> Line | None:
        low, high, length = self.read(address, LINE_HEADER).ljust(LINE_HEADER, b"\xff")
        number = high << 8 | low
        line = Line(number, address + LINE_HEADER, address + length)
        return line if number < TYPED_LINE else None

    def _this_line(self) -> tuple[int, int]:
        """The addresses of the current line's start and end."""
        number = self.state.position.line
        start = self.word(STMCUR) if number is None else self.locate_line(number)[0]
        return start, start + self.model.peek((start + 2) & 0xFFFF)

    def next_task(self) -> Task:
        state, (start, end) = self.state, self._this_line()
        address, number = state.position
        if address + 1 >= end:
            line = None if number is None else self.line_at(end)
            if line is None or line.end <= line.start:
                return Task(b"", "prompt" if number is None else "finish", end)
            state.found_lines[line.number] = end, state.found_lines[number or 0][1] + 1
            start, address = end, line.start
            state.position = Position(address, line.number)
            self.spend("line")
        length = start + self.model.peek(address) - address
        return Task(self.read(address, max(length, 0)), "statement", address)

    def after(self, task: Task, length: int) -> int:
        return task.address + len(task.text)

    def go_back(self, position: Position) -> None:
        """NEXT and RETURN search for their line, as GOTO does."""
        if position.line is not None:
            self.find_line(position.line)
        super().go_back(position)

    def skip_line(self) -> None:
        self.state.position = Position(self._this_line()[1], self.state.position.line)

    def data_in(self, line: Line) -> Sequence[bytes]:
        text, start = self.read(line.start - LINE_HEADER, line.end - line.start + 3), LINE_HEADER
        while start + 1 < len(text) and text[start] > start:
            if text[start + 1] == DATA:
                return text[start + 2 :].partition(EOL)[0].split(b",")
            start = text[start]
        return ()

    def integer(self, number: float) -> int:
        if not 0 <= number < 0xFFFF + 0.5:
            raise self.error("argument", f"{number:g} is not from 0 to 65535")
        return int(number + 0.5)

    def rounded(self, number: float) -> float:
        """Round to five bytes of decimal digits."""
        if -1e10 < number < 1e10 and number == int(number):
            return number + 0
        if abs(number) >= 1e99:
            raise OverflowError
        return float(atari_numbers.unpack(atari_numbers.pack(decimal(number))))

    def entry(self, name: str) -> int:
        return self.word(VVTP) + VALUE_SIZE * int(name)

    def name_of(self, name: str) -> str:
        """A variable's name for a message. Some programs destroy their table of names."""
        names = atari_basic.names_in(self.read(self.word(VNTP), self.word(VVTP) - self.word(VNTP)))
        return "".join(names[int(name) :][:1]).rstrip("(") or "a variable"

    def is_string(self, name: str) -> bool:
        return bool(self.model.peek(self.entry(name) & 0xFFFF) & IS_STRING)

    def string(self, name: str) -> tuple[int, int, int]:
        """A string's address, its length and its greatest length."""
        entry = self.entry(name)
        if not self.model.peek(entry & 0xFFFF) & IS_DIMENSIONED:
            raise self.error("no array", f"{self.name_of(name)} needs a DIM first")
        address = (self.word(STARP) + self.word(entry + OFFSET)) & 0xFFFF
        return address, self.word(entry + LENGTH), self.word(entry + SIZE)

    def fetch(self, place: Place) -> Value:
        name, offset, end = place
        if not self.is_string(name):
            state = self.state
            return state.variables.get(name, 0) if offset is None else state.arrays[name][1][offset]
        address, length, _ = self.string(name)
        if offset is not None and not offset < (end or length) <= length:
            raise self.error("string too long", f"{self.name_of(name)} has {length} characters")
        return self.read(address + (offset or 0), (end or length) - (offset or 0))

    def store(self, place: Place, value: Value) -> None:
        name, offset, _ = place
        if self.is_string(name):
            self._store_string(place, self.converted(value, bytes))
        elif offset is None:
            self.state.variables[name] = self.converted(value, float)
        else:
            self.state.arrays[name].elements[offset] = self.converted(value, float)

    def _store_string(self, place: Place, text: bytes) -> None:
        address, length, size = self.string(place.name)
        first, end = place.offset or 0, place.end or size
        if place.offset is not None and not first < end <= size:
            reason = f"{self.name_of(place.name)} has room for {size} characters"
            raise self.error("string too long", reason)
        text = text[: end - first]
        self.write((address + first) & 0xFFFF, text)
        self.spend("byte copied", len(text))
        length = max(first + len(text), length if place.end else 0)
        self.set_word(self.entry(place.name) + LENGTH, length)

    def allocate(self, size: int) -> int:
        """Make room for an array or a string. Return its offset from STARP."""
        start = self.word(RUNSTK)
        self.set_end(start + size)
        return start - self.word(STARP)

    def set_end(self, address: int) -> None:
        if address > self.word(MEMTOP):
            raise self.error("no room")
        for pointer in RUNSTK, PROGRAM_END, APPMHI:
            self.set_word(pointer, address)

    def forget_variables(self) -> None:
        found_lines = self.state.found_lines
        super().forget_variables()
        self.state.found_lines = found_lines
        for entry in range(self.word(VVTP), self.word(STMTAB), VALUE_SIZE):
            kind, number = self.read(entry, 2)
            self.write(entry, bytes([kind & ~IS_DIMENSIONED, number]).ljust(VALUE_SIZE, b"\0"))
        self.set_end(self.word(STARP))

    def trap(self, error: BasicError) -> bool:
        state = self.state
        handler, state.handler = state.handler, None
        line = next((line for _, line in self.lines() if line.number == handler), None)
        if line is None:
            return False
        self.write(ERRSAV, bytes([error.number]))
        self.set_word(STOPLN, TYPED_LINE if state.position.line is None else state.position.line)
        state.position = Position(line.start, handler)
        return True


def decimal(number: float) -> Decimal:
    """Convert a float, dropping the last digits that come from its binary form."""
    return Decimal(f"{number:.13e}")
