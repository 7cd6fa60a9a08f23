"""One pass in progress: what statements work on, and what expressions can ask of it."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import TypeVar, cast

from beamkit_asm.core.arithmetic import signed
from beamkit_asm.core.assembler import Assembler
from beamkit_asm.core.conditions import Conditions
from beamkit_asm.core.expressions import Constant, Expression
from beamkit_asm.core.job import Job
from beamkit_asm.core.memory_image import SIZE
from beamkit_asm.core.unit import Fragment
from beamkit_asm.diagnostics import Severity, StatementError
from beamkit_asm.dialects.mads.guesses import first_guess
from beamkit_asm.dialects.mads.opcodes import select
from beamkit_asm.dialects.mads.output import NO_ORIGIN, Output
from beamkit_asm.dialects.mads.symbols import Symbol, Symbols
from beamkit_asm.dialects.mads.syntax import Parser
from beamkit_asm.isa import Opcode
from beamkit_asm.limits import MAX_ERRORS
from beamkit_asm.location import NO_BANK
from beamkit_asm.piece import Piece
from beamkit_asm.source import Origin

T = TypeVar("T")

_new = tuple.__new__  # half the cost of a named tuple's own constructor

FIRST_ZERO_PAGE_VARIABLE = 0x80


@dataclass
class Block:
    """Something that a later line must close, such as a .proc or an #if."""

    keyword: str
    origin: Origin | None
    close: Callable[[], None]
    absorb: Callable[[str], None] | None = None  # takes lines that are not statements
    turn: Callable[[], None] | None = None  # at #else
    # What lays out each .var that waits for the block's end, and where that was declared.
    variables: list[tuple[Origin | None, Callable[[], None]]] = field(default_factory=list)


