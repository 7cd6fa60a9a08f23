"""The state of one source file's assembly: its symbols, its options and its place in a section."""

import re
from collections.abc import Callable, Mapping
from copy import copy
from dataclasses import dataclass, field
from itertools import chain
from typing import TypeVar

from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects import Define
from beamkit_asm.dialects.rgbds import predeclared
from beamkit_asm.dialects.rgbds.linker import Label, Linker, Symbol
from beamkit_asm.dialects.rgbds.strings import Charmap, bytes_of, text_of
from beamkit_asm.dialects.rgbds.values import Linked, Number, Term, address_in, resolved
from beamkit_asm.expressions import Expression
from beamkit_asm.isa import Opcode
from beamkit_asm.reporter import SilentError
from beamkit_asm.sections import Section
from beamkit_asm.source import Origin

T = TypeVar("T")


@dataclass(frozen=True)
class Options:
    """What OPT sets."""

    binary: str = "01"
    graphics: str = "0123"
    padding: int = 0
    precision: int = 16


@dataclass
class Cursor:
    section: Section
    offset: int


@dataclass
class Place:
    """Where output goes. PUSHS saves one of these."""

    output: Cursor | None = None
    load: Cursor | None = None  # where labels go instead, in a LOAD block
    scope: str = ""
    local_scope: str = ""
    scopes_before_load: tuple[str, str] = ("", "")
    unions: list[tuple[int, int]] = field(default_factory=list)  # (start, end so far)


