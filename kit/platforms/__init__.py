"""What a build needs to know of each machine: its CPU, memory map, image formats and defaults."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pkgutil import resolve_name

from beamkit_asm import dialects, hardware
from beamkit_asm.diagnostics import suggestion
from beamkit_asm.isa.mos6502 import C12, NMOS, WDC, InstructionSet
from kit.errors import UsageError

SM83_CYCLES_PER_M_CYCLE = 4  # not imported, since a 6502's build need not load the SM83's tables


def _lazy(name: str) -> Callable[..., bytes]:
    """A function that makes an image. It goes by name, so that a build loads only its own."""
    return lambda *arguments, **keywords: resolve_name(name)(*arguments, **keywords)


@dataclass(frozen=True)
class Platform:
    name: str
    dialect: str
    starter: tuple[str, ...]  # the folders whose files `kit new` copies
    instructions: InstructionSet | None = None  # which 6502, if it is one
    cycles_per_m_cycle: int | None = None  # for a CPU whose users count in those
    memory_map: hardware.MemoryMap = field(default_factory=hardware.MemoryMap)
    image_suffix: str | None = None
    make_image: Callable[..., bytes] | None = field(default=None, compare=False)  # from a program
    # From a listing, or from the bytes of a tokenised program.
    make_basic_image: Callable[..., bytes] | None = field(default=None, compare=False)
    basic_suffix: str | None = None  # of that image
    has_acorn_disc: bool = False  # which has settings of its own, and is made with those
    takes_own_roms: bool = False
    ram_sizes: tuple[int, ...] = ()  # in KiB, if there is a choice; the first is the usual one
    extended_map: hardware.MemoryMap | None = None  # with more than that, if it differs
    cartridges: tuple[str, ...] = ()  # suffixes that it boots, but that any build may write
    assembled_as: str | None = None  # a machine whose object units it shares; only the link differs
    other_images: tuple[str, ...] = ()  # suffixes that it boots, besides its own
    native_suffix: str | None = None  # its assembler's name for an image, which any build may write
    # By suffix, what else can be made from its image.
    conversions: Mapping[str, Callable[[bytes], bytes]] = field(default_factory=dict, compare=False)

    def boots(self, suffix: str) -> bool:
        return suffix.lower() in (self.image_suffix, self.native_suffix, *self.other_images)

    def loads(self, suffix: str) -> bool:
        return self.boots(suffix) or suffix.lower() in self.cartridges

    def with_ram(self, kib: int | None) -> "Platform":
        if self.extended_map and kib and kib > self.ram_sizes[0]:
            return replace(self, memory_map=self.extended_map)
        return self


_BBC = Platform(
    "bbc",
    "beebasm",
    ("acorn", "bbc"),
    NMOS,
    memory_map=hardware.BBC_MICRO,
    image_suffix=".ssd",
    make_image=_lazy("kit.platforms.images.acorn_disc:make"),
    make_basic_image=_lazy("kit.platforms.images.basic_programs:for_acorn"),
    basic_suffix=".ssd",
    has_acorn_disc=True,
    takes_own_roms=True,
    other_images=(".dsd",),
    conversions={".dsd": _lazy("beamkit_asm.formats.dsd:from_single_side")},
)
_ATARI = Platform(
    "atari",
    "mads",
    ("atari",),
    NMOS,
    memory_map=hardware.ATARI,
    image_suffix=".xex",
    make_image=_lazy("kit.platforms.images.atari_executable:make"),
    takes_own_roms=True,
    ram_sizes=(64, 128, 320),
    extended_map=hardware.ATARI_WITH_BANKS,
    cartridges=(".car", ".rom", ".bin"),
    make_basic_image=_lazy("kit.platforms.images.basic_programs:for_atari"),
    basic_suffix=".bas",
    other_images=(".atr",),
    native_suffix=".obx",
    conversions={".lst": _lazy("kit.platforms.images.atari_basic:listing")},
)
GAME_BOY = Platform(
    "gb",
    "rgbds",
    ("gb",),
    cycles_per_m_cycle=SM83_CYCLES_PER_M_CYCLE,
    memory_map=hardware.GAME_BOY,
    image_suffix=".gb",
    make_image=_lazy("kit.platforms.images.game_boy_rom:make"),
    other_images=(".gbc", ".cgb"),  # the header, and not the name, says which console it is for
    conversions={".gbc": bytes, ".cgb": bytes},
)
GAME_BOY_COLOR = replace(
    GAME_BOY,
    name="gbc",
    assembled_as="gb",
    starter=("gb", "gbc"),
    memory_map=hardware.GAME_BOY_COLOR,
)

PLATFORMS = (
    _BBC,
    replace(
        _BBC,
        name="bbc-tube",
        starter=("acorn", "bbc", "bbc-tube"),
        instructions=WDC,  # the host's part is held to its own, once the program is divided
        memory_map=hardware.BBC_WITH_TUBE,
    ),
    replace(_BBC, name="master", instructions=C12, memory_map=hardware.MASTER),
    replace(_BBC, name="electron", starter=("acorn", "electron")),
    GAME_BOY,
    GAME_BOY_COLOR,
    Platform(
        "x16",
        "ca65",
        ("x16",),
        WDC,
        memory_map=hardware.COMMANDER_X16,
        image_suffix=".prg",
        make_image=_lazy("kit.platforms.images.commodore_program:make"),
        takes_own_roms=True,
        make_basic_image=_lazy("kit.platforms.images.basic_programs:for_x16"),
        basic_suffix=".prg",
        other_images=(".x16",),  # as in AUTOBOOT.X16
        ram_sizes=(512, 1024, 1536, 2048),
    ),
    _ATARI,
    replace(_ATARI, name="atari-ntsc"),
    Platform("65c02", "ca65", ("6502",), WDC),
    Platform("6502", "ca65", ("6502",), NMOS),
    Platform("sm83", "rgbds", ("sm83",), cycles_per_m_cycle=SM83_CYCLES_PER_M_CYCLE),
)


def by_name(name: str) -> Platform:
    known = {platform.name: platform for platform in PLATFORMS}
    if name not in known:
        hint = suggestion(name, known) or f"; the machines are {', '.join(known)}"
        raise UsageError(f"the machine '{name}' is not emulated{hint}")
    return known[name]


def by_image_suffix(suffix: str) -> Platform | None:
    return next((each for each in PLATFORMS if each.boots(suffix)), None)


def by_target_suffix(suffix: str) -> Platform | None:
    with_slot = (each for each in PLATFORMS if suffix.lower() in each.cartridges)
    return by_image_suffix(suffix) or next(with_slot, None)


def by_dialect(dialect: str | None) -> Platform:
    return next((each for each in PLATFORMS if each.dialect == dialect), PLATFORMS[0])


def dialect_named(name: str) -> dialects.Dialect:
    if name not in dialects.DIALECTS:
        known = ", ".join(dialects.DIALECTS)
        raise UsageError(f"the dialect '{name}' is not supported; the dialects are: {known}")
    return dialects.DIALECTS[name]
