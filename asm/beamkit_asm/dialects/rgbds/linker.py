"""What rgblink does: joins the files' sections, places them, and makes one ROM of them."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from beamkit_asm.core import link
from beamkit_asm.core.budget import check_sections
from beamkit_asm.core.flags import Flags, flags_of
from beamkit_asm.core.job import Job
from beamkit_asm.core.symbols import Symbol
from beamkit_asm.core.unit import Fragment, ObjectUnit
from beamkit_asm.core.values import Place, Reference
from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.rgbds import header, output, placement
from beamkit_asm.dialects.rgbds.assembly import Position
from beamkit_asm.dialects.rgbds.hints import as_old_syntax
from beamkit_asm.dialects.rgbds.link_config import LinkerScript
from beamkit_asm.dialects.rgbds.load_offsets import misplaced
from beamkit_asm.dialects.rgbds.regions import REGIONS, move_into, regions_for, size_in_use
from beamkit_asm.dialects.rgbds.sections import Section
from beamkit_asm.dialects.rgbds.state import Purged
from beamkit_asm.dialects.rgbds.symbols import Table
from beamkit_asm.dialects.rgbds.values import REGISTERS, without_purges
from beamkit_asm.location import Location
from beamkit_asm.program import Program
from beamkit_asm.source import bytes_of


class Layout(NamedTuple):
    sections: Sequence[Section]
    runs_at: Mapping[Fragment, Position]
    stored_at: Mapping[Fragment, Position]
    table: Table  # every symbol, as the file left it
    purged: Mapping[str, Sequence[Purged]]


class Module(link.Module[Layout]):
    linker: "Linker"

    def bank_of(self, label: Place | Reference) -> int:
        if isinstance(label, Place):
            return self.banks[label.base]
        module, symbol = self.linker.find(self, label.name, label.column)
        if symbol.kind != "label":
            raise ValueError(f"'{without_purges(label.name)}' is not a label, so it has no bank")
        return module.banks[symbol.value.base]

    def section_attribute(self, name: str, attribute: str) -> int:
        known = self.linker.sections
        if name not in known:
            raise ValueError(f"there is no section '{name}'{self.linker.suggest(name, known)}")
        return int(getattr(known[name], attribute))

    def size_of_region(self, name: str) -> int:
        return size_in_use(REGIONS[name], self.linker.sections.values())


class Linker(link.Linker[Layout]):
    def __init__(self, job: Job, units: Sequence[ObjectUnit[Layout]]) -> None:
        super().__init__(job, units)
        self.flags = flags_of("rgblink", job.target.flags)
        self.header_flags = flags_of("rgbfix", job.target.flags)
        self.sections: dict[str, Section] = {}
        # For each module, where each of its sections is in the linker's own.
        self.parts: dict[link.Module[Layout], dict[Section, Position]] = {}

    def new_module(self, unit: ObjectUnit[Layout]) -> Module:
        return Module(self, unit)

    def may_share_name(
        self, one: tuple[link.Module[Layout], Symbol], other: tuple[link.Module[Layout], Symbol]
    ) -> bool:
        return _meaning(*one) == _meaning(*other)

    def find(
        self, module: link.Module[Layout], name: str, column: int
    ) -> tuple[link.Module[Layout], Symbol]:
        layout, (name, _, purges) = module.unit.layout, name.partition(" ")
        if purged := layout.purged.get(name):
            index = bisect_left(purged, int(purges or 0), key=lambda each: each.number)
            if index < len(purged):
                return module, purged[index].symbol
        symbol = layout.table.get(name)
        if symbol and symbol.kind not in ("string", "macro"):
            return module, symbol
        if name not in self.exports:
            raise StatementError(self._why_undefined(name, module), column)
        return self.exports[name]

    def _why_undefined(self, name: str, module: link.Module[Layout]) -> str:
        if name.startswith("!"):
            return "there is no anonymous label that far away"
        if name.lower() in REGISTERS:
            return f"'{name}' is a register, which has no value here; memory is written as [hl]"
        if name.startswith("_") and as_old_syntax(name):
            return as_old_syntax(name)
        for other in self.modules:
            if symbol := other.unit.symbols.get(name):
                return f"'{name}' is defined at {symbol.origin}, but is not exported"
        return f"'{name}' is not defined{self.suggest(name, [*module.unit.symbols, *self.exports])}"

    def place(self) -> None:
        self.parts = {each: self._joined(each.unit.layout.sections) for each in self.modules}
        regions = regions_for(self.sections.values(), self.flags)
        if self.job.target.link_config:
            script = LinkerScript(self.job, self.sections, regions)
            with script.until_fatal():
                script.run(self.job.target.link_config)
            self.add_diagnostics(script.diagnostics, script.has_stopped)
        for section in self.sections.values():
            with self.at(section.origin):
                move_into(regions, section)
            if self.flags.has("-O") and None in (section.address, section.bank):
                self.fail(section.origin, f"with rgblink's -O, '{section.name}' must be fixed")
        placement.place(self.sections.values(), placement.scrambling(self.flags), self)
        for module, parts in self.parts.items():
            for fragment, (part, offset) in module.unit.layout.runs_at.items():
                section, start = parts.get(part, (part, 0))  # It is missing after an error.
                module.addresses[fragment] = (section.address or 0) + start + offset
                module.banks[fragment] = section.bank or 0

    def fill(
        self, module: link.Module[Layout], fragment: Fragment, last: link.Filled | None
    ) -> link.Filled:
        filled, layout = super().fill(module, fragment, last), module.unit.layout
        error = fragment.fixups and not self.has_error and self._load_error(module, fragment)
        if not error:
            return filled
        pieces = list(filled.pieces)
        for fixup in fragment.fixups:
            value = misplaced(fragment, fixup, error, layout.runs_at, layout.table)
            before = pieces[fixup.piece]
            number = self.checked(value, module, before.origin) or 0
            pieces[fixup.piece] = self._fixed(before, fixup, number)
            if pieces[fixup.piece].data != before.data:
                self.warn(f"as in rgblink 1.0.3, an address in this LOAD block is out by {error}")
        return link.Filled(None, pieces, b"".join(piece.data for piece in pieces))

    def _load_error(self, module: link.Module[Layout], fragment: Fragment) -> int:
        """By how much rgblink misplaces this fragment. See `load_offsets.py`."""
        layout, parts = module.unit.layout, self.parts[module]
        stored, runs = layout.stored_at[fragment].section, layout.runs_at[fragment].section
        return parts[stored].offset - parts[runs].offset

    def _joined(self, parts: Sequence[Section]) -> dict[Section, Position]:
        positions = {}
        for part in parts:
            self.origin = part.origin
            check_sections(len(self.sections))
            if part.name in self.sections:
                with self.at(part.origin):
                    section = self.sections[part.name]
                    positions[part] = Position(section, section.join(part))
            else:
                self.sections[part.name] = replace(part)
                positions[part] = Position(self.sections[part.name], 0)
        return positions

    def finish(self, program: Program) -> Program:
        placed, given = self.sections.values(), self.job.target.flags
        rom = output.rom_of(self._contents(), self._file_of(self.flags, "-O") or b"", self.flags)
        linked = output.in_whole_banks(rom, placed, self.flags)
        return replace(
            program,
            symbols={**self.job.defines, **program.symbols},
            printed=bytes_of(program.printed).decode(errors="replace"),
            exports=frozenset(self.exports),
            blocks=[(0, rom)],
            linked=linked if "rgblink" in given else None,
            executable=self._with_header(linked, program) if "rgbfix" in given else None,
            cartridge_ram=output.ram_size(placed),
            cartridge_rom=len(linked),
        )

    def _file_of(self, flags: Flags, name: str) -> bytes | None:
        path, files = flags.last(name), self.job.files
        return None if path is None else files.read_bytes(files.find(path, files.folders[:1]))

    def _contents(self) -> dict[Section, bytearray]:
        in_rom = (each for each in self.sections.values() if each.region.is_rom)
        contents = {section: bytearray(section.size) for section in in_rom}
        for module, parts in self.parts.items():
            for fragment, filled in module.filled.items():
                if filled.data:
                    part, offset = module.unit.layout.stored_at[fragment]
                    section, start = parts[part]
                    contents[section][start + offset : start + offset + fragment.size] = filled.data
        return contents

    def _with_header(self, linked: bytes, program: Program) -> bytes:
        fixed = header.fixed(linked, self.header_flags, self._file_of(self.header_flags, "-L"))
        address = header.first_overwritten(linked, fixed)
        if address and (piece := program.piece_at(Location(address))):
            self.origin = piece.origin
            self.warn(f"rgbfix's flags overwrite what this puts at ${address:04X}")
        return fixed


def _meaning(module: link.Module[Layout], symbol: Symbol) -> object:
    """What two exports must share to be one. Labels can coincide only in a UNION section."""
    if symbol.kind != "label":
        return symbol.value
    section, offset = module.unit.layout.runs_at[symbol.value.base]
    if section.modifier == "UNION":
        return section.name, offset + symbol.value.offset
    return module, symbol
