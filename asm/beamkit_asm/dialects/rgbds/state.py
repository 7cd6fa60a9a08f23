"""One source file in progress: its symbols and its settings, and what expressions can ask of it."""

from collections.abc import Callable, Hashable
from typing import NamedTuple

from beamkit_asm.core.expressions import Expression, converted, string
from beamkit_asm.core.flags import Flags
from beamkit_asm.core.job import Job
from beamkit_asm.core.reporter import SilentError
from beamkit_asm.core.symbols import Symbol
from beamkit_asm.core.unit import Fragment
from beamkit_asm.core.values import Linked, Number, Place, Query, Reference
from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.rgbds.assembly import Assembly, Options, Position
from beamkit_asm.dialects.rgbds.hints import as_old_syntax
from beamkit_asm.dialects.rgbds.sections import Section
from beamkit_asm.dialects.rgbds.strings import Charmap
from beamkit_asm.dialects.rgbds.symbols import CLOCK, SymbolTable
from beamkit_asm.dialects.rgbds.values import Term, signed, without_purges
from beamkit_asm.source import Origin, bytes_of

# Hidden symbols. These are in the symbol table so that `replay.py` sees who reads them.
ANONYMOUS_LABELS, UNIQUE_NAMES = "!anonymous", "!unique"  # counters
IS_OLD = "!old"  # 1 once the file has had the syntax of RGBDS 0.7 or before
REFERRED_TO = "!referred "  # and a name: set once that label has been used
HIDES_KEYWORD = "!hides "  # and a name: set once a macro has taken that keyword's place
_MARK = Symbol("variable", 1, None)
SECTION_FUNCTIONS = {"bank": "BANK", "size": "SIZEOF", "address": "STARTOF"}  # by attribute


class Purged(NamedTuple):
    number: int  # how many labels were purged before it
    symbol: Symbol


class _NotConstantError(Exception):
    """Only the linker will know a value. The arguments are its name and whether it is defined."""


