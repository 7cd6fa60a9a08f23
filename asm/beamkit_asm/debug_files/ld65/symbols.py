"""The names in ld65's debug file, spelt as they are when the kit assembles ca65 source itself."""

import re
from functools import cache
from pathlib import PurePath

from beamkit_asm.debug_files.debug_info import DebugInfo, Label
from beamkit_asm.debug_files.ld65.lines import Lines
from beamkit_asm.debug_files.ld65.records import IN_MACRO, Records, Symbol
from beamkit_asm.location import ADDRESS_BITS, NO_BANK, Location

_COMPILERS_OWN = re.compile(r"[LMS][0-9A-F]{4}$|LOCAL-MACRO.SYMBOL|\.size$")


def add_symbols(info: DebugInfo, records: Records, lines: Lines) -> None:
    """A library gives only its exports. Of modules that share a name, the exporter keeps it."""
    exported = {each.export for each in records.symbols.values()}
    in_c = {each.get("sym") for each in records.c_symbols.values()}
    modules_in_c = {records.scopes[each["scope"]]["mod"] for each in records.c_symbols.values()}

    @cache
    def prefix_of(key: str) -> str:
        scope = records.scopes[key]
        if "parent" not in scope:
            return ""
        return prefix_of(scope["parent"]) + ("" if scope["name"][0] == "$" else scope["name"] + ".")

    def name_and_module(symbol: Symbol) -> tuple[str, str]:
        if symbol.owner_kind == "scope":
            return prefix_of(symbol.owner) + symbol.name, records.scopes[symbol.owner]["mod"]
        if symbol.owner not in records.symbols:  # the label above it was never used
            file = records.files[records.lines[symbol.line][0]]
            return symbol.name, file["mod"].partition("+")[0]
        parent, module = name_and_module(records.symbols[symbol.owner])
        return f"{parent}.{symbol.name}", module

    def rank(key: str) -> tuple[bool, bool]:
        """A macro's local label may have the name of one outside it."""
        line = records.symbols[key].line
        return key not in exported, bool(line) and records.lines[line][2] == str(IN_MACRO)

    c_names = {}
    for key in sorted(records.symbols, key=rank):
        symbol = records.symbols[key]
        name, module = name_and_module(symbol)
        is_hidden = records.is_in_library(module) and key not in exported
        is_made_up = _COMPILERS_OWN.match(symbol.name) and (
            module in modules_in_c or not symbol.name.isalnum()
        )
        if not symbol.value or is_hidden or is_made_up:
            continue
        value = int(symbol.value, 16)
        if not (symbol.kind == "lab" or symbol.segment) or value > ADDRESS_BITS:
            info.constants.setdefault(name, value - (value >> 31 << 32))
            continue
        bank = records.segments[symbol.segment].bank if symbol.segment else NO_BANK
        origin = None if module in modules_in_c else lines.origin_of(symbol.line)
        label = Label(Location(value, bank), symbol.segment or None, origin)
        if info.labels.setdefault(name, label).location != label.location:
            file = records.files[records.modules[module]["file"]]["name"]
            info.labels[f"{PurePath(file).name}:{name}"] = label
        elif name.startswith("_") and (key in in_c or module in modules_in_c):
            c_names[name[1:]] = label
    info.labels |= {name: each for name, each in c_names.items() if name not in info.labels}
