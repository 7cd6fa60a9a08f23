"""The language of RGBDS 1.0: what rgbasm makes of each file, joined as rgblink joins them."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from asm.diagnostics import LimitError
from asm.dialects import Define, Target
from asm.dialects.rgbds.expander import Expander
from asm.dialects.rgbds.lines import script_of
from asm.dialects.rgbds.linker import Linker
from asm.dialects.rgbds.unit import Unit
from asm.program import Program
from asm.source import Files, Library


def assemble(
    paths: Sequence[Path], files: Files, defines: Mapping[str, Define], target: Target
) -> Program:
    linker, library = Linker(files), Library(files, script_of)
    scripts = [library.load(path) for path in paths]
    try:
        for script in scripts:
            Expander(Unit(linker, defines), library).run(script)
    except LimitError as error:
        linker.report(error)
        linker.conclude()
    return linker.link([script.source for script in scripts], defines)
