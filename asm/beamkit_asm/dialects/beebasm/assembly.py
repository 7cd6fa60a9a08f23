"""One build in progress: its symbols, its pieces, and the work that is deferred to the end.

BeebAsm reads its source twice. Whatever decides the shape of the program (conditions, counts,
origins, operand sizes) uses `early` values, which see only the symbols above, so both of its passes
lay out the same program. Bytes use `late` values, which see everything. So one pass is enough,
if each statement with a forward reference is deferred, and run again at the end.
"""

from collections.abc import Callable, Hashable
from operator import itemgetter
from typing import Any, NamedTuple, cast

from beamkit_asm.core.assembler import Assembler
from beamkit_asm.core.expressions import Expression, Value
from beamkit_asm.core.flags import flags_of
from beamkit_asm.core.job import Job
from beamkit_asm.core.memory_image import MemoryImage
from beamkit_asm.core.reporter import SilentError
from beamkit_asm.core.symbols import Kind
from beamkit_asm.core.unit import Fragment
from beamkit_asm.diagnostics import Severity, StatementError
from beamkit_asm.dialects.beebasm.label_file import ScopedLabels
from beamkit_asm.dialects.beebasm.symbols import Scope, Symbol
from beamkit_asm.isa import Opcode
from beamkit_asm.limits import MAX_ERRORS
from beamkit_asm.location import NO_BANK
from beamkit_asm.piece import Piece
from beamkit_asm.source import Origin, new_tuple

MAX_NOTES = 100 * MAX_ERRORS  # A loop repeats its messages, and those count only once.


class Deferred(NamedTuple):
    """Work for the end of the pass, with the state of the statement that asked for it."""

    action: Callable[..., None]  # takes the assembly and `subject`
    subject: Any
    position: int  # among the pieces
    origin: Origin | None
    scope: Scope
    address: int
    settings: Any
    change_count: int | None  # how many of `changes` come before it, if it reads memory


