"""The `Program` that a finished link amounts to."""

from collections.abc import Mapping
from dataclasses import replace

from beamkit_asm.dialects import Define
from beamkit_asm.dialects.rgbds import cartridge, header
from beamkit_asm.dialects.rgbds.flags import Flags
from beamkit_asm.dialects.rgbds.linker import Label, Linker, SymbolTable
from beamkit_asm.dialects.rgbds.strings import bytes_of
from beamkit_asm.hardware import MemoryMap
from beamkit_asm.isa import Opcode
from beamkit_asm.location import Location
from beamkit_asm.program import Piece, Program
from beamkit_asm.source import Origin


def program_of(linker: Linker, defines: Mapping[str, Define], memory_map: MemoryMap) -> Program:
    symbols = _all_symbols(linker)
    values = {name: symbol.value for name, symbol in symbols.items()}
    labels = {name: value for name, value in values.items() if isinstance(value, Label)}
    addresses = {name: label.address for name, label in labels.items()}
    constants = {name: value for name, value in values.items() if isinstance(value, int)}
    return Program(
        symbols={**defines, **constants, **addresses},
        cartridge_ram=cartridge.ram_size(linker.sections.values()),
        labels=addresses,
        banks={name: label.section.bank or 0 for name, label in labels.items()},
        positions={name: symbols[name].position for name in labels},
        pieces=[_piece(memory_map, *record) for record in linker.records],
        printed=bytes_of("".join(linker.printed)).decode(errors="replace"),
    )


def with_rom(program: Program, linker: Linker, rgblink: Flags, rgbfix: Flags) -> Program:
    rom = cartridge.rom_of(linker.sections.values(), rgblink)
    linked = cartridge.in_whole_banks(rom, linker.sections.values(), rgblink)
    program = replace(program, blocks=[(0, rom)], cartridge_rom=len(linked))
    if rgblink.given:
        program = replace(program, linked=linked)
    if not rgbfix.given:
        return program
    fixed = header.fixed(linked, rgbfix)
    address = header.first_overwritten(linked, fixed)
    if address and (piece := program.piece_at(Location(address))):
        linker.origin = piece.origin
        linker.warn(f"rgbfix's flags overwrite what this puts at ${address:04X}")
    return replace(program, executable=fixed)


def _all_symbols(linker: Linker) -> SymbolTable:
    """A shared name is the export's, or the first file's. Other labels are `file:name`."""
    symbols = dict(linker.exports)
    for table in linker.tables:
        for name, symbol in table.items():
            if symbol.origin and not name.startswith("!"):
                is_hidden = symbols.setdefault(name, symbol) is not symbol
                if is_hidden and isinstance(symbol.value, Label):
                    symbols[f"{symbol.origin.file}:{name}"] = symbol
    return symbols


def _piece(
    memory_map: MemoryMap,
    runs_at: Label,
    stored_at: Label,
    size: int,
    opcode: Opcode | None,
    origin: Origin,
) -> Piece:
    data = bytes(stored_at.section.data[stored_at.offset : stored_at.offset + size])
    bank = memory_map.bank_at(runs_at.address, runs_at.section.bank)
    return Piece(runs_at.address, data, origin, opcode, bank=bank)
