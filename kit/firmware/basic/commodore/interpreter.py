"""The memory, variables and errors of the X16's BASIC. Only the program is in memory."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from beamkit_asm.formats.commodore_basic import TOKENS
from beamkit_asm.formats.prg import BASIC_START
from kit.firmware.basic.commodore import lexer, tables
from kit.firmware.basic.compiler import Compiler
from kit.firmware.basic.errors import BasicError
from kit.firmware.basic.interpreter import Interpreter
from kit.firmware.basic.state import Call, Line, Place, Position, Registers, State, Task, Value
from kit.firmware.basic.variables import empty
from kit.firmware.memory import patch

RAM_BANK, ROM_BANK, CARRY = 0, 1, 0x01
LINE_BUFFER, LINE_HEADER = 0x0200, 4
CHROUT = 0xFFD2
SD_CARD = 8

_STATEMENTS = re.compile(rb"(?s) *(\x8f.*|%s)" % lexer.STATEMENT)
_DATUM = re.compile(rb', *("[^"]*"?[^,]*|[^,]*)')


@dataclass
class CommodoreState(State):
    seed: int = 0x4FC75258
    program_end: int = BASIC_START + 2
    ram_bank: int = 1  # as BANK has chosen
    rom_bank: int = 0
    device: int = SD_CARD
    file: int = 0  # that the statement under way uses, or 0
    unread: tuple[bytes, ...] | None = None  # None until INPUT has read a line


class CommodoreBasic(Interpreter[CommodoreState]):
    compiler = Compiler(
        "commodore",
        ("statements", "functions", "program", "printing", "files", "video", "sound"),
        lexer.words,
        ("statement", "definition"),
        ("if_then",),
        tables.CYCLES,
    )
    errors = tables.ERRORS
    ram_end = 0x9F00
    missing_rom = range(0xC000, 0xFEA8)  # the KERNAL, up to its jump table
    cycles_per_second = 8_000_000
    most_loops, most_subroutines = 10, 26

    def start(self, program_end: int) -> None:
        """Run the program that is in memory."""
        self.begin(CommodoreState(program_end=program_end, programs=1), "start")

    def resume(self) -> None:
        """Machine code may return with any bank of ROM in."""
        self.model.memory[ROM_BANK] = 0
        super().resume()

    @property
    def first_line(self) -> int:
        return BASIC_START

    def text_at(self, address: int) -> bytes:
        return self.read(address, 256).partition(b"\0")[0]

    def line_at(self, address: int) -> Line | None:
        """LOAD rebuilds the links between lines, so all that a link says is whether it is zero."""
        header, start = self.read(address, LINE_HEADER), address + LINE_HEADER
        if len(header) < LINE_HEADER or not header[1]:
            return None
        return Line(header[2] | header[3] << 8, start, start + len(self.text_at(start)) + 1)

    def next_task(self) -> Task:
        state = self.state
        while True:
            address, number = state.position
            whole = self.text_at(address)
            text, end = whole.lstrip(b" :"), address + len(whole)
            if text:
                return Task(text, "statement", end - len(text))
            line = None if number is None else self.line_at(end + 1)
            if line is None:
                return Task(b"", "prompt", end)
            state.position = Position(line.start, line.number)
            self.spend("line")

    def skip_line(self) -> None:
        address, line = self.state.position
        self.state.position = Position(address + len(self.text_at(address)), line)

    def data_in(self, line: Line) -> Sequence[bytes]:
        return _data_in(self.text_at(line.start))

    def integer(self, number: float) -> int:
        """Each use of an integer checks its own range."""
        return math.floor(number)

    def address(self, number: int) -> int:
        return self.within(number, 0, 0xFFFF)

    def signed(self, number: int) -> int:
        return self.within(number, -0x8000, 0x7FFF)

    def fetch(self, place: Place) -> Value:
        name, offset, _ = place
        if offset is not None:
            return self.state.arrays[name].elements[offset]
        value = self.state.variables.get(name)
        return empty(name) if value is None else value

    def store(self, place: Place, value: Value) -> None:
        name, offset, _ = place
        given = self.converted(value, bytes if "$" in name else int if "%" in name else float)
        if "%" in name:
            self.signed(given)
        if offset is None:
            self.state.variables[name] = given
        else:
            self.state.arrays[name].elements[offset] = given

    def trap(self, error: BasicError) -> bool:
        return False

    def kernal(
        self, entry: int, a: int = 0, x: int = 0, y: int = 0, carry: bool = False
    ) -> Registers:
        flags = self.model.cpu.get_register("p") & ~CARRY | carry
        return self.call(Call(entry, a, x, y, flags))

    def far(self, address: int, bank: int) -> int:
        """Return an address that calls `address` in another bank of ROM."""
        entry = self.labels["basic_far_call"]
        self.once(patch, self.model, entry + 3, address.to_bytes(2, "little") + bytes([bank]))
        return entry

    def send(self, text: bytes) -> None:
        if text:
            self.call(Call(CHROUT, text[0]), text[1:])


@lru_cache(4096)
def _data_in(text: bytes) -> Sequence[bytes]:
    statements = (each for each in _STATEMENTS.findall(text) if each.startswith(TOKENS["DATA"]))
    return [item for each in statements for item in items_in(each[1:])]


def items_in(text: bytes) -> tuple[bytes, ...]:
    return tuple(_DATUM.findall(b"," + text))
