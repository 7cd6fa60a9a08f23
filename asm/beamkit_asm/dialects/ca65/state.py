"""One source file in progress: its symbols and its settings."""

from collections import Counter
from collections.abc import Hashable, Mapping
from copy import copy
from typing import NamedTuple

from beamkit_asm.core.budget import check_nesting
from beamkit_asm.core.conditions import Conditions
from beamkit_asm.core.job import Define, Job
from beamkit_asm.core.symbols import Kind
from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.ca65.assembly import Assembly
from beamkit_asm.dialects.ca65.flags import Settings
from beamkit_asm.dialects.ca65.lexer import LATER, RAW, Scanner, Token, Tokens, as_bytes
from beamkit_asm.dialects.ca65.processors import MASKS, Processor
from beamkit_asm.dialects.ca65.sections import Section, Size
from beamkit_asm.dialects.ca65.symbols import Scope, definition_of
from beamkit_asm.dialects.ca65.syntax import TokenParser
from beamkit_asm.dialects.ca65.values import Symbol, Value, constant_of, size_of
from beamkit_asm.errors import KitError
from beamkit_asm.source import Origin, SourceFile

COMMAND_LINE = "<command line>"  # the source of defines
LOCAL_MARK = "~"  # joins a .local name to the number of its macro call


class LaterVersionError(Exception):
    """The source uses something that 2.19 lacks, so it must be run again by the later rules."""


class Line(NamedTuple):
    source: SourceFile
    number: int
    tokens: Tokens


class Macro(NamedTuple):
    parameters: list[str]
    body: list[Line]
    local_names: Tokens = ()


class Use(NamedTuple):
    """A use of a symbol that had no value yet."""

    symbol: Symbol
    line: Origin
    column: int
    searched: Scope | Mapping[str, Symbol]  # where it was looked for


class OpenScope(NamedTuple):
    keyword: str
    origin: Origin
    section: Section
    start: int
    fragments: int  # how many came before it


class Linkage(NamedTuple):
    """An .export or a .global, which the end of the file settles."""

    symbol: Symbol
    size: Size
    may_import: bool
    origin: Origin


