"""One pass in progress, with all that expressions can ask of it."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import TypeVar, cast

from beamkit_asm.core.arithmetic import signed
from beamkit_asm.core.expressions import Constant, Expression
from beamkit_asm.core.job import Job
from beamkit_asm.core.memory_image import SIZE
from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.mads.assembly import Assembly
from beamkit_asm.dialects.mads.guesses import first_guess
from beamkit_asm.dialects.mads.opcodes import select
from beamkit_asm.dialects.mads.output import NO_ORIGIN
from beamkit_asm.dialects.mads.symbols import Symbol
from beamkit_asm.dialects.mads.syntax import Parser

T = TypeVar("T")


class State(Assembly):
    def __init__(
        self, job: Job, earlier: Mapping[str, Symbol], is_first: bool, is_partial: bool
    ) -> None:
        super().__init__(job, earlier, is_partial)
        self.is_first = is_first
        self.parse = job.caches.one(Parser)
        self.counters: list[int | None] = []  # of the repeats in progress
        self.buffer = bytearray(SIZE)  # of .get, .put and .sav
        self.ahead = 0  # the bytes that the statement has made but not yet emitted
        self.guessed = False  # the last value depends on something that is not known
        self.used_address = self.used_here = False  # it depends on a label, or on `*`
        self._used_negative = False

    def evaluate(self, expression: Expression) -> int:
        """A fault is reported here and gives 0, so that the statement keeps its size."""
        if type(expression) is Constant:
            self.guessed = self.used_address = self.used_here = False
            value: int = expression.value
            return value
        value = self._in_64_bits(expression)
        # Where MADS would find a negative symbol out of range, it is taken as it was meant.
        return signed(value, 32) if self._used_negative else value

    def value_in(self, text: str) -> int:
        return self.evaluate(self.parse.expression(text))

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
        if (key := self.symbols.resolve(name)) is None:
            return 0
        self.note_use(key, name, column)
        return int(not (self.symbols.current.get(key) or self.symbols.earlier[key]).is_faulty)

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
