"""Each machine's defaults, and where segments go when there is no configuration file."""

from collections.abc import Callable
from typing import NamedTuple

from beamkit_asm.dialects.ca65.charmaps import ATASCII, PETSCII, UNCHANGED
from beamkit_asm.dialects.ca65.config import Area, Config, Segment
from beamkit_asm.dialects.ca65.module import SegmentLinker
from beamkit_asm.dialects.ca65.values import operate
from beamkit_asm.source import Origin

_UNWRITTEN = ("ZEROPAGE", "EXTZP", "BSS")
_STUB_LENGTH = 12


class Platform(NamedTuple):
    layout: Callable[[SegmentLinker, "Platform"], Config]
    start: int
    end: int
    zero_page: range
    charmap: bytes = UNCHANGED
    symbols: tuple[str, ...] = ()
    makes_prg: bool = False


def _first_bytes(linker: SegmentLinker) -> tuple[int | None, Origin | None]:
    """The address that .org gave them, and their place in the source."""
    for module in linker.modules:
        for fragment, (section, _, fixed_address) in module.unit.layout.positions.items():
            if fragment.size and section.segment not in _UNWRITTEN:
                return fixed_address, next(each.origin for each in fragment.pieces if each.data)
    return None, None


def _config(platform: Platform, *areas: tuple[Area, str]) -> Config:
    """Each area comes with the names of its segments."""
    config = Config(is_default=True)
    zero_page = Area("ZP", platform.zero_page.start, len(platform.zero_page), file="")
    for area, names in ((zero_page, "ZEROPAGE EXTZP"), *areas):
        config.areas[area.name] = area
        for name in names.split():
            segment = Segment(name, area.name, area.name, name not in _UNWRITTEN, defines=True)
            config.segments[name] = segment
    return config


def _plain(linker: SegmentLinker, platform: Platform) -> Config:
    address, _ = _first_bytes(linker)
    start = platform.start if address is None else address
    main = Area("MAIN", start, platform.end - start, defines=True)
    return _config(platform, (main, "STARTUP LOWCODE ONCE CODE RODATA DATA INIT BSS"))


def _basic_program(linker: SegmentLinker, platform: Platform) -> Config:
    (address, origin), start = _first_bytes(linker), platform.start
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
    main = Area("MAIN", start, platform.end - start, defines=True)
    # As in cc65, variables take the place of the code that runs only once.
    once = linker.require("__ONCE_RUN__")
    return _config(
        platform,
        (Area("LOADADDR", start - 2, 2), "LOADADDR"),
        (main, "EXEHDR STARTUP LOWCODE CODE RODATA DATA INIT ONCE"),
        (Area("BSS", once, operate("-", platform.end, once), file=""), "BSS"),
    )


_PLAIN = Platform(_plain, 0x1000, 0x10000, range(0x100))
_ATARI = Platform(_plain, 0x2E00, 0xBC20, range(0x82, 0x100), ATASCII, ("__ATARI__",))
_PLATFORMS = {
    "atari": _ATARI,
    "atari-ntsc": _ATARI,
    "bbc": Platform(_plain, 0x1900, 0x10000, range(0x70, 0x100)),
    "x16": Platform(
        _basic_program, 0x0801, 0x9F00, range(0x22, 0x80), PETSCII, ("__CBM__", "__CX16__"), True
    ),
}


def platform_of(machine: str) -> Platform:
    return _PLATFORMS.get(machine, _PLAIN)
