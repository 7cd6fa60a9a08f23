"""Each machine's linker configuration, for a build that names none."""

from collections.abc import Callable
from typing import NamedTuple

from beamkit_asm.dialects.ca65.linker_state import SegmentLinker
from beamkit_asm.dialects.ca65.stock_configs import UNWRITTEN, ConfigBuilder
from beamkit_asm.source import Origin

_STUB_LENGTH = 12


class Platform(NamedTuple):
    configure: Callable[[ConfigBuilder, "Platform"], None]
    start: int
    end: int
    zero_page: tuple[int, int]
    library: str = "c64"  # the system whose headers it gets, unless it is given a library
    makes_prg: bool = False


def _first_bytes(linker: SegmentLinker) -> tuple[int | None, Origin | None]:
    """The address that .org gave the program's first bytes, if any, and their source line."""
    for module in linker.modules:
        for fragment, (section, _, fixed_address) in module.unit.layout.positions.items():
            if fragment.size and section.segment not in UNWRITTEN:
                return fixed_address, next(each.origin for each in fragment.pieces if each.data)
    return None, None


def _plain(builder: ConfigBuilder, platform: Platform) -> None:
    address, _ = _first_bytes(builder.linker)
    start = builder.start(platform.start if address is None else address)
    builder.zero_page(*platform.zero_page)
    builder.area("MAIN", start, platform.end, "STARTUP LOWCODE ONCE CODE RODATA DATA INIT BSS")


def _basic_program(builder: ConfigBuilder, platform: Platform) -> None:
    linker, start = builder.linker, builder.start(platform.start)
    address, origin = _first_bytes(linker)
    used = {section.segment for section in linker.module_of if section.length}
    if "LOADADDR" not in used:
        linker.require("__LOADADDR__")
    # Source that starts where BASIC does has a stub of its own.
    if "EXEHDR" not in used and address != start:
        linker.require("__EXEHDR__")
        if address not in (None, start + _STUB_LENGTH):
            linker.origin = origin
            linker.warn(
                f".org does not move code: this is loaded at ${start + _STUB_LENGTH:04X}", 0
            )
    builder.zero_page(*platform.zero_page)
    builder.area("LOADADDR", start - 2, start, "LOADADDR")
    builder.area("MAIN", start, platform.end, "EXEHDR STARTUP LOWCODE CODE RODATA DATA INIT ONCE")
    builder.variables_over_once(platform.end)


_PLAIN = Platform(_plain, 0x1000, 0x10000, (0, 0x100))
_ATARI = Platform(_plain, 0x2E00, 0xBC20, (0x82, 0x100), "atari")
_PLATFORMS = {
    "atari": _ATARI,
    "atari-ntsc": _ATARI,
    "bbc": Platform(_plain, 0x1900, 0x10000, (0x70, 0x100)),
    "x16": Platform(_basic_program, 0x0801, 0x9F00, (0x22, 0x80), "cx16", makes_prg=True),
}


def platform_of(machine: str) -> Platform:
    return _PLATFORMS.get(machine, _PLAIN)
