"""The units and symbols of a link in progress, which its other parts share."""

from collections.abc import Sequence
from typing import cast

from beamkit_asm.core import link
from beamkit_asm.core.job import Job
from beamkit_asm.core.unit import ObjectUnit
from beamkit_asm.core.values import resolved
from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.ca65.assembly import Import, Layout
from beamkit_asm.dialects.ca65.sections import Section
from beamkit_asm.dialects.ca65.values import Operation, Symbol, Value, partial_value
from beamkit_asm.source import Origin


class Module(link.Module[Layout]):
    def __init__(self, linker: link.Linker[Layout], unit: ObjectUnit[Layout]) -> None:
        super().__init__(linker, unit)
        self.fills: dict[Section, int] = {}  # the byte for space with no contents
        self.results: dict[Operation, int] = {}  # a cache, since symbols can share subexpressions

    def fill_of(self, section: Section) -> int:
        return self.fills[section]

    def bank_of(self, value: Value) -> int:
        resolved(value, self)  # which raises any fault of its own
        for term in partial_value(value).terms:
            if isinstance(term, Symbol):
                module, symbol = self.linker.find(self, term.name, 0)
                return cast(Module, module).bank_of(symbol.value)
            if term in self.banks:
                return self.banks[term]
        raise StatementError(".bank needs a label in a memory area that has a 'bank' attribute")


class SegmentLinker(link.Linker[Layout]):
    modules: list[Module]

    def __init__(self, job: Job, units: Sequence[ObjectUnit[Layout]]) -> None:
        super().__init__(job, units)
        self.imports: list[Import] = []
        self.set_modules(self.modules)

    def new_module(self, unit: ObjectUnit[Layout]) -> Module:
        return Module(self, unit)

    def set_modules(self, modules: list[Module]) -> None:
        self.modules = modules
        self.module_of = {each: one for one in modules for each in one.unit.layout.sections}

    def require(self, name: str, origin: Origin | None = None) -> Symbol:
        """A symbol that the configuration needs some file to export."""
        self.imports.append(Import(name, origin))
        return Symbol(name, is_import=True)

    def provide(self, name: str, value: Value, origin: Origin | None = None) -> None:
        """Export a symbol of the linker's own, unless a file has."""
        self.exports.setdefault(name, (self.modules[0], Symbol(name, value=value, origin=origin)))
