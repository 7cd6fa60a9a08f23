"""Label files: BeebAsm's for Acorn emulators, RGBDS's for Game Boy ones, and VICE's for most."""

import re
from bisect import bisect

from beamkit_asm.location import ADDRESS_BITS, Location
from beamkit_asm.program import Program

VICE_SUFFIXES = ".lbl", ".vs"
RAM_REGIONS = 0x8000, 0xA000, 0xC000, 0xD000, 0xFE00, 0xFF80  # where the Game Boy's start

_NOT_IN_A_NAME = re.compile(r"[^\w.@%$]")  # as in `my file.s:loop`
_BEEBASM = re.compile(r"'\.?([^']+)':\s*(\d{1,10})(?!\d)")
_VICE = re.compile(r"^al[ \t]+(?:C:)?([0-9A-Fa-f]{1,8})[ \t]+\.?(\S+)", re.MULTILINE)
_RGBDS = re.compile(r"^[ \t]*([0-9A-Fa-f]{1,4}):([0-9A-Fa-f]{1,4})[ \t]+([^\s;]+)", re.MULTILINE)


def write(program: Program, suffix: str, label_format: str = "beebasm") -> str:
    if program.label_file is not None and suffix.lower() not in VICE_SUFFIXES:
        return program.label_file
    ordered = sorted(program.plain_labels.items(), key=lambda label: label[1])
    if suffix.lower() in VICE_SUFFIXES or label_format == "vice":
        return "".join(f"al {at:06X} .{_NOT_IN_A_NAME.sub('_', name)}\n" for name, at in ordered)
    if label_format == "rgbds":
        return _banked(program)
    return "[{" + ",".join(f"'{name}':{address}L" for name, address in ordered) + "}]\n"


def _banked(program: Program) -> str:
    """RGBDS's format, in rgblink's order. A `file:name` is written without its file."""
    rows, labels = [], program.plain_labels
    for key, at in labels.items():
        name, bank = key.rpartition(":")[2], max(program.banks.get(key, 0), 0)
        parent = name.partition(".")[0]
        parent_at = labels.get(parent, at) if parent in program.exports else at
        rows.append((bisect(RAM_REGIONS, at), bank, at, parent != name, parent_at, name))
    lines = [f"{bank:02x}:{at:04x} {name}\n" for _, bank, at, *_, name in sorted(rows)]
    constants = (name for name in program.exports if name not in labels)
    for value, name in sorted((int(program.symbols[name]), name) for name in constants):
        digits = 2 if 0 <= value <= 0xFF else 4 if 0 <= value <= 0xFFFF else 8
        lines.append(f"{value & 0xFFFFFFFF:0{digits}x} {name}\n")
    return "".join(lines)


def read(text: str) -> dict[str, Location]:
    """Only RGBDS's format has banks."""
    values = {name: int(address) for name, address in _BEEBASM.findall(text)}
    values |= {name: int(address, 16) for address, name in _VICE.findall(text)}
    labels = {name: Location(value & ADDRESS_BITS) for name, value in values.items()}
    for bank, address, name in _RGBDS.findall(text):
        labels[name] = Location(int(address, 16), int(bank, 16))
    return labels
