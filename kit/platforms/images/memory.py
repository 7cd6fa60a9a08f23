"""What an image holds of a program that saves no file, and is not already in its format."""

from collections.abc import Sequence

from beamkit_asm.errors import KitError
from beamkit_asm.program import Program


def blocks_of(program: Program) -> Sequence[tuple[int, bytes]]:
    if program.overlap is not None:
        raise KitError(
            f"the source's file has two sets of bytes for ${program.overlap:04X}, as banks do, and "
            "no headers to load them by, so an image would lose one; -o FILE.bin writes it whole"
        )
    return program.blocks
