"""Label files that have only names and numbers, and no lines."""

import re

from beamkit_asm.debug_files.debug_info import DebugInfo, Label
from beamkit_asm.formats import labels
from beamkit_asm.location import ADDRESS_BITS, BANK_SHIFT, NO_BANK, Location

_HEX = "[0-9A-Fa-f]{1,8}"
# MADS has banks from $FFF0 up for what is not an address, such as a macro or a structure.
_MADS = re.compile(r"^[0-9A-F]{2}\t([0-9A-F]{4,8})\t(\S*[^\s@])$", re.MULTILINE)
_NO_ICE = re.compile(rf"^DEF (\S+) 0x({_HEX})$", re.MULTILINE)
_EQUATE = re.compile(
    rf"^[ \t]*(?:\.label )?([\w.@]+):?[ \t]*(?:=|\b(?i:equ)\b)[ \t]*(?:\$|&|0x)({_HEX})\b",
    re.MULTILINE,
)
_DASM = re.compile(r"^([A-Za-z_][\w.]*) +([0-9a-f]{4}) *(?:\([R ]+\))? *$", re.MULTILINE)
_WITHOUT_BANK = re.compile(rf"^({_HEX})[ \t]+([A-Za-z_][^\s;]*)[ \t]*(?:;.*)?$", re.MULTILINE)
# no$gmb marks the kinds of data, and SDCC the bounds of its areas, its banks and its lines.
_NOT_A_PLACE = re.compile(r"\.(?:byt|wrd|dbl|asc|code|data|text|image)\b|[sl]__[A-Z]|.*\$.*\$")


def read(text: str) -> DebugInfo:
    if in_mads := _MADS.findall(text):
        return _of_values({name: value for value, name in in_mads}, names_are_capitals=True)
    plain = {name: value for value, name in _WITHOUT_BANK.findall(text)}
    found = labels.read(text) | {
        name: Location(int(value, 16) & ADDRESS_BITS, int(value, 16) >> BANK_SHIFT or NO_BANK)
        for name, value in _NO_ICE.findall(text)
    }
    if not found:
        return _of_values(dict(_EQUATE.findall(text) or _DASM.findall(text)) or plain)
    places = {name: Label(each) for name, each in found.items() if not _NOT_A_PLACE.match(name)}
    return DebugInfo(places, {name: int(value, 16) for name, value in plain.items()})


def _of_values(digits: dict[str, str], names_are_capitals: bool = False) -> DebugInfo:
    """These formats do not say which names are labels, so any 16-bit value counts as one."""
    values = {name: int(each, 16) for name, each in digits.items()}
    places = {name: Label(Location(at)) for name, at in values.items() if at <= ADDRESS_BITS}
    return DebugInfo(places, values, names_are_capitals=names_are_capitals)
