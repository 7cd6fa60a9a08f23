"""The link step: from object units to a `Program`. It changes no unit, so they can be used again.

A dialect's linker adds what is its own: where fragments go, and what file is made of them.
"""

from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, Generic, NamedTuple, TypeVar

from beamkit_asm.core.budget import check_output
from beamkit_asm.core.caches import Caches
from beamkit_asm.core.index import Index, Value
from beamkit_asm.core.job import Job
from beamkit_asm.core.reporter import Reporter, SilentError
from beamkit_asm.core.symbols import Symbol
from beamkit_asm.core.unit import Fixup, Fragment, ObjectUnit
from beamkit_asm.core.values import Linked, Number, Place, resolved
from beamkit_asm.diagnostics import StatementError
from beamkit_asm.location import NO_BANK
from beamkit_asm.piece import Piece
from beamkit_asm.program import Program
from beamkit_asm.source import Origin, new_tuple, text_of

L = TypeVar("L")


class Filled(NamedTuple):
    """A fragment at its address, with its fix-ups made."""

    made_from: object
    pieces: Sequence[Piece]
    data: bytes


class Module(Generic[L]):
    """An object unit, with all that one link decides about it."""

    def __init__(self, linker: "Linker[L]", unit: ObjectUnit[L]) -> None:
        self.linker, self.unit = linker, unit
        self.addresses: dict[Hashable, int] = {}  # of fragments, and of whatever else is a base
        self.banks: dict[Hashable, int] = {}  # of the fragments that are in one
        self.filled: dict[Fragment, Filled] = {}
        self.starts: dict[Hashable, int] = {}  # of fragments, among the program's pieces
        self._by_name: dict[str, int] = {}
        self._by_symbol: dict[Symbol, int | None] = {}  # None while it is being worked out

    def address_of(self, base: Hashable) -> int:
        if base not in self.addresses:
            raise SilentError("the segment has no address")
        return self.addresses[base]

    def value_of(self, name: str, column: int) -> int:
        if name not in self._by_name:
            module, symbol = self.linker.find(self, name, column)
            self._by_name[name] = module.number_of(name, symbol)
        return self._by_name[name]

    def number_of(self, name: str, symbol: Symbol) -> int:
        value: Number | None = symbol.value
        if value is None:
            raise SilentError(f"'{name}' has no value yet")
        if isinstance(value, (int, Place)):
            return resolved(value, self)
        if symbol not in self._by_symbol:
            self._by_symbol[symbol] = None
            try:
                self._by_symbol[symbol] = value.resolve(self)
            except BaseException:
                del self._by_symbol[symbol]
                raise
        if (number := self._by_symbol[symbol]) is None:
            raise StatementError(f"'{name}' is defined in terms of itself")
        return number

    def final_value(self, symbol: Symbol) -> Value | None:
        """A symbol's value after linking, or None if an error has left it without one."""
        value = symbol.value
        if isinstance(value, Linked):
            with suppress(StatementError, RecursionError, ValueError, ZeroDivisionError):
                return value.resolve(self)
        if isinstance(value, bytes):
            return text_of(value)
        return value if isinstance(value, Value) else None


Named = dict[str, tuple[Module[L], Symbol]]


