"""The machines that the kit knows. Nothing here loads an emulator until it is asked for."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pkgutil import resolve_name
from typing import TYPE_CHECKING, cast

from beamkit_asm import dialects, hardware
from beamkit_asm.diagnostics import suggestion
from beamkit_asm.formats import dsd
from beamkit_asm.isa import sm83
from beamkit_asm.isa.mos6502 import C12, NMOS, WDC, InstructionSet
from beamkit_asm.program import Program
from kit.errors import UsageError
from kit.platforms.images import atari_basic, atari_executable, commodore_program, game_boy_rom

if TYPE_CHECKING:
    from kit.firmware import Firmware


@dataclass(frozen=True)
class Platform:
    name: str
    dialect: str
    firmware: str  # module:class
    instructions: InstructionSet | None = None  # which 6502, if it is one
    clocks_per_m_cycle: int | None = None  # for a CPU whose users count in those
    memory_map: hardware.MemoryMap = field(default_factory=hardware.MemoryMap)
    image_suffix: str | None = None
    make_image: Callable[[Program], bytes] | None = None
    has_acorn_disc: bool = False  # which has settings of its own, and is made with those
    rom_firmware: str | None = None  # module:class, if it can boot ROMs of the user's own
    other_images: tuple[str, ...] = ()  # suffixes that it boots, besides its own
    # By suffix, what else can be made from its image.
    conversions: Mapping[str, Callable[[bytes], bytes]] = field(default_factory=dict, compare=False)

    def boots(self, suffix: str) -> bool:
        suffix = suffix.lower().replace(".gbc", ".gb")  # many of those run on either console
        return suffix in (self.image_suffix, *self.other_images)

    def new_firmware(self) -> "Firmware":
        return cast("Firmware", resolve_name(self.firmware)())


_BBC = Platform(
    "bbc",
    "beebasm",
    "kit.firmware.acorn.system:AcornSystem",
    NMOS,
    memory_map=hardware.BBC_MICRO,
    image_suffix=".ssd",
    has_acorn_disc=True,
    other_images=(dsd.SUFFIX,),
    conversions={dsd.SUFFIX: dsd.from_single_side},
)
_ATARI = Platform(
    "atari",
    "mads",
    "kit.firmware.atari.system:AtariSystem",
    NMOS,
    memory_map=hardware.ATARI,
    image_suffix=".xex",
    make_image=atari_executable.make,
    other_images=(".atr",),
    conversions={".lst": atari_basic.listing},
)

PLATFORMS = (
    replace(_BBC, rom_firmware="kit.firmware.own_roms.model_b:ModelBRoms"),
    replace(
        _BBC,
        name="master",
        firmware="kit.firmware.acorn.master.system:MasterSystem",
        instructions=C12,
        memory_map=hardware.MASTER,
    ),
    replace(_BBC, name="electron", firmware="kit.firmware.acorn.electron.system:ElectronSystem"),
    Platform(
        "gb",
        "rgbds",
        "kit.firmware.game_boy:GameBoySystem",
        clocks_per_m_cycle=sm83.CLOCKS_PER_CYCLE,
        memory_map=hardware.GAME_BOY,
        image_suffix=".gb",
        make_image=game_boy_rom.make,
        conversions={".gbc": bytes},
    ),
    Platform(
        "x16",
        "ca65",
        "kit.firmware.x16.system:CommanderSystem",
        WDC,
        memory_map=hardware.COMMANDER_X16,
        image_suffix=".prg",
        make_image=commodore_program.make,
    ),
    _ATARI,
    replace(_ATARI, name="atari-ntsc", firmware="kit.firmware.atari.system:AtariNtscSystem"),
    Platform("65c02", "ca65", "kit.firmware.bare:Bare65C02System", WDC),
    Platform("6502", "ca65", "kit.firmware.bare:Bare6502System", NMOS),
    Platform(
        "sm83",
        "rgbds",
        "kit.firmware.bare:BareSm83System",
        clocks_per_m_cycle=sm83.CLOCKS_PER_CYCLE,
    ),
)


def by_name(name: str) -> Platform:
    known = {platform.name: platform for platform in PLATFORMS}
    if name not in known:
        hint = suggestion(name, known) or f"; the machines are {', '.join(known)}"
        raise UsageError(f"the machine '{name}' is not emulated{hint}")
    return known[name]


def by_image_suffix(suffix: str) -> Platform | None:
    return next((each for each in PLATFORMS if each.boots(suffix)), None)


def by_dialect(dialect: str | None) -> Platform:
    return next((each for each in PLATFORMS if each.dialect == dialect), PLATFORMS[0])


def cpu_of_dialect(name: str) -> str:
    if name not in dialects.FAMILIES:
        known = ", ".join(dialects.FAMILIES)
        raise UsageError(f"the dialect '{name}' is not supported; the dialects are: {known}")
    return dialects.FAMILIES[name]
