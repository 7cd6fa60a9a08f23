"""Label files: BeebAsm's for Acorn emulators, RGBDS's for Game Boy ones, and VICE's for most."""

import re

from beamkit_asm.location import ADDRESS_BITS, Location
from beamkit_asm.program import Program

VICE_SUFFIXES = ".lbl", ".vs"
SWITCHED_ROM = range(0x4000, 0x8000)

_NOT_IN_A_NAME = re.compile(r"[^\w.@%$]")  # as in `my file.s:loop`
_BEEBASM = re.compile(r"'\.?([^']+)':\s*(\d{1,10})(?!\d)")
_VICE = re.compile(r"^al[ \t]+(?:C:)?([0-9A-Fa-f]{1,8})[ \t]+\.?(\S+)", re.MULTILINE)
_RGBDS = re.compile(r"^[ \t]*([0-9A-Fa-f]{1,4}):([0-9A-Fa-f]{1,4})[ \t]+([^\s;]+)", re.MULTILINE)


def write(program: Program, suffix: str, label_format: str = "beebasm") -> str:
    ordered = sorted(program.labels.items(), key=lambda label: label[1])
    if suffix.lower() in VICE_SUFFIXES or label_format == "vice":
        return "".join(f"al {at:06X} .{_NOT_IN_A_NAME.sub('_', name)}\n" for name, at in ordered)
    if label_format == "rgbds":
        return _banked(program)
    return "[{" + ",".join(f"'{name}':{address}L" for name, address in ordered) + "}]\n"


def _banked(program: Program) -> str:
    """A name that several files have is written without the file that tells them apart."""
    rows = [(max(program.banks.get(name, 0), 0), at, name) for name, at in program.labels.items()]
    rows.sort(key=lambda row: (row[1] >= SWITCHED_ROM.stop, *row[:2]))
    return "".join(f"{bank:02x}:{at:04x} {name.rpartition(':')[2]}\n" for bank, at, name in rows)


def read(text: str) -> dict[str, Location]:
    """Only RGBDS's format has banks."""
    values = {name: int(address) for name, address in _BEEBASM.findall(text)}
    values |= {name: int(address, 16) for address, name in _VICE.findall(text)}
    labels = {name: Location(value & ADDRESS_BITS) for name, value in values.items()}
    for bank, address, name in _RGBDS.findall(text):
        labels[name] = Location(int(address, 16), int(bank, 16))
    return labels
