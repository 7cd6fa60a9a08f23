"""The language of RGBDS 1.0: what rgbasm makes of each file, joined as rgblink joins them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from asm.diagnostics import LimitError, StatementError, suggestion
from asm.dialects import Define, FlagError, Target
from asm.dialects.rgbds import directives, result
from asm.dialects.rgbds.expander import Expander
from asm.dialects.rgbds.flags import Flags, flags_of
from asm.dialects.rgbds.lines import script_of
from asm.dialects.rgbds.linker import Linker
from asm.dialects.rgbds.linker_script import LinkerScript
from asm.dialects.rgbds.unit import Unit
from asm.program import Program
from asm.source import Files, Library


def assemble(
    paths: Sequence[Path], files: Files, defines: Mapping[str, Define], target: Target
) -> Program:
    rgbasm, rgblink, rgbfix = (
        flags_of(tool, target.flags) for tool in ("rgbasm", "rgblink", "rgbfix")
    )
    linker, library = Linker(files, rgblink), Library(files, script_of)
    preludes = [library.load(files.find(name)) for name in rgbasm.values("P")]
    scripts = [library.load(path) for path in paths]
    try:
        for script in scripts:
            Expander(_new_unit(linker, defines, rgbasm), library).run([*preludes, script])
        if target.link_config:
            LinkerScript(linker).run(target.link_config)
        linker.link()
    except LimitError as error:
        linker.report(error)
    linker.conclude()
    linker.origin = None
    for name in sorted(defines.keys() - linker.used):
        linker.warn(f"the source never uses '{name}'{suggestion(name, linker.tables[0])}")
    program = result.with_rom(result.program_of(linker, defines), linker, rgblink, rgbfix)
    return replace(program, sources=[each.source for each in scripts], warnings=linker.conclude())


def _new_unit(linker: Linker, defines: Mapping[str, Define], rgbasm: Flags) -> Unit:
    unit = Unit(linker, defines, exports_labels=rgbasm.has("E"))
    try:
        directives.set_options(unit, ["".join(each) for each in rgbasm.given if each[0] in "bgpQ"])
    except StatementError as error:
        raise FlagError(f"in rgbasm's flags, {error.message}") from None
    return unit