class State(Assembly):
    def __init__(self, job: Job, settings: Settings) -> None:
        super().__init__(job)
        self.processor = settings.processor
        self.features = settings.features
        self.processors: list[Processor] = []
        self.charmap = bytearray(settings.system.charmap)
        self.is_later_version = LATER in self.features
        self.wide_registers: set[str] = set()  # "a" and "i", on a 65816
        self.charmaps: list[bytearray] = []
        self.scanner = job.caches.memoised(Scanner)(self.features)
        self.parse = job.caches.instance(TokenParser).parse
        self.macros: dict[str, Macro] = {}
        self.defines: dict[str, Macro] = {}
        self.conditions = Conditions(self)
        self.root = self.scope = Scope()
        self.open_scopes: list[OpenScope] = []
        self.published: dict[str, Symbol] = {}  # by the names that users know them by
        self.predefined: list[Symbol] = []
        self.cheap: dict[str, Symbol] = {}  # the @labels since the last other symbol
        self.last_name = ""  # of that symbol
        self.unnamed: dict[int, Symbol] = {}
        self.unnamed_count = 0
        self.uses: list[Use] = []
        self.linkages: list[Linkage] = []

    def predefine(self, name: str, value: Define) -> None:
        name = name.upper() if "ignore_case" in self.features else name
        source = SourceFile(COMMAND_LINE, [f"-D {name}={value}"])
        if isinstance(value, float):
            raise KitError(f"ca65 has only whole numbers, so {name} cannot be {value}")
        if isinstance(value, str):
            self.defines[name] = Macro([], [Line(source, 1, [Token("string", as_bytes(value), 0)])])
            return
        symbol = Symbol(name, value=int(value), origin=Origin(source, 1, 0))
        symbol.size = size_of(int(value))
        self.root.symbols[name] = self.published[name] = symbol
        self.predefined.append(symbol)

    def need_later_version(self) -> None:
        if not self.is_later_version:
            raise LaterVersionError

    def size_of(self, value: Value) -> Size:
        return size_of(value, self.scope if self.is_later_version else None)

    def encoded(self, text: str) -> bytes:
        try:
            return text.encode("latin-1").translate(self.charmap)
        except UnicodeEncodeError:
            return bytes(
                code - RAW if code >= RAW else self.charmap[code] for code in map(ord, text)
            )

    def set_width(self, register: str, *, is_wide: bool) -> None:
        (self.wide_registers.add if is_wide else self.wide_registers.discard)(register)

    def predefine_cpu_mask(self, symbol: Symbol) -> bool:
        """Define CPU_6502 or the like on demand, since source for 2.19 may define these itself."""
        if symbol.name in MASKS:
            self.need_later_version()
            symbol.value = MASKS[symbol.name]
        return symbol.name in MASKS

    def switch(self, feature: str, is_on: bool) -> None:
        self.set_features(self.features | {feature} if is_on else self.features - {feature})
        self.scanner = self.job.caches.memoised(Scanner)(self.features)

    def symbol_for(self, token: Token, scope: Scope | None = None) -> Symbol:
        """The symbol of this name in this very scope. It is made if it is new."""
        if token.kind != "cheap":
            return (scope or self.scope).symbol_for(token.text)
        cheap = self.cheap
        return cheap.get(token.text) or cheap.setdefault(token.text, Symbol(token.text))

    def note_use(self, key: Hashable, token: Token, defines: Kind | None = None) -> None:
        if self.wants_index:
            self.mention(key, shown(token.text), shown(token.text), token.column, defines)

    def bind(self, key: Hashable) -> Hashable:
        while isinstance(key, Symbol) and not key.origin and isinstance(key.value, Symbol):
            key = key.value
        return (isinstance(key, Symbol) and definition_of(key)) or key

    def define(
        self,
        token: Token,
        value: Value,
        kind: Kind = "constant",
        size: Size = Size.UNKNOWN,
        scope: Scope | None = None,
    ) -> Symbol:
        scope = scope or self.scope
        symbol, is_variable = self.symbol_for(token, scope), kind == "variable"
        if symbol.origin and self._is_machine_default(symbol):
            symbol.origin = None
        if symbol.origin and not (is_variable and symbol.kind == kind):
            done = "imported" if symbol.is_import else "defined"
            message = f"'{shown(token.text)}' is already {done}, at {symbol.origin}"
            raise StatementError(message, token.column)
        if is_variable and symbol.is_referenced and symbol.kind != kind:
            symbol = self._split_from_earlier_uses(symbol, token, value, scope)
        if token.text in self.job.defines:
            self.note_replaced(token.text)
        size, last = size or self.size_of(value), (self.cheap, self.last_name)
        is_again = self.is_later_version and symbol.origin is not None
        if is_variable and (constant := constant_of(value)) is not None:
            value = constant
        symbol.kind, symbol.value, symbol.size = kind, value, size
        symbol.origin = self.here(token.column)
        self._publish(token, symbol, scope)
        if is_again:  # Setting a variable once more does not end the cheap labels' reach.
            self.cheap, self.last_name = last
        if kind == "label" and value == self.address():
            self.mark_position(symbol)
        return symbol

    def mark_position(self, label: Symbol) -> None:
        fragment = self.emit(b"")
        label.position = fragment, len(fragment.pieces) - 1

    def _is_machine_default(self, symbol: Symbol) -> bool:
        """Source may redefine __CX16__ or the like, unless its flags asked for that system."""
        is_asked_for = "ca65" in self.job.target.flags or symbol.name in self.job.defines
        is_unchanged = symbol.origin is not None and symbol.origin.file == COMMAND_LINE
        return is_unchanged and not is_asked_for

    def _publish(self, token: Token, symbol: Symbol, scope: Scope) -> None:
        """Give a symbol a name that no other in the file has."""
        if token.kind == "cheap":
            name = f"{self.last_name}.{token.text}".removeprefix(".")
        else:
            name = self.last_name = scope.qualified(token.text)
            self.cheap = symbol.cheap
        if self.wants_index:
            self.mention(symbol, shown(name), shown(token.text), token.column, symbol.kind)
        if LOCAL_MARK not in token.text and self.published.setdefault(name, symbol) is not symbol:
            name = f"{self.site.file}:{name}"
            if self.published.setdefault(name, symbol) is not symbol:
                self.published[f"{name}#{len(self.published)}"] = symbol

    def _split_from_earlier_uses(
        self, symbol: Symbol, token: Token, value: Value, scope: Scope
    ) -> Symbol:
        """Uses above a variable's first .set keep that value."""
        table = self.cheap if token.kind == "cheap" else scope.symbols
        table[token.text] = copy(symbol)
        symbol.value = value
        return table[token.text]

    def unnamed_label(self, index: int) -> Symbol:
        return self.unnamed.setdefault(index, Symbol(":"))

    def define_unnamed(self) -> None:
        self.unnamed_label(self.unnamed_count).value = self.address()
        self.unnamed_count += 1

    def enter_scope(self, keyword: str, name: str, size: Size = Size.UNKNOWN) -> None:
        check_nesting(len(self.open_scopes), self.column)
        outer, fresh = self.scope, Scope(name, self.scope)
        self.scope = outer.children.setdefault(name, fresh) if name else fresh
        self.open_scopes.append(
            OpenScope(keyword, self.here(), self.section, self.section.length, len(self.fragments))
        )
        if self.scope.is_opened:
            self.scope = fresh
            self.note("error", f"there is already a scope called '{name}'", self.column)
        self.scope.is_opened, self.scope.size = True, size or self.section.size
        if self.wants_index and name and keyword != ".proc":  # whose label stands for it
            self.mention(self.scope, outer.qualified(shown(name)), shown(name), 0, "scope")

    def leave_scope(self, keyword: str) -> Scope:
        if not self.open_scopes or self.open_scopes[-1].keyword != keyword:
            raise StatementError(f"there is no {keyword} to end here", self.column)
        opened, scope = self.open_scopes.pop(), self.scope
        scope.length = opened.section.length - opened.start or self._length_elsewhere(opened)
        if scope.length or keyword in (".struct", ".union"):  # Its size is a symbol in ca65.
            self.cheap = {}
        self.scope = scope.parent or self.root
        return scope

    def _length_elsewhere(self, opened: OpenScope) -> int:
        """If a scope has no bytes in its own segment, .sizeof gives those in the first that has."""
        lengths = Counter[Section]()
        for fragment in self.fragments[opened.fragments :]:
            lengths[self.positions[fragment].section] += fragment.size
        sections = self.sections.values() if lengths else ()
        return next(filter(None, map(lengths.get, sections)), 0)

    def import_symbol(self, symbol: Symbol, size: Size, origin: Origin) -> None:
        symbol.is_import, symbol.size, symbol.origin = True, size or Size.ABSOLUTE, origin


def shown(name: str) -> str:
    """A name as the source wrote it, without the suffix that .local adds."""
    return name.partition(LOCAL_MARK)[0]
