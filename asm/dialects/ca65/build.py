"""What all the files of one build share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from asm.diagnostics import LimitError, StatementError
from asm.dialects.ca65.segments import Fragment, Section
from asm.dialects.ca65.values import Symbol, Value
from asm.limits import MAX_ITERATIONS
from asm.reporter import Reporter
from asm.source import Files, Origin, SourceFile

MAX_BYTES = 1 << 24


class Assertion(NamedTuple):
    condition: Value
    is_error: bool
    message: str
    origin: Origin


class Build(Reporter):
    def __init__(self, files: Files) -> None:
        super().__init__()
        self.files = files
        self.sources: dict[str, SourceFile] = {}
        self.sections: list[Section] = []
        self.fragments: list[Fragment] = []
        self.symbols: dict[str, Symbol] = {}  # by the names that users know them by
        self.exports: dict[str, Symbol] = {}
        self.imports: list[tuple[Symbol, Origin | None]] = []
        self.assertions: list[Assertion] = []
        self.printed: list[str] = []
        self.iterations = 0
        self.length = 0

    @contextmanager
    def at(self, origin: Origin | None) -> Iterator[None]:
        """Report a fault in work that was put off, and go on."""
        self.origin = origin
        try:
            yield
        except StatementError as error:
            self.report(error)
        except RecursionError:
            self.report(StatementError("this expression is nested too deeply"))

    def fail(self, origin: Origin | None, message: str) -> None:
        self.origin = origin
        self.note("error", message, 0)

    def count_iterations(self, number: int, column: int) -> None:
        self.iterations += number
        if self.iterations > MAX_ITERATIONS:
            raise LimitError(f"more than {MAX_ITERATIONS:,} repeats and macro calls", column)

    def publish(self, name: str, symbol: Symbol) -> str:
        """Give a symbol a name that no other in the build has."""
        if self.symbols.get(name, symbol) is not symbol and symbol.origin:
            name = f"{symbol.origin.file}:{name}"
        if self.symbols.get(name, symbol) is not symbol:
            name = f"{name}#{len(self.symbols)}"
        self.symbols[name] = symbol
        return name