class Unit:
    def __init__(self, linker: Linker, defines: Mapping[str, Define], exports_labels: bool) -> None:
        self.linker = linker
        self.exports_labels = exports_labels
        self.symbols = predeclared.numbers()
        self.given = frozenset(defines)  # those that the source has not replaced
        self.strings = predeclared.strings(defines)
        self.macros: dict[str, object] = {}
        self.exported: list[tuple[str, Origin | None]] = []
        self.argument_count: Callable[[], int | None] = lambda: None
        self.anonymous_labels = self.unique_ids = 0
        self.options = Options()
        self.option_stack: list[Options] = []
        self.charmap = Charmap()
        self.charmaps = {"main": self.charmap}
        self.charmap_stack: list[Charmap] = []
        self.place = Place()
        self.place_stack: list[Place] = []

    def fork(self) -> "Unit":
        """Another in the same state, which must be outside any section and any PUSHC."""
        other = copy(self)
        other.symbols = {
            name: Symbol(each.value, each.origin, each.is_variable)
            for name, each in self.symbols.items()
        }
        other.strings, other.macros = dict(self.strings), dict(self.macros)
        other.exported, other.option_stack = list(self.exported), list(self.option_stack)
        other.charmaps = {name: charmap.copy() for name, charmap in self.charmaps.items()}
        current = next(name for name, each in self.charmaps.items() if each is self.charmap)
        other.charmap, other.charmap_stack = other.charmaps[current], []
        other.place, other.place_stack = Place(), []
        return other

    @property
    def precision(self) -> int:
        return self.options.precision

    # Values

    def number(self, term: Term) -> Number:
        if not isinstance(term, bytes):
            return term
        values = self.charmap.values(term)
        if len(values) != 1:
            raise ValueError("expected a number, or a string that maps to just one")
        return values[0]

    def constant(self, term: Term) -> int:
        number = self.number(term)
        if isinstance(number, Linked):
            raise ValueError(self._why_not_constant(number.name))
        return number

    def _why_not_constant(self, name: str) -> str:
        if name in self.symbols or not re.match(r"\w", name):
            return f"'{name}' is not known until link time, and a constant is needed here"
        hint = self.linker.suggest(name, chain(self.symbols, self.strings))
        return f"'{name}' is not defined above this line{hint}"

    def evaluate_number(self, expression: Expression) -> Number:
        return self._as(self.number, expression)

    def evaluate_constant(
        self, expression: Expression, low: int = -(2**31), high: int = 2**31
    ) -> int:
        value = self._as(self.constant, expression)
        if not low <= value <= high:
            raise StatementError(
                f"this must be from {low} to {high}, not {value}", expression.column
            )
        return value

    def evaluate_string(self, expression: Expression) -> bytes:
        value: Term = expression.evaluate(self)
        if not isinstance(value, bytes):
            raise StatementError("expected a string, not a number", expression.column)
        return value

    def _as(self, convert: Callable[[Term], T], expression: Expression) -> T:
        try:
            return convert(expression.evaluate(self))
        except ValueError as error:
            raise StatementError(str(error), expression.column) from None

    def read_file(self, name: bytes) -> bytes:
        return self.linker.files.read_bytes(self.linker.find(text_of(name)))

    # Symbols

    def note_read(self, name: str) -> None:
        if name in self.given:
            self.linker.note_read(name)

    def note_replaced(self, name: str) -> None:
        if name in self.given:
            self.given -= {name}
            self.linker.note_definition(name)

    def full_name(self, name: str) -> str:
        if name[0] == ":":
            return (
                f"!{self.anonymous_labels + (len(name) - 2 if name[1] == '+' else 1 - len(name))}"
            )
        if name[0] != "." or name in (".", ".."):
            return name
        if not self.place.scope:
            raise StatementError(f"the local label '{name}' has no label above it to belong to")
        return self.place.scope + name

    def _special(self, name: str) -> Term | None:
        place = self.place
        if name == "@":
            return self.here() if place.output else None
        if name == "_NARG":
            return self.argument_count()
        if name == "__SCOPE__" and place.output:
            return b".." if place.local_scope else b"." if place.scope else b""
        scope = {".": place.scope, "..": place.local_scope}.get(name)
        return bytes_of(scope) if scope else self.strings.get(name)

    def lookup(self, name: str, column: int) -> Term:
        name = self.full_name(name)
        symbol = self.symbols.get(name)
        if symbol is not None:
            value = symbol.value
            if value is None:
                raise SilentError(name, column)
            return (
                value if isinstance(value, int) else address_in(value.section, value.offset, name)
            )
        special = self._special(name)
        if special is not None:
            self.note_read(name)
            return special
        if name in ("@", "_NARG"):
            outside = "a section" if name == "@" else "a macro"
            raise StatementError(f"'{name}' has no value outside {outside}", column)
        return Linked(lambda: self.linker.value_of(name, self.symbols, column), name)

    def constant_named(self, name: str) -> int | bytes:
        if not name:
            raise StatementError("expected a symbol's name")
        term = self.lookup(name.removeprefix("#") or name, 0)
        if isinstance(term, Linked):
            raise StatementError(self._why_not_constant(term.name))
        return term

    def is_defined(self, name: str) -> bool:
        if name.startswith(".") and name.strip(".") and not self.place.scope:
            return False
        name = self.full_name(name)
        self.note_read(name)
        return name in self.symbols or name in self.macros or self._special(name) is not None

    def label_named(self, name: str) -> Label:
        if name == "@":
            return Label(self.cursor.section, self.cursor.offset)
        symbol = self.symbols.get(self.full_name(name))
        if symbol is None or not isinstance(symbol.value, Label):
            raise StatementError(f"'{name}' is not a label above this line")
        return symbol.value

    def bank_of(self, name: str) -> Number:
        name = self.full_name(name)
        if name != "@" and name not in self.symbols:
            return Linked(lambda: self.linker.bank_of(name, self.symbols), name)
        section = self.label_named(name).section
        # In a LOAD block rgbasm gives the bank that stores it, but rgblink the one that runs it.
        if name == "@" and self.place.output and self.place.output.section.bank is not None:
            section = self.place.output.section
        return (
            Linked(lambda: section.bank or 0, f"BANK({name})")
            if section.bank is None
            else section.bank
        )

    def require_free(self, name: str) -> None:
        if self.is_defined(name):
            symbol = self.symbols.get(name)
            where = f", at {symbol.origin}" if symbol and symbol.origin else ""
            raise StatementError(f"'{name}' is already defined{where}")

    def define_label(self, written: str) -> str:
        name = self.full_name(written) if written else f"!{self.anonymous_labels}"
        if name.count(".") > 1 or name.endswith("."):
            raise StatementError(f"'{name}' is not a valid label: it may have one dot, inside it")
        self.require_free(name)
        self.symbols[name] = Symbol(
            self.label_named("@"), self.linker.origin, position=len(self.linker.records)
        )
        if not written:
            self.anonymous_labels += 1
        elif "." in name:
            self.place.local_scope = name
        else:
            self.place.scope, self.place.local_scope = name, ""
        self.reserve(0)
        return name

    # Output

    @property
    def cursor(self) -> Cursor:
        """Where a label defined now would be."""
        cursor = self.place.load or self.place.output
        if cursor is None:
            self.linker.outside_section()
        return cursor

    def here(self) -> Number:
        return address_in(self.cursor.section, self.cursor.offset, "@")

    def reserve(self, size: int) -> None:
        """Space with no contents, which in ROM is padding."""
        output = self.place.output or self.cursor
        if output.section.region.is_rom:
            self.emit(bytes([self.options.padding]) * size)
        else:
            self._advance(size, None)

    def emit(self, data: bytes, opcode: Opcode | None = None) -> None:
        output = self.place.output or self.cursor
        section = output.section
        if not section.region.is_rom:
            raise StatementError(f"a {section.region.name} section cannot hold code or data")
        if self.place.unions and data.strip(bytes([self.options.padding])):
            raise StatementError("a UNION can only reserve space")
        section.data[output.offset : output.offset + len(data)] = data
        self._advance(len(data), opcode)

    def _advance(self, size: int, opcode: Opcode | None) -> None:
        cursor, output = self.cursor, self.place.output or self.cursor
        self.linker.record(
            Label(cursor.section, cursor.offset), Label(output.section, output.offset), size, opcode
        )
        for each in [cursor] if cursor is output else [cursor, output]:
            each.offset += size
            if each.offset > each.section.size:
                self.linker.grow(each.section, each.offset)

    def patch(self, skip: int, number: Number, encode: Callable[[int], bytes], column: int) -> None:
        """Have `encode` fill in what is about to be emitted, from its byte `skip`, when it can."""
        output = self.place.output or self.cursor
        place = Label(output.section, output.offset + skip)
        self.linker.defer(lambda: place.write(encode(resolved(number))), column)
