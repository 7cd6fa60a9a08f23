"""Joins the files: fills in every value, and makes the output file and the Program."""

import re
from collections.abc import Sequence

from beamkit_asm.dialects.ca65.build import Build
from beamkit_asm.dialects.ca65.config import OUTPUT, Config
from beamkit_asm.dialects.ca65.placement import Placer, Span
from beamkit_asm.dialects.ca65.segments import Fragment
from beamkit_asm.dialects.ca65.unit import LOCAL_MARK
from beamkit_asm.dialects.ca65.values import resolve
from beamkit_asm.hardware import MemoryMap
from beamkit_asm.layout import SIZE, first_overlap
from beamkit_asm.program import Piece, Program, SavedFile


def link(build: Build, config: Config, makes_prg: bool, memory_map: MemoryMap) -> Program:
    spans = Placer(build, config).place()
    _check_imports(build)
    values = _symbol_values(build)
    pieces, positions = _pieces(build, config, memory_map)
    _check_assertions(build)
    build.conclude()
    apart = _files_apart(config, spans)
    main = _main_file(build, apart, spans)
    parts = [(span.address, _contents(span)) for span in spans if span.file == main]
    labels = {
        name: value
        for name, value in values.items()
        if build.symbols[name].is_label and 0 <= value <= 0xFFFF
    }
    positions = {name: at for name, at in positions.items() if name in labels}
    return Program(
        symbols=values,
        labels=labels,
        banks={name: pieces[at].bank for name, at in positions.items()},
        positions=positions,
        pieces=pieces,
        blocks=_blocks(parts, makes_prg or "LOADADDR" in config.segments),
        linked=b"".join(data for _, data in parts) if makes_prg or not config.is_default else None,
        overlap=first_overlap(parts),
        sources=list(build.sources.values()),
        linked_apart=apart,
        warnings=build.conclude(),
        unread_defines=build.unread_defines,
        printed="".join(build.printed),
    )


def _files_apart(config: Config, spans: Sequence[Span]) -> list[SavedFile]:
    files: dict[str, SavedFile] = {}
    for area in config.areas.values():
        if area.file not in (OUTPUT, "", *files):
            data = b"".join(_contents(span) for span in spans if span.file == area.file)
            files[area.file] = SavedFile(area.file, data, 0, 0, area.origin)
    return list(files.values())


def _main_file(build: Build, apart: Sequence[SavedFile], spans: Sequence[Span]) -> str:
    """The one that a machine loads: %O, unless all the bytes go to one other."""
    filled = [file for file in apart if file.data]
    if len(filled) == 1 and not any(span.length for span in spans if span.file == OUTPUT):
        return filled[0].name
    for file in filled:
        build.origin = file.origin
        build.warn(f"'{file.name}' is a file of its own, which `kit build` writes and no run loads")
    return OUTPUT


def _check_imports(build: Build) -> None:
    for symbol, origin in build.imports:
        if symbol.value is None:
            hint = build.suggest(symbol.name, build.exports)
            if defined := build.symbols.get(symbol.name):
                hint = f"; it is defined at {defined.origin}"
            build.fail(origin, f"'{symbol.name}' is imported, but no file exports it{hint}")


def _symbol_values(build: Build) -> dict[str, int]:
    values = {}
    for name, symbol in build.symbols.items():
        with build.at(symbol.origin):
            value = resolve(symbol)
            if LOCAL_MARK not in symbol.name:
                values[name] = value
    return values


def _check_assertions(build: Build) -> None:
    for condition, is_error, message, origin in build.assertions:
        with build.at(origin):
            if not resolve(condition):
                build.note("error" if is_error else "warning", message, 0)


def _pieces(
    build: Build, config: Config, memory_map: MemoryMap
) -> tuple[list[Piece], dict[str, int]]:
    pieces: list[Piece] = []
    positions = {}
    for fragment in build.fragments:
        if fragment.section.address is None:
            continue
        with build.at(fragment.origin):
            piece = _piece(fragment, fragment.section.address, memory_map)
            fragment.section.data += piece.data
            if fragment.label:
                positions[fragment.label] = len(pieces)
            if not config.segments[fragment.section.segment].is_written:
                if fragment.data is not None and any(piece.data):
                    build.warn(
                        f"segment '{fragment.section.segment}' only reserves space: this is lost"
                    )
                piece = Piece(piece.address, b"", piece.origin, bank=piece.bank)
            if (piece.data or fragment.label) and 0 <= piece.address <= 0xFFFF:
                pieces.append(piece)
    return pieces, positions


def _piece(fragment: Fragment, base: int, memory_map: MemoryMap) -> Piece:
    address = base + fragment.offset if fragment.fixed_address is None else fragment.fixed_address
    data, operand = fragment.data, 0
    if data is None:
        data = bytes((fragment.section.fill,)) * fragment.length
    elif callable(data):
        data, operand = data(address)
    bank = memory_map.bank_at(address, fragment.section.bank)
    return Piece(address, data, fragment.origin, fragment.opcode, operand, bank)


def _contents(span: Span) -> bytes:
    return bytes(span.section.data) if span.section else bytes((span.fill,)) * span.length


def _blocks(parts: Sequence[tuple[int, bytes]], may_be_prg: bool) -> list[tuple[int, bytes]]:
    """Where banks share addresses, memory holds the first of them."""
    filled = [(address, data) for address, data in parts if data]
    if may_be_prg and _starts_with_load_address(filled):
        filled = _without_start(filled, 2)
    memory, used = bytearray(SIZE), bytearray(SIZE)
    for address, data in reversed(filled):
        within = data[: max(0, SIZE - address)]
        memory[address : address + len(within)] = within
        used[address : address + len(within)] = b"\1" * len(within)
    return [(run.start(), bytes(memory[slice(*run.span())])) for run in re.finditer(b"\1+", used)]


def _starts_with_load_address(parts: Sequence[tuple[int, bytes]]) -> bool:
    word, rest = b"".join(data[:2] for _, data in parts[:2])[:2], _without_start(parts, 2)
    return bool(rest) and int.from_bytes(word, "little") == rest[0][0]


def _without_start(parts: Sequence[tuple[int, bytes]], length: int) -> list[tuple[int, bytes]]:
    rest = []
    for address, data in parts:
        if len(data) > length:
            rest.append((address + length, data[length:]))
        length = max(0, length - len(data))
    return rest
