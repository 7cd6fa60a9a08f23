"""The language of cc65 2.19: what ca65 makes of each file, joined as ld65 joins them."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from beamkit_asm.diagnostics import LimitError
from beamkit_asm.dialects import Define, Target
from beamkit_asm.dialects.budget import Budget
from beamkit_asm.dialects.ca65.build import Build
from beamkit_asm.dialects.ca65.config import Config, Reader
from beamkit_asm.dialects.ca65.expander import Expander
from beamkit_asm.dialects.ca65.layouts import PLAIN, PLATFORMS, Platform
from beamkit_asm.dialects.ca65.linker import link
from beamkit_asm.dialects.ca65.packages import MODULES
from beamkit_asm.dialects.ca65.processors import default_processor
from beamkit_asm.dialects.ca65.tokens import Token, as_bytes
from beamkit_asm.dialects.ca65.unit import COMMAND_LINE, Line, Macro, Unit
from beamkit_asm.dialects.ca65.values import Symbol, size_of
from beamkit_asm.errors import KitError
from beamkit_asm.program import Program
from beamkit_asm.source import Files, Origin, SourceFile


def assemble(
    paths: Sequence[Path], files: Files, defines: Mapping[str, Define], target: Target
) -> Program:
    build, platform = Build(files, defines), PLATFORMS.get(target.machine, PLAIN)
    processor = default_processor(target.instructions)

    def run(source: SourceFile, given: Mapping[str, Define]) -> None:
        build.budget = Budget()
        unit = Unit(build, processor, platform.charmap)
        for name, value in given.items():
            _predefine(unit, name, value)
        symbols = dict(unit.root.symbols)
        Expander(unit).run(source)
        for name, symbol in symbols.items():
            if symbol.is_read:
                build.note_read(name)

    try:
        for source in [files.read_code(path) for path in paths]:
            build.sources[source.name] = source
            run(source, {**dict.fromkeys(platform.symbols, 1), **defines})
        config = _configure(build, platform, target.link_config)
        for name, text in MODULES.items():
            if name not in build.exports and any(each.name == name for each, _ in build.imports):
                run(SourceFile("<program header>", text.splitlines()), {})
                del build.symbols[name]
        return link(build, config, platform.makes_prg, target.memory_map)
    except LimitError as error:
        build.report(error)
        build.conclude()
        raise


def _predefine(unit: Unit, name: str, value: Define) -> None:
    source = SourceFile(COMMAND_LINE, [f"-D {name}={value}"])
    if isinstance(value, str):
        unit.defines[name] = Macro([], [Line(source, 1, [Token("string", as_bytes(value), 0)])])
        return
    if isinstance(value, float):
        raise KitError(f"ca65 has only whole numbers, so {name} cannot be {value}")
    symbol = Symbol(name, value=int(value), size=size_of(int(value)), origin=Origin(source, 1, 0))
    unit.root.symbols[name] = symbol
    unit.build.symbols.setdefault(name, symbol)


def _configure(build: Build, platform: Platform, path: Path | None) -> Config:
    if path is None:
        return platform.layout(build, platform)
    had_error, build.has_error = build.has_error, False
    config = Reader(build, build.files.read_code(path), platform.start).read()
    if build.has_error:  # Linking by a faulty configuration would only add false errors.
        build.conclude()
    build.has_error = had_error
    return config
