"""One source file in progress: its symbols, segments and settings."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from copy import copy
from typing import NamedTuple

from beamkit_asm.core.assembler import Assembler
from beamkit_asm.core.budget import check_nesting, check_sections
from beamkit_asm.core.conditions import Conditions
from beamkit_asm.core.job import Define, Job
from beamkit_asm.core.symbols import Kind
from beamkit_asm.core.unit import Encoder, Export, Fixup, Fragment
from beamkit_asm.core.values import Place
from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.ca65.processors import Processor, default_processor
from beamkit_asm.dialects.ca65.sections import Position, Section, Size
from beamkit_asm.dialects.ca65.symbols import Scope, definition_of
from beamkit_asm.dialects.ca65.syntax import TokenParser
from beamkit_asm.dialects.ca65.tokens import Scanner, Token, Tokens, as_bytes
from beamkit_asm.dialects.ca65.values import Symbol, Value, constant_of, size_of
from beamkit_asm.errors import KitError
from beamkit_asm.isa.mos6502 import Opcode
from beamkit_asm.location import NO_BANK
from beamkit_asm.piece import Piece
from beamkit_asm.source import Origin, SourceFile

STANDARD_SEGMENTS = ("CODE", "RODATA", "BSS", "DATA", "ZEROPAGE")
COMMAND_LINE = "<command line>"  # the source of defines
LOCAL_MARK = "~"  # joins a .local name to the number of its macro call

_new = tuple.__new__  # half the cost of a named tuple's own constructor


class Import(NamedTuple):
    name: str
    origin: Origin | None


class Layout(NamedTuple):
    sections: Sequence[Section]
    positions: Mapping[Fragment, Position]
    fragments_of: Mapping[Section, Sequence[Fragment]]
    imports: Sequence[Import]


class Line(NamedTuple):
    source: SourceFile
    number: int
    tokens: Tokens


class Macro(NamedTuple):
    parameters: list[str]
    body: list[Line]
    local_names: Tokens = ()


class Use(NamedTuple):
    """Of a symbol that had no value yet."""

    symbol: Symbol
    line: Origin
    column: int
    among: Scope | Mapping[str, Symbol]  # where it was looked for


class OpenScope(NamedTuple):
    keyword: str
    origin: Origin
    section: Section
    start: int


class Linkage(NamedTuple):
    """An .export or a .global, which the end of the file settles."""

    symbol: Symbol
    size: Size
    may_import: bool
    origin: Origin


class State(Assembler):
    def __init__(self, job: Job, charmap: bytes) -> None:
        super().__init__(job)
        self.processor = default_processor(job.target.instructions)
        self.processors: list[Processor] = []
        self.charmap = bytearray(charmap)
        self.features: frozenset[str] = frozenset()
        self.scanner = job.caches.of(Scanner)(self.features)
        self.parse = job.caches.one(TokenParser).parse
        self.macros: dict[str, Macro] = {}
        self.defines: dict[str, Macro] = {}
        self.conditions = Conditions(self)
        self.root = self.scope = Scope()
        self.open_scopes: list[OpenScope] = []
        self.published: dict[str, Symbol] = {}  # by the names that users know them by
        self.predefined: list[Symbol] = []
        self.last_symbol: Symbol | None = None
        self.last_name = ""
        self.unnamed: dict[int, Symbol] = {}
        self.unnamed_count = 0
        self.uses: list[Use] = []
        self.linkages: list[Linkage] = []
        self.imports: list[Import] = []
        self.column = 0  # of the statement
        self.sections: dict[str, Section] = {}
        for name in STANDARD_SEGMENTS:  # Even an empty one moves the linker to its `start`.
            self.section_of(name, Size.UNKNOWN)
        self.section = self.sections["CODE"]
        self.section_stack: list[Section] = []
        self.positions: dict[Fragment, Position] = {}
        self.fixed_address: int | None = None  # that the next byte has, after .org
        self._whole_file_address: int | None = None  # the same, while each segment has its own
        self._fragment: Fragment | None = None

    def predefine(self, name: str, value: Define) -> None:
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

    def here(self, column: int | None = None) -> Origin:
        source, line, _, expansion = self.site
        return _new(Origin, (source, line, self.column if column is None else column, expansion))

    def switch(self, feature: str, is_on: bool) -> None:
        self._put_address_away()
        self.features = self.features | {feature} if is_on else self.features - {feature}
        self.scanner = self.job.caches.of(Scanner)(self.features)
        self._take_address_out()

    # Output

    def section_of(self, segment: str, size: Size) -> Section:
        if segment not in self.sections:
            check_sections(len(self.sections), self.column)
            usual = Size.ZERO_PAGE if segment == "ZEROPAGE" else Size.ABSOLUTE
            self.sections[segment] = Section(segment, size or usual)
        if size and size != self.sections[segment].size:
            raise StatementError(f"segment '{segment}' has another address size", self.column)
        return self.sections[segment]

    def enter_section(self, section: Section) -> None:
        self._put_address_away()
        self.section = section
        self._take_address_out()

    def fix_address(self, address: int | None) -> None:
        self.fixed_address, self._fragment = address, None

    def _put_address_away(self) -> None:
        if "org_per_seg" in self.features:
            self.section.fixed_address = self.fixed_address
        else:
            self._whole_file_address = self.fixed_address

    def _take_address_out(self) -> None:
        is_own = "org_per_seg" in self.features
        self.fix_address(self.section.fixed_address if is_own else self._whole_file_address)

    def address(self, ahead: int = 0) -> Value:
        fixed = self.fixed_address
        return Place(self.section, self.section.length + ahead) if fixed is None else fixed + ahead

    def emit(self, data: bytes, opcode: Opcode | None = None, operand: int = 0) -> Fragment:
        section, fragment, size = self.section, self._fragment or self._new_fragment(), len(data)
        self.budget.make(size, self.column)
        fragment.pieces.append(
            _new(Piece, (fragment.size, data, self.here(), opcode, operand, NO_BANK))
        )
        fragment.size += size
        section.length += size
        if self.fixed_address is not None:
            self.fixed_address += size
        return fragment

    def _new_fragment(self) -> Fragment:
        section, self._fragment = self.section, Fragment()
        section.origin = section.origin or self.here()
        self.fragments.append(self._fragment)
        self.positions[self._fragment] = Position(section, section.length, self.fixed_address)
        return self._fragment

    def defer(self, skip: int, value: Value, encode: Encoder, column: int) -> None:
        """Have the linker fill in part of what has just been emitted."""
        fragment = self.fragments[-1]
        fixup = len(fragment.pieces) - 1, skip, value, encode, column - self.column
        fragment.fixups.append(_new(Fixup, fixup))

    def layout(self) -> Layout:
        fragments_of: dict[Section, list[Fragment]] = {}
        for fragment, position in self.positions.items():
            fragments_of.setdefault(position.section, []).append(fragment)
        return Layout(list(self.sections.values()), self.positions, fragments_of, self.imports)

    # Symbols

    def cheap_symbols(self, token: Token) -> dict[str, Symbol]:
        if self.last_symbol is None:
            raise StatementError(f"'{token.text}' needs an ordinary label above it", token.column)
        return self.last_symbol.cheap

    def own(self, token: Token, scope: Scope | None = None) -> Symbol:
        if token.kind != "cheap":
            return (scope or self.scope).own(token.text)
        cheap = self.cheap_symbols(token)
        return cheap.get(token.text) or cheap.setdefault(token.text, Symbol(token.text))

    def note_use(self, key: Hashable, token: Token, defines: Kind | None = None) -> None:
        if self.wants_index:
            self.mention(key, shown(token.text), shown(token.text), token.column, defines)

    def bind(self, key: Hashable) -> Hashable:
        while isinstance(key, Symbol) and not key.origin and isinstance(key.value, Symbol):
            key = key.value
        return (isinstance(key, Symbol) and definition_of(key)) or key

    def define(
        self, token: Token, value: Value, kind: Kind = "constant", size: Size = Size.UNKNOWN
    ) -> Symbol:
        symbol, is_variable = self.own(token), kind == "variable"
        if symbol.origin and not (is_variable and symbol.kind == kind):
            done = "imported" if symbol.is_import else "defined"
            message = f"'{shown(token.text)}' is already {done}, at {symbol.origin}"
            raise StatementError(message, token.column)
        if is_variable and symbol.is_referenced and symbol.kind != kind:
            symbol = self._apart_from_earlier_uses(symbol, token, value)
        if token.text in self.job.defines:
            self.note_replaced(token.text)
        size = size or size_of(value)
        if is_variable and (constant := constant_of(value)) is not None:
            value = constant
        symbol.kind, symbol.value, symbol.size = kind, value, size
        symbol.origin = self.here(token.column)
        self._publish(token, symbol)
        if kind == "label" and value == self.address():
            fragment = self.emit(b"")
            symbol.position = fragment, len(fragment.pieces) - 1
        return symbol

    def _publish(self, token: Token, symbol: Symbol) -> None:
        """Give a symbol a name that no other in the file has."""
        if token.kind == "cheap":
            name = f"{self.last_name}.{token.text}"
        else:
            name = self.last_name = self.scope.qualified(token.text)
            self.last_symbol = symbol
        if self.wants_index:
            self.mention(symbol, shown(name), shown(token.text), token.column, symbol.kind)
        if LOCAL_MARK not in token.text and self.published.setdefault(name, symbol) is not symbol:
            name = f"{self.site.file}:{name}"
            if self.published.setdefault(name, symbol) is not symbol:
                self.published[f"{name}#{len(self.published)}"] = symbol

    def _apart_from_earlier_uses(self, symbol: Symbol, token: Token, value: Value) -> Symbol:
        """Uses above a variable's first .set keep that value."""
        table = self.cheap_symbols(token) if token.kind == "cheap" else self.scope.symbols
        table[token.text] = copy(symbol)
        symbol.value = value
        return table[token.text]

    def unnamed_label(self, index: int) -> Symbol:
        return self.unnamed.setdefault(index, Symbol(":"))

    def define_unnamed(self) -> None:
        self.unnamed_label(self.unnamed_count).value = self.address()
        self.unnamed_count += 1

    def enter_scope(self, keyword: str, name: str) -> None:
        check_nesting(len(self.open_scopes), self.column)
        outer, self.scope = self.scope, Scope(name, self.scope)
        self.open_scopes.append(OpenScope(keyword, self.here(), self.section, self.section.length))
        if name and outer.children.setdefault(name, self.scope) is not self.scope:
            self.note("error", f"there is already a scope called '{name}'", self.column)

    def leave_scope(self, keyword: str) -> Scope:
        if not self.open_scopes or self.open_scopes[-1].keyword != keyword:
            raise StatementError(f"there is no {keyword} to end here", self.column)
        opened, scope = self.open_scopes.pop(), self.scope
        scope.length = opened.section.length - opened.start
        self.scope = scope.parent or self.root
        return scope

    def import_symbol(self, symbol: Symbol, size: Size, origin: Origin) -> None:
        symbol.is_import, symbol.size, symbol.origin = True, size or Size.ABSOLUTE, origin

    def finish(self) -> None:
        for opened in self.open_scopes:
            self.fail(opened.origin, f"this {opened.keyword} is never ended")
        for linkage in self.linkages:
            self._settle(linkage)
        for use in self.uses:
            if not use.symbol.origin or use.symbol.is_import:
                self._bind(use, use.line._replace(column=use.column))
        for symbol in self.predefined:
            if symbol.is_read:
                self.note_read(symbol.name)

    def _settle(self, linkage: Linkage) -> None:
        symbol, name = definition_of(linkage.symbol), linkage.symbol.name
        if symbol is None and linkage.may_import:
            self.import_symbol(linkage.symbol, linkage.size, linkage.origin)
        elif symbol is None or (symbol.is_import and not linkage.may_import):
            hint = self.suggest(name, self.root.visible()) if symbol is None else ""
            self.fail(linkage.origin, f"'{name}' is exported but not defined{hint}")
        elif not symbol.is_import:
            self.exports.append(Export(name, symbol, linkage.origin))

    def _bind(self, use: Use, origin: Origin) -> None:
        symbol, found = use.symbol, definition_of(use.symbol)
        if found is None and "autoimport" in self.features and symbol.name[0] not in ":@":
            self.import_symbol(found := symbol, Size.ABSOLUTE, origin)
        if found is None and symbol.name == ":":
            self.fail(origin, "there is no unnamed label that far ahead")
        elif found is None:
            hint = self.suggest(symbol.name, _defined_in(use.among))
            self.fail(origin, f"'{shown(symbol.name)}' is not defined{hint}")
        else:
            if found is not symbol:
                symbol.value = found
            if found.is_import:
                self.imports.append(Import(found.name, origin))


def _defined_in(among: Scope | Mapping[str, Symbol]) -> Iterable[str]:
    if isinstance(among, Scope):
        return among.visible()
    return (name for name, symbol in among.items() if symbol.origin)


def shown(name: str) -> str:
    return name.partition(LOCAL_MARK)[0]
