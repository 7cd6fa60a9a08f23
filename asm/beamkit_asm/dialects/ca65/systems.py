"""The systems that `-t` names: what each assumes of strings, the processor and symbols."""

from typing import NamedTuple

from beamkit_asm.core.flags import Flags
from beamkit_asm.diagnostics import suggestion
from beamkit_asm.dialects.ca65.charmaps import AGAT, ATASCII, OHIO_SCIENTIFIC, PETSCII, UNCHANGED


class System(NamedTuple):
    name: str
    families: str = ""  # whose symbols it defines too, such as __CBM__
    charmap: bytes = UNCHANGED
    processor: str = "6502"

    @property
    def symbols(self) -> list[str]:
        names = [] if self.name == "none" else [*self.families.split(), self.name]
        return [f"__{name.upper().replace('-', '_')}__" for name in names]


_PLAIN = """none atari2600 atari7800 apple2 atmos bbc creativision gamate kim1 lunix nes sim6502
    sym1 telestrat"""
SYSTEMS = {
    each.name: each
    for each in (
        *map(System, _PLAIN.split()),
        *(System(name, "cbm", PETSCII) for name in "c16 c64 c128 cbm510 cbm610 pet vic20".split()),
        System("plus4", "cbm c16", PETSCII),
        System("cx16", "cbm", PETSCII, "65C02"),
        System("c65", "cbm", PETSCII, "4510"),
        System("mega65", "cbm", PETSCII, "45GS02"),
        System("atari", "", ATASCII),
        System("atari5200", "", ATASCII),
        System("atarixl", "atari", ATASCII),
        System("apple2enh", "apple2", processor="65C02"),
        System("geos-apple", "geos", processor="65C02"),
        System("geos-cbm", "geos"),
        System("agat", "", AGAT),
        System("osic1p", "", OHIO_SCIENTIFIC),
        System("lynx", processor="65SC02"),
        System("supervision", processor="65SC02"),
        System("sim65c02", processor="65C02"),
        System("rp6502", processor="W65C02"),
        System("pce", processor="HUC6280"),
    )
}
SYSTEMS["geos"] = SYSTEMS["geos-cbm"]


def system_in(flags: Flags) -> System | None:
    name = flags.last("-t")
    if name is not None and name not in SYSTEMS:
        raise flags.error("-t", f"does not know the system '{name}'{suggestion(name, SYSTEMS)}")
    return SYSTEMS[name] if name else None
