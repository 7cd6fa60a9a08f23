"""One build in progress: the state that every dialect works on, and the passes over it.

A dialect runs the whole source twice. Whatever decides the shape of the program (conditions,
counts, origins, operand sizes) uses `early` values, which see only the symbols above, so both
passes lay out the same program. Bytes use `late` values, which on the last pass see everything.
Only the last pass reports, because only it can tell a misspelt name from one defined further on.
"""

from collections.abc import Callable, Mapping, Sequence

from asm.diagnostics import (
    Diagnostic,
    LimitError,
    StatementError,
    suggestion,
)
from asm.expressions import Context, Expression, Value
from asm.isa import Opcode
from asm.layout import Canvas, OverlapError
from asm.program import Piece, Program, SavedFile
from asm.reporter import Reporter, Severity, SilentError
from asm.source import Files, SourceFile
from asm.symbols import Scope, Symbol

LAST_PASS = 2


class Assembly(Reporter):
    def __init__(self, files: Files, defines: Mapping[str, Value]) -> None:
        super().__init__()
        self.files = files
        self.defines = defines
        self.canvas = Canvas()
        self.root = self.scope = Scope()
        self.pass_number = 0
        self.address = 0
        self.looked_ahead = False  # the last late value may differ from the early one
        self.pieces: list[Piece] = []
        self.saved: list[SavedFile] = []
        self.printed: list[str] = []
        self._early = False
        self._misfit_end: int | None = None

    @property
    def is_last_pass(self) -> bool:
        return self.pass_number == LAST_PASS

    def build(self, sources: Sequence[SourceFile], run_pass: Callable[[], None]) -> Program:
        for self.pass_number in range(1, LAST_PASS + 1):
            self._start_pass()
            try:
                run_pass()
            except LimitError as error:
                self.pass_number = LAST_PASS
                self.report(error)
                break
        return self._program(sources, self.conclude() + self._unused_defines())

    def _start_pass(self) -> None:
        self.canvas.start_pass()
        self.scope = self.root
        self.root.entered = self.address = 0
        self.origin = self._misfit_end = None
        self.pieces, self.saved, self.printed = [], [], []
        for name, value in self.defines.items():
            self.define(name, value)

    def note(self, severity: Severity, message: str, column: int) -> None:
        if self.is_last_pass:
            super().note(severity, message, column)

    def early(self, expression: Expression, context: Context[Value]) -> Value:
        was_early, self._early = self._early, True
        try:
            return expression.evaluate(context)
        finally:
            self._early = was_early

    def late(self, expression: Expression, context: Context[Value]) -> Value | None:
        """None if the value is not yet known, or has an error, which is reported here."""
        self.looked_ahead = False
        try:
            return expression.evaluate(context)
        except StatementError as error:
            self.report(error)
            return None

    def lookup(self, name: str, column: int) -> Value:
        scope: Scope | None = self.scope
        while scope:
            symbol = scope.symbols.get(name)
            if symbol and (symbol.defined_in_pass == self.pass_number or not self._early):
                symbol.used = True
                if symbol.defined_in_pass != self.pass_number or symbol.value != symbol.first_value:
                    self.looked_ahead = True
                value = symbol.first_value if self._early else symbol.value
                if value is not None:
                    return value
                if symbol.value is None:
                    raise SilentError(name, column)
                break
            scope = scope.parent
        if not self.is_last_pass:
            raise SilentError(name, column)
        raise StatementError(self._why_unknown(name), column)

    def _why_unknown(self, name: str) -> str:
        visible = {key: scope for scope in self.scope.outwards() for key in scope.symbols}
        if name not in visible:
            return f"'{name}' is not defined{suggestion(name, visible)}"
        symbol = visible[name].symbols[name]
        if symbol.defined_in_pass == self.pass_number:
            return f"'{name}' is needed here, but depends on a symbol that is defined later"
        return f"'{name}' is needed here, but is not defined until {symbol.origin}"

    def is_visible(self, name: str) -> bool:
        return any(name in scope.symbols for scope in self.scope.outwards())

    def is_defined_here(self, name: str) -> bool:
        symbol = self.scope.symbols.get(name)
        return symbol is not None and symbol.defined_in_pass == self.pass_number

    def define(
        self, name: str, value: Value | None, scope: Scope | None = None, *, is_label: bool = False
    ) -> None:
        symbols = (scope or self.scope).symbols
        symbol = symbols.get(name)
        if symbol is None:
            symbols[name] = Symbol(value, value, self.origin, is_label, self.pass_number)
        elif symbol.defined_in_pass == self.pass_number:
            where = f"at {symbol.origin}" if symbol.origin else "as a define"
            raise StatementError(f"'{name}' is already defined, {where}")
        else:
            symbol.value, symbol.defined_in_pass = value, self.pass_number
            if is_label and value != symbol.first_value and not self.has_error:
                raise StatementError(
                    f"'{name}' moved between passes: the size of something above it "
                    "depends on a symbol that is defined later"
                )

    def define_label(self, name: str, scope: Scope | None = None) -> None:
        self.define(name, self.address, scope, is_label=True)
        (scope or self.scope).symbols[name].position = len(self.pieces)
        self.emit(b"")

    def enter_scope(self, name: str) -> None:
        self.scope = self.scope.enter_child(name)

    def leave_scope(self) -> None:
        self.scope = self.scope.parent or self.root

    def emit(self, data: bytes, opcode: Opcode | None = None, operand: int = 0) -> None:
        address = self.address
        self.address += len(data)
        if data:
            self._place(address, data)
        if self.is_last_pass and self.origin:
            self.pieces.append(Piece(address, data, self.origin, opcode, operand))

    def _place(self, address: int, data: bytes) -> None:
        """Of a run of statements that do not fit, only the first is reported."""
        try:
            self.canvas.put(address, data)
            self._misfit_end = None
        except StatementError as error:
            if address != self._misfit_end:
                if isinstance(error, OverlapError):
                    error.message += self._assembled_by(error.address)
                self.report(error)
            self._misfit_end = self.address

    def _assembled_by(self, address: int) -> str:
        for piece in reversed(self.pieces):
            if 0 <= address - piece.address < len(piece.data):
                return f", by {piece.origin}"
        return ""

    def _unused_defines(self) -> list[Diagnostic]:
        others = self.root.symbols.keys() - self.defines.keys()
        return [
            Diagnostic("warning", f"the source never uses '{name}'{suggestion(name, others)}", None)
            for name in self.defines
            if not self.root.symbols[name].used
        ]

    def _program(self, sources: Sequence[SourceFile], warnings: list[Diagnostic]) -> Program:
        found = {name: symbol for name, symbol in self.root.qualified() if symbol.is_label}
        labels = {name: each.value for name, each in found.items() if isinstance(each.value, int)}
        values = {name: symbol.value for name, symbol in self.root.symbols.items()}
        symbols = {name: _for_python(value) for name, value in values.items() if value is not None}
        blocks = self.canvas.blocks()
        printed = "".join(self.printed)
        return Program(
            symbols=symbols | labels,
            labels=labels,
            positions={name: each.position for name, each in found.items()},
            files=self.saved,
            pieces=self.pieces,
            blocks=blocks,
            sources=sources,
            warnings=warnings,
            printed=printed,
        )


def _for_python(value: Value) -> int | float | str:
    if isinstance(value, bytes):
        return value.decode(errors="surrogateescape")
    return int(value) if float(value).is_integer() else value
