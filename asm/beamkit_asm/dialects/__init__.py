"""Front ends. Each turns one native assembler's language into calls on the shared core."""

from collections.abc import Mapping, Sequence
from importlib import import_module
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple, Protocol, cast

from beamkit_asm.errors import KitError
from beamkit_asm.hardware import MemoryMap
from beamkit_asm.isa.mos6502 import InstructionSet
from beamkit_asm.program import Program
from beamkit_asm.source import Files

# The CPU family that each one writes for.
FAMILIES = {"beebasm": "6502", "ca65": "6502", "mads": "6502", "rgbds": "sm83"}
# The native tools whose flags a project may give, and the dialect of each.
TOOLS = dict.fromkeys(("rgbasm", "rgblink", "rgbfix"), "rgbds")

Define = bool | int | float | str


class Target(NamedTuple):
    """What a dialect with a linker needs to know of the machine."""

    machine: str
    instructions: InstructionSet | None  # which 6502, if it is one
    link_config: Path | None
    flags: Mapping[str, str] = MappingProxyType({})  # for each native tool that is given any
    memory_map: MemoryMap = MemoryMap()


class FlagError(KitError):
    """A native tool's flags are wrong, or ask for what is not supported."""


class Dialect(Protocol):
    """What the package of each name provides."""

    def assemble(
        self, paths: Sequence[Path], files: Files, defines: Mapping[str, Define], target: Target
    ) -> Program:
        """Raises AssemblyError for faults in the source, and OSError if it cannot be read."""


def load(name: str) -> Dialect:
    return cast(Dialect, import_module(f"{__name__}.{name}"))
