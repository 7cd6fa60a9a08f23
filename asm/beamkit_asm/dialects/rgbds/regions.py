"""The Game Boy's section types, such as ROMX and WRAM0, and how rgblink's flags change them."""

from collections.abc import Iterable
from dataclasses import replace

from beamkit_asm.core.flags import Flags
from beamkit_asm.diagnostics import StatementError, suggestion
from beamkit_asm.dialects.rgbds.hints import as_old_syntax
from beamkit_asm.dialects.rgbds.sections import Region, Section
from beamkit_asm.formats.gb import BANK_SIZE

REGIONS = {
    region.name: region
    for region in (
        Region("ROM0", 0x0000, BANK_SIZE, range(1), is_rom=True),
        Region("ROMX", 0x4000, BANK_SIZE, range(1, 512), is_rom=True),
        Region("VRAM", 0x8000, 0x2000, range(2)),
        Region("SRAM", 0xA000, 0x2000, range(256)),
        Region("WRAM0", 0xC000, 0x1000, range(1)),
        Region("WRAMX", 0xD000, 0x1000, range(1, 8)),
        Region("OAM", 0xFE00, 0xA0, range(1)),
        Region("HRAM", 0xFF80, 0x7F, range(1)),
    )
}
# Each fixed region, and the banked one above it, which it can grow into.
SWITCHED_HALF = {"ROM0": "ROMX", "WRAM0": "WRAMX"}
_JOINING_FLAGS = {"ROM0": ("-t", "-x"), "WRAM0": ("-w", "-d")}


def region_named(name: str) -> Region:
    if name.upper() not in REGIONS:
        unknown = f"there is no section type {name}{suggestion(name, REGIONS)}"
        raise StatementError(as_old_syntax(name) or unknown)
    return REGIONS[name.upper()]


def regions_by_flags(flags: Flags) -> dict[str, Region]:
    regions = dict(REGIONS)
    for fixed, switched in SWITCHED_HALF.items():
        if flags.has(*_JOINING_FLAGS[fixed]):
            regions[fixed] = _doubled(fixed)
            regions[switched] = replace(regions[switched], banks=range(1, 2))
    if flags.has("-d"):
        regions["VRAM"] = replace(regions["VRAM"], banks=range(1))
    return regions


def regions_for(sections: Iterable[Section], flags: Flags) -> dict[str, Region]:
    """If ROMX or WRAMX has no section, ROM0 or WRAM0 gets its room, as with -t or -w."""
    in_use = {section.region.name for section in sections}
    alone = [fixed for fixed, switched in SWITCHED_HALF.items() if switched not in in_use]
    return regions_by_flags(flags) | {name: _doubled(name) for name in alone}


def _doubled(name: str) -> Region:
    return replace(REGIONS[name], size=2 * REGIONS[name].size)


def size_in_use(region: Region, sections: Iterable[Section]) -> int:
    ends = ((each.address or 0) + each.size for each in sections if each.region.name == region.name)
    return region.size * (2 if max(ends, default=0) > region.end else 1)


def move_into(regions: dict[str, Region], section: Section) -> None:
    """Give a section its final region. A widened ROM0 or WRAM0 takes those of ROMX or WRAMX."""
    name = section.region.name
    for fixed, switched in SWITCHED_HALF.items():
        if name == switched and regions[fixed].end > regions[switched].start:
            name = fixed
    region = section.region = regions[name]
    wanted = section.bank
    if wanted is not None and wanted not in region.banks:
        section.bank = region.banks[0]
        raise StatementError(f"rgblink's flags leave no bank {wanted} for '{section.name}'")
    if len(region.banks) == 1:
        section.bank = region.banks[0]
