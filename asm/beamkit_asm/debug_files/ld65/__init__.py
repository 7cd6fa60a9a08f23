"""The file that ld65's --dbgfile writes."""

import re

from beamkit_asm.debug_files.debug_info import DebugInfo
from beamkit_asm.debug_files.file_finder import FileFinder
from beamkit_asm.debug_files.ld65.lines import Lines
from beamkit_asm.debug_files.ld65.records import Records
from beamkit_asm.debug_files.ld65.symbols import add_symbols
from beamkit_asm.errors import KitError

SIGNATURE = re.compile(r"\Aversion\tmajor=")


def read(text: str, finder: FileFinder) -> DebugInfo:
    path = finder.path
    if not text.startswith("version\tmajor=2,"):
        raise KitError(f"{path}: only version 2 of ld65's debug file is supported")
    try:
        records, info = Records(text), DebugInfo(dialect="ca65")
        if not records.spans and not records.symbols:
            raise KitError(f"{path} holds no labels or lines; give -g to cc65, ca65 or cl65")
        lines = Lines(records, finder)
        add_symbols(info, records, lines)
        info.statements = lines.statements(info.labels.values())
    except (LookupError, ValueError, RecursionError):
        raise KitError(f"{path} is damaged or cut short; link the program again") from None
    return info
