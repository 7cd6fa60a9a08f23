"""The state of one source file as it is assembled: its symbols, segments and settings."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple

from beamkit_asm.diagnostics import LimitError, StatementError
from beamkit_asm.dialects.branches import Branches
from beamkit_asm.dialects.budget import check_nesting
from beamkit_asm.dialects.ca65.build import Build
from beamkit_asm.dialects.ca65.processors import Processor
from beamkit_asm.dialects.ca65.segments import Encoder, Fragment, Section
from beamkit_asm.dialects.ca65.symbols import Scope, definition_of
from beamkit_asm.dialects.ca65.tokens import Token, Tokens
from beamkit_asm.dialects.ca65.values import Place, Size, Symbol, Value, constant_of, size_of
from beamkit_asm.isa.mos6502 import Opcode
from beamkit_asm.limits import MAX_SECTIONS
from beamkit_asm.source import Origin, SourceFile

STANDARD_SEGMENTS = ("CODE", "RODATA", "BSS", "DATA", "ZEROPAGE")
COMMAND_LINE = "<command line>"  # the source of defines
LOCAL_MARK = "~"  # joins a .local name to the number of its macro call


class Line(NamedTuple):
    source: SourceFile
    number: int
    tokens: Tokens


class Macro(NamedTuple):
    parameters: list[str]
    body: list[Line]
    local_names: Tokens = ()


class Use(NamedTuple):
    symbol: Symbol
    origin: Origin
    alternatives: Callable[[], Iterable[str]]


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


class Unit:
    def __init__(self, build: Build, processor: Processor, charmap: bytes) -> None:
        self.build = build
        self.processor = processor
        self.processors: list[Processor] = []
        self.charmap = bytearray(charmap)
        self.features: frozenset[str] = frozenset()
        self.macros: dict[str, Macro] = {}
        self.defines: dict[str, Macro] = {}
        self.branches = Branches()
        self.root = self.scope = Scope()
        self.open_scopes: list[OpenScope] = []
        self.last_symbol: Symbol | None = None
        self.last_name = ""
        self.unnamed: dict[int, Symbol] = {}
        self.unnamed_count = 0
        self.uses: list[Use] = []
        self.linkages: list[Linkage] = []
        self.sections: dict[str, Section] = {}
        for name in STANDARD_SEGMENTS:  # Even an empty one moves the linker to its `start`.
            self.section_of(name, Size.UNKNOWN)
        self.section = self.sections["CODE"]
        self.section_stack: list[Section] = []
        self._fixed_address: int | None = None
        self.column = 0  # of the statement

    def here(self, column: int | None = None) -> Origin:
        assert self.build.origin
        return self.build.origin._replace(column=self.column if column is None else column)

    def switch(self, feature: str, is_on: bool) -> None:
        self.features = self.features | {feature} if is_on else self.features - {feature}

    def section_of(self, segment: str, size: Size) -> Section:
        if segment not in self.sections:
            if len(self.build.sections) >= MAX_SECTIONS:
                raise LimitError(f"a build may have at most {MAX_SECTIONS:,} segments", self.column)
            usual = Size.ZERO_PAGE if segment == "ZEROPAGE" else Size.ABSOLUTE
            self.sections[segment] = Section(segment, size or usual)
            self.build.sections.append(self.sections[segment])
        if size and size != self.sections[segment].size:
            raise StatementError(f"segment '{segment}' has another address size", self.column)
        return self.sections[segment]

    @property
    def fixed_address(self) -> int | None:
        if "org_per_seg" in self.features:
            return self.section.fixed_address
        return self._fixed_address

    @fixed_address.setter
    def fixed_address(self, address: int | None) -> None:
        if "org_per_seg" in self.features:
            self.section.fixed_address = address
        else:
            self._fixed_address = address

    @property
    def counter(self) -> Value:
        return self.address(0)

    def address(self, ahead: int) -> Value:
        fixed = self.fixed_address
        return Place(self.section, self.section.length + ahead) if fixed is None else fixed + ahead

    def emit(
        self,
        length: int,
        data: bytes | Encoder | None,
        opcode: Opcode | None = None,
        label: str = "",
    ) -> None:
        section, fixed, origin = self.section, self.fixed_address, self.here()
        self.build.count_output(length, self.column)
        fragment = Fragment(section, section.length, length, data, origin, fixed, opcode, label)
        self.build.fragments.append(fragment)
        section.origin = section.origin or origin
        section.length += length
        if fixed is not None:
            self.fixed_address = fixed + length

    def cheap_symbols(self, token: Token) -> dict[str, Symbol]:
        if self.last_symbol is None:
            raise StatementError(f"'{token.text}' needs an ordinary label above it", token.column)
        return self.last_symbol.cheap

    def own(self, token: Token, scope: Scope | None = None) -> Symbol:
        if token.kind == "cheap":
            return self.cheap_symbols(token).setdefault(token.text, Symbol(token.text))
        return (scope or self.scope).own(token.text)

    def define(
        self,
        token: Token,
        value: Value,
        *,
        scope: Scope | None = None,
        size: Size = Size.UNKNOWN,
        is_label: bool = False,
        is_variable: bool = False,
    ) -> Symbol:
        symbol, name = self.own(token, scope), (scope or self.scope).qualified(token.text)
        if symbol.origin and not (is_variable and symbol.is_variable):
            done = "imported" if symbol.is_import else "defined"
            message = f"'{shown(token.text)}' is already {done}, at {symbol.origin}"
            raise StatementError(message, token.column)
        if is_variable and symbol.is_referenced and not symbol.is_variable:
            symbol = self._apart_from_earlier_uses(symbol, token, value)
        self.build.note_definition(token.text)
        size = size or size_of(value)
        if is_variable and (constant := constant_of(value)) is not None:
            value = constant
        symbol.value, symbol.size, symbol.origin = value, size, self.here(token.column)
        symbol.is_label, symbol.is_variable = is_label, is_variable
        if token.kind == "cheap":
            name = f"{self.last_name}.{token.text}"
        else:
            self.last_symbol, self.last_name = symbol, name
        name = self.build.publish(name, symbol)
        if is_label and value == self.counter:
            self.emit(0, b"", label=name)
        return symbol

    def _apart_from_earlier_uses(self, symbol: Symbol, token: Token, value: Value) -> Symbol:
        """Uses above a variable's first .set keep that value."""
        table = self.cheap_symbols(token) if token.kind == "cheap" else self.scope.symbols
        table[token.text] = replace(symbol)
        symbol.value = value
        return table[token.text]

    def unnamed_label(self, index: int) -> Symbol:
        return self.unnamed.setdefault(index, Symbol(":"))

    def define_unnamed(self) -> None:
        self.unnamed_label(self.unnamed_count).value = self.counter
        self.unnamed_count += 1

    def enter_scope(self, keyword: str, name: str) -> None:
        check_nesting(len(self.open_scopes), self.column)
        outer, self.scope = self.scope, Scope(name, self.scope)
        self.open_scopes.append(OpenScope(keyword, self.here(), self.section, self.section.length))
        if name and outer.children.setdefault(name, self.scope) is not self.scope:
            self.build.note("error", f"there is already a scope called '{name}'", self.column)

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
            self.build.fail(opened.origin, f"this {opened.keyword} is never ended")
        for linkage in self.linkages:
            self._settle(linkage)
        for use in self.uses:
            self._bind(use)

    def _settle(self, linkage: Linkage) -> None:
        symbol, name = definition_of(linkage.symbol), linkage.symbol.name
        if symbol is None and linkage.may_import:
            self.import_symbol(linkage.symbol, linkage.size, linkage.origin)
        elif symbol is None or (symbol.is_import and not linkage.may_import):
            hint = self.build.suggest(name, self.root.visible()) if symbol is None else ""
            self.build.fail(linkage.origin, f"'{name}' is exported but not defined{hint}")
        elif not symbol.is_import:
            other = self.build.exports.setdefault(name, symbol)
            if other is not symbol:
                self.build.fail(linkage.origin, f"'{name}' is also exported from {other.origin}")

    def _bind(self, use: Use) -> None:
        symbol, found = use.symbol, definition_of(use.symbol)
        if found is None and "autoimport" in self.features and symbol.name[0] not in ":@":
            self.import_symbol(found := symbol, Size.ABSOLUTE, use.origin)
        if found is None and symbol.name == ":":
            self.build.fail(use.origin, "there is no unnamed label that far ahead")
        elif found is None:
            hint = self.build.suggest(symbol.name, use.alternatives())
            self.build.fail(use.origin, f"'{shown(symbol.name)}' is not defined{hint}")
        else:
            if found is not symbol:
                symbol.value = found
            if found.is_import:
                self.build.imports.append((found, use.origin))


def shown(name: str) -> str:
    return name.partition(LOCAL_MARK)[0]
