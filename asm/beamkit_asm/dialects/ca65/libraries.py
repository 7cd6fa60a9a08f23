"""Takes from libraries the modules that a program needs, and makes ld65's tables of routines."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from pathlib import Path

from beamkit_asm.core.flags import Flags
from beamkit_asm.core.unit import ObjectUnit
from beamkit_asm.dialects.ca65 import object_files, stock_modules
from beamkit_asm.dialects.ca65.assembly import Import, Layout, Member
from beamkit_asm.dialects.ca65.config import Config
from beamkit_asm.dialects.ca65.expander import run_source
from beamkit_asm.dialects.ca65.flags import Settings
from beamkit_asm.dialects.ca65.installation import installed
from beamkit_asm.dialects.ca65.linker_state import Module, SegmentLinker
from beamkit_asm.dialects.ca65.state import State
from beamkit_asm.dialects.ca65.systems import SYSTEMS, System
from beamkit_asm.source import SourceFile

Input = ObjectUnit[Layout] | Member
_ANY_IDENTIFIER = Settings(features=frozenset(("at_in_identifiers", "dollar_in_identifiers")))


def inputs_of(units: Sequence[ObjectUnit[Layout]]) -> Iterator[Input]:
    """The units and library members, in the order in which their sections are joined."""
    for unit in units:
        if unit.layout.is_library_member:
            yield Member([export.name for export in unit.exports], partial(lambda each: each, unit))
        elif unit.layout.members is None:
            yield unit
        else:
            yield from unit.layout.members


class LibraryResolver:
    def __init__(self, linker: SegmentLinker, config: Config, inputs: Sequence[Input]) -> None:
        self.linker, self.config, self.inputs = linker, config, list(inputs)
        own = iter(linker.modules)
        self.taken = {at: next(own) for at, each in enumerate(inputs) if type(each) is not Member}
        self.wanted = {name for name, _ in linker.imports}
        self.absent: list[str] = []  # stock libraries of which we have only the headers
        for module in linker.modules:
            self._note_imports(module)

    def link(self, flags: Flags, default: System) -> None:
        """`default` supplies the headers of a program that names no stock library."""
        for name in flags.values("--lib"):
            self.inputs += self._library(flags, name)
        self._take_needed()
        self.inputs += self._headers(default)
        self._take_needed()
        self.linker.set_modules([self.taken[at] for at in sorted(self.taken)] + self._tables())

    def _library(self, flags: Flags, name: str) -> list[Member]:
        files = self.linker.job.files
        path = files.find(name, [files.folders[0] / each for each in ("", *flags.values("-L"))])
        if files.has(path):
            return self._members_of(path)
        if Path(name).stem not in SYSTEMS:
            raise flags.error("--lib", f"names '{name}', and there is no such file")
        return self._stock_members(name)

    def _members_of(self, path: Path) -> list[Member]:
        job = self.linker.job
        return object_files.library_members(job, str(path), job.files.read_bytes(path))

    def _stock_members(self, name: str) -> list[Member]:
        if path := installed(self.linker.job.files, "lib", Path(name).name):
            return self._members_of(path)
        self.absent.append(name)
        zero_page = partial(self._assembled, "zero page", stock_modules.ZERO_PAGE)
        headers = self._headers(SYSTEMS[Path(name).stem])
        return [*headers, Member(stock_modules.ZERO_PAGE_NAMES, zero_page)]

    def _headers(self, system: System) -> list[Member]:
        return [
            Member([name], partial(self._assembled, "program header", text))
            for name, text in stock_modules.headers_of(system, self.config).items()
        ]

    def _assembled(self, name: str, text: str) -> ObjectUnit[Layout]:
        source = SourceFile(f"<{name}>", text.splitlines())
        unit = run_source(State(self.linker.job, _ANY_IDENTIFIER), source)
        return replace(unit, symbols={}, sources=())

    def _take_needed(self) -> None:
        """Take all that is needed from one library before trying the next, as ld65 does."""
        members = [(at, each) for at, each in enumerate(self.inputs) if isinstance(each, Member)]
        libraries = [dict(group) for _, group in groupby(members, lambda each: each[1].library)]
        count = None
        while count != len(self.taken):
            count = len(self.taken)
            for library in libraries:
                while (at := self._first_needed(library)) is not None:
                    self.taken[at] = self._linked(library[at].load())

    def _first_needed(self, library: Mapping[int, Member]) -> int | None:
        missing = self.wanted - self.linker.exports.keys()
        needed = (at for at, member in library.items() if not missing.isdisjoint(member.exports))
        return next((at for at in needed if at not in self.taken), None)

    def _linked(self, unit: ObjectUnit[Layout]) -> Module:
        module = self.linker.new_module(unit)
        self.linker.add_diagnostics(unit.diagnostics, not unit.is_complete)
        self.linker.add_exports(module)
        self._note_imports(module)
        return module

    def _note_imports(self, module: Module) -> None:
        layout, tables = module.unit.layout, self.config.tables
        callers = [tables[each.kind].caller for each in layout.routines if each.kind in tables]
        imports = [*layout.imports, *(Import(name, None) for name in callers if name)]
        self.linker.imports += imports
        self.wanted.update(name for name, _ in imports)

    def _tables(self) -> list[Module]:
        """The tables of .constructor and the like. Each is made only if something imports it."""
        routines = sorted(each for one in self.taken.values() for each in one.unit.layout.routines)
        modules = []
        for kind, table in sorted(self.config.tables.items()):
            if table.label in self.wanted and table.label not in self.linker.exports:
                names = [each.name for each in routines if each.kind == kind]
                lines = [f'.segment "{table.segment}"', f".export {table.label} := *"]
                lines += [f".export {table.length} = {len(names)}"] * bool(table.length)
                for name in names[:: -1 if table.is_decreasing else 1]:
                    lines += [f".import {name}", f".addr {name}"]
                modules.append(self._linked(self._assembled("table of routines", "\n".join(lines))))
        return modules
