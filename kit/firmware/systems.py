"""Which firmware each machine has. Each is listed by name, so that a run imports only its own."""

from pkgutil import resolve_name
from typing import cast

from kit.firmware.base import Firmware

_BUILT_IN = {
    "bbc": "acorn.system:AcornSystem",
    "bbc-tube": "tube.system:TubeSystem",
    "master": "acorn.master.system:MasterSystem",
    "electron": "acorn.electron.system:ElectronSystem",
    "gb": "game_boy:GameBoySystem",
    "gbc": "game_boy_color:GameBoyColorSystem",
    "x16": "x16.system:X16System",
    "atari": "atari.system:AtariSystem",
    "atari-ntsc": "atari.system:AtariNtscSystem",
    "65c02": "bare:Bare65C02System",
    "6502": "bare:Bare6502System",
    "sm83": "bare:BareSm83System",
}
_WITH_OWN_ROMS = {
    "atari": "atari:AtariRoms",
    "atari-ntsc": "atari:AtariNtscRoms",
    "bbc-tube": "acorn.tube:TubeRoms",
    "bbc": "acorn.bbc:ModelBRoms",
    "master": "acorn.bbc:MasterRoms",
    "electron": "acorn.electron:ElectronRoms",
    "x16": "x16:X16Roms",
}


def new_firmware(machine: str, own_roms: bool) -> Firmware:
    name = f"own_roms.{_WITH_OWN_ROMS[machine]}" if own_roms else _BUILT_IN[machine]
    return cast(Firmware, resolve_name(f"kit.firmware.{name}")())
