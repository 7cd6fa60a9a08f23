"""One pass in progress: evaluates expressions, looks up names and finds files."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from pathlib import Path
from random import Random
from typing import TypeVar, cast

from beamkit_asm.core.arithmetic import signed
from beamkit_asm.core.expressions import Constant, Expression
from beamkit_asm.core.job import Job
from beamkit_asm.core.memory_image import SIZE
from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.mads.assembly import Assembly
from beamkit_asm.dialects.mads.data_types import Shape, Type
from beamkit_asm.dialects.mads.flags import Settings
from beamkit_asm.dialects.mads.guesses import first_guess
from beamkit_asm.dialects.mads.opcodes import select
from beamkit_asm.dialects.mads.output import NO_ORIGIN
from beamkit_asm.dialects.mads.relocation import Target
from beamkit_asm.dialects.mads.symbols import Symbol
from beamkit_asm.dialects.mads.syntax import SUFFIXES, Parser
from beamkit_asm.files import AmbiguousNameError

T = TypeVar("T")


class State(Assembly):
    def __init__(
        self,
        job: Job,
        settings: Settings,
        earlier: dict[str, Symbol],
        is_first: bool,
        is_partial: bool,
    ) -> None:
        super().__init__(job, settings, earlier, is_partial)
        self.is_first = is_first
        self.parse = Parser(job.caches, self.warn)
        self.counters: list[int | None] = []  # the value of `#` in each open repeat
        self.buffer = bytearray(SIZE)  # of .get, .put and .sav
        self.ahead = 0  # the bytes that the statement has made but not yet emitted
        self.guessed = False  # the last value depends on something that is not known
        self.used_address = self.used_here = False  # it depends on a label, or on `*`
        self.targets: tuple[Target, ...] = ()  # the blocks and names whose addresses a loader adds
        self._used_negative = False

    @cached_property
    def random(self) -> Random:
        """MADS's numbers change at every build. These do not, so that a run can be repeated."""
        return Random(0)

    def evaluate(self, expression: Expression) -> int:
        """A fault is reported here and gives 0, so that the statement keeps its size."""
        if type(expression) is Constant:
            self.guessed = self.used_address = self.used_here = False
            self.targets = ()
            value: int = expression.value
            return value
        value = self._in_64_bits(expression)
        # MADS keeps symbols unsigned, and would refuse `lda #n` for a negative n. We allow it.
        return signed(value, 32) if self._used_negative else value

    def value_in(self, text: str) -> int:
        return self.evaluate(self.parse.expression(text))

    def holds(self, condition: Expression) -> bool:
        return self._in_64_bits(condition) != 0

    def _in_64_bits(self, expression: Expression) -> int:
        self.guessed = self.used_address = self.used_here = self._used_negative = False
        self.targets = ()
        try:
            value = expression.evaluate(self)
            return first_guess(expression, self) if self.is_first and self.guessed else value
        except StatementError as error:
            if not (self.guessed and self.has_error):  # A guess may be to blame.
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
            if self.module.format:
                self.targets += (Target("block", self.module.block),)
            return self.output.address + self.ahead
        if name == "#":
            if not self.counters:
                raise StatementError("'#' has a value only in a repeat", column)
            if self.counters[-1] is None:
                self.warn("as in MADS, '#' is 0 in a macro or a chain that :count repeats", column)
            return self.counters[-1] or 0
        key = self.symbols.resolve(self._numbered(name) if name[0] == "@" else name)
        return self._value_of(key, name, column) if key else self._guess(name, column)

    def meaning(self, name: str, kind: type[T]) -> T | None:
        """The macro, procedure or type of this name, if there is one of that kind."""
        symbol = self.symbols.find_meaning(name, kind)
        if symbol and self.wants_index:
            self.note_use(self.symbols.fold(symbol.name), name, 0)
        return cast(T, symbol.meaning) if symbol else None

    def knows(self, name: str) -> bool:
        return name in ("*", "#") or self.symbols.resolve(self._numbered(name)) is not None

    def require_key(self, name: str, column: int) -> str | None:
        """The key of a name that must be defined, here or further on."""
        if key := self.symbols.resolve(name):
            self.note_use(key, name, column)
        else:
            self._guess(name, column)
        return key

    def _numbered(self, name: str) -> str:
        """The hidden name for `@+` or `@-`. Anonymous labels are numbered through the source."""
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
        if symbol.target:
            self.targets += (symbol.target,)
        if self.settings.drops_unused:
            self._mark_used(key, name)
        if symbol.is_guess:
            self.guessed = self.line_has_guess = True
            if not self.has_error:
                self.note("error", f"the value of '{name}' cannot be worked out", column)
        self._used_negative |= symbol.value < 0
        return int(symbol.value) & 0xFFFFFFFF  # MADS keeps a symbol in 32 bits, with no sign

    def _mark_used(self, key: str, name: str) -> None:
        """Under -x a procedure is kept if it is named, even as the start of a longer name."""
        self.set_fact(key, "named", 1)
        while not self.is_first and name.strip(":"):
            if (outer := self.symbols.resolve(name)) and self.symbols.fact(outer, "is procedure"):
                self.set_fact(outer, "used", 1)
                return
            name = name.rpartition(".")[0]

    def note_use(self, key: str, name: str, column: int) -> None:
        if key in self.defines:
            self.note_read(self.defines[key])
        if self.wants_index and name[0] != "#" and name[:2] not in ("@", "@+", "@-"):
            written = name.removeprefix(":")
            column += len(name) - len(written)
            self.mention_path(key.partition(" ")[0], written, written, column)

    def _guess(self, name: str, column: int) -> int:
        self.guessed = self.line_has_guess = True
        if not self.is_first:
            self.note("error", f"'{name}' is not defined{self.suggest(name)}", column)
        return 0

    def refuse_include(self, error: StatementError) -> None:
        if not self.is_first:  # The first pass may yet find a macro of that name.
            self.lacks_include = True
            super().refuse_include(error)

    def suggest(self, name: str, known: Iterable[str] = ()) -> str:
        return "" if self.is_first else super().suggest(name, chain(self._visible(), known))

    def _visible(self) -> Iterator[str]:
        names = [symbol.name for symbol in self.symbols.earlier.values()]
        for prefix in filter(None, self.symbols.searched):
            names += [
                each[len(prefix) :] for each in names if self.symbols.fold(each).startswith(prefix)
            ]
        yield from filter(None, names)

    # The functions of expressions. `syntax.py` calls these by name.

    def is_defined(self, name: str, column: int) -> int:
        if (key := self.symbols.resolve(name)) is None:
            return 0
        self.note_use(key, name, column)
        root = self.settings.drops_unused and self.symbols.resolve(name.partition(".")[0])
        for each in (key, root) if root else ():
            if self.symbols.fact(each, "is procedure"):
                return self.symbols.fact(each, "named") or 0
        return int(not (self.symbols.current.get(key) or self.symbols.earlier[key]).is_faulty)

    def length(self, name: str, column: int) -> int:
        if not (key := self.require_key(name, column)):
            return 0
        if (length := self.symbols.fact(key, "length")) is None:
            length = self.variable_size(name, column)
        if length is None:
            self.warn(f"'{name}' has no length, and as in MADS this is 0", column)
        return length or 0

    def variable_size(self, name: str, column: int) -> int | None:
        """MADS takes the size of the last .var that has this name, in whatever scope."""
        symbols = self.symbols
        key = f"{symbols.fold(name)} variable size"
        if not (symbol := symbols.final(key) or symbols.current.get(key)):
            return None
        if symbols.fact(symbols.resolve(name) or "", "variable length") != symbol.value:
            self.warn(f"as in MADS, this has the size of the '{name}' at {symbol.origin}", column)
        return int(symbol.value)

    def load_address(self, name: str, column: int) -> int:
        displacement = self.symbols.fact(self.symbols.resolve(name) or "", "displacement")
        return self.lookup(name, column) + (displacement or 0)

    def bank_of(self, name: str, column: int) -> int:
        if name == "*":
            return self.symbols.bank
        symbol = self.symbols.get(self.require_key(name, column) or "")
        return symbol.bank if symbol else 0

    def next_zero_page(self, column: int) -> int:
        return self.zero_page

    def element(self, name: str, indexes: Sequence[Expression], member: str, column: int) -> int:
        """`name[index].member` of an array, or `name(value)` of an enumeration."""
        if not (key := self.require_key(name, column)):
            return 0
        symbol = self.symbols.get(key)
        meaning = symbol and symbol.meaning
        if isinstance(meaning, Type) and meaning.is_enumeration:
            searched, self.symbols.searched = self.symbols.searched, [f"{key}."]
            try:
                return indexes[0].evaluate(self)
            finally:
                self.symbols.searched = searched
        if not isinstance(meaning, Shape):
            raise StatementError(f"'{name}' has no elements", column)
        offset = meaning.offsets.get(self.symbols.fold(member[1:])) if member else 0
        if offset is None:
            raise StatementError(f"'{name}' has no field {member[1:]}", column)
        offset += meaning.offset(name, [each.evaluate(self) for each in indexes], column)
        return self.lookup(name, column) + offset

    def has_file(self, name: str, column: int) -> int:
        files = self.job.files
        try:
            files.read_bytes(files.find(self.path_of(name), self.folders()))
        except AmbiguousNameError:  # It exists, and to read it gives the error.
            return 1
        except (OSError, ValueError):
            return 0
        return 1

    def file_size(self, name: str, column: int) -> int:
        return len(self.read_file(name, column))

    def buffered(self, size: int, index: int, column: int) -> int:
        if not 0 <= index <= SIZE - size:
            raise StatementError(f"the buffer has no byte {index}", column)
        return int.from_bytes(self.buffer[index : index + size], "little")

    def opcode(self, text: str, column: int) -> int:
        statement = self.parse.statement(text)
        if statement.keyword.startswith("."):
            self.warn("as in MADS, { } around a directive is 0; group with [ ]", column)
            return 0
        operand = self.parse.operand(statement.rest) if statement.rest else None
        value = operand.select(operand.value.evaluate(self)) if operand else 0
        name, _, suffix = statement.word.upper().partition(".")
        if operand and suffix:
            operand = operand._replace(size=SUFFIXES.get(suffix, ""))
        return select(name, operand, value, column, is_quoted=True).code

    # Files

    def folders(self) -> list[Path]:
        """Beside the file that is being read, then beside the first, then as the build says."""
        nearest, *_, first = self.open_folders() * 2
        return [nearest, first, *self.job.files.folders]

    def path_of(self, written: str) -> str:
        """MADS joins a folder and a name as text, so `/data.bin` may be in one of the folders."""
        name = written.replace("\\", "/")
        inner = name.lstrip("/")
        return inner if inner != name and self.has_file(inner, 0) else name

    def read_file(self, name: str, column: int) -> bytes:
        return self.read_binary(self.path_of(name), column, self.folders())