class Assembly(Assembler):
    def __init__(self, job: Job) -> None:
        super().__init__(job)
        self.root = self.scope = Scope()
        self.flags = flags_of("beebasm", job.target.flags)
        self.scoped_labels = ScopedLabels() if self.flags.has("-dd") else None
        self.address = 0
        self.settings: Any = None  # all else that a statement's bytes depend on
        self.fragments.append(Fragment())
        self.pieces = self.fragments[0].pieces
        self.deferred: list[Deferred] = []
        # A flag for each of those. One that only read a name of an outer scope is not needed,
        # unless a later definition hides that name.
        self.needed = bytearray()
        self.rerun_position: int | None = None  # among the pieces, while deferred work runs
        # GUARD, CLEAR and the like, each with the number of pieces that come before it.
        self.changes: list[tuple[int, Origin | None, Callable[[MemoryImage], None]]] = []
        self.is_provisional = False  # this statement has read a name whose meaning may yet change
        self.is_guessing = False  # the present value has 0 in place of a forward reference
        self.guesses = self._guesses_deferred = 0  # how many forward references there have been
        # When each name was last found in an outer scope. The budget's count serves as a clock.
        self.outer_reads: dict[str, int] = {}
        self.notes: list[tuple[int, Origin | None, Severity, str, int]] = []
        self.has_dropped_notes = False  # of a provisional statement, which must then run again
        self._is_early = False

    def note(self, severity: Severity, message: str, column: int = 0) -> None:
        """Hold a message with its position, so that those of deferred work come in source order."""
        self.has_dropped_notes |= self.is_provisional
        is_first_error = severity == "error" and not self.has_error
        if not self.is_provisional and (is_first_error or len(self.notes) < MAX_NOTES):
            self.has_error |= is_first_error
            position = len(self.pieces) if self.rerun_position is None else self.rerun_position
            self.notes.append((position, self.origin, severity, message, column))

    def report_notes(self) -> None:
        last = self.origin
        for _, origin, severity, message, column in sorted(self.notes, key=itemgetter(0)):
            self.origin = origin
            super().note(severity, message, column)
        self.origin = last

    def defer(self, action: Callable[..., None], subject: Any, reads_memory: bool = False) -> None:
        """Call `action(self, subject)` at the end, with the present address, scope and settings."""
        place = len(self.pieces), self.origin, self.scope, self.address, self.settings
        changes = len(self.changes) if reads_memory else None
        self.needed.append(reads_memory or self.guesses != self._guesses_deferred)
        self._guesses_deferred = self.guesses
        self.deferred.append(new_tuple(Deferred, (action, subject, *place, changes)))

    def change_memory(self, change: Callable[[MemoryImage], None]) -> None:
        """Pieces are put into memory only at the end. `change` is made at this point among them."""
        self.changes.append((len(self.pieces), self.origin, change))

    def early(self, expression: Expression) -> Value:
        """A value that decides the layout, and so may use only the symbols above."""
        self._is_early = self.rerun_position is None
        try:
            return expression.evaluate(self)
        finally:
            self._is_early = False

    def late(self, expression: Expression) -> Value | None:
        """A value for bytes. None if it is not yet known, or has an error, which is reported."""
        self.is_guessing = False
        try:
            value = expression.evaluate(self)
        except StatementError as error:
            self.report(error)
            return None
        return None if self.is_guessing else value

    def lookup(self, name: str, column: int) -> Value:
        symbol = self.scope.symbols.get(name)
        if self.wants_index:
            self.mention((self.scope, name), name, name, column)
        if symbol is None or symbol.final_value is None:
            return self._lookup_outwards(name, column)
        return symbol.final_value

    def _lookup_outwards(self, name: str, column: int) -> Value:
        symbol = self.scope.find(name)
        self.budget.characters += self.scope.depth
        if symbol is None and (value := self.built_in(name)) is not None:
            return value
        # A name from an outer scope may yet be hidden by a definition in this one.
        self.is_provisional = self.rerun_position is None
        if symbol is not None:
            if symbol.origin is None:
                self.note_read(name)
            if symbol.value is not None:
                self.outer_reads[name] = self.budget.characters
                return symbol.value
        self.guesses += 1
        if self._is_early:
            self.defer(Assembly._explain, (name, column, symbol))
        elif self.rerun_position is None:
            self.is_guessing = True
            return 0
        elif symbol is None:
            self._explain((name, column, None))
        raise SilentError(name, column)

    def built_in(self, name: str) -> Value | None:
        return None

    def _explain(self, subject: tuple[str, int, Symbol | None]) -> None:
        """Only at the end can a misspelt name be told from one that is defined further on."""
        name, column, known = subject
        symbol = known or self.scope.find(name)
        if symbol is None:
            hint = self.suggest(name, self.scope.visible())
            self.note("error", f"'{name}' is not defined{hint}", column)
        elif symbol.value is not None:
            why = "depends on a symbol that is defined later"
            why = why if known else f"is not defined until {symbol.origin}"
            self.note("error", f"'{name}' is needed here, but {why}", column)

    def open_scope(self, name: str, loop_name: str = "") -> None:
        if self.scoped_labels:
            self.scoped_labels.open_scope(self.address, loop_name)
        self.scope = Scope(name, self.scope)
        self.scope.opened_at, self.scope.first_deferred = self.budget.characters, len(self.deferred)

    def define(
        self,
        name: str,
        value: Value | None,
        named_at: Origin | None = None,
        scope: Scope | None = None,
        kind: Kind = "constant",
    ) -> Symbol:
        """`named_at` is for a parameter or a loop's variable, which another statement names."""
        scope = scope or self.scope
        if name in scope.symbols:
            raise scope.symbols[name].clash(name)
        if name in self.outer_reads and self.outer_reads[name] > scope.opened_at:
            self.needed[scope.first_deferred :] = b"\1" * (len(self.needed) - scope.first_deferred)
        if type(value) is bytes:
            self.budget.make(len(value))
        if self.wants_index:
            self.mention((scope, name), scope.qualified(name), name, 0, kind, named_at)
        # A define has no `final_value`, so that each use of it is noted in `_lookup_outwards`.
        symbol = scope.symbols[name] = Symbol(
            kind, value, self.origin, None, value if self.origin else None
        )
        return symbol

    def define_label(self, name: str, scope: Scope) -> None:
        self.mark_position(self.define(name, self.address, None, scope, "label"))
        if self.scoped_labels:
            self.scoped_labels.add(name, self.address)

    def mark_position(self, label: Symbol) -> None:
        label.position = self.fragments[0], len(self.pieces)
        self.emit(b"")

    def bind(self, key: Hashable) -> Hashable:
        if isinstance(key, str):  # a macro's name
            return key
        inner, name = cast(tuple[Scope, str], key)
        return next((scope for scope in inner.outwards() if name in scope.symbols), None), name

    def symbol_of(self, key: Hashable) -> Symbol | None:
        return key[0].symbols.get(key[1]) if isinstance(key, tuple) else None

    def emit(self, data: bytes, opcode: Opcode | None = None, operand: int = 0) -> None:
        piece = new_tuple(Piece, (self.address, data, self.origin, opcode, operand, NO_BANK))
        self.address += len(data)
        if self.rerun_position is None:
            self.pieces.append(piece)
        elif len(data) == len(self.pieces[self.rerun_position].data):
            self.pieces[self.rerun_position] = piece
        else:
            raise StatementError("the size of this depends on a symbol that is defined later")