class Linker(Reporter, Generic[L]):
    def __init__(self, job: Job, units: Sequence[ObjectUnit[L]]) -> None:
        super().__init__()
        self.job = job
        self.modules: Sequence[Module[L]] = [self.new_module(unit) for unit in units]
        self.exports: Named[L] = {}
        self.draft: Program | None = None  # the pieces and the symbols, even after errors

    # For dialects to override

    def new_module(self, unit: ObjectUnit[L]) -> Module[L]:
        return Module(self, unit)

    def place(self) -> None:
        """Give the fragments their addresses and banks."""
        raise NotImplementedError

    def finish(self, program: Program) -> Program:
        """Add the memory, and the files that are made of it."""
        raise NotImplementedError

    def find(self, module: Module[L], name: str, column: int) -> tuple[Module[L], Symbol]:
        if name not in self.exports:
            raise SilentError(f"'{name}' has no value yet")
        return self.exports[name]

    def may_share_name(
        self, one: tuple[Module[L], Symbol], other: tuple[Module[L], Symbol]
    ) -> bool:
        """Whether two units may both export these under one name."""
        return False

    def preferred_names(self) -> Named[L]:
        return dict(self.exports)

    def key_of(self, name: str, symbol: Symbol) -> Hashable:
        """What the index knows an export by."""
        return name

    # The step itself

    def link(self) -> Program | None:
        """None if there are errors, here or in a unit."""
        with self.until_fatal(), suppress(SilentError):
            self._gather()
            self.place()
            program = self.draft = self._program()
            if not self.has_error:
                return self.finish(program)
        return None

    def index(self) -> Index:
        numbers = {module: number for number, module in enumerate(self.modules)}
        exports = {
            name: (numbers.get(module, 0), self.key_of(name, symbol))
            for name, (module, symbol) in self.exports.items()
        }
        units = [module.unit.index for module in self.modules if module.unit.index]
        modules = [module for module in self.modules if module.unit.index]
        return Index(units, exports, lambda number, symbol: modules[number].final_value(symbol))

    def _gather(self) -> None:
        output = 0
        for module in self.modules:
            self.add_diagnostics(module.unit.diagnostics, not module.unit.is_complete)
            self.add_exports(module)
            self.origin, output = None, output + module.unit.output
            check_output(output)

    def add_exports(self, module: Module[L]) -> None:
        for name, symbol, origin in module.unit.exports:
            first = self.exports.setdefault(name, (module, symbol))
            if first != (module, symbol) and not self.may_share_name(first, (module, symbol)):
                self.fail(origin, f"'{name}' is also exported from {first[1].origin}")

    def _program(self) -> Program:
        values, labels, places = self._values()
        pieces = self._pieces()
        self._check_assertions()
        positions, banks = {}, {}
        for name, module, (fragment, index), _ in places:
            if fragment in module.starts:
                positions[name] = module.starts[fragment] + index
                if fragment in module.banks:
                    banks[name] = module.banks[fragment]
        return Program(
            symbols=values,
            labels=labels,
            assigned_labels={name for name, *_, kind in places if kind != "label"},
            banks=banks,
            positions=positions,
            pieces=pieces,
            sources=list({each: None for module in self.modules for each in module.unit.sources}),
            printed="".join(module.unit.printed for module in self.modules),
            unread_defines=self._unread_defines(),
        )

    def _named_symbols(self) -> Named[L]:
        """Labels of one name are `file:name`, but for an export or one in the first source."""
        named, repeated = self.preferred_names(), self._repeated_labels()
        for module in self.modules:
            for name, symbol in module.unit.symbols.items():
                own = module, symbol
                if name not in named and (
                    name not in repeated
                    or module is self.modules[0]
                    or self.exports.get(name) == own
                ):
                    named[name] = own
                elif symbol.is_label and symbol.origin and named.get(name) != own:
                    key = f"{symbol.origin.file}:{name}"
                    if key in named and module.unit.sources:  # Several sources include its file.
                        key = f"{module.unit.sources[0].name}:{name}"
                    named[key] = own
        return named

    def _repeated_labels(self) -> set[str]:
        """The names that mean different labels in different files."""
        first: Named[L] = {}
        return {
            name
            for module in (self.modules if len(self.modules) > 1 else ())
            for name, symbol in module.unit.symbols.items()
            if symbol.is_label and first.setdefault(name, (module, symbol))[0] is not module
        }

    def _values(self) -> tuple[dict[str, Any], dict[str, int], list[Any]]:
        """The values of all symbols and of the labels, and each label's place among the pieces."""
        values, labels, places = {}, {}, []
        for name, (module, symbol) in self._named_symbols().items():
            value = symbol.value
            if type(value) is Place and value.base in module.addresses:  # as most labels are
                value = module.addresses[value.base] + value.offset
            elif isinstance(value, Linked):
                value = self.checked(value, module, symbol.origin)
            if value is not None:
                values[name] = value
                if symbol.is_label and 0 <= value <= 0x10000:
                    labels[name] = value
                    if symbol.position:
                        places.append((name, module, symbol.position, symbol.kind))
        return values, labels, places

    def checked(
        self, value: Number, module: Module[L], origin: Origin | None, column: int = 0
    ) -> int | None:
        """Resolves a value, or reports why it cannot and gives None."""
        try:
            return resolved(value, module)
        except (StatementError, RecursionError) as error:
            self.origin = origin
            self.report(error)
        except (ValueError, ZeroDivisionError) as error:
            self.origin = origin
            message = str(error) if isinstance(error, ValueError) else "division by zero"
            self.note("error", message, column)
        return None

    def _check_assertions(self) -> None:
        for module in self.modules:
            for condition, severity, message, origin, column in module.unit.assertions:
                if self.checked(condition, module, origin, column) == 0:
                    self.origin = origin
                    self.note(severity, message, column)

    def _unread_defines(self) -> dict[str, Origin | None]:
        unread: dict[str, Origin | None] = dict.fromkeys(self.job.defines)
        for module in self.modules:
            for name, replaced_at in module.unit.define_uses:
                if not replaced_at:
                    unread.pop(name, None)
                elif name in unread:
                    unread[name] = unread[name] or replaced_at
        return unread

    # Fix-ups

    def _pieces(self) -> list[Piece]:
        """Fills in every fragment. One whose address and values are as last time is reused."""
        last, pieces = self.job.caches.instance(_LastLink), list[Piece]()
        kept = {}
        for module in self.modules:
            self.job.stop_if_cancelled()
            for fragment in filter(module.addresses.__contains__, module.unit.fragments):
                faults = self.faults
                filled = self.fill(module, fragment, last.filled.get(fragment))
                if self.faults == faults:
                    kept[fragment] = filled
                module.filled[fragment], module.starts[fragment] = filled, len(pieces)
                pieces += filled.pieces
        last.filled = kept
        return pieces

    def fill(self, module: Module[L], fragment: Fragment, last: Filled | None) -> Filled:
        pieces, fixups = fragment.pieces, fragment.fixups
        numbers: Sequence[int | None]
        try:
            numbers = [resolved(each.value, module) for each in fixups]
        except (StatementError, RecursionError, ValueError, ZeroDivisionError):
            numbers = [
                self.checked(each.value, module, pieces[each.piece].origin, each.column)
                for each in fixups
            ]
        base, bank = module.addresses[fragment], module.banks.get(fragment, NO_BANK)
        made_from = base, bank, numbers, self.job.target.memory_map
        if last and last.made_from == made_from:
            return last
        if base or fixups or bank != NO_BANK:
            bank_at = self.job.target.memory_map.bank_at
            pieces = [
                new_tuple(
                    Piece, (base + at, data, origin, opcode, operand, bank_at(base + at, bank))
                )
                for at, data, origin, opcode, operand, _ in pieces
            ]
        for fixup, number in zip(fixups, numbers, strict=True):
            if number is not None:
                pieces[fixup.piece] = self._fixed(pieces[fixup.piece], fixup, number)
        return Filled(made_from, pieces, b"".join([piece.data for piece in pieces]))

    def _fixed(self, piece: Piece, fixup: Fixup, number: int) -> Piece:
        address, data, self.origin, opcode, operand, bank = piece
        try:
            encoded = fixup.encode(self, number, address, fixup.column)
        except StatementError as error:
            self.report(error)
            return piece
        data = data[: fixup.skip] + encoded + data[fixup.skip + len(encoded) :]
        operand = number if opcode else operand
        return new_tuple(Piece, (address, data, self.origin, opcode, operand, bank))


class AbsoluteLinker(Linker[Mapping[str, Any]]):
    """For source that gives every address. A unit's `layout` holds more fields of the `Program`."""

    def place(self) -> None:
        for module in self.modules:
            module.addresses = dict.fromkeys(module.unit.fragments, 0)

    def finish(self, program: Program) -> Program:
        return replace(program, **self.modules[0].unit.layout)


class _LastLink:
    def __init__(self, caches: Caches) -> None:
        self.filled: dict[Fragment, Filled] = {}