class State(Assembly):
    def __init__(self, job: Job, flags: Flags) -> None:
        super().__init__(job)
        self.exports_labels = flags.has("-E")
        self.symbols = SymbolTable(job.defines)
        self.exported: list[tuple[str, Origin]] = []
        # A reference means the first label of its name that had not been purged by then. So once
        # any has been, references have the number of purges after their names.
        self.purged: dict[str, list[Purged]] = {}
        self.purges = 0
        self.argument_count: Callable[[], int | None] = lambda: None
        self.saved_options: list[Options] = []
        self.charmaps = {"main": Charmap()}
        self.charmap_name = "main"
        self.own_charmaps: set[str] = set()  # those that no recording holds, and so may change
        self.saved_charmaps: list[str] = []

    @property
    def precision(self) -> int:
        return self.options.precision

    @property
    def charmap(self) -> Charmap:
        return self.charmaps[self.charmap_name]

    # Values

    def number(self, term: Term) -> Number:
        if not isinstance(term, bytes):
            return term
        values = self.charmap.values(term)
        if len(values) != 1 and self.symbols[IS_OLD]:  # Its last four bytes made a number.
            return signed(int.from_bytes(bytes(each & 0xFF for each in values[-4:])))
        if len(values) != 1:
            hint = "; old RGBDS's \"ab\" is written 'a' << 8 | 'b'" * (len(values) > 1)
            raise ValueError(f"expected a number, or a string that maps to just one{hint}")
        return values[0]

    def constant(self, term: Term) -> int:
        number = self.number(term)
        try:
            return number if isinstance(number, int) else number.resolve(self)
        except _NotConstantError as error:
            raise ValueError(self._why_not_constant(*error.args)) from None

    def folded(self, term: Term) -> Number:
        """The term as an integer if it is known already, or else as a value for the linker."""
        number = self.number(term)
        try:
            return number if isinstance(number, int) else number.resolve(self)
        except _NotConstantError:
            return number

    def _why_not_constant(self, name: str, is_defined: bool = True) -> str:
        if is_defined or name.startswith("!"):
            return f"'{name}' is not known until link time, and a constant is needed here"
        if name.startswith("_") and as_old_syntax(name):
            return as_old_syntax(name)
        known = (key for key, each in self.symbols.all.items() if each and each.kind != "macro")
        hint = self.suggest(name, (key for key in known if key[0] != "!"))
        return f"'{name}' is not defined above this line{hint}"

    def evaluate_number(self, expression: Expression) -> Number:
        term: Term = expression.evaluate(self)
        return converted(term, self.number, expression) if isinstance(term, bytes) else term

    def evaluate_constant(
        self, expression: Expression, low: int = -(2**31), high: int = 2**31
    ) -> int:
        term: Term = expression.evaluate(self)
        value = term if type(term) is int else converted(term, self.constant, expression)
        if not low <= value <= high:
            message = f"this must be from {low} to {high}, not {value}"
            raise StatementError(message, expression.column)
        return value

    def evaluate_string(self, expression: Expression) -> bytes:
        return converted(expression.evaluate(self), string, expression)

    # What can be known of labels before the link. A chunk that uses these cannot be replayed.

    def place_of(self, term: Term) -> Place | None:
        """Where the term points, if it is `@` or a label that is defined above."""
        if isinstance(term, Reference) and (symbol := self.symbols[without_purges(term.name)]):
            term = symbol.value
        return term if isinstance(term, Place) else None

    def position_of(self, place: Place) -> Position:
        self.is_replayable = False
        section, offset = self.runs_at[place.base]
        return Position(section, offset + place.offset)

    def address_of(self, base: Fragment) -> int:
        return self._address(Place(base, 0), "@")

    def value_of(self, name: str, column: int) -> int:
        return self._address(self.place_of(Reference(name)), without_purges(name))

    def _address(self, place: Place | None, name: str) -> int:
        section, offset = self.position_of(place) if place else (None, 0)
        if section is None or section.address is None:
            raise _NotConstantError(name, place is not None)
        return section.address + offset

    def bank_of(self, label: Place | Reference) -> int:
        place = self.place_of(label)
        name = without_purges(label.name) if isinstance(label, Reference) else "@"
        bank = self.position_of(place).section.bank if place else None
        if bank is None:
            raise _NotConstantError(f"BANK({name})" if place else name, place is not None)
        return bank

    def section_attribute(self, name: str, attribute: str) -> int:
        self.is_replayable = False
        section = self.sections.get(name)
        known: int | None = getattr(section, attribute, None)
        if known is None or (attribute == "size" and section and self._may_grow(section)):
            raise _NotConstantError(f'{SECTION_FUNCTIONS[attribute]}("{name}")')
        return known

    def _may_grow(self, section: Section) -> bool:
        """Whether it is still open, or is a UNION or a FRAGMENT, which any file may add to."""
        destinations = self.destination, *self.saved_destinations
        cursors = (cursor for each in destinations for cursor in (each.output, each.load) if cursor)
        return bool(section.modifier) or any(cursor.section is section for cursor in cursors)

    def size_of_region(self, name: str) -> int:
        raise _NotConstantError(f"SIZEOF({name})")

    # Symbols

    def full_name(self, name: str) -> str:
        if name[0] == ":":
            steps = len(name) - 2 if name[1] == "+" else 1 - len(name)
            return f"!{self.symbols.count(ANONYMOUS_LABELS) + steps}"
        if name[0] != "." or name in (".", ".."):
            return name
        if not self.destination.scope:
            raise StatementError(f"the local label '{name}' has no label above it to belong to")
        return self.destination.scope + name

    def use(self, written: str, column: int = 0) -> str:
        """The full name of a symbol that is being referred to."""
        name = self.full_name(written)
        if self.wants_index and name[0] not in "!@.":
            self.mention_path(name, name, written, column)
        return name

    def symbol_of(self, key: Hashable) -> Symbol | None:
        return self.symbols.all.get(str(key))

    def lookup(self, written: str, column: int) -> Term:
        name = self.use(written, column) if written[0] in ".:" or self.wants_index else written
        symbol = self.symbols[name]
        if symbol is None or symbol.kind == "macro":
            built_in = self._built_in(name)
            if built_in is not None:
                return built_in
            if name in ("@", "_NARG"):
                outside = "a section" if name == "@" else "a macro"
                raise StatementError(f"'{name}' has no value outside {outside}", column)
            self.note_reference(name)
        elif symbol.kind != "label":
            value: Term | None = symbol.value if symbol.origin else self._predeclared(name, symbol)
            if value is None:
                raise SilentError(name, column)
            return value
        return Reference(f"{name} {self.purges}" if self.purges else name, column)

    def note_reference(self, name: str) -> None:
        """To rgbasm's DEF(), a label below or in another file is defined once it has been used."""
        self.symbols.set(REFERRED_TO + name, _MARK)

    def _predeclared(self, name: str, symbol: Symbol) -> Term:
        if name in self.job.defines:
            self.note_read(name)
        self.is_replayable &= symbol.value is not None
        return CLOCK[name](self.job.now()) if symbol.value is None else symbol.value

    def _built_in(self, name: str) -> Term | None:
        if name[0] not in "@_.":
            return None
        scope, local_scope = self.destination.scope, self.destination.local_scope
        if name == "@":
            return self.here_as_term() if self.fragment else None
        if name == "_NARG":
            return self.argument_count()
        if name == "__SCOPE__" and self.fragment:
            return b".." if local_scope else b"." if scope else b""
        return bytes_of({".": scope, "..": local_scope}.get(name, "")) or None

    def constant_named(self, name: str) -> int | bytes:
        if not name or " " in name:
            raise StatementError("expected a symbol's name")
        term = self.lookup(name.removeprefix("#") or name, 0)
        try:
            return self.constant(term) if isinstance(term, Linked) else term
        except ValueError as error:
            raise StatementError(str(error)) from None

    def is_defined(self, written: str) -> bool:
        if written.startswith(".") and written.strip(".") and not self.destination.scope:
            return False
        name = self.use(written)
        symbol = self.symbols[name]
        if symbol and not symbol.origin and name in self.job.defines:
            self.note_read(name)
        return bool(symbol or self.symbols[REFERRED_TO + name]) or self._built_in(name) is not None

    def section_of(self, written: str) -> Section:
        return self.position_of(self._label_named(written)).section

    def _label_named(self, written: str) -> Place:
        place = self.here() if written == "@" else self.place_of(Reference(self.use(written)))
        if place is None:
            raise StatementError(f"'{written}' is not a label above this line")
        return place

    def bank_named(self, written: str) -> Number:
        if written != "@":
            if (symbol := self.symbols[self.full_name(written)]) and symbol.kind != "label":
                self._label_named(written)
            self.note_reference(name := self.use(written))
            return Query("bank_of", (Reference(f"{name} {self.purges}"),))
        # In a LOAD block rgbasm gives the bank that stores it, but rgblink the one that runs it.
        if self.destination.load and (output := self.destination.output):
            self.is_replayable = False
            if output.section.bank is not None:
                return output.section.bank
        return Query("bank_of", (self.here_as_term(),))

    def require_free(self, name: str) -> None:
        if symbol := self.symbols[name]:
            if symbol.origin or name in self.job.defines:
                raise symbol.clash(name)
        elif self._built_in(name) is None:
            return
        raise StatementError(f"'{name}' is already defined")

    def define(self, name: str, symbol: Symbol, written: str = "") -> None:
        self.symbols.set(name, symbol)
        if self.wants_index and symbol.origin and name[0] not in "!@":
            self.mention_path(name, name, written or name, 0, symbol.kind)

    def define_label(self, written: str) -> str:
        name = self.full_name(written or ":+")
        if name.count(".") > 1 or name.endswith("."):
            raise StatementError(f"'{name}' is not a valid label: it may have one dot, inside it")
        self.require_free(name)
        here, destination = self.here(), self.destination
        self.define(name, Symbol("label", here, self.origin, self.mark_position()), written)
        if not written:
            self.symbols.increment(ANONYMOUS_LABELS)
        elif "." in name:
            destination.local_scope = name
        else:
            destination.scope, destination.local_scope = name, ""
        return name

    def purge(self, name: str, symbol: Symbol) -> None:
        self.symbols.set(name, None)
        self.symbols.set(REFERRED_TO + name, None)
        if symbol.kind == "label":
            self.is_replayable = False
            self.purged.setdefault(name, []).append(Purged(self.purges, symbol))
            self.purges += 1
