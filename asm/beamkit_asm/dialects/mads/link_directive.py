""".link, which puts a file that MADS has written into this one, and defines its public names."""

from collections.abc import Iterator
from io import BytesIO

from beamkit_asm.core.memory_image import SIZE
from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.mads import structs
from beamkit_asm.dialects.mads.calls import STACK_NAMES, Parameter, Procedure
from beamkit_asm.dialects.mads.data_types import Field, Shape, Type
from beamkit_asm.dialects.mads.output import SIGNATURE
from beamkit_asm.dialects.mads.relocatable_files import (
    ADDRESSES,
    CONVENTIONS,
    EXTERNALS,
    MAGIC,
    PUBLICS,
    REGISTERS,
)
from beamkit_asm.dialects.mads.relocation import SIZES
from beamkit_asm.dialects.mads.state import State
from beamkit_asm.dialects.mads.syntax import Statement


class Reader:
    """Raises ValueError or KeyError for a file that is not in MADS's form."""

    def __init__(self, content: bytes) -> None:
        self.file, self.length = BytesIO(content), len(content)

    @property
    def has_more(self) -> bool:
        return self.file.tell() < self.length

    def take(self, length: int) -> bytes:
        if len(content := self.file.read(length)) != length:
            raise ValueError
        return content

    def number(self, size: int = 2) -> int:
        return int.from_bytes(self.take(size), "little")

    def letter(self) -> str:
        return chr(self.number(1))

    def name(self) -> str:
        name = self.take(self.number()).decode("ascii")
        if not name:
            raise ValueError
        return name


class Link:
    """Reads one file. Each block is held back until its tables have patched it."""

    def __init__(self, state: State, reader: Reader) -> None:
        self.state, self.reader = state, reader
        self.block = bytearray()
        self.reserved = 0
        self.base = 0  # what the block's addresses count from

    def run(self) -> None:
        tables = {0: self.relocatable, ADDRESSES: self.addresses, EXTERNALS: self.externals}
        tables[PUBLICS] = self.publics
        while self.reader.has_more:
            start = self.reader.number()
            start = self.reader.number() if start == 0xFFFF else start
            if start in tables:
                tables[start]()
            else:
                self.fixed(start)
        self.flush()

    def flush(self) -> None:
        output = self.state.output
        self.state.emit(bytes(self.block))
        if self.reserved:
            output.start_block()
            output.address += self.reserved
        self.block, self.reserved = bytearray(), 0

    def fixed(self, start: int) -> None:
        self.flush()
        self.state.output.start_block()
        self.state.output.address, self.state.output.has_origin = start, True
        self.block = bytearray(self.reader.take(self.reader.number() + 1 - start))

    def relocatable(self) -> None:
        state, reader = self.state, self.reader
        self.flush()
        state.require_origin()
        length = (reader.number() + 1) % SIZE
        if reader.take(len(MAGIC)) != MAGIC:
            raise ValueError
        self.base = state.output.address
        if not reader.take(2)[1] and self.base > 0xFF:
            raise StatementError("this file is for zero page, so link it at an address below $100")
        for name in STACK_NAMES:
            state.symbols.assume(name, reader.number())
        self.block = bytearray(reader.take(length))

    def add(self, form: str, value: int) -> None:
        """Add to the bytes at the next offset in the table."""
        offset, size = self.reader.number(), 1 if form in "<>" else SIZES[form]
        if offset + size > len(self.block):
            raise ValueError
        value = value + self.reader.number(1) >> 8 if form == ">" else value
        value += int.from_bytes(self.block[offset : offset + size], "little")
        self.block[offset : offset + size] = (value % 256**size).to_bytes(size, "little")

    def addresses(self) -> None:
        form = self.reader.letter()
        for _ in range(self.reader.number()):
            if form == "E":
                self.reserved = self.reader.number()
            else:
                self.add(form, self.state.output.address)

    def externals(self) -> None:
        form, times, name = self.reader.letter(), self.reader.number(), self.reader.name()
        value = self.state.lookup(name, 0)
        if form in SIZES:
            self.state.fit(value, SIZES[form], 0)
        for _ in range(times):
            self.add(form, value & 0xFFFF)

    def publics(self) -> None:
        state, reader = self.state, self.reader
        for _ in range(reader.number()):
            size, kind = SIZES[reader.letter()], reader.letter()
            path, value = state.symbols.path(reader.name()), reader.number(size)
            if kind == "S":
                structs.define_structure(state, path, self.structure(path, value))
            elif kind == "A":
                count = reader.number()
                shape = Shape(SIZES[reader.letter()], (count,))
                state.define_address(path, self.base + value, shape)
                state.set_fact(path, "length", shape.length + shape.size)
            elif kind == "P":
                state.define_address(path, self.base + value, self.procedure(path))
            else:
                state.define_address(path, value + {"V": self.base, "C": 0}[kind])

    def structure(self, path: str, count: int) -> Type:
        record = Type(key=self.state.symbols.fold(path), count=count)
        for _ in range(count):
            size = SIZES[self.reader.letter()]
            name, times = self.reader.name(), self.reader.number()
            record.fields.append(Field(name, record.size, size, times))
            record.size += size * times
        return record

    def procedure(self, path: str) -> Procedure:
        codes, letter = self.reader.number(1), self.reader.take(1)
        convention = {each: name for name, each in CONVENTIONS.items()}[letter]
        registers = "".join(f"{REGISTERS}A"[codes >> shift & 3] for shift in (6, 4, 2))
        parameters = _parameters(
            Reader(self.reader.take(self.reader.number())), convention, registers
        )
        return Procedure(path, list(parameters), convention)


def _parameters(reader: Reader, convention: str, registers: str) -> Iterator[Parameter]:
    while reader.has_more:
        size = SIZES[reader.letter()]
        if convention == ".reg" and size > len(registers):
            raise ValueError
        yield Parameter(reader.name() if convention == ".var" else registers[:size], size)
        registers = registers[size:]


def link(state: State, statement: Statement) -> None:
    part = state.parse.file(statement.rest)
    if state.module.format == "mads":
        raise StatementError("a relocatable file cannot .link another", statement.column)
    content = state.read_file(part.name, part.column)
    try:
        if not content.startswith(SIGNATURE):
            raise ValueError
        Link(state, Reader(content)).run()
    except (ValueError, KeyError):
        message = f"'{part.name}' is not an executable or one of MADS's relocatable files"
        raise StatementError(message, part.column) from None
