"""The language of RGBDS 1.0: what rgbasm makes of each file, joined as rgblink joins them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from beamkit_asm.diagnostics import LimitError, StatementError
from beamkit_asm.dialects import Define, FlagError, Target
from beamkit_asm.dialects.budget import Budget
from beamkit_asm.dialects.rgbds import directives, layout, result
from beamkit_asm.dialects.rgbds.expander import Expander
from beamkit_asm.dialects.rgbds.flags import Flags, flags_of
from beamkit_asm.dialects.rgbds.lines import Script, script_of
from beamkit_asm.dialects.rgbds.linker import Linker
from beamkit_asm.dialects.rgbds.linker_script import LinkerScript
from beamkit_asm.dialects.rgbds.unit import Unit
from beamkit_asm.program import Program
from beamkit_asm.source import Files, Library


def assemble(
    paths: Sequence[Path], files: Files, defines: Mapping[str, Define], target: Target
) -> Program:
    rgbasm, rgblink, rgbfix = (
        flags_of(tool, target.flags) for tool in ("rgbasm", "rgblink", "rgbfix")
    )
    linker, library = Linker(files, defines, rgblink), Library(files, script_of)
    scripts = [library.load(path) for path in paths]
    try:
        units = _prepared_units(linker, library, defines, rgbasm)
        for script, unit in zip(scripts, units, strict=False):
            Expander(unit, library, [script]).run()
            _finish(unit)
        if target.link_config:
            LinkerScript(linker).run(target.link_config)
        linker.link()
    except LimitError as error:
        linker.report(error)
    linker.conclude()
    linker.origin = None
    program = result.program_of(linker, defines, target.memory_map)
    program = result.with_rom(program, linker, rgblink, rgbfix)
    return replace(
        program,
        sources=[each.source for each in scripts],
        warnings=linker.conclude(),
        unread_defines=linker.unread_defines,
    )


def _prepared_units(
    linker: Linker, library: Library[Script], defines: Mapping[str, Define], rgbasm: Flags
) -> Iterator[Unit]:
    """One for each file, after the files of -P. If those only define things, they run once."""
    preludes = [library.load(linker.files.find(name)) for name in rgbasm.values("P")]
    is_reusable = False
    while True:
        linker.budget = Budget()
        if not is_reusable:
            unit = _new_unit(linker, defines, rgbasm)
            Expander(unit, library, preludes).run()
            is_reusable = linker.is_untouched and not (unit.charmap_stack or unit.place_stack)
        yield unit.fork() if is_reusable else unit


def _finish(unit: Unit) -> None:
    layout.end_section(unit)
    unit.linker.tables.append(unit.symbols)
    for name, origin in unit.exported:
        if symbol := unit.symbols.get(name):
            with unit.linker.at(origin):
                unit.linker.export(name, symbol)


def _new_unit(linker: Linker, defines: Mapping[str, Define], rgbasm: Flags) -> Unit:
    unit = Unit(linker, defines, exports_labels=rgbasm.has("E"))
    try:
        directives.set_options(unit, ["".join(each) for each in rgbasm.given if each[0] in "bgpQ"])
    except StatementError as error:
        raise FlagError(f"in rgbasm's flags, {error.message}") from None
    return unit
