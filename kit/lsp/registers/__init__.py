"""Each machine's hardware registers, and what their bits mean.

A table has a line for each register: its offset in hex, its name, two spaces and a description.
Indented lines below it describe its bits. With several offsets it stands for as many registers,
and `#` is the number of each.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple


class Register(NamedTuple):
    name: str
    address: int
    description: str
    fields: Sequence[tuple[str, str]]  # bits, with their meaning


class Chip(NamedTuple):
    table: str
    base: int
    prefix: str = ""  # of its registers' names
    mirrors: range = range(1)  # the distances from `base` at which it appears
    wiring: Mapping[str, str] = {}  # what drives each line that the table has in braces


_SYSTEM_VIA = {"ca1": "vsync", "ca2": "a key", "cb1": "the analogue converter", "cb2": "light pen"}
_USER_VIA = {"ca1": "the printer's acknowledge"}
_EVERY_BBC = (
    Chip("crtc", 0xFE00, mirrors=range(0, 8, 2)),
    Chip("bbc_serial", 0xFE08),
    Chip("video_ula", 0xFE20, mirrors=range(0, 4, 2)),
    Chip("via", 0xFE40, "SYSTEM_VIA_", range(0, 32, 16), _SYSTEM_VIA),
    Chip("bbc_system_port", 0xFE40, "SYSTEM_VIA_", range(0, 32, 16)),
    Chip("via", 0xFE60, "USER_VIA_", range(0, 32, 16), _USER_VIA),
    Chip("tube", 0xFEE0, mirrors=range(0, 32, 8)),
)
_MODEL_B = (
    *_EVERY_BBC,
    Chip("video_ula", 0xFE20, mirrors=range(4, 16, 2)),
    Chip("bbc_paging", 0xFE30, mirrors=range(16)),
    Chip("bbc_8271", 0xFE80),
    Chip("bbc_analogue", 0xFEC0),
)
_ATARI = (
    Chip("gtia", 0xD000, mirrors=range(0, 256, 32)),
    Chip("pokey", 0xD200, mirrors=range(0, 256, 16)),
    Chip("pia", 0xD300, mirrors=range(0, 256, 4)),
    Chip("antic", 0xD400, mirrors=range(0, 256, 16)),
)
_GAME_BOY = Chip("game_boy", 0xFF00, "r")
PARASITE = "parasite"
CHIPS: Mapping[str, Sequence[Chip]] = {
    "bbc": _MODEL_B,
    "bbc-tube": _MODEL_B,
    PARASITE: [Chip("tube", 0xFEF8)],
    "master": (*_EVERY_BBC, Chip("bbc_analogue", 0xFE18), Chip("master", 0xFE00)),
    "electron": [Chip("electron", 0xFE00, mirrors=range(0, 256, 16))],
    "atari": _ATARI,
    "atari-ntsc": _ATARI,
    "x16": (
        Chip("x16", 0),
        Chip("via", 0x9F00, "VIA1_"),
        Chip("via", 0x9F10, "VIA2_"),
        Chip("vera", 0x9F20, "VERA_"),
    ),
    # A cartridge for both consoles names the Color's registers too.
    "gb": (_GAME_BOY, Chip("game_boy_color", 0xFF00, "r")),
    "gbc": (_GAME_BOY, Chip("game_boy_color", 0xFF00, "r")),
}


def at(machine: str, address: int) -> list[Register]:
    """An address may have one register that is written, and another that is read."""
    return [*_by_address(machine).get(address, {}).values()]


def of_machine(machine: str) -> list[Register]:
    found = _by_address(machine).values()
    return list({name: each for names in found for name, each in names.items()}.values())


@cache
def _by_address(machine: str) -> dict[int, dict[str, Register]]:
    found: dict[int, dict[str, Register]] = {}
    for chip in CHIPS.get(machine, ()):
        for register in _registers_of(chip):
            for distance in chip.mirrors:
                found.setdefault(register.address + distance, {})[register.name] = register
    return found


def _registers_of(chip: Chip) -> Iterator[Register]:
    def wired(line: re.Match[str]) -> str:
        return f": {chip.wiring[line[1]]}" if line[1] in chip.wiring else ""

    text = Path(__file__).with_name(f"{chip.table}.txt").read_text("utf-8")
    for entry in re.split(r"\n(?=\S)", re.sub(r"\{(\w+)\}", wired, text).strip()):
        heading, *rows = entry.split("\n")
        offsets, name, description = heading.split(maxsplit=2)
        fields = [(bits, meaning) for bits, meaning in (row.split(maxsplit=1) for row in rows)]
        for number, offset in enumerate(offsets.split(",")):
            own_name, own = (each.replace("#", f"{number:X}") for each in (name, description))
            yield Register(chip.prefix + own_name, chip.base + int(offset, 16), own, fields)
