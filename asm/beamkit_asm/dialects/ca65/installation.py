"""The files that come with cc65, where that is installed."""

import os
import shutil
from pathlib import Path

from beamkit_asm.files import Files

HOW_TO_GET = "Install cc65, or set CC65_HOME to its folder"
_VARIABLES = {"asminc": "CA65_INC", "cfg": "LD65_CFG", "lib": "LD65_LIB"}
_INCLUDES = """accelerator apple2 atari atari2600 atari5200 atari7800 atari_antic atari_gtia
    atari_pokey atmos c128 c16 c64 cbm510 cbm610 cbm_filetype cbm_kernal creativision cx16 errno
    fcntl gamate lynx nes opcodes pet plus4 smc stdio supervision telestrat vic20 zeropage
    ascii_charmap atari_atascii_charmap atari_screen_charmap cbm_petscii_charmap cbm_screen_charmap
    """
INCLUDES = frozenset(f"{name}.inc" for name in _INCLUDES.split())


def installed(files: Files, folder: str, name: str) -> Path | None:
    """A file in cc65's `asminc`, `cfg` or `lib`."""
    return files.find_exactly(name, folders_of(folder))


def folders_of(name: str) -> list[Path]:
    own, home = os.environ.get(_VARIABLES[name]), os.environ.get("CC65_HOME")
    folders = [Path(own)] if own else []
    if home:
        folders.append(Path(home, name))
    elif program := shutil.which("ca65"):
        prefix = Path(program).resolve().parent.parent
        folders += [prefix / "share" / "cc65" / name, prefix / name]
    return folders
