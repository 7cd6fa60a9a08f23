"""Front ends. Each turns one native assembler's language into calls on the shared core."""

from collections.abc import Mapping, Sequence
from importlib import import_module
from pathlib import Path
from typing import Protocol, cast

from asm.program import Program
from asm.source import Files

# The CPU family that each one writes for.
FAMILIES = {"beebasm": "6502", "rgbds": "sm83"}

MAX_NESTING = 256  # of macros, includes, loops and scopes
MAX_ITERATIONS = 500_000  # of loops and macros in one pass

Define = bool | int | float | str


class Dialect(Protocol):
    """What the package of each name provides."""

    def assemble(
        self, paths: Sequence[Path], files: Files, defines: Mapping[str, Define]
    ) -> Program:
        """Raises AssemblyError for faults in the source, and OSError if it cannot be read."""


def load(name: str) -> Dialect:
    return cast(Dialect, import_module(f"{__name__}.{name}"))