class State(Assembler):
    def __init__(self, job: Job, earlier: Mapping[str, Symbol], is_first: bool) -> None:
        super().__init__(job)
        self.is_first = is_first
        self.parse = job.caches.one(Parser)
        self.symbols = Symbols(earlier)
        self.defines = {name.upper(): name for name in job.defines}
        self.conditions = Conditions(self)
        self.output = Output()
        self.fragments.append(Fragment())
        self.pieces = self.fragments[0].pieces
        self.blocks = [Block("", None, lambda: None)]
        self.counters: list[int | None] = []  # of the repeats in progress
        self.buffer = bytearray(SIZE)  # of .get, .put and .sav
        self.segments: dict[str, range] = {}  # the room that is left in each named one
        self.segment = ""
        self.zero_page = FIRST_ZERO_PAGE_VARIABLE
        self.relocations = 0  # how many open blocks have an address of their own
        self.ahead = 0  # the bytes that the statement has made but not yet emitted
        self.start: int | None = None
        self.guessed = False  # the last value depends on something that is not known
        self.line_has_guess = False  # some value of this statement's does
        self.used_address = self.used_here = False  # it depends on a label, or on `*`
        self._used_negative = False
        self.previous: int | None = None  # the address of the last instruction, for rne
        self.skip: str | None = None  # the mark that an sne is waiting for
        self.was_skipped = False  # a skip passes over the last instruction
        self.chained_macros = 0  # how many open calls end a chain, as in `sne:name`
        self._anonymous = self._marks = self._notes = 0

    # Values

    def evaluate(self, expression: Expression) -> int:
        """A fault is reported here and gives 0, so that the statement keeps its size."""
        if type(expression) is Constant:
            self.guessed = self.used_address = self.used_here = False
            return expression.value  # type: ignore[no-any-return]
        value = self._in_64_bits(expression)
        # Where MADS would find a negative symbol out of range, it is taken as it was meant.
        return signed(value, 32) if self._used_negative else value

    def holds(self, condition: Expression) -> bool:
        return self._in_64_bits(condition) != 0

    def _in_64_bits(self, expression: Expression) -> int:
        self.guessed = self.used_address = self.used_here = self._used_negative = False
        try:
            value = expression.evaluate(self)
            return first_guess(expression, self) if self.is_first and self.guessed else value
        except StatementError as error:
            if not (self.guessed and self.has_error):  # or it follows from one that is reported
                self.report(error)
            self.guessed = True
            return 0

    def fit(self, value: int, size: int, column: int) -> int:
        """As in MADS, a negative value fits wherever its magnitude would."""
        limit = (1 << 8 * size) - 1
        if abs(value) > limit:
            room = "a byte" if size == 1 else f"{size} bytes"
            self.note("error", f"{value} does not fit in {room}", column)
        return value & limit

    def lookup(self, name: str, column: int) -> int:
        if name == "*":
            if not self.output.has_origin:
                raise StatementError(NO_ORIGIN, column)
            self.used_here = True
            return self.output.address + self.ahead
        if name == "#":
            if not self.counters or self.counters[-1] is None:
                message = "'#' has a value only in a repeat; a macro sees only that of a .rept"
                raise StatementError(message, column)
            return self.counters[-1]
        key = self.symbols.resolve(self._spelt_out(name) if name[0] == "@" else name)
        if key and key not in self.symbols.current and self.symbols.hides_another(name, key):
            message = f"this block has its own '{name}', not yet set; .def changes the outer one"
            raise StatementError(message, column)
        return self._value_of(key, name, column) if key else self._guess(name, column)

    def meaning(self, name: str, kind: type[T]) -> T | None:
        symbol = self.symbols.find_meaning(name, kind)
        if symbol and self.wants_index:
            self.note_use(symbol.name.upper(), name, 0)
        return cast(T, symbol.meaning) if symbol else None

    def knows(self, name: str) -> bool:
        return name in ("*", "#") or self.symbols.resolve(self._spelt_out(name)) is not None

    def _spelt_out(self, name: str) -> str:
        """Anonymous labels are numbered through the whole source."""
        if name[:2] not in ("@+", "@-"):
            return name
        further = int(name[2:] or 0)
        return f"{self._anonymous + (further if name[1] == '+' else -1 - further)}@"

    def _value_of(self, key: str, name: str, column: int) -> int:
        symbol = self.symbols.get(key)
        assert symbol
        if self.wants_index or not symbol.origin:
            self.note_use(key, name, column)
        self.used_address |= symbol.is_address
        if symbol.is_guess:
            self.guessed = self.line_has_guess = True
            if not self.has_error:
                self.note("error", f"the value of '{name}' cannot be worked out", column)
        self._used_negative |= symbol.value < 0
        return int(symbol.value) & 0xFFFFFFFF  # MADS keeps a symbol in 32 bits, with no sign

    def note_use(self, key: str, name: str, column: int) -> None:
        if key in self.defines:
            self.note_read(self.defines[key])
        if self.wants_index and name[0] not in "@:#":
            self.mention(key, name, name, column)

    def _guess(self, name: str, column: int) -> int:
        self.guessed = self.line_has_guess = True
        if not self.is_first:
            self.note("error", f"'{name}' is not defined{self.suggest(name)}", column)
        return 0

    def suggest(self, name: str, known: Iterable[str] = ()) -> str:
        return "" if self.is_first else super().suggest(name, chain(self._visible(), known))

    def _visible(self) -> Iterator[str]:
        names = [symbol.name for symbol in self.symbols.earlier.values()]
        for prefix in self.symbols.scopes[-1].searched[:-1]:
            names += [each[len(prefix) :] for each in names if each.upper().startswith(prefix)]
        yield from filter(None, names)

    def is_defined(self, name: str, column: int) -> int:
        if key := self.symbols.resolve(name):
            self.note_use(key, name, column)
        return int(key is not None)

    def length(self, name: str, column: int) -> int:
        return self._fact(name, "length", column)

    def load_address(self, name: str, column: int) -> int:
        key = self.symbols.resolve(name)
        displacement = self.symbols.get(f"{key} displacement")
        return self.lookup(name, column) + (displacement.value if displacement else 0)

    def element(self, name: str, member: str, index: int, column: int) -> int:
        stride = self._fact(name, "stride", column)
        if stride and not 0 <= index * stride < self.length(name, column):
            self.note("error", f"'{name}' has no element {index}", column)
        offset = self._fact(name, f"field {member[1:]}", column) if member else 0
        return self.lookup(name, column) + index * stride + offset

    def _fact(self, name: str, fact: str, column: int) -> int:
        key = self.symbols.resolve(name)
        if key is None:
            return self._guess(name, column)
        self.note_use(key, name, column)
        if symbol := self.symbols.get(f"{key} {fact.lower()}"):
            return int(symbol.value)
        lacking = "elements" if fact == "stride" else fact
        raise StatementError(f"'{name}' has no {lacking}", column)

    def file_size(self, name: str, column: int) -> int:
        return len(self.read_file(name, column))

    def buffered(self, size: int, index: int, column: int) -> int:
        if not 0 <= index <= SIZE - size:
            raise StatementError(f"the buffer has no byte {index}", column)
        return int.from_bytes(self.buffer[index : index + size], "little")

    def opcode(self, text: str, column: int) -> int:
        statement = self.parse.statement(text)
        operand = self.parse.operand(statement.rest) if statement.rest else None
        value = operand.value.evaluate(self) if operand else 0
        return select(statement.word.upper(), operand, value, column, is_quoted=True).code

    def folders(self) -> list[Path]:
        """Beside the file that is being read, then beside the first, then as the build says."""
        nearest, *_, first = self.open_folders() * 2
        return [nearest, first, *self.job.files.folders]

    def read_file(self, name: str, column: int) -> bytes:
        return self.read_binary(name.replace("\\", "/"), column, self.folders())

    # Definitions

    def add_symbol(self, path: str, symbol: Symbol) -> None:
        self.symbols.define(path, symbol)
        if self.wants_index and symbol.name:
            self.mention(path.upper(), path, path.rpartition(".")[2], 0, symbol.kind)

    def note_definition(self, name: str) -> None:
        if self.defines and name.upper() in self.defines:
            self.note_replaced(self.defines[name.upper()])

    def define(self, path: str, value: int, meaning: object = None) -> None:
        self.add_symbol(path, Symbol("constant", value, self.origin, name=path, meaning=meaning))

    def define_address(self, path: str, address: int) -> None:
        self.add_symbol(path, Symbol("constant", address, self.origin, name=path, is_address=True))
        self.record_displacement(path)

    def define_label(self, path: str, meaning: object = None, *, again: bool = False) -> None:
        output, position = self.output, (self.fragments[0], len(self.pieces))
        flags = again or is_temporary(path), not output.has_origin, True
        self.add_symbol(
            path, Symbol("label", output.address, self.origin, position, path, *flags, meaning)
        )
        self.record_displacement(path)
        self.emit(b"")

    def label(self, name: str) -> None:
        if name == "@":
            path = self.symbols.path(f"{self._anonymous}@")
            self.add_symbol(
                path, Symbol("constant", self.output.address, self.origin, is_address=True)
            )
            self._anonymous += 1
        elif name:
            self.note_definition(name)
            self.define_label(self.symbols.path(name))

    def record(self, path: str, fact: str, value: int) -> None:
        key = f"{path.upper()} {fact.lower()}"
        self.symbols.current[key] = Symbol("constant", value, self.origin)

    def record_displacement(self, path: str) -> None:
        """For .adr. Most symbols have none, and go without the record."""
        if self.output.displacement or f"{path.upper()} displacement" in self.symbols.earlier:
            self.record(path, "displacement", self.output.displacement)

    def new_mark(self) -> str:
        """A hidden label, for a branch that the source does not spell out."""
        self._marks += 1
        return f"#{self._marks}"

    def place(self, mark: str) -> None:
        self.symbols.current[mark] = Symbol("constant", self.output.address, self.origin)

    # Bytes

    def emit(self, data: bytes, opcode: Opcode | None = None, operand: int = 0) -> None:
        output = self.output
        if output.has_origin and (output.writes or not data):
            piece = output.address, data, self.origin, opcode, operand, NO_BANK
            self.pieces.append(_new(Piece, piece))
        if data:
            self.budget.make(output.gap + len(data))
            try:
                output.put(data)
            except StatementError as error:
                self.report(error)

    def note(self, severity: Severity, message: str, column: int = 0) -> None:
        """The errors of a pass that is not the last must not stop the build, however many.

        The first is the last only if it is cut short. Then it leaves out what rests on a guess.
        """
        self._notes += 1
        if self._notes < MAX_ERRORS and not (self.is_first and self.line_has_guess):
            super().note(severity, message, column)
        self.has_error |= severity == "error"

    def close_block(self) -> None:
        block = self.blocks.pop()
        try:
            self.lay_out_variables(block)
        finally:
            block.close()

    def lay_out_variables(self, block: Block) -> None:
        origin = self.origin
        while block.variables:
            self.refuse_skip()
            self.origin, lay_out = block.variables.pop(0)
            if not block.keyword and (self.output.displacement or self.output.fills):
                message = "outside a block, .var is not supported with opt f+ or a load address"
                self.note("error", message, 0)
            lay_out()
        self.origin = origin

    def lay_out_global_variables(self) -> None:
        """They go before the next org that is outside every scope."""
        if all(block.keyword not in (".proc", ".local") for block in self.blocks):
            self.lay_out_variables(self.blocks[0])

    def end_file(self) -> None:
        """Even an included one ends with the variables that wait for the innermost block."""
        with self.at(self.origin):
            self.lay_out_variables(self.blocks[-1])

    def refuse_skip(self) -> None:
        if self.skip:
            self.place(self.skip)
            self.skip = None
            self.note("error", "a skip must be followed by an instruction or data", 0)

    def refuse_in_chained_macro(self, what: str, column: int = 0) -> None:
        """MADS counts such a macro as one instruction, and so misplaces any skip within it."""
        if self.chained_macros:
            raise StatementError(f"{what} is not supported in a macro that follows a ':'", column)

    def move(self, address: int, load: int | None = None) -> None:
        self.refuse_skip()
        self.previous = None
        if self.relocations and address != self.output.address:
            if self.output.headers or load is not None:
                raise StatementError("a gap in a block that has its own address is not supported")
            load = address + self.output.displacement
        self.output.move(address, load)


class Step:
    """The statements within it are what a skip passes over and a repeat goes back to."""

    __slots__ = ("skip", "start", "state")

    def __init__(self, state: State) -> None:
        self.state = state
        self.start, self.skip, state.skip = state.output.address, state.skip, None

    def __enter__(self) -> None:
        pass

    def __exit__(self, *_: object) -> None:
        state = self.state
        if state.output.address == self.start:
            state.skip = self.skip
        else:
            state.previous, state.was_skipped = self.start, self.skip is not None
        if self.skip:
            state.place(self.skip)


def is_temporary(path: str) -> bool:
    return path.rpartition(".")[2].startswith("?")
