"""The machines that the kit knows. Nothing here loads an emulator until it is asked for."""

from collections.abc import Callable
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING, cast

from asm.diagnostics import suggestion
from asm.isa.mos6502 import NMOS, InstructionSet
from asm.program import Program
from kit.errors import UsageError
from kit.images import acorn_disc

if TYPE_CHECKING:
    from kit.firmware import Firmware


@dataclass(frozen=True)
class Platform:
    name: str
    dialect: str
    instructions: InstructionSet
    firmware: str  # module:class
    image_suffix: str | None = None
    make_image: Callable[[Program, str | None], bytes] | None = None

    def new_firmware(self) -> "Firmware":
        return cast("Firmware", resolve_name(self.firmware)())


PLATFORMS = (
    Platform(
        "bbc", "beebasm", NMOS, "kit.firmware.acorn.system:AcornSystem", ".ssd", acorn_disc.make
    ),
    Platform("6502", "beebasm", NMOS, "kit.firmware.bare:Bare6502System"),
)
DEFAULT = PLATFORMS[0]


def by_name(name: str) -> Platform:
    known = {platform.name: platform for platform in PLATFORMS}
    if name not in known:
        hint = suggestion(name, known) or f"; the machines are {', '.join(known)}"
        raise UsageError(f"the machine '{name}' is not emulated{hint}")
    return known[name]


def by_image_suffix(suffix: str) -> Platform | None:
    return next((each for each in PLATFORMS if each.image_suffix == suffix.lower()), None)
